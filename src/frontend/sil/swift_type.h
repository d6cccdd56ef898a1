#pragma once

// Swift types with every generic parameter replaced, and what the declarations and witness tables say about them.

#include "frontend/sil/sources.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>
#include <set>
#include <utility>

namespace irxc::sil {

struct SwiftType;
/// Types are unique, so they compare by address.
using Ty = const SwiftType *;

/// How specialization came to a type: the generic function that first names it, and how it came to that one's
/// arguments.
struct Lineage {
  const Entity *maker = nullptr;
  const Lineage *parent = nullptr;
  unsigned length = 1;
};

struct SwiftType {
  enum class Kind : std::uint8_t {
    Nominal, ///< Its arguments begin with those of the types around it.
    Builtin,
    Tuple,
    Function, ///< All function values are alike; a call states its own signature.
    Metatype,
    Protocol,    ///< Only as a part of an existential.
    Existential, ///< Its arguments are protocols and at most one class.
    Box,
    Weak,
    Unmanaged,
    Opened, ///< The type inside an existential, which only the running program knows.
  };

  Kind kind = Kind::Tuple;
  const Declaration *declaration = nullptr;
  std::string name;
  std::vector<Ty> arguments;
  /// Stands for the type at run time.
  unsigned id = 0;
  /// The number of types that it is written with.
  std::size_t size = 1;
  /// Null if code that is not generic names it first.
  const Lineage *lineage = nullptr;

  bool is(Kind other) const { return kind == other; }
  bool isClass() const { return is(Kind::Nominal) && declaration->is(Declaration::Kind::Class); }
  bool isEnum() const { return is(Kind::Nominal) && declaration->is(Declaration::Kind::Enum); }
  bool isStruct() const { return is(Kind::Nominal) && declaration->is(Declaration::Kind::Struct); }
  /// Whether it is that type of the standard library.
  bool isStandard(llvm::StringRef other) const {
    return is(Kind::Nominal) && !declaration->file->isUser() && name == other;
  }
  bool isArray() const { return isStandard("Array") || isStandard("ContiguousArray"); }
  bool isArrayStorage() const { return isStandard("_ContiguousArrayStorage"); }
  bool isKeyPath() const { return isClass() && !declaration->file->isUser() && name.ends_with("KeyPath"); }
  /// A type of that kind which is, or is in, this one; null if there is none.
  Ty find(Kind wanted) const;
  Ty findOpened() const { return find(Kind::Opened); }
  std::string str() const;
};

/// What names mean at one place.
struct Scope {
  const SilFile *file = nullptr;
  llvm::SmallVector<std::pair<std::string, Ty>, 4> bindings;
  /// The type in whose declaration the names stand.
  Ty context = nullptr;

  Ty find(llvm::StringRef name) const;
  void bind(const Generics &generics, llvm::ArrayRef<Ty> arguments);
  /// Less the generic parameters that have the name of a user's type.
  Scope withoutNamesakes() const;
};

/// A function's type.
struct Signature {
  struct Slot {
    Ty type = nullptr;
    Convention convention;
  };

  std::vector<Slot> parameters;
  std::vector<Slot> results;
  std::vector<Slot> yields;
  std::optional<Slot> error;
  bool isCoroutine = false;

  /// The indirect results, then the parameters. In SIL an indirect error stands between them.
  std::vector<Slot> operands() const;
  std::size_t indirectResults() const { return operands().size() - parameters.size(); }
  /// What a call gives back, less the error: the yields or the direct results.
  std::vector<Slot> returned() const;
  bool canThrow() const { return error && !error->type->isStandard("Never"); }
};

class TypeContext {
public:
  explicit TypeContext(const Sources &sources);

  Ty get(SwiftType::Kind kind, std::vector<Ty> arguments = {}, llvm::StringRef name = {},
         const Declaration *declaration = nullptr);
  Ty builtin(llvm::StringRef name) { return get(SwiftType::Kind::Builtin, {}, name); }
  Ty standard(llvm::StringRef name, std::vector<Ty> arguments = {});
  Ty tuple(std::vector<Ty> elements) { return get(SwiftType::Kind::Tuple, std::move(elements)); }
  /// A function that does not escape does not own its context.
  Ty function(bool isNoEscape = false) { return get(SwiftType::Kind::Function, {}, isNoEscape ? "noescape" : ""); }
  /// The one slot's type, or else a tuple.
  Ty typeOf(llvm::ArrayRef<Signature::Slot> slots);
  Ty replace(Ty type, Ty from, Ty to);

