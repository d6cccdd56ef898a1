#include "passes/differentiate/loop_facts.h"

#include "analysis/scratch.h"

namespace irxc {

LoopFacts::LoopFacts(const Derivation &derivation, const Sweeps &sweeps)
    : derivation(derivation), known(derivation.known), sweeps(sweeps), integers(derivation.root) {
  for (Function *function : derivation.functions) {
    summaries[function];
    walk(function->entry(), [&](const Operation &operation) {
      for (const Value *operand : operation.operands)
        if (operand->linear) ++useCounts[operand];
    });
  }
  auto sizeOf = [](const Touched &touched) {
    return touched.reads.size() + touched.writes.size() + touched.allocations.size();
  };
  for (bool grew = true; std::exchange(grew, false);)
    for (Function *function : llvm::reverse(llvm::drop_begin(derivation.functions))) {
      Touched touched = summaries.at(function);
      walk(function->entry(), [&](const Operation &operation) { addTouched(operation, touched); });
      grew |= sizeOf(touched) > sizeOf(summaries.at(function));
      summaries[function] = touched;
    }
  walk(derivation.root.entry(), [&](const Operation &operation) {
    Touched touched;
    addTouched(operation, touched);
    for (const Region region : touched.reads) touches[region].emplace_back(&operation, false);
    for (const Region region : touched.writes) touches[region].emplace_back(&operation, true);
  });
}

void LoopFacts::addTouched(const Operation &operation, Touched &touched) const {
  if (const Function *callee = derivation.copyCalledBy(operation)) {
    touched.reads.set_union(summaries.at(callee).reads);
    touched.writes.set_union(summaries.at(callee).writes);
    touched.allocations.set_union(summaries.at(callee).allocations);
  } else if (const auto found = derivation.accesses.find(&operation); found != derivation.accesses.end()) {
    if (found->second.from.pointer) touched.reads.set_union(known.effects.regionsAt(found->second.from.pointer));
    if (found->second.to.pointer) touched.writes.set_union(known.effects.regionsAt(found->second.to.pointer));
  } else if (calls(operation, Trait::Allocates)
                 ? derivation.shadows.contains(operation.results[0])
                 : operation.is(Opcode::Alloca) && derivation.originals.contains(&operation)) {
    touched.allocations.insert(known.effects.regionOf(known.pointsTo.objectAt(operation)));
  }
}

/// Follows a carried tangent back from the end of the body to its argument, through additions and choices alone.
class LoopFacts::SumFinder {
public:
  SumFinder(LoopFacts &facts, const Value *argument) : facts(facts), argument(argument) {}

  bool isSum(const Value *next) {
    if (!carries(next)) return false;
    countUse(next);
    return llvm::all_of(uses, [&](const auto &entry) { return facts.useCounts.lookup(entry.first) == entry.second; });
  }

private:
  /// Deeper than this, the search would put the stack at risk.
  static constexpr unsigned longestChain = 1000;

  bool carries(const Value *value) {
    if (value == argument) return true;
    if (!value->linear || !value->definer || !encloses(*argument->owner, value->block()) || depth == longestChain)
      return false;
    if (const auto found = sources.find(value); found != sources.end()) return !found->second.empty();
    ++depth;
    Values from = sourcesOf(*value->definer, value->index);
    if (!llvm::all_of(from, [&](const Value *source) { return carries(source); })) from.clear();
    --depth;
    return !(sources[value] = from).empty();
  }

  Values sourcesOf(Operation &operation, unsigned result) {
    using enum Opcode;
    const Values &operands = operation.operands;
    if (operation.is(FAdd)) return {operands[carries(operands[1]) ? 1 : 0]};
    if (operation.is(FSub)) return {operands[0]};
    if (operation.is(Select)) return {operands[1], operands[2]};
    if (operation.isLoop()) {
      const std::size_t index = operation.is(Loop) ? result - 1 : result;
      return facts.isSum(operation, index) ? Values{carried(operation, index).first} : Values();
    }
    Values yielded;
    for (Block &region : operation.regions)
      if (region.terminator().is(Yield)) yielded.push_back(region.terminator().operands[result]);
    return yielded;
  }

  void countUse(const Value *value) {
    if (uses[value]++ > 0) return;
    for (const Value *source : sources.lookup(value)) countUse(source);
  }

