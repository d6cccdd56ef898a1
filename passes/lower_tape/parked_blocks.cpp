#include "passes/lower_tape/parked_blocks.h"

#include "passes/differentiate/parking.h"

namespace irxc {
namespace {

Operation &callParking(Builder builder, const std::string &name, llvm::ArrayRef<Value *> arguments,
                       llvm::ArrayRef<Type> results = {}) {
  Function *callee = builder.module().findFunction(name);
  if (!callee) callee = &builder.module().addFunction(name, typesOf(arguments), results);
  callee->traits.set(Trait::NoUnwind);
  return builder.call(*callee, arguments);
}

void requireParkable(const Operation &operation, Block &entry) {
  if (operation.block != &entry || !entry.terminator().is(Opcode::Return) || operation.operands[0]->owner != &entry ||
      operation.attributes.alignment > parkedAlignment)
    throw Error(operation.location, "a parked block must be in an entry block that returns, on a tape that is a "
                                    "parameter, and aligned to at most 64 bytes");
}

} // namespace

void lowerParkedBlocks(Function &function) {
  std::vector<Operation *> parked = operationsOf(function);
  std::erase_if(parked, [](const Operation *operation) {
    return !operation->is(Opcode::TapeReserve) && !operation->is(Opcode::TapeRelease);
  });
  if (parked.empty()) return;
  Block &entry = function.entry();
  const Builder start = Builder::atStart(entry);
  const Builder end = Builder::before(entry.terminator());
  ValueMap replacements;
  for (Operation *operation : parked) {
    requireParkable(*operation, entry);
    Value *tape = operation->operands[0];
    Value *&block = replacements[operation->result()];
    if (operation->is(Opcode::TapeReserve)) {
      Builder here = Builder::before(*operation);
      Value *bytes = here.resize(operation->operands[1], function.module->sizeType());
      block = callParking(here, "irxc_rt_take_parked", {tape, bytes}, Type::pointer()).result();
      callParking(end, "irxc_rt_park", {tape, block});
    } else {
      block = callParking(start, "irxc_rt_unpark", tape, Type::pointer()).result();
      callParking(end, "irxc_rt_wipe_parked", block);
    }
    block->name = operation->result()->name;
  }
  replaceUses(function, replacements);
  for (Operation *operation : parked) operation->erase();
}

} // namespace irxc
