#include "passes/differentiate/derivation.h"

#include "passes/differentiate/inner_runtime.h"

namespace irxc {

static bool dependsOnEnvironment(const Subprogram &program) {
  return llvm::any_of(program.operations,
                      [](const Operation *operation) { return operation->attributes.constraint.has_value(); });
}

bool usesTape(const Operation &operation) {
  using enum Opcode;
  return llvm::is_contained({TapePush, TapePop, TapeReserve, TapeRelease}, operation.opcode);
}

std::int64_t firstFreeTapeNumber(Module &module) {
  std::int64_t number = 0;
  for (Function &function : module.functions)
    walk(function, [&](const Operation &operation) {
      if (usesTape(operation)) number = std::max(number, operation.attributes.integers[0] + 1);
    });
  return number;
}

Derivation::Derivation(llvm::ArrayRef<Function *> copies, const Derivative &derivative,
                       const DifferentiateOptions &options, GlobalLayouts &layouts, bool isFinal)
    : options(options), layouts(layouts), module(*copies[0]->module), root(*copies[0]),
      functions(copies.begin(), copies.end()),
      known(root, derivative, addressesHandedToRuntime(copies, derivative), options.holdMirrors),
      originals(llvm::from_range, known.program.operations), isStrict(dependsOnEnvironment(known.program)),
      separatesAccesses(options.vectorize && llvm::any_of(known.program.operations, std::mem_fn(&Operation::isLoop))),
      isFinal(isFinal), nextTapeNumber(firstFreeTapeNumber(module)) {}

Function *Derivation::copyCalledBy(const Operation &operation) const {
  Function *callee = operation.callee();
  return callee && functions.contains(callee) ? callee : nullptr;
}

bool Derivation::isLinear(const Operation &operation) const {
  if (!operation.regions.empty() || operation.is(Opcode::Call)) return false;
  return accesses.contains(&operation) || linearTapeOperations.contains(&operation) ||
         (operation.results.size() == 1 && operation.result()->linear);
}

Builder Derivation::forDerivatives(Builder builder) const {
  if (isStrict)
    builder.constraint = {Rounding::Dynamic, Exceptions::MayTrap};
  else if (options.relaxed)
    builder.fastMath = {FastMath::Contract, FastMath::NoSignedZeros};
  return builder;
}

Value *bytesAllocatedBy(Builder &builder, const Operation &call) {
  Value *bytes = builder.size(1);
  for (auto [parameter, argument] : llvm::zip(call.callee()->parameters, call.callArguments()))
    if (parameter.traits.has(ParameterTrait::Size)) bytes = builder.mul(bytes, builder.resize(argument, bytes->type));
  return bytes;
}

bool lastsForCall(const Operation &alloca) {
  if (alloca.block->parent || !alloca.operands[0]->isConstant()) return false;
  // Only what comes before any branch or saved stack pointer is part of the frame.
  return std::none_of(alloca.block->operations.begin(), alloca.position,
                      [](const Operation &earlier) { return !earlier.regions.empty() || earlier.is(Opcode::Call); });
}

} // namespace irxc
