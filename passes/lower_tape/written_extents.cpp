// A block is bounded only if all of its writes are in sight: its address may pass through offsets, selections and the
// tape, but not through memory, a call or a region's result.

#include "passes/lower_tape/written_extents.h"

#include "analysis/points_to.h"
#include "ir/rewrite.h"
#include "passes/differentiate/parking.h"
#include "passes/differentiate/runtime.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace irxc {
namespace {

using Operations = llvm::SmallVector<Operation *, 2>;

/// Of the operations that give a function a block to search when it returns.
bool givesLargeBlock(const Operation &operation) {
  if (operation.block != &operation.block->function->entry()) return false;
  if (callsRuntime(operation, Runtime::TakeParked)) return isWorthBounding(*operation.callArguments()[1]);
  return (operation.is(Opcode::TapeReserve) || operation.is(Opcode::TapeRelease)) && isParked(operation.attributes) &&
         isWorthBounding(*operation.operands[1]);
}

class ExtentBounder {
public:
  explicit ExtentBounder(Module &module) : module(module) {}

  void run() {
    std::vector<Operation *> borrowed;
    llvm::MapVector<std::int64_t, Operations> parked;
    for (Function &function : module.functions)
      walk(function, [&](Operation &operation) {
        if (operation.is(Opcode::TapePop)) pops[operation.attributes.integers[0]].push_back(&operation);
        if (!givesLargeBlock(operation)) return;
        if (operation.is(Opcode::Call))
          borrowed.push_back(&operation);
        else
          parked[operation.attributes.integers[0]].push_back(&operation);
        noteUses(function);
      });
    for (Operation *holder : borrowed) bound(holder);
    for (const Operations &holders : parked.values()) bound(holders);
  }

private:
  void noteUses(Function &function) {
    if (!noted.insert(&function).second) return;
    walk(function, [&](Operation &operation) {
      operation.forEachUse([&](const Value *value) { users[value].push_back(&operation); });
    });
  }

  /// `holders` give the same block to different functions.
  void bound(llvm::ArrayRef<Operation *> holders) {
    pointers.clear();
    writes.clear();
    llvm::SmallDenseSet<const Function *> functions;
    for (Operation *holder : holders) {
      if (!functions.insert(holder->block->function).second) return;
      pointers.insert(holder->result());
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t next = 0; next < pointers.size(); ++next) {
      const Value *pointer = pointers[next];
      if (!pointer->type.isPointer() || pointer->type.isVector() || !functions.contains(pointer->block()->function))
        return;
      for (Operation *user : users.lookup(pointer))
        if (!follow(*user, pointer)) return;
    }
    for (Operation *holder : holders) report(*holder);
  }

  /// Returns whether the pointer stays in sight.
  bool follow(Operation &user, const Value *pointer) {
    switch (user.opcode) {
    case Opcode::Load:
    case Opcode::ICmp: return true;
    case Opcode::PtrAdd:
    case Opcode::Select: pointers.insert(user.result()); return true;
    case Opcode::Store: writes.insert(&user); return user.operands[0] != pointer;
    case Opcode::MemSet:
    case Opcode::MemCopy:
    case Opcode::MemMove:
      if (user.operands[0] == pointer) writes.insert(&user);
      return true;
    case Opcode::TapePush:
      for (const Operation *pop : pops.lookup(user.attributes.integers[0]))
        for (auto [pushed, popped] : llvm::zip(llvm::drop_begin(user.operands), pop->results))
          if (pushed == pointer) pointers.insert(popped);
      return true;
    default: return callsRuntime(user, Runtime::GiveBackParked);
    }
  }

  /// The bitwise or of the writes' ends is at most twice their maximum, and costs less in a vectorized loop.
  void report(Operation &holder) {
    Function &function = *holder.block->function;
    const Type size = module.sizeType();
    Builder end = Builder::before(endOfTurn(holder));
    Value *extent = frameSlot(end, module.bytesOf(size));
    Builder::after(*extent->definer).store(module.zero(size), extent, 1);
    for (Operation *write : writes) {
      if (write->block->function != &function) continue;
      Builder at = Builder::before(*write);
      Value *bytes = write->is(Opcode::Store)
                         ? at.size(static_cast<std::int64_t>(module.bytesOf(write->operands[0]->type)))
                         : at.resize(write->operands[2], size);
      // A release may stand after the writes, but is lowered to the function's start.
      Value *block = at.reinterpret(holder.result(), size);
      Value *reach = at.add(at.sub(at.reinterpret(addressWritten(*write), size), block), bytes);
      at.store(at.apply(Opcode::Or, {at.load(size, extent, 1), reach}), extent, 1);
    }
    callRuntime(end, Runtime::BoundParked, {holder.result(), end.load(size, extent, 1)});
  }

  Operation &endOfTurn(Operation &holder) const {
    for (Operation *user : users.lookup(holder.result()))
      if (callsRuntime(*user, Runtime::GiveBackParked)) return *user;
    return holder.block->terminator();
  }

  Module &module;
  llvm::DenseMap<std::int64_t, Operations> pops;
  llvm::DenseMap<const Value *, Operations> users;
  llvm::DenseSet<const Function *> noted;
  /// Of the block at hand.
  llvm::SetVector<const Value *> pointers;
  llvm::SetVector<Operation *> writes;
};

} // namespace

void boundWrittenExtents(Module &module) { ExtentBounder(module).run(); }

} // namespace irxc
