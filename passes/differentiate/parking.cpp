#include "passes/differentiate/parking.h"

#include "passes/differentiate/runtime.h"

namespace irxc {
namespace {

/// For less, looking for the parts in use costs more than keeping the whole.
constexpr std::int64_t fewestParkedBytes = 2048;

bool mayRunOften(const Derivation &derivation, const Function *function) {
  while (function != &derivation.root) {
    const llvm::ArrayRef<Operation *> calls = derivation.known.program.callers.at(function);
    if (calls.size() > 1 || loopAround(*calls[0])) return true;
    function = calls[0]->block->function;
  }
  return false;
}

/// An outer derivative may look up the shadows of stored pointers by their addresses, which parked blocks share.
bool needsOwnAddress(const Derivation &derivation, const Operation &slot) {
  if (derivation.options.restoreVisible) return false;
  const PointsTo &pointsTo = derivation.known.pointsTo;
  bool holdsPointers = false;
  pointsTo.forEachCell({pointsTo.objectAt(slot), Extent::everything()},
                       [&](CellId cell) { holdsPointers |= !pointsTo.cells[cell].contents.empty(); });
  return holdsPointers;
}

} // namespace

Attributes slotOnTape(Derivation &derivation, const Operation &slot, std::uint64_t alignment) {
  Attributes attributes = {.alignment = alignment, .integers = {derivation.newTapeNumber()}};
  if (slot.block == &slot.block->function->entry() && alignment <= parkedAlignment &&
      slot.operands[0]->asInteger().value_or(0) >= fewestParkedBytes && mayRunOften(derivation, slot.block->function) &&
      !needsOwnAddress(derivation, slot))
    attributes.integers.push_back(1);
  return attributes;
}

Value *borrowTangents(Derivation &derivation, Operation &slot) {
  Block &entry = slot.block->function->entry();
  // An outer derivative could not follow the runtime.
  if (!derivation.isFinal || slot.block != &entry || slot.attributes.alignment > parkedAlignment ||
      !isWorthBounding(*slot.operands[0]) || !mayRunOften(derivation, entry.function))
    return nullptr;
  Builder start = Builder::after(slot);
  Value *block = callRuntime(start, Runtime::TakeParked, {derivation.tapeAt(start), slot.operands[0]});
  Builder end = Builder::before(entry.terminator());
  callRuntime(end, Runtime::GiveBackParked, block);
  return block;
}

} // namespace irxc
