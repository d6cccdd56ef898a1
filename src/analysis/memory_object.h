#pragma once

#include "analysis/address.h"
#include "ir/module.h"

#include <map>

namespace irxc {

using CellId = unsigned;

/// A part of an object that something writes.
struct Cell {
  ObjectId object = 0;
  Extent extent;
  /// What the pointers written here may address.
  AddressSet contents;
  /// The width of the floats written here; 0 if anything else is.
  unsigned floatBits = 0;
};

/// Finds the extents that overlap a given one, without trying all of them.
class ExtentIndex {
public:
  /// The number stored with `extent`: `number`, unless it had one.
  unsigned insert(const Extent &extent, unsigned number);
  void forEachOverlapping(const Extent &extent, llvm::function_ref<void(unsigned)> visit) const;
  bool overlaps(const Extent &extent) const;
  bool empty() const { return size() == 0; }
  std::size_t size() const { return small.size() + spread.size(); }

private:
  static constexpr std::int64_t smallBytes = 64;

  std::map<Extent, unsigned> small;
  std::map<Extent, unsigned> spread;
};

/// All the blocks of memory that the analyses do not tell apart.
struct MemoryObject {
  enum class Kind : std::uint8_t {
    Stack,
    Heap,
    Global,
    Code,
    Parameter, ///< What a parameter of the root addresses.
    Indirect,  ///< What is reached through pointers in that.
    Slots,     ///< Where an inner derivative shows its mirrors. The runtime allocates them, anew for each call.
    Unknown,   ///< All other memory that the program did not allocate.
  };

  Kind kind = Kind::Unknown;
  /// The allocation, for the stack and the heap; the first call that asks for one of the slots.
  Operation *site = nullptr;
  const Global *global = nullptr;
  Function *function = nullptr;
  /// The root's parameter, for what the caller passes.
  unsigned parameter = 0;
  const Role *role = nullptr;
  /// Code that the analyses do not see may keep a pointer to it.
  bool escapes = false;
  /// Its address may have been stored before the call, or kept by an inactive function.
  bool mayBeAddressed = false;
  ExtentIndex cells;

  /// The caller supplies its shadow.
  bool hasDerivative() const { return role && role->hasDerivative(); }
  bool isAllocated() const { return site != nullptr; }
  bool isReadOnly() const { return kind == Kind::Code || (global && global->constant); }
  /// It holds floats of this width and nothing else; otherwise 0.
  unsigned flatFloatBits() const { return kind == Kind::Parameter && role->floatsOnly ? role->floatBits : 0; }
  /// For messages.
  std::string describe() const;
};

} // namespace irxc
