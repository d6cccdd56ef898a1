// One minimum cut over the whole derivative settles what is saved. Its nodes are these choices:
//
//   a value is available to the reverse sweep    costs saving it, unless it is also recomputed
//   a value is recomputed, or loaded again       needs its operands, and for a load that every later write is undone
//   a write is undone                            needs its address and the old contents
//   a block of the reverse sweep runs            needs its condition or its count

#include "passes/differentiate/plan.h"

#include "passes/differentiate/costs.h"
#include "passes/differentiate/overwrites.h"

#include <llvm/ADT/MapVector.h>

namespace irxc {
namespace {

using Node = MinCut::Node;

/// Rounding may differ where float arithmetic is compiled a second time, and a branch or a subscript must not.
bool magnifiesRounding(const Operation &operation) {
  const bool isStep = operation.is(Opcode::Math) && operation.attributes.math >= MathFunction::Floor;
  if (operation.has(OnFloats) ? !isStep : operation.result()->type.isFloat()) return false;
  // The x87 holds a float more precisely in a register than on the tape.
  const bool mayUseX87 = operation.block->function->module->pointerBits == 32;
  return llvm::any_of(operation.operands, [&](const Value *operand) {
    if (!operand->type.isFloat() || operand->isConstant() || operand->definedBy(Opcode::Load)) return false;
    return mayUseX87 || (operand->definer && operand->definer->regions.empty());
  });
}

class Planner {
public:
  Planner(const Derivation &derivation, Sweeps &sweeps, LoopFacts &loops)
      : derivation(derivation), options(derivation.options), effects(derivation.known.effects), sweeps(sweeps),
        loops(loops), costs(derivation, sweeps), overwrites(derivation, sweeps) {}

  Plan run() {
    for (auto [operation, placeholder] : sweeps.placeholders) prepareUndo(*operation, *placeholder);
    for (auto [call, reverse] : sweeps.calls) optional.insert(reverse);
    repeatables = findRepeatableLoops(derivation, sweeps, loops, overwrites);
    for (const Repeatable &repeatable : repeatables) optional.insert(repeatable.placeholder);
    for (Function *function : derivation.functions) noteUses(*sweeps.reverseOf.at(&function->entry()));
    findHorizons();
    for (Function *function : derivation.functions) addDemands(*sweeps.reverseOf.at(&function->entry()));
    for (auto [call, reverse] : sweeps.calls) addCall(*call, *reverse);
    for (auto [operation, undo] : undos) addUndo(*operation, undo);
    for (const Repeatable &repeatable : repeatables) addRepeatable(repeatable);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t next = 0; next < choices.size(); ++next) addSources(choices.begin()[next].first);
    cut.solve();
    return outcome();
  }

private:
  struct Choice {
    Node available;
    Node recomputed;
  };

  struct Undo {
    Node node;
    Operation *placeholder;
    bool isRedone;
  };

  bool isVisible(const Operation &write) const {
    return llvm::any_of(effects.writtenBy(write), [&](Region region) { return effects.outlivesCall(region); });
  }

  /// After a fused trip's reverse the forward sweep goes on, and must not miss what was undone.
  bool mayUndo(const Operation &write) {
    if (!options.restore || write.has(Flag::Volatile) || derivation.products.contains(write.block->function))
      return false;
    if (!options.restoreVisible && isVisible(write)) return false;
    // Its mirror would stay as it is, under a repeated load or trip.
    const ShadowNeeds &needs = derivation.known.needs;
    if (needs.writesMirror(write) && (options.tapeBudget != 0 || needs.hasMirrorsInShadow(addressWritten(write))))
      return false;
    for (const Operation *site : overwrites.sitesOf(write))
      for (const Operation *loop = sweeps.fusedLoopAround(site->block); loop;
           loop = sweeps.fusedLoopAround(loop->block))
        if (!llvm::all_of(effects.writtenBy(write), [&](Region region) { return loops.isPrivate(*loop, region); }))
          return false;
    return true;
  }

  /// A load just before `store` may already hold what it overwrites.
  Value *oldContents(Operation &store) {
    constexpr unsigned farthest = 400;
    const Type &type = store.operands[0]->type;
    unsigned distance = 0;
    for (auto earlier = store.position; earlier != store.block->operations.begin() && ++distance < farthest;) {
      --earlier;
      const bool isSame =
          earlier->is(Opcode::Load) && earlier->operands[0] == store.operands[1] && earlier->result()->type == type;
      if (isSame && derivation.originals.contains(&*earlier) &&
          !overwrites.between(*earlier, sweeps.spans.at(&store).first - 1, effects.writtenBy(store)))
        return earlier->result();
    }
    Value *old =
        Builder::before(store).load(type, store.operands[1], store.attributes.alignment, store.attributes.aliasClass);
    old->name = "old";
    return old;
  }

