#pragma once

#include "analysis/memory_object.h"
#include "analysis/subprogram.h"

#include <deque>

namespace irxc {

/// One object's part in a load, a store, or one side of a copy.
struct Access {
  ObjectId object = 0;
  Extent extent;
};
using Accesses = llvm::SmallVector<Access, 2>;

/// What the analyses assume of a call that they do not follow.
enum class CallKind : std::uint8_t {
  Followed,
  Allocation,
  Free,
  Arithmetic, ///< A pure function of integers and pointers. It gives a pointer only if it is an instruction.
  Inactive,
  Unresolved, ///< Inactive, and checked to be so at run time.
  Opaque,
};
CallKind kindOfCall(const Operation &call);

/// Whether the result is made of the operands' bytes, moved but not changed.
bool movesBytes(const Operation &operation);
/// The operands that reach the result of an operation with no regions: not a condition, a lane or a shift count.
llvm::ArrayRef<Value *> dataOperands(const Operation &operation);

/// Which objects, and which parts of them, each value may address: an inclusion-based analysis after Andersen (1994),
/// sensitive to fields and strides but not to flow or context. A value of any type may hold an address.
class PointsTo {
public:
  enum class IndirectCalls : std::uint8_t { Opaque, Ignored };
  static constexpr ObjectId unknown = 0;

  explicit PointsTo(const Subprogram &program, IndirectCalls indirectCalls = IndirectCalls::Opaque);

  const AddressSet &of(const Value *value) const;
  /// What a load or the source of a copy reads.
  Accesses readBy(const Operation &operation) const;
  /// What a store, `memset` or the target of a copy writes.
  Accesses writtenBy(const Operation &operation) const;
  void forEachCell(const Access &access, llvm::function_ref<void(CellId)> visit) const;
  /// The cell that a store or `memset` makes of one of its accesses.
  CellId cellOf(const Access &access) const;
  /// The objects that these values lead to, through any number of pointers.
  std::vector<ObjectId> reachableFrom(llvm::ArrayRef<Value *> values) const;
  /// The objects that a call which is not followed may read or, with `writing`, write, escaped ones aside.
  std::vector<ObjectId> touchedBy(const Operation &call, bool writing) const;
  /// The pushes or reservations with the number of a tape operation. A trip that runs again from a checkpoint has its
  /// own.
  llvm::ArrayRef<Operation *> writersFor(const Operation &onTape) const {
    return tapeWriters.at(onTape.attributes.integers[0]);
  }
  ObjectId objectAt(const Operation &allocation) const { return of(allocation.results[0]).begin()->object; }

  const Subprogram &program;
  std::deque<MemoryObject> objects;
  std::deque<Cell> cells;
  /// For each copy, the pairs of cells such that the first is copied to the second.
  llvm::DenseMap<const Operation *, llvm::SetVector<std::pair<CellId, CellId>>> copiedCells;

private:
  class Solver;

  llvm::DenseMap<const Value *, AddressSet> addresses;
  llvm::DenseMap<std::int64_t, llvm::SmallVector<Operation *, 1>> tapeWriters;
};

/// Its bytes, if `operation` is a load, a store, a copy or a `memset`; `Extent::unbounded` if they are not constant.
std::int64_t bytesAccessed(const Operation &operation);
inline bool isCopy(const Operation &operation) {
  return operation.is(Opcode::MemCopy) || operation.is(Opcode::MemMove);
}
inline Value *addressRead(const Operation &operation) { return operation.operands[isCopy(operation) ? 1 : 0]; }
inline Value *addressWritten(const Operation &operation) {
  return operation.operands[operation.is(Opcode::Store) ? 1 : 0];
}

} // namespace irxc
