#include "analysis/shadow_needs.h"

#include "analysis/redirects.h"

namespace irxc {

ShadowNeeds::ShadowNeeds(const ActivityAnalysis &activity, llvm::ArrayRef<Value *> alsoNeeded, Objects holders)
    : activity(activity), pointsTo(activity.pointsTo), holders(std::move(holders)), mirrored(pointsTo.objects.size()),
      loadedPointers(pointsTo.objects.size()) {
  std::vector<const Operation *> writes;
  for (const Value *value : alsoNeeded) need(value);
  for (Operation *operation : pointsTo.program.operations) {
    // The table checks each mirror against its pointer; a shadow cannot, so no write may pass it by.
    if (operation->has(Writes) && (movesPointers(*operation) || hasMirrorsInShadow(addressWritten(*operation))))
      writes.push_back(operation);
    // Forward mode frees a block's tangents with the block.
    if (calls(*operation, Trait::Frees) && pointsTo.program.derivative.mode == Derivative::Mode::Jvp)
      need(operation->operands[1]);
    if (redirectsOutput(activity, *operation))
      for (const Value *operand : operation->operands) need(operand);
    if (!activity.isLinear(*operation)) continue;
    if (operation->has(Reads)) need(addressRead(*operation));
    if (operation->has(Writes)) need(addressWritten(*operation));
  }
  for (bool grew = true; std::exchange(grew, false);) {
    while (!pending.empty()) needSources(*pending.pop_back_val());
    for (const Operation *write : llvm::reverse(writes)) {
      if (writesMirror(*write)) continue;
      for (const Access &access : pointsTo.writtenBy(*write)) {
        if (!isMirrored(access)) continue;
        mirrorWrites.insert(write);
        writesOutside |= !pointsTo.objects[access.object].isAllocated();
      }
      if (!writesMirror(*write)) continue;
      grew = true;
      if (hasMirrorsInShadow(addressWritten(*write))) need(addressWritten(*write));
      if (isPlain(*write)) continue;
      if (isCopy(*write))
        readMirrors(*write);
      else
        need(write->operands[0]);
    }
  }
}

bool ShadowNeeds::movesPointers(const Operation &write) const {
  if (write.is(Opcode::Store)) return !pointsTo.of(write.operands[0]).empty();
  return llvm::any_of(pointsTo.copiedCells.lookup(&write),
                      [&](std::pair<CellId, CellId> pair) { return !pointsTo.cells[pair.first].contents.empty(); });
}

bool ShadowNeeds::isMirrored(const Access &access) const {
  const MemoryObject &object = pointsTo.objects[access.object];
  // Its type holds no pointers, but a workspace may be given some.
  if (object.kind == MemoryObject::Kind::Parameter && object.role->flat) return holdsNeededPointer(access);
  return mirrored[access.object].overlaps(access.extent) ||
         (readsOutside && !object.isAllocated() && (!object.global || object.escapes));
}

bool ShadowNeeds::isSuppliedByCaller(const Operation &load) const {
  return !writesOutside && llvm::all_of(pointsTo.readBy(load), [&](const Access &access) {
    return pointsTo.objects[access.object].role != nullptr;
  });
}

void ShadowNeeds::need(const Value *value) {
  if ((activity.mayHaveShadow(value) || hasMirrorsInShadow(value)) && needed.insert(value).second)
    pending.push_back(value);
}

void ShadowNeeds::readMirrors(const Operation &read) {
  reads.push_back(&read);
  for (const Access &access : pointsTo.readBy(read)) {
    const MemoryObject &object = pointsTo.objects[access.object];
    mirrored[access.object].insert(access.extent, 0);
    if (read.is(Opcode::Load) && read.result()->type.isPointer())
      loadedPointers[access.object].insert(access.extent, 0);
    readsOutside |= !object.isAllocated() && !object.isReadOnly();
    if (object.hasDerivative() || holdsMirrors(access.object)) need(addressRead(read));
  }
}

void ShadowNeeds::needSources(const Value &value) {
  for (const Value *source : pointsTo.program.sources.lookup(&value)) need(source);
  for (const Value *element : value.elements) need(element);
  const Operation *definer = value.definer;
  if (!definer || !definer->regions.empty() || Subprogram::bodyOf(*definer) || calls(*definer, Trait::Allocates))
    return;
  switch (definer->opcode) {
  case Opcode::Load: return readMirrors(*definer);
  case Opcode::Alloca:
  case Opcode::TapeReserve:
  case Opcode::TapeRelease: return;
  case Opcode::TapePop:
    for (const Operation *push : pointsTo.writersFor(*definer)) need(push->operands[value.index + 1]);
    return;
  case Opcode::PtrAdd: return need(definer->operands[definer->operands[0]->isZero() ? 1 : 0]);
  default:
    for (const Value *operand : dataOperands(*definer)) need(operand);
  }
}

} // namespace irxc
