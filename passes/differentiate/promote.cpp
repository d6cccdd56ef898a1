#include "passes/differentiate/promote.h"

#include "analysis/effects.h"
#include "ir/rewrite.h"
#include "passes/structurize/structurize.h"

#include <llvm/ADT/MapVector.h>

namespace irxc {
namespace {

bool isPlainAccess(const Operation &operation) {
  return (operation.is(Opcode::Load) || operation.is(Opcode::Store)) && !operation.has(Flag::Volatile);
}

Type typeAccessedBy(const Operation &access) {
  return (access.is(Opcode::Load) ? access.result() : access.operands[0])->type;
}

/// Whether the rest of a trip might not run after `operation`.
bool mayLeave(Operation &operation) {
  bool found = false;
  walk(operation,
       [&](const Operation &part) { found |= part.is(Opcode::Br) || (part.is(Opcode::Call) && mustRun(part)); });
  return found;
}

class Promoter {
public:
  explicit Promoter(const Effects &effects) : effects(effects) {}

  void run(Function &function) {
    const std::vector<Operation *> operations = operationsOf(function.entry());
    for (Operation *loop : llvm::reverse(operations)) {
      if (!loop->isLoop()) continue;
      hoistInvariants(*loop);
      dropIdleRecurrences(*loop);
      promoteStores(*loop);
    }
    replaceUses(function, replacements);
  }

  /// Out of the code, but kept while the analyses are in use.
  Block removed;

private:
  Regions changedBy(const Operation &operation) const {
    Regions regions = effects.writtenBy(operation);
    regions.set_union(effects.freedBy(operation));
    return regions;
  }

  void hoistInvariants(Operation &loop) {
    Regions changed;
    walk(loop, [&](const Operation &operation) { changed.set_union(changedBy(operation)); });
    bool isSureToRun = true;
    for (Operation &operation : llvm::make_early_inc_range(loop.body().operations)) {
      const bool isSteadyLoad =
          operation.is(Opcode::Load) && isPlainAccess(operation) && !operation.operands[0]->definedBy(Opcode::Call) &&
          llvm::none_of(effects.readBy(operation), [&](Region region) { return changed.contains(region); });
      const bool canMove =
          isSteadyLoad ? isSureToRun
                       : isPure(operation) && (isSureToRun || !(operation.has(MayTrap) || operation.is(Opcode::Call)));
      if (canMove && llvm::none_of(operation.operands,
                                   [&](const Value *operand) { return encloses(loop.body(), operand->block()); }))
        loop.block->take(loop.position, operation);
      else
        isSureToRun = isSureToRun && !mayLeave(operation);
    }
  }

  /// LLVM may carry a value only for a side of an invariant test, such as that of an empty array, where it never
  /// changes. That would seem to join the trips.
  static void dropIdleRecurrences(Operation &loop) {
    for (std::size_t index = 0; index < carriedCount(loop); ++index) {
      const Carried value = carried(loop, index);
      Operation *choice = value.next->definedBy(Opcode::If);
      if (!choice || choice->block != &loop.body() || encloses(loop.body(), choice->operands[0]->block())) continue;
      for (Block &region : choice->regions) {
        if (!region.terminator().is(Opcode::Yield) || region.terminator().operands[value.next->index] != value.argument)
          continue;
        bool isUsedOutside = false;
        walk(loop.body(), [&](const Operation &user) {
          isUsedOutside |= llvm::is_contained(user.operands, value.argument) && !encloses(region, user.block);
        });
        if (!isUsedOutside) replaceUses(region, {{value.argument, value.first}});
      }
    }
  }