  void prepareUndo(Operation &operation, Operation &placeholder) {
    optional.insert(&placeholder);
    if (!options.reload || (operation.has(Writes) && !mayUndo(operation))) return;
    if (operation.is(Opcode::Store))
      placeholder.operands = {operation.operands[1], oldContents(operation)};
    else if (operation.has(Writes))
      placeholder.operands = {operation.operands[0], operation.operands[2]};
    else if (operation.is(Opcode::Alloca))
      placeholder.operands = {operation.operands[0]};

    undos[&operation] = {cut.addNode(), &placeholder, isVisible(operation)};
  }

  void noteUse(const Value *value, const Operation &user) {
    if (isInScope(value, user.block)) return;
    unsigned &horizon = horizons[value];
    horizon = std::max(horizon, sweeps.times.lookup(ancestorIn(sweeps.reverseOf.at(value->block()), &user)));
  }

  void noteUses(Block &reverse) {
    walk(reverse, [&](const Operation &operation) {
      for (const Value *operand : operation.operands) noteUse(operand, operation);
    });
  }

  /// A value is recomputed just before the first operation of the reverse sweep that leads back to it.
  void findHorizons() {
    for (auto [call, reverse] : sweeps.calls)
      for (const Value *argument : call->callArguments())
        if (!argument->linear) noteUse(argument, *reverse);
    for (Function *function : derivation.functions) {
      const std::vector<Operation *> operations = operationsOf(function->entry());
      for (const Operation *operation : llvm::reverse(operations)) {
        if (operation->results.size() != 1 || !horizons.contains(operation->result()) ||
            !obstacleToRecomputing(operation->result()).empty())
          continue;
        for (const Value *operand : operation->operands) {
          if (isInScope(operand, sweeps.reverseOf.at(operation->block))) continue;
          const unsigned time = operand->block() == operation->block
                                    ? horizons.at(operation->result())
                                    : sweeps.spans.at(ancestorIn(operand->block(), operation)).last;
          horizons[operand] = std::max(horizons.lookup(operand), time);
        }
      }
    }
  }

  /// The program's own load that `load` goes with; null if it has none.
  const Operation *originalOf(const Operation &load) const {
    return derivation.originals.contains(&load) ? &load : derivation.mirrorLoads.lookup(&load);
  }

  std::string obstacleToReloading(const Operation &load) const {
    const Operation *original = originalOf(load);
    if (!original) return "it is what a store overwrites";
    if (!options.reload) return "reloading is switched off";
    // A library may change what it lends the address of, as it does errno.
    const Operation *lender = original->operands[0]->definedBy(Opcode::Call);
    if (original->has(Flag::Volatile) || (lender && !calls(*lender, Trait::Allocates) && !Subprogram::bodyOf(*lender)))
      return "its memory may change unseen";
    if (const Operation *write =
            overwrites.between(*original, horizons.lookup(load.result()), effects.readBy(*original)))
      return overwrittenBy(*write);
    return "";
  }

  static std::string overwrittenBy(const Operation &write) {
    return std::string("its memory may be ") + (calls(write, Trait::Frees) ? "freed" : "overwritten") +
           (write.location ? " at " + toString(write.location) : "");
  }

  std::string obstacleToRecomputing(const Value *value) const {
    const Operation *definer = value->definer;
    if (!definer) return value->owner->parent && value->index > 0 ? "it is carried from trip to trip" : "";
    if (!definer->regions.empty())
      return definer->isLoop() ? "it is the result of a loop" : "it is the result of a branch";
    if (definer->is(Opcode::Load)) return obstacleToReloading(*definer);
    if (!options.recompute) return "recomputing is switched off";
    if (definer->is(Opcode::Call) && (definer->results.size() != 1 || !isPure(*definer)))
      return "it is the result of a call";
    if (definer->has(HasEffect)) return "it is the address of a new block";
    if (magnifiesRounding(*definer)) return "rounding could change it";
    if (definer->attributes.constraint && !derivation.auxiliary.contains(definer)) return "it is strict";
    return definer->is(Opcode::Freeze) ? "it is frozen" : "";
  }

