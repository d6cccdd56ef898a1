// The code around a loop whose tape has a budget. runtime/checkpoint.c decides when to drop the tape and what to
// repeat.
//
//   for i { begin_trip(i); F(i) }
//   for i backwards { for j in the trips_to_repeat(i) up to i { begin_trip(j); F(j) }; R(i) }

#include "passes/differentiate/checkpoints.h"

#include "passes/differentiate/runtime.h"

namespace irxc {
namespace {

class RepeatableFinder {
public:
  RepeatableFinder(const Derivation &derivation, Sweeps &sweeps, LoopFacts &loops, const Overwrites &overwrites,
                   Operation &loop)
      : derivation(derivation), known(derivation.known), sweeps(sweeps), loops(loops), overwrites(overwrites),
        loop(loop), found{.loop = &loop} {}

  Repeatable find() {
    for (const Operation *operation : known.program.operations) {
      if (!derivation.functions.contains(operation->block->function)) continue;
      const bool isInside = llvm::any_of(overwrites.sitesOf(*operation),
                                         [&](const Operation *site) { return encloses(loop.body(), site->block); });
      if (isInside && found.obstacle.empty()) visit(*operation);
    }
    for (const Region region : written)
      if (found.obstacle.empty() && !loops.isLocal(loop, region)) addState(region);
    if (found.obstacle.empty()) addPlaceholder();
    return found;
  }

private:
  std::string describe(Region region) const { return known.pointsTo.objects[region].describe(); }

  void requireLocal(const Regions &regions, const std::string &problem) {
    for (const Region region : regions)
      if (!loops.isLocal(loop, region)) found.obstacle = problem + " " + describe(region) + ", which outlives a trip";
  }

  void visit(const Operation &operation) {
    if (operation.has(Reads)) found.addresses.push_back(addressRead(operation));
    if (operation.has(Writes)) {
      found.addresses.push_back(addressWritten(operation));
      written.set_union(known.effects.writtenBy(operation));
    }
    if (operation.has(Flag::Volatile)) found.obstacle = "it makes a volatile access";
    if (known.needs.writesMirror(operation)) requireLocal(known.effects.writtenBy(operation), "it stores pointers in");
    if (!operation.is(Opcode::Call) || derivation.copyCalledBy(operation) || calls(operation, Trait::Pure)) return;
    if (calls(operation, Trait::Allocates))
      return requireLocal(known.effects.regionsAt(operation.results[0]), "it makes");
    if (calls(operation, Trait::Frees)) return requireLocal(known.effects.freedBy(operation), "it frees");
    const bool isHarmless = operation.operands[0]->name.starts_with("llvm.") && known.effects.readBy(operation).empty();
    if (!isHarmless && !operation.operands[0]->name.starts_with("llvm.stack"))
      found.obstacle = "it calls " +
                       (operation.callee() ? "'" + operation.callee()->displayName() + "'" : "an unknown function") +
                       ", which may have side effects";
  }

  /// `value` where the loop stands, or zero if the branch that defines it was not taken. Null if a loop defines it.
  Value *reach(Value *value) const {
    while (!isInScope(value, loop.block)) {
      Operation *choice = value->block()->parent;
      if (!choice || !choice->is(Opcode::If) || encloses(choice->regions.front(), loop.block) ||
          encloses(choice->regions.back(), loop.block))
        return nullptr;
      for (Block &region : choice->regions)
        if (region.terminator().is(Opcode::Yield))
          region.terminator().operands.push_back(&region == value->block() ? value
                                                                           : derivation.module.zero(value->type));
      value = choice->addResult(value->type);
    }
    return value;
  }