  void promoteStores(Operation &loop) {
    // For each region, a store that may stand for all the loop's accesses to it.
    llvm::MapVector<Region, const Operation *> samples;
    llvm::DenseSet<const Operation *> spoiled;
    bool isSureToRun = true;
    for (Operation &operation : loop.body().operations) {
      if (isSureToRun && operation.is(Opcode::Store) && !encloses(loop.body(), operation.operands[1]->block()))
        for (const Region region : effects.regionsAt(operation.operands[1]))
          if (!samples.try_emplace(region, &operation).second) spoiled.insert(&operation);
      isSureToRun = isSureToRun && !mayLeave(operation);
    }
    if (samples.empty()) return;
    walk(loop, [&](const Operation &operation) {
      Regions touched = changedBy(operation);
      touched.set_union(effects.readBy(operation));
      const bool mayThrow =
          operation.is(Opcode::Call) && !operation.has(Flag::Unwind) && !calls(operation, Trait::NoUnwind);
      for (auto [region, sample] : samples) {
        const bool isSame = isPlainAccess(operation) && operation.operands.back() == sample->operands[1] &&
                            typeAccessedBy(operation) == typeAccessedBy(*sample);
        if ((touched.contains(region) && !isSame) || (mayThrow && effects.outlivesCall(region))) spoiled.insert(sample);
      }
    });
    for (auto [region, sample] : samples)
      if (spoiled.insert(sample).second) promote(loop, *sample);
  }

  void promote(Operation &loop, const Operation &sample) {
    Builder before = Builder::before(loop);
    before.location = sample.location;
    Value *first = before.load(typeAccessedBy(sample), sample.operands[1], sample.attributes.alignment);
    Builder::after(loop).createLike(sample, {carry(loop, first, sample), sample.operands[1]});
  }

  Value *carry(Operation &loop, Value *contents, const Operation &sample) {
    const std::size_t index = carriedCount(loop);
    Value *last = thread(loop.body(), addCarried(loop, contents).argument, sample);
    carried(loop, index).next = last;
    // LLVM may have left a sum in a register as well as in memory. Two results of it would no longer be a sum.
    std::size_t twin = 0;
    while (carried(loop, twin).next != last) ++twin;
    return carried(loop, twin).result;
  }

  /// Replaces the accesses in `block`. Returns the contents at its end.
  Value *thread(Block &block, Value *contents, const Operation &sample) {
    auto isAccess = [&](const Operation *operation) {
      return isPlainAccess(*operation) && operation->operands.back() == sample.operands[1];
    };
    auto matters = [&](const Operation *operation) { return isAccess(operation) || operation->is(Opcode::Br); };
    for (Operation &operation : llvm::make_early_inc_range(block.operations)) {
      if (isAccess(&operation)) {
        if (operation.is(Opcode::Load))
          replacements[operation.result()] = contents;
        else
          contents = operation.operands[0];
        removed.take(removed.operations.end(), operation);
      } else if (operation.is(Opcode::Br)) {
        Builder::before(operation).createLike(sample, {contents, sample.operands[1]});
      } else if (!operation.regions.empty() && llvm::any_of(operationsOf(operation), matters)) {
        contents = operation.isLoop() ? carry(operation, contents, sample) : choose(operation, contents, sample);
      }
    }
    return contents;
  }

  Value *choose(Operation &choice, Value *contents, const Operation &sample) {
    llvm::SmallVector<std::pair<Operation *, Value *>, 2> ends;
    for (Block &region : choice.regions)
      if (Value *last = thread(region, contents, sample); region.terminator().is(Opcode::Yield))
        ends.emplace_back(&region.terminator(), last);
    if (llvm::all_of(ends, [&](const auto &end) { return end.second == contents; })) return contents;
    for (auto [yield, last] : ends) yield->operands.push_back(last);
    return choice.addResult(contents->type);
  }

  const Effects &effects;
  ValueMap replacements;
};

} // namespace

void promoteInLoops(llvm::ArrayRef<Function *> copies, const Derivative &derivative) {
  const Subprogram program(*copies[0], derivative);
  if (llvm::none_of(program.operations, std::mem_fn(&Operation::isLoop))) return;
  const PointsTo pointsTo(program);
  const ActivityAnalysis activity(pointsTo);
  const Effects effects(activity);
  Promoter promoter(effects);
  for (Function *function : copies) promoter.run(*function);
  // A bound that was loaded on each trip may now be known beforehand.
  for (Function *function : copies) recognizeCountedLoops(*function);
}

} // namespace irxc