  Node nodeOf(const Block *reverse) {
    const auto [entry, isNew] = blocks.try_emplace(reverse);
    return isNew ? entry->second = cut.addNode() : entry->second;
  }

  void need(Node user, Value *value, const Block *place) {
    if (isInScope(value, place)) return;
    const auto [entry, isNew] = choices.try_emplace(value);
    if (isNew) entry->second = {cut.addNode(), cut.addNode()};
    cut.require(user, entry->second.available);
  }

  void needOperands(Node user, const Operation &operation) {
    cut.require(user, nodeOf(operation.block));
    for (Value *operand : operation.operands) need(user, operand, operation.block);
  }

  void addDemands(Block &block) {
    walk(block, [&](const Operation &operation) {
      if (optional.contains(&operation) || (operation.has(Terminator) && operation.operands.empty())) return;
      if (operation.regions.empty() || !operation.results.empty()) needOperands(MinCut::always, operation);
      for (const Block &region : operation.regions) needOperands(nodeOf(&region), operation);
    });
  }

  void addCall(const Operation &call, const Operation &reverse) {
    const Node runs = nodeOf(sweeps.reverseOf.at(&call.callee()->entry()));
    needOperands(runs, reverse);
    reverseCalls[&call] = &reverse;
  }

  /// Makes `user` require that memory is, at the reverse of `operation`, as it was at `operation` itself.
  void needMemory(Node user, const Operation &operation, const Value *address) {
    for (const Overwrites::Suffix &suffix : overwrites.after(operation, effects.regionsAt(address)))
      cut.require(user, chainOf(*suffix.events)[suffix.first]);
    needSlots(user, address);
  }

  void addRepeatable(const Repeatable &repeatable) {
    const Node node = repeats[repeatable.loop] = cut.addNode();
    if (!repeatable.obstacle.empty()) return;
    // Dearer than any tape, but not forbidden, since memory that it reads may be beyond restoring.
    cut.charge(nodeOf(sweeps.reverseOf.at(&repeatable.loop->body())), node, MinCut::forbidden >> 8);
    needOperands(node, *repeatable.placeholder);
    for (const Value *address : repeatable.addresses) {
      for (const Overwrites::Suffix &suffix : overwrites.afterLoop(*repeatable.loop, effects.regionsAt(address)))
        cut.require(node, chainOf(*suffix.events)[suffix.first]);
      needSlots(node, address);
    }
  }

  /// Moves to the tape the stack slots at `address` that are gone by the reverse sweep, or else by the root's return.
  void needSlots(Node user, const Value *address, bool afterReturn = false) {
    for (const Address &target : derivation.known.pointsTo.of(address)) {
      Operation *site = derivation.known.pointsTo.objects[target.object].site;
      if (!site || !site->is(Opcode::Alloca)) continue;
      if (!afterReturn && site->block->function == &derivation.root && lastsForCall(*site)) continue;
      cut.require(user, undos.contains(site) ? undos[site].node : MinCut::never);
    }
  }

  /// A node for each event, which stands for undoing it and all that follow.
  const std::vector<Node> &chainOf(const std::vector<Overwrites::Event> &events) {
    std::vector<Node> &chain = chains[&events];
    for (std::size_t index = chain.size(); index < events.size(); ++index) {
      chain.push_back(cut.addNode());
      if (index > 0) cut.require(chain[index - 1], chain[index]);
      auto *const undo = undos.find(const_cast<Operation *>(events[index].operation));
      cut.require(chain[index], events[index].isFinal || undo == undos.end() ? MinCut::never : undo->second.node);
    }
    return chain;
  }

  void addUndo(const Operation &operation, const Undo &undo) {
    cut.charge(undo.node, MinCut::never, costs.ofUndoing(operation, undo.isRedone));
    if (!calls(operation, Trait::Frees)) needOperands(undo.node, *undo.placeholder);
    if (operation.has(Writes)) needMemory(undo.node, operation, addressWritten(operation));
    // A root that may throw has a caller that leaves the tape for it, and only then is the write redone.
    if (operation.has(Writes) && undo.isRedone && !derivation.root.has(Trait::NoUnwind))
      needSlots(undo.node, addressWritten(operation), /*afterReturn=*/true);
  }