  LoopFacts &facts;
  const Value *argument;
  llvm::DenseMap<const Value *, Values> sources;
  llvm::DenseMap<const Value *, unsigned> uses;
  unsigned depth = 0;
};

bool LoopFacts::isSum(Operation &loop, std::size_t index) {
  const Carried value = carried(loop, index);
  if (const auto found = sums.find(value.argument); found != sums.end()) return found->second;
  const bool result = SumFinder(*this, value.argument).isSum(value.next);
  return sums[value.argument] = result;
}

bool LoopFacts::touchesAfter(const Operation &start, const Operation *scope, Region region, bool writesOnly) const {
  const auto found = touches.find(region);
  if (found == touches.end()) return false;
  for (auto [operation, writes] : llvm::reverse(found->second)) {
    const unsigned place = sweeps.spans.at(operation).first;
    if (place <= sweeps.spans.at(&start).first) break;
    if ((writes || !writesOnly) && !forgotten.contains(operation) && (!scope || place <= sweeps.spans.at(scope).last))
      return true;
  }
  return false;
}

bool LoopFacts::isLastAccess(const Operation &store) const {
  return llvm::none_of(known.effects.regionsAt(derivation.accesses.at(&store).to.pointer),
                       [&](Region region) { return touchesAfter(store, nullptr, region, /*writesOnly=*/false); });
}

bool LoopFacts::isLocal(const Operation &loop, Region region) const {
  if (!known.effects.siteOf(region) || known.effects.outlivesCall(region)) return false;
  Values crossing(loop.body().arguments.all());
  walk(const_cast<Operation &>(loop), [&](const Operation &operation) {
    for (Value *operand : operation.operands)
      if (!encloses(loop.body(), operand->block())) crossing.push_back(operand);
  });
  return !llvm::is_contained(known.pointsTo.reachableFrom(crossing), region);
}

bool LoopFacts::isPrivate(const Operation &loop, Region region) {
  const auto [entry, isNew] = privacy.try_emplace({&loop, region}, false);
  auto isOriginal = [&](const Operation &operation) { return derivation.originals.contains(&operation); };
  if (isNew) entry->second = isLocal(loop, region) || isScratchOf(loop, region, known.effects, integers, isOriginal);
  return entry->second;
}

std::string LoopFacts::obstacleToFusion(Operation &loop) {
  for (std::size_t index = 0; index < carriedCount(loop); ++index) {
    const Value *argument = carried(loop, index).argument;
    if (argument->linear && !isSum(loop, index))
      return "each trip uses the last one's " + (argument->name.empty() ? "result" : "'" + variableOf(*argument) + "'");
  }
  Touched touched;
  walk(loop, [&](const Operation &operation) { addTouched(operation, touched); });
  for (const Region region : touched.allocations)
    if (!isLocal(loop, region)) return describe(region) + " may outlive its trip";
  for (const Region region : touched.writes)
    if (!isPrivate(loop, region)) return "what a trip writes to " + describe(region) + " may be read after it";
  for (const Region region : touched.reads)
    if (!touched.writes.contains(region) &&
        touchesAfter(loop, sweeps.fusedLoopAround(loop.block), region, /*writesOnly=*/true))
      return describe(region) + " is written after the loop";
  return "";
}

bool LoopFacts::hasIndependentTrips(Operation &loop) {
  Regions written;
  std::vector<const Operation *> accesses;
  for (const Operation *operation : operationsOf(loop.body())) {
    if (!derivation.originals.contains(operation)) continue;
    if (operation->is(Opcode::Load) || operation->is(Opcode::Store))
      accesses.push_back(operation);
    else if (operation->isLoop() || operation->has(Writes) || operation->is(Opcode::Alloca) || usesTape(*operation) ||
             (operation->is(Opcode::Call) && kindOfCall(*operation) != CallKind::Arithmetic))
      return false;
    written.set_union(known.effects.writtenBy(*operation));
  }
  auto varies = [&](const Value *atom) { return encloses(loop.body(), atom->block()); };
  llvm::DenseMap<Region, std::pair<Polynomial, Extent>> touched;
  for (const Operation *access : accesses) {
    for (const Region region : known.effects.regionsAt(access->operands.back())) {
      if (!written.contains(region)) continue;
      // All of a trip's accesses to the region must fit in one step.
      const Polynomial address = integers.polynomials.of(access->operands.back());
      const auto parts = address.splitBy(loop.body().arguments[0]);
      auto &[first, extent] = touched.try_emplace(region, address, Extent{{}, 0}).first->second;
      const std::optional<std::int64_t> offset = (address - first).asConstant();
      if (!parts || !offset || parts->second.mentions(varies)) return false;
      const std::int64_t end = std::max(extent.start.base + extent.bytes, *offset + bytesAccessed(*access));
      extent.start.base = std::min(extent.start.base, *offset);
      extent.bytes = end - extent.start.base;
      if (std::abs(parts->first.asConstant().value_or(0)) < extent.bytes) return false;
    }
  }
  return true;
}

} // namespace irxc
