#include "passes/lower_tape/parked_blocks.h"

#include "passes/differentiate/parking.h"
#include "passes/differentiate/runtime.h"

namespace irxc {
namespace {

void requireParkable(const Operation &operation, Block &entry) {
  if (operation.block != &entry || !entry.terminator().is(Opcode::Return) || operation.operands[0]->owner != &entry ||
      !operation.operands[1]->isConstant() || operation.attributes.alignment > parkedAlignment)
    throw Error(operation.location, "a parked block must be in an entry block that returns, on a tape that is a "
                                    "parameter, of a constant size, and aligned to at most 64 bytes");
}

} // namespace

void lowerParkedBlocks(Function &function) {
  std::vector<Operation *> parked = operationsOf(function);
  std::erase_if(parked, [](const Operation *operation) {
    return !operation->is(Opcode::TapeReserve) && !operation->is(Opcode::TapeRelease);
  });
  if (parked.empty()) return;
  Block &entry = function.entry();
  Builder start = Builder::atStart(entry);
  Builder end = Builder::before(entry.terminator());
  ValueMap replacements;
  for (Operation *operation : parked) {
    requireParkable(*operation, entry);
    Value *tape = operation->operands[0];
    Value *&block = replacements[operation->result()];
    if (operation->is(Opcode::TapeReserve)) {
      // Later, it could get the block of a call that has returned, whose reverse runs while this one holds it.
      block = callRuntime(start, Runtime::TakeParked, {tape, operation->operands[1]});
      callRuntime(end, Runtime::Park, {tape, block});
    } else {
      block = callRuntime(start, Runtime::Unpark, tape);
      callRuntime(end, Runtime::WipeParked, block);
    }
    block->name = operation->result()->name;
  }
  replaceUses(function, replacements);
  for (Operation *operation : parked) operation->erase();
}

} // namespace irxc
