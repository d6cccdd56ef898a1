#pragma once

// How values are held. A value is a flat list of scalars, its leaves, both in registers and in memory.
//
// Structs and tuples are laid out as Swift does. An enum is a tag and all of its payloads side by side, with those of
// the other cases zero: a slot never changes its type, and copying or destroying needs no look at the tag. For the
// same reason zero bytes can be destroyed as any type, which stands in for definite initialization in raw SIL.

#include "analysis/address.h"
#include "frontend/sil/swift_type.h"
#include "ir/operation.h"

#include <map>

namespace irxc::sil {

/// Kinds of memory that never overlap, as irx alias classes.
enum class Memory : unsigned { Any = 0, Integers = firstSourceAliasClass, Floats, Pointers, Header, ArrayHeader };

/// Every heap object starts with these: an instance, an array's storage, a box, or a closure's context.
namespace header {
/// Counts are one less than the number of references, which lets LLVM cancel a retain against a release.
constexpr std::int64_t strongCount = 0;
/// The strong references together count as one weak one.
constexpr std::int64_t weakCount = 4;
/// The id of its type; in the box of an existential, of the type inside.
constexpr std::int64_t type = 8;
constexpr std::int64_t bytes = 16;
/// The storage of an array goes on with these.
constexpr std::int64_t arrayCount = 16;
constexpr std::int64_t arrayCapacityAndFlag = 24;
constexpr std::int64_t arrayElements = 32;
} // namespace header

struct Leaf {
  enum class Count : std::uint8_t {
    None,
    Strong,
    Weak,
    Text, ///< The second word of a string, which is a counted reference if it is positive.
  };

  Type type;
  std::uint64_t offset = 0;
  std::uint64_t alignment = 1;
  Memory memory = Memory::Integers;
  Count count = Count::None;
  /// The type of the counted reference.
  Ty referent = nullptr;
  /// The type of the array of which this is all; null if there is none.
  Ty array = nullptr;
  /// It is in a `@noDerivative` field.
  bool noDerivative = false;
};

struct Layout {
  /// A field, an element, or an enum's case.
  struct Member {
    llvm::StringRef name;
    Ty type = nullptr;
    std::uint64_t offset = 0;
    std::size_t firstLeaf = 0;
    bool noDerivative = false;
    /// The class that declares the field.
    llvm::StringRef owner;
  };

  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
  std::vector<Leaf> leaves;
  std::vector<Member> members;
  /// Its first leaf is never zero.
  bool isNonNull = false;
  /// An `Optional` of such a type, which has no tag.
  bool isNullable = false;
  /// It is or holds a noncopyable type with a `deinit`, which must not run on zero bytes.
  bool runsDeinit = false;

  std::uint64_t stride() const;
  bool isTrivial() const;
  const Member &at(std::size_t index) const;
  std::size_t indexOf(llvm::StringRef member) const;
  Types leafTypes() const;
  /// Adds a member at the end.
  void append(Member member, const Layout &layout);
};

/// The irx type of a `Builtin.` type that is one scalar or vector, by its name.
std::optional<Type> builtinType(llvm::StringRef name);

/// Thrown when a type turns out to have another layout, so that the translation must start again.
struct LayoutChanged : std::exception {};

class Layouts {
public:
  explicit Layouts(TypeContext &types) : types(types) {}

  const Layout &of(Ty type);
  /// The header and the fields of an instance of a class, or the header and the one member of a box.
  const Layout &ofObject(Ty type);
  /// Where the stored properties are: in the instance, or in the value itself.
  const Layout &ofFields(Ty type) { return type->isClass() ? ofObject(type) : of(type); }

  /// A case of a local enum has the payload that it is first made with. Throws `LayoutChanged` then.
  void learnPayload(Ty type, std::size_t index, Ty payload);
  /// Forgets every layout.
  void clear();

private:
  Layout compute(Ty type);
  Layout ofEnum(Ty type);
  void appendFields(Ty type, Layout &layout);

  TypeContext &types;
  /// Empty while it is being computed.
  std::map<Ty, std::optional<Layout>> values;
  std::map<Ty, Layout> objects;
  std::map<std::pair<Ty, std::size_t>, Ty> payloads;
  /// How many layouts are being computed.
  unsigned depth = 0;
};

} // namespace irxc::sil
