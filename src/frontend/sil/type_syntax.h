#pragma once

// Types as SIL and Swift declarations spell them, before names are looked up.

#include "frontend/sil/limits.h"
#include "frontend/sil/scanner.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace irxc::sil {

/// How a SIL function takes or gives a value.
struct Convention {
  enum class Part : std::uint8_t { Ordinary, Yield, Error };

  Part part = Part::Ordinary;
  bool indirect = false;
  /// The callee takes over the value.
  bool consumed = false;
  bool inout = false;
  /// Whether any attribute was written.
  bool stated = false;
};

struct FunctionSyntax;

struct TypeSyntax {
  enum class Kind : std::uint8_t {
    Name,
    Member, ///< The first argument is the base; the others are the member's generic arguments.
    Tuple,
    Function,
    Composition,
    Box,
    Weak, ///< Or unowned.
    Unmanaged,
    Opened, ///< `name` identifies it, and the argument is the existential.
    Opaque, ///< `name` is the function that returns it.
  };

  Kind kind = Kind::Tuple;
  llvm::StringRef name;
  std::vector<TypeSyntax> arguments;
  std::shared_ptr<const FunctionSyntax> function;
  Convention convention;
  /// As an element of a tuple.
  llvm::StringRef label;
};

struct Generics {
  struct Parameter {
    llvm::StringRef name;
    /// The same parameter by depth and index: `τ_0_1`.
    std::string canonicalName;
  };
  struct Requirement {
    TypeSyntax subject;
    TypeSyntax constraint;
    bool sameType = false;
  };

  std::vector<Parameter> parameters;
  std::vector<Requirement> requirements;
};

struct FunctionSyntax {
  Generics generics;
  std::vector<TypeSyntax> parameters;
  /// With the yields and the error.
  std::vector<TypeSyntax> results;
  bool isCoroutine = false;
  bool isAsync = false;
  bool isNoEscape = false;
};

TypeSyntax parseType(Scanner &in);
TypeSyntax parseType(llvm::StringRef text);
/// Any number of `<...>` lists of parameters, outermost first.
Generics parseGenerics(Scanner &in);
/// `<A, B>`, if that comes next.
std::vector<TypeSyntax> parseTypeArguments(Scanner &in);

} // namespace irxc::sil