  void addSources(Value *value) {
    const Choice choice = choices[value];
    cut.charge(choice.available, choice.recomputed, costs.ofSaving(value));
    if (!obstacleToRecomputing(value).empty()) return cut.require(choice.recomputed, MinCut::never);
    if (const Operation *definer = value->definer) {
      cut.charge(choice.recomputed, MinCut::never, costs.ofRecomputing(*definer));
      for (Value *operand : definer->operands) need(choice.recomputed, operand, sweeps.reverseOf.at(definer->block));
      if (definer->is(Opcode::Load))
        needMemory(choice.recomputed, *originalOf(*definer), originalOf(*definer)->operands[0]);
    } else if (!value->owner->parent) {
      for (const Operation *call : derivation.known.program.callers.at(value->owner->function))
        need(choice.recomputed, call->callArguments()[value->index], reverseCalls.at(call)->block);
    }
  }

  std::string reasonForSaving(const Value *value) const {
    if (std::string obstacle = obstacleToRecomputing(value); !obstacle.empty()) return obstacle;
    if (const Operation *load = value->definedBy(Opcode::Load)) {
      const Operation &original = *originalOf(*load);
      if (const auto later = overwrites.after(original, effects.readBy(original)); !later.empty())
        return overwrittenBy(*(*later[0].events)[later[0].first].operation);
    }
    return "computing it again would cost more";
  }

  bool usesTape(Operation &loop, const Plan &plan) const {
    auto isInside = [&](const Block *block) { return encloses(loop.body(), block); };
    return llvm::any_of(plan.saved, [&](const Plan::Saved &saved) { return isInside(saved.value->block()); }) ||
           llvm::any_of(plan.undos,
                        [&](const Plan::Undo &undo) {
                          return isInside(undo.operation->block) && !calls(*undo.operation, Trait::Frees);
                        }) ||
           llvm::any_of(operationsOf(loop), [&](const Operation *operation) {
             const Function *callee = derivation.copyCalledBy(*operation);
             return operation->is(Opcode::TapeReserve) ||
                    (callee && plan.needed.contains(sweeps.reverseOf.at(&callee->entry())));
           });
  }

  void addCheckpointsTo(Plan &plan) const {
    for (Repeatable repeatable : repeatables) {
      const bool hasTape =
          plan.needed.contains(sweeps.reverseOf.at(&repeatable.loop->body())) && usesTape(*repeatable.loop, plan);
      if (hasTape && cut.isChosen(repeats.at(repeatable.loop))) {
        // Its blocks are written back whole.
        for (Plan::Undo &undo : plan.undos) undo.isRedone &= !encloses(repeatable.loop->body(), undo.operation->block);
        plan.checkpointed.push_back(repeatable);
        continue;
      }
      if (repeatable.placeholder) plan.unused.push_back(repeatable.placeholder);
      if (repeatable.obstacle.empty()) repeatable.obstacle = "memory that it reads is overwritten after it";
      if (hasTape) plan.unbounded.push_back(repeatable);
    }
  }

  Plan outcome() const {
    Plan plan;
    for (auto [value, choice] : choices) {
      if (!cut.isChosen(choice.available)) continue;
      if (!cut.isChosen(choice.recomputed))
        plan.saved.push_back({value, reasonForSaving(value)});
      else if (value->owner && !value->owner->parent)
        plan.passedAgain.push_back(value);
      else if (value->definedBy(Opcode::Load))
        plan.reloaded.insert(value->definer);
    }
    for (auto [operation, undo] : undos)
      if (cut.isChosen(undo.node)) plan.undos.push_back({operation, undo.placeholder, undo.isRedone});
    for (auto [block, node] : blocks)
      if (cut.isChosen(node)) plan.needed.insert(block);
    addCheckpointsTo(plan);
    return plan;
  }

  const Derivation &derivation;
  const DifferentiateOptions &options;
  const Effects &effects;
  Sweeps &sweeps;
  LoopFacts &loops;
  const Costs costs;
  const Overwrites overwrites;
  MinCut cut;
  /// Operations of the reverse sweep that run only if something needs them to.
  llvm::DenseSet<const Operation *> optional;
  llvm::DenseMap<const Value *, unsigned> horizons;
  llvm::MapVector<Value *, Choice> choices;
  llvm::MapVector<Operation *, Undo> undos;
  std::vector<Repeatable> repeatables;
  llvm::DenseMap<const Operation *, Node> repeats;
  llvm::DenseMap<const Block *, Node> blocks;
  llvm::DenseMap<const Operation *, const Operation *> reverseCalls;
  std::map<const std::vector<Overwrites::Event> *, std::vector<Node>> chains;
};

} // namespace

Plan planTape(const Derivation &derivation, Sweeps &sweeps, LoopFacts &loops) {
  return Planner(derivation, sweeps, loops).run();
}

} // namespace irxc
