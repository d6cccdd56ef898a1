#include "passes/differentiate/costs.h"

namespace irxc {
namespace {

using Cost = Costs::Cost;

constexpr Cost usualTrips = 32;
/// Leaves room for any sum of costs below `MinCut::forbidden`.
constexpr Cost mostRuns = Cost{1} << 30;
constexpr Cost mostBytes = Cost{1} << 12;

Cost costOfFunction(MathFunction function) {
  if (function == MathFunction::Sqrt) return 60;
  return isFewInstructions(function) ? 8 : 300;
}

} // namespace

Costs::Costs(const Derivation &derivation, const Sweeps &sweeps) : derivation(derivation), sweeps(sweeps) {
  // A function is listed after one of its callers; any caller listed later is a recursion.
  callCounts[&derivation.root] = 1;
  for (const Function *function : llvm::drop_begin(derivation.functions)) {
    Cost count = 1;
    bool isRecursive = false;
    for (const Operation *call : derivation.known.program.callers.at(function)) {
      if (callCounts.contains(call->block->function))
        count = std::max(count, frequencyOf(call->block));
      else
        isRecursive = true;
    }
    callCounts[function] = std::min(isRecursive ? count * usualTrips : count, mostRuns);
  }
}

Cost Costs::frequencyOf(const Block *block) const {
  Cost runs = callCounts.at(block->function);
  for (; block->parent; block = block->parent->block) {
    const Operation &outer = *block->parent;
    const Cost trips = outer.is(Opcode::For) ? outer.operands[0]->asInteger().value_or(usualTrips) : usualTrips;
    if (outer.isLoop()) runs = std::min(runs * std::clamp<Cost>(trips, 1, usualTrips), mostRuns);
  }
  return runs;
}

/// The longer the tape grows before it is read, the farther from the processor it is by then.
Cost Costs::ofBytes(const Block *block, Cost bytes) const {
  const Operation *fused = sweeps.fusedLoopAround(block);
  const Cost runs = frequencyOf(block);
  const Cost runsInScope = fused ? runs / frequencyOf(&fused->body()) : runs;
  if (runsInScope <= 1 && block->function == &derivation.root) return runs * (4 + std::min(bytes, mostBytes) / 4);
  const Cost perByte = fused && runsInScope <= usualTrips ? 2 : 8;
  return runs * (10 + std::min(bytes, mostBytes) * perByte);
}

Cost Costs::ofSaving(const Value *value) const {
  return ofBytes(value->block(), static_cast<Cost>(derivation.module.bytesOf(value->type)));
}

Cost Costs::ofRecomputing(const Operation &operation) const {
  using enum Opcode;
  Cost once = operation.has(OnFloats) || operation.is(Load) ? 6 : 1;
  if (operation.is(FDiv) || operation.has(MayTrap)) once = 45;
  if (operation.is(Math)) once = costOfFunction(operation.attributes.math);
  if (operation.is(FRem) || operation.is(Call)) once = 300;
  // What only derivative code uses is computed once in either sweep.
  return frequencyOf(operation.block) * (derivation.auxiliary.contains(&operation) ? 1 : once);
}

Cost Costs::ofUndoing(const Operation &operation, bool isRedone) const {
  const Cost usualBytes = usualTrips * 8;
  const Cost runs = frequencyOf(operation.block);
  const Cost redoing = isRedone ? 200 * runs : 0;
  if (operation.is(Opcode::Store)) return 10 * runs + redoing;
  const Value *size = operation.operands[operation.has(Writes) ? 2 : 0];
  return ofBytes(operation.block, std::max<Cost>(size->asInteger().value_or(usualBytes), 0)) * (isRedone ? 2 : 1) +
         redoing;
}

} // namespace irxc