  Ty resolve(const TypeSyntax &syntax, const Scope &scope);
  std::vector<Ty> resolveAll(llvm::ArrayRef<TypeSyntax> list, const Scope &scope);
  /// For a value that is not in memory, which is of a generic parameter's type only if that is a class.
  Ty resolveObject(const TypeSyntax &syntax, const Scope &scope);
  /// Refuses two types that should agree, if they show that a user's type was taken for a generic parameter.
  void requireNoMixUp(Ty given, Ty wanted);
  Signature resolveSignature(const TypeSyntax &syntax, Scope scope, llvm::ArrayRef<Ty> arguments);
  /// Where the members of a nominal type are declared.
  Scope scopeOf(Ty nominal);
  /// Binds the parameters of `generics` that `pattern` mentions, so that it becomes `type` or a superclass of it.
  void match(const TypeSyntax &pattern, Ty type, const Generics &generics, Scope &scope);
  /// Binds what the requirements imply, and returns an argument for each parameter.
  std::vector<Ty> complete(const Generics &generics, Scope &scope);

  /// Null if there is none.
  Ty superclass(Ty type);
  bool isSubclass(Ty type, Ty ancestor);
  /// Whether its values are references to instances of classes.
  bool isReference(Ty type);
  /// Whether it is an existential that keeps its value in a box.
  bool isBoxed(Ty type);
  /// Whether `type` is `target`, a subclass of it, or a type that the existential `target` can hold.
  bool isSubtype(Ty type, Ty target);
  /// Whether the types that `scope` binds meet the requirements.
  bool meets(const Generics &generics, const Scope &scope);
  /// The table by which `type` or a superclass conforms; null if there is none.
  const Entity *witnessTable(Ty type, llvm::StringRef protocol);
  const Entity &vtable(Ty type);
  /// Null if there is none.
  Ty associatedType(Ty type, llvm::StringRef name);

  /// Whether `type` may stand for several of Swift's types, which differ in a function type or in a tuple's labels.
  bool isBlurred(Ty type) const;
  /// Likewise for a cast, which may add or drop a tuple's labels, but not change them.
  bool isBlurredInCast(Ty type) const;

  const Sources &sources;
  /// How often a tuple has turned out to have other labels too.
  std::size_t relabellings = 0;
  /// Of the types that are made from now on.
  const Lineage *lineage = nullptr;

private:
  struct Conformance {
    const Entity *table = nullptr;
    Generics generics;
    TypeSyntax type;
    llvm::StringRef protocol;
  };

  const Declaration *declarationOf(const TypeSyntax &syntax, const SilFile *file) const;
  std::vector<const Declaration *> nesting(const Declaration &declaration) const;
  Ty instantiate(const Declaration &declaration, std::vector<Ty> arguments);
  Ty resolveName(const TypeSyntax &syntax, const Scope &scope);
  Ty resolveMember(const TypeSyntax &syntax, const Scope &scope);
  Ty resolveTuple(const TypeSyntax &syntax, const Scope &scope);
  Ty resolveOpaque(const TypeSyntax &syntax, const Scope &scope);
  void noteNamesake(llvm::StringRef parameter, Ty bound, const Scope &scope);
  Ty findMember(Ty base, llvm::StringRef name, const std::vector<Ty> &arguments);
  llvm::ArrayRef<Conformance> conformancesOf(Ty type) const;
  Scope scopeOf(const Conformance &conformance, Ty type);
  bool conforms(Ty type, Ty protocol);
  Ty declaredSuperclass(Ty type);
  bool isClassProtocol(const Declaration &protocol) const;
  bool isFor(const Conformance &conformance, const Declaration &protocol) const;

  std::deque<SwiftType> types;
  llvm::StringMap<Ty> unique;
  llvm::DenseMap<const Declaration *, std::vector<Conformance>> conformances;
  /// How many of the user's protocols have each simple name.
  llvm::StringMap<unsigned> protocolNames;
  llvm::StringMap<Ty> associatedTypes;
  /// The lists of labels that each tuple has been written with. One is empty if it has no labels.
  llvm::DenseMap<Ty, std::set<std::string>> labellings;
  llvm::DenseMap<Ty, Ty> superclasses;
  llvm::DenseMap<const Declaration *, const Entity *> vtables;
  /// The user's types whose names have been read as generic parameters.
  llvm::DenseSet<const Declaration *> hiddenTypes;
  /// Of `resolve`, which cyclic aliases in a damaged file would not leave.
  unsigned depth = 0;
};

} // namespace irxc::sil
