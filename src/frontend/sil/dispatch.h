#pragma once

// Finding the function that a method is for one type.

#include "frontend/sil/emitter.h"

namespace irxc::sil {

/// What `function_ref`, `witness_method` or `class_method` names.
struct Callee {
  enum class Kind : std::uint8_t {
    Function,
    Requirement,
    Method,
    SwiftDerivative, ///< One that Swift's own differentiation makes, which may be passed around but not called.
  };

  Kind kind = Kind::Function;
  const Entity *entity = nullptr;
  MethodName method;
  /// The conforming type, or the class as far as it is known.
  Ty self = nullptr;
  /// The id of the receiver's class.
  Value *selfId = nullptr;
  /// Where the user's source names the method.
  Location location;
  /// The function that names it.
  const Entity *caller = nullptr;
};

std::vector<Ty> subtypes(TypeContext &types, const llvm::SetVector<Ty> &candidates, Ty target);
/// The types that a value of an existential or a class may have.
std::vector<Ty> possibleTypes(Knowledge &knowledge, Ty type);

/// `entity` with those generic arguments. The library's ready-made specializations have no body, so for one of them
/// this is the generic function.
Target findFunction(TypeContext &types, const Entity &entity, std::vector<Ty> arguments);
/// `arguments` are those of the requirement: `Self`, then its own.
Target findWitness(TypeContext &types, const Callee &callee, llvm::ArrayRef<Ty> arguments);
/// `ownArguments` leave out those of the class.
Target findMethod(TypeContext &types, const Callee &callee, Ty type, llvm::ArrayRef<Ty> ownArguments);
Target findDeallocator(TypeContext &types, Ty type);
/// Of a noncopyable struct or enum.
Target findDeinit(TypeContext &types, Ty type);

/// `name` is the function's Swift name, or else its symbol.
[[noreturn]] void refuseMissingBody(llvm::StringRef name);

} // namespace irxc::sil