  void addState(Region region) {
    Module &module = derivation.module;
    const MemoryObject &object = known.pointsTo.objects[region];
    const bool outlives = known.effects.outlivesCall(region);
    if (outlives && !derivation.options.restoreVisible) {
      found.obstacle = "it writes " + describe(region) + ", which an outer derivative would not see restored";
      return;
    }
    // The reverse leaves the state as an early trip had it, and a fused loop goes on from there.
    for (const Operation *outer = sweeps.fusedLoopAround(loop.block); outer;
         outer = sweeps.fusedLoopAround(outer->block)) {
      if (loops.isPrivate(*outer, region)) continue;
      found.obstacle = "it writes " + describe(region) + ", which may be read after the fused loop's trip";
      return;
    }
    if (object.global && object.global->bytes != 0) {
      found.state.push_back({module.symbol(object.global->name),
                             module.integer(module.sizeType(), static_cast<std::int64_t>(object.global->bytes)),
                             outlives});
      return;
    }
    Operation *site = object.site;
    found.obstacle = "it writes " + describe(region) + ", whose size is unknown";
    if (!site || site->block->function != &derivation.root ||
        sweeps.spans.at(site).first > sweeps.spans.at(&loop).first)
      return;
    for (const Operation *other : known.program.operations)
      if (known.effects.freedBy(*other).contains(region) &&
          sweeps.spans.lookup(other).first < sweeps.spans.at(&loop).first)
        return;
    Builder builder = Builder::before(*site);
    Value *bytes = site->is(Opcode::Alloca) ? builder.resize(site->operands[0], module.sizeType())
                                            : bytesAllocatedBy(builder, *site);
    for (const Operation &added : llvm::reverse(llvm::make_range(site->block->operations.begin(), site->position)))
      if (!sweeps.spans.try_emplace(&added, sweeps.spans.lookup(site)).second) break;
    // A stack slot ends with the root even if its address escapes, and may be gone when the tape is left.
    const Repeatable::State state = {reach(site->results[0]), reach(bytes), outlives && !site->is(Opcode::Alloca)};
    if (!state.address || !state.bytes) return;
    found.state.push_back(state);
    found.obstacle.clear();
  }

  void addPlaceholder() {
    llvm::SetVector<Value *> inputs;
    auto add = [&](Value *value) {
      if (!value->isConstant() && !value->linear && !encloses(loop.body(), value->block())) inputs.insert(value);
    };
    walk(loop.body(), [&](const Operation &operation) { llvm::for_each(operation.operands, add); });
    walk(loop.body(), [&](const Operation &operation) {
      for (const Successor &exit : operation.successors) llvm::for_each(exit.arguments, add);
    });
    for (const Repeatable::State &state : found.state) {
      add(state.address);
      add(state.bytes);
    }
    found.inputs = inputs.takeVector();
    Operation &reverse = *sweeps.reverseOf.at(&loop.body())->parent;
    found.placeholder = &Builder::before(reverse).create(Opcode::LifetimeEnd, found.inputs);
    sweeps.times[found.placeholder] = sweeps.spans.at(&loop).last;
  }

  const Derivation &derivation;
  const Analyses &known;
  Sweeps &sweeps;
  LoopFacts &loops;
  const Overwrites &overwrites;
  Operation &loop;
  Repeatable found;
  Regions written;
};

/// An innermost loop with no recurrence walks through arrays, and its tape is about their size. Checkpoints would cost
/// it its vectors.
bool mayOutgrowData(const Derivation &derivation, LoopFacts &loops, Operation &loop) {
  for (std::size_t index = 0; index < carriedCount(loop); ++index)
    if (carried(loop, index).argument->linear && !loops.isSum(loop, index)) return true;
  return llvm::any_of(operationsOf(loop.body()), [&](const Operation *operation) {
    return operation->isLoop() || derivation.copyCalledBy(*operation);
  });
}

class Checkpointer {
public:
  Checkpointer(Derivation &derivation, const Repeatable &repeatable)
      : derivation(derivation), module(derivation.module), repeatable(repeatable), loop(*repeatable.loop) {
    for (auto [input, copy] : llvm::zip_equal(repeatable.inputs, repeatable.placeholder->operands))
      inReverse[input] = copy;
  }

