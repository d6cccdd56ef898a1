#pragma once

// A function as its author wrote it, in any language, and where each part of that is in the IR.

#include "ir/diagnostic.h"

#include <deque>

namespace irxc {

enum class Language : std::uint8_t { Ir, C, Cxx, Rust, Fortran, Swift };

struct SourceType {
  enum class Kind : std::uint8_t {
    Opaque, ///< Nothing is known of its contents; with no bytes, it is `void`.
    Boolean,
    Signed,
    Unsigned,
    Float,
    Complex,
    Pointer,
    Array,
    Vector,
    Record,   ///< Its fields overlap if it is a union.
    Function, ///< Its element is its result, and its fields are its parameters.
  };

  struct Field {
    /// Empty for a base class or an anonymous member.
    std::string name;
    const SourceType *type = nullptr;
    std::uint64_t offset = 0;
    bool isBitField = false;
  };

  Kind kind = Kind::Opaque;
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
  /// As the source spells it, with its scopes; may be empty.
  std::string name;
  /// "struct", "union", "class" or "enum", if `name` is such a tag.
  std::string tag;
  /// No class or function encloses it, so it can be declared apart from its definition.
  bool isInNamespaces = false;
  /// The headers that a C or C++ caller includes to have it; none if the source file itself defines it.
  std::vector<std::string> headers;
  /// Of a `Float`: 16, 32, 64, 80 or 128.
  unsigned floatBits = 0;
  /// What a `Pointer` addresses, or the element of a `Complex`, an `Array` or a `Vector`.
  const SourceType *element = nullptr;
  /// Of an `Array` or a `Vector`; 0 if unknown.
  std::uint64_t count = 0;
  std::vector<Field> fields;
  bool isConst = false;
  /// A `Pointer` that is a C++ reference.
  bool isReference = false;
  /// A `Pointer` that the language says addresses just one element.
  bool addressesOne = false;
  /// A C++ class that calls pass by its address, since copying its bytes does not copy it.
  bool isNonTrivial = false;
  /// A `Record` of a pointer and the number of elements behind it.
  bool isSlice = false;
  /// A `Record` that is Fortran's descriptor of an array.
  bool isDescriptor = false;

  bool is(Kind other) const { return kind == other; }
  bool isVoid() const { return is(Kind::Opaque) && bytes == 0 && name.empty(); }
  bool isInteger() const { return is(Kind::Boolean) || is(Kind::Signed) || is(Kind::Unsigned); }
  bool isScalar() const { return isInteger() || is(Kind::Float) || is(Kind::Pointer); }
};

/// A part of a value that is neither a record, an array nor a complex number.
struct Leaf {
  const SourceType *type = nullptr;
  std::uint64_t offset = 0;
  bool isBitField = false;
};

/// One for each element of an array, so only for small types.
std::vector<Leaf> leavesOf(const SourceType &type);

/// What a value's own bytes hold.
struct Contents {
  bool floats = false;
  bool integers = false;
  bool pointers = false;
  /// Raw bytes, which may stand for anything.
  bool unknown = false;
  /// The width that all its floats share; 0 if they differ or it is unknown.
  unsigned floatBits = 0;
};

Contents contentsOf(const SourceType &type);
/// Itself, and each type that it holds or addresses through any number of pointers. A function has no parts here.
std::vector<const SourceType *> typesReachedBy(const SourceType &type);
/// Whether it holds floats, or addresses them through any number of pointers.
bool reachesFloats(const SourceType &type);
/// Likewise, but counting bytes of unknown type too.
bool mayReachFloats(const SourceType &type);
/// The one float type that fills it without gaps; null if there is none.
const SourceType *denseFloatOf(const SourceType &type);
/// What a pointer or a slice addresses; null for any other type.
const SourceType *pointeeOf(const SourceType &type);
/// The type whose derivative goes with a parameter: what it addresses, or else its own.
const SourceType &differentiatedType(const SourceType &parameter);
/// What a parameter's length counts: as above, but the element of an array that has a descriptor.
const SourceType &elementOf(const SourceType &parameter);

/// Owns types, which may refer to each other in cycles.
class SourceTypes {
public:
  SourceType *add(SourceType type) { return &types.emplace_back(std::move(type)); }
  const SourceType *voidType() { return add({}); }
  const SourceType *integer(unsigned bytes, bool isSigned = true);
  const SourceType *floating(unsigned bits);
  const SourceType *pointerTo(const SourceType *element);
  const SourceType *withConst(const SourceType *type, bool isConst);

  unsigned pointerBytes = 8;

private:
  std::deque<SourceType> types;
};

/// Where a parameter or a result is in the IR, whose parameters and results count as they do after `detuple`.
struct Passing {
  /// An IR parameter or result holds the bytes from `offset` on.
  struct Piece {
    unsigned index = 0;
    std::uint64_t offset = 0;
  };

  /// None for what has no bytes.
  std::vector<Piece> pieces;
  /// The one piece is a parameter that addresses the value: a copy for the callee, or room for its result.
  bool indirect = false;
};

struct SourceParameter {
  /// May be empty.
  std::string name;
  const SourceType *type = nullptr;
  Passing passing;
  /// `this` or `self`, which has no position.
  bool isReceiver = false;
  /// The number of elements behind a pointer, if the source declares it, written as for `--len`.
  std::string length;
  /// Set if it stands for a field or a global that a request names, which the caller does not pass.
  bool isPath = false;
  /// What a call in the program says of it; see `Role`.
  bool isUnmeasured = false;
  bool isOwnCopy = false;
  bool mayBeConstant = false;
};

struct SourceFunction {
  std::string symbol;
  /// With its scopes and template arguments: `M::loss`.
  std::string name;
  /// What tells overloads apart, if the language has them: `(double) const`.
  std::string overload;
  Language language = Language::Ir;
  std::vector<SourceParameter> parameters;
  /// Null if there is none.
  const SourceType *result = nullptr;
  Passing resultPassing;
  /// The position of the first parameter. It is 1 where positions are the IR's and the first addresses the result.
  unsigned firstPosition = 0;
  Location location;
  /// The source file that was compiled, if it is known.
  std::string unitPath;
  /// Why the parameters could not be matched with the IR's; empty if they were.
  std::string problem;
};

struct SourceGlobal {
  std::string symbol;
  /// With its scopes.
  std::string name;
  const SourceType *type = nullptr;
};

} // namespace irxc