  void run(std::uint64_t budget) {
    auto next = repeatable.placeholder->position;
    while (!next->is(Opcode::For)) ++next;
    Operation &reverse = *next;
    // The state is the runtime's, so that the reverse sweep reaches it from wherever the loop is.
    Builder before = Builder::before(loop);
    holder = frameSlot(before, module.pointerBits / 8);
    Value *run = callRuntime(before, Runtime::OpenCheckpoints,
                             {derivation.tapeAt(before), before.i64(static_cast<std::int64_t>(budget))});
    before.store(run, holder, 1);
    for (std::size_t index = 0; index < carriedCount(loop); ++index) {
      slots.push_back(frameSlot(before, module.bytesOf(carried(loop, index).argument->type)));
      callRuntime(before, Runtime::Watch, {run, slots.back(), slots.back()->definer->operands[0]});
    }
    for (const Repeatable::State &state : repeatable.state)
      callRuntime(before, Runtime::Watch, {run, state.address, state.bytes});

    Builder start = Builder::atStart(loop.body());
    start.location = loop.location;
    for (std::size_t index = 0; index < carriedCount(loop); ++index)
      start.store(carried(loop, index).argument, slots[index], 1);
    callRuntime(start, Runtime::BeginTrip, {run, loop.body().arguments[0]});
    loop.remark += "; its tape is kept within " + std::to_string(budget) + " bytes by checkpoints";

    Builder ahead = Builder::before(reverse);
    inReverse[run] = ahead.load(run->type, holder, 1);
    for (const Repeatable::State &state : repeatable.state)
      if (state.outlivesCall)
        callRuntime(ahead, Runtime::RedoLater,
                    {derivation.tapeAt(ahead), inReverse.lookup_or(state.address, state.address),
                     inReverse.lookup_or(state.bytes, state.bytes)});
    repeatAtStartOf(reverse, inReverse.at(run));
    Builder after = Builder::after(reverse);
    callRuntime(after, Runtime::CloseCheckpoints, inReverse.at(run));
  }

private:
  void repeatAtStartOf(Operation &reverse, Value *run) {
    Builder builder = Builder::atStart(reverse.body());
    builder.location = loop.location;
    Value *end = builder.sub(reverse.operands[0], reverse.body().arguments[0]);
    Value *trips = callRuntime(builder, Runtime::TripsToRepeat, {run, builder.sub(end, builder.i64(1))});
    builder.ifThen(builder.compare(Predicate::Ne, trips, builder.i64(0)), [&](Builder &inside) {
      Value *first = inside.sub(end, trips);
      Values restored;
      for (std::size_t index = 0; index < carriedCount(loop); ++index)
        restored.push_back(inside.load(carried(loop, index).argument->type, slots[index], 1));
      inside
          .forLoop(trips, restored,
                   [&](Builder &body, Value *trip, llvm::ArrayRef<Value *> values) {
                     return copyTrip(body, body.add(first, trip), values);
                   })
          .remark = "runs trips again from a checkpoint";
      return Values();
    });
  }

  Values copyTrip(Builder &builder, Value *trip, llvm::ArrayRef<Value *> values) {
    inReverse[loop.body().arguments[0]] = trip;
    for (auto [index, value] : llvm::enumerate(values)) inReverse[carried(loop, index).argument] = value;
    for (Operation &operation : llvm::drop_end(loop.body().operations))
      walk(cloneOperation(builder, operation, inReverse), [](Operation &copy) {
        copy.attributes.flags.set(Flag::SetsErrno, false);
        copy.remark.clear();
      });
    Values next;
    for (std::size_t index = 0; index < values.size(); ++index)
      next.push_back(inReverse.lookup_or(carried(loop, index).next, carried(loop, index).next));
    return next;
  }

  Derivation &derivation;
  Module &module;
  const Repeatable &repeatable;
  Operation &loop;
  ValueMap inReverse;
  Value *holder = nullptr;
  /// They hold the carried values.
  Values slots;
};

} // namespace

std::vector<Repeatable> findRepeatableLoops(const Derivation &derivation, Sweeps &sweeps, LoopFacts &loops,
                                            const Overwrites &overwrites) {
  std::vector<Repeatable> found;
  if (derivation.options.tapeBudget == 0) return found;
  auto isOnce = [](const Operation *site) { return !loopAround(*site); };
  for (Function *function : derivation.functions) {
    for (Operation *loop : operationsOf(function->entry())) {
      if (!loop->isLoop() || !sweeps.reverseOf.contains(&loop->body()) || sweeps.isScope(&loop->body())) continue;
      const Operation *outer = loopAround(*loop);
      if (outer && (!sweeps.isScope(&outer->body()) || !mayOutgrowData(derivation, loops, *loop))) continue;
      if (function == &derivation.root)
        found.push_back(RepeatableFinder(derivation, sweeps, loops, overwrites, *loop).find());
      else if (mayOutgrowData(derivation, loops, *loop) && llvm::any_of(overwrites.sitesOf(*loop), isOnce))
        found.push_back({.loop = loop, .obstacle = "its function is not inlined"});
    }
  }
  return found;
}

void addCheckpoints(Derivation &derivation, llvm::ArrayRef<Repeatable> loops) {
  if (loops.empty()) return;
  // The reverse sweep may have copies of the inputs, but the runtime is told of the state before the loop.
  std::vector<Operation *> keepers;
  for (const Repeatable &loop : loops)
    keepers.push_back(&Builder::before(*loop.loop).create(Opcode::LifetimeEnd, loop.inputs));
  removeDeadCode(derivation.root);
  for (Operation *keeper : keepers) keeper->erase();
  const std::uint64_t largest = (std::uint64_t{1} << (derivation.module.pointerBits - 1)) - 1;
  for (const Repeatable &loop : loops) {
    Checkpointer(derivation, loop).run(std::min(derivation.options.tapeBudget / loops.size(), largest));
    loop.placeholder->erase();
  }
}

} // namespace irxc
