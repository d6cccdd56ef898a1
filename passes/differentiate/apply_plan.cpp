// A saved value reaches the reverse sweep in one of three ways. From the branches of a scope it comes out as a result
// of their `if`s. In an innermost counted loop it goes into an array, reserved before the loop so that the loop can be
// vectorized. Otherwise it is pushed at the end of its block, and popped at the start of that block's reverse.

#include "passes/differentiate/parking.h"
#include "passes/differentiate/plan.h"
#include "passes/differentiate/runtime.h"

#include <llvm/ADT/MapVector.h>

namespace irxc {
namespace {

void addRemark(Operation &operation, const std::string &remark) {
  operation.remark += (operation.remark.empty() ? "" : "; ") + remark;
}

class Taper {
public:
  Taper(Derivation &derivation, Sweeps &sweeps, const Plan &plan)
      : derivation(derivation), module(derivation.module), sweeps(sweeps), plan(plan),
        nextAliasClass(2 * derivation.known.effects.aliasClassCount() + 1), recordClass(newAliasClass()) {}

  void run() {
    for (const Plan::Undo &undo : plan.undos) applyUndo(undo);
    for (auto [operation, placeholder] : sweeps.placeholders) placeholder->erase();
    for (Operation *placeholder : plan.unused) placeholder->erase();
    for (const Repeatable &repeatable : plan.checkpointed) arrayLoops[&repeatable.loop->body()] = false;
    releaseDeferred();
    passParameters();
    removeUnneeded();
    saveValues();
    for (Function *function : derivation.reverseFunctions) bringIntoScope(function->entry());
    bringIntoScope(derivation.root.entry());
  }

private:
  unsigned newAliasClass() { return derivation.separatesAccesses ? nextAliasClass++ : 0; }

  Operation &tapeOperation(Builder &builder, Opcode opcode, llvm::ArrayRef<Value *> operands,
                           llvm::ArrayRef<Type> results, const Attributes &attributes) {
    Values all = {derivation.tapeAt(builder)};
    llvm::append_range(all, operands);
    return builder.create(opcode, all, results, attributes);
  }

  void applyUndo(const Plan::Undo &undo) {
    Operation &operation = *undo.operation;
    const Values &operands = undo.placeholder->operands;
    Builder forward = Builder::before(operation);
    Builder reverse = Builder::before(*undo.placeholder);
    if (calls(operation, Trait::Frees)) return deferFree(operation);
    if (operation.is(Opcode::Alloca)) {
      operation.attributes = slotOnTape(derivation, operation, operation.attributes.alignment);
      operation.opcode = Opcode::TapeReserve;
      operation.operands.insert(operation.operands.begin(), derivation.tapeAt(forward));
      addRemark(operation, "a local variable that the reverse sweep reads");
      tapeOperation(reverse, Opcode::TapeRelease, operands[0], Type::pointer(), operation.attributes);
      return;
    }
    addRemark(operation, "undone in the reverse sweep, so that loads can be repeated");
    const bool isStore = operation.is(Opcode::Store);
    if (undo.isRedone)
      callRuntime(
          reverse, Runtime::RedoLater,
          {derivation.tapeAt(reverse), operands[0], isStore ? reverse.size(bytesAccessed(operation)) : operands[1]});
    if (isStore) {
      reverse.createLike(operation, {operands[1], operands[0]}).remark.clear();
      return;
    }
    const Attributes block = {.alignment = 16, .integers = {derivation.newTapeNumber()}};
    Operation &reserve = tapeOperation(forward, Opcode::TapeReserve, operands[1], Type::pointer(), block);
    reserve.remark = "saved: what the next operation overwrites";
    forward.copy(reserve.result(), operands[0], operands[1]);
    reverse.copy(operands[0], tapeOperation(reverse, Opcode::TapeRelease, operands[1], Type::pointer(), block).result(),
                 operands[1]);
  }

  void deferFree(Operation &call) {
    Builder builder = Builder::before(call);
    // A deallocator takes the block, and at most a size and an alignment.
    Values arguments = {derivation.tapeAt(builder), call.operands[0], call.operands[1]};
    for (Value *extra : llvm::drop_begin(call.callArguments()))
      arguments.push_back(extra->type.isPointer() ? builder.reinterpret(extra, module.sizeType()) : extra);
    arguments.resize(5, builder.size(0));
    callRuntime(builder, Runtime::FreeLater, arguments);
    Operation &deferred = *std::prev(call.position);
    call.operands = deferred.operands;
    call.attributes.hostNote = 0;
    deferred.erase();
    addRemark(call, "put off, since the reverse sweep reads the block");
    deferrals.push_back(&call);
  }

  /// What a fused trip put off is freed when that trip is done.
  void releaseDeferred() {
    llvm::SetVector<Operation *> scopes;
    auto addScope = [&](const Operation &operation) {
      if (const Operation *loop = sweeps.fusedLoopAround(operation.block)) scopes.insert(const_cast<Operation *>(loop));
    };
    for (const Operation *call : deferrals) addScope(*call);
    if (llvm::any_of(deferrals, [&](const Operation *call) { return call->block->function != &derivation.root; }))
      for (auto [call, reverse] : sweeps.calls) addScope(*call);
    for (Operation *loop : scopes) {
      Builder before = Builder::before(*loop);
      Builder end = Builder::before(loop->body().terminator());
      callRuntime(end, Runtime::FreeDeferred,
                  {derivation.tapeAt(end), callRuntime(before, Runtime::DeferredMark, derivation.tapeAt(before))});
    }
  }

  void passParameters() {
    for (Value *parameter : plan.passedAgain) {
      Function &reverse = *sweeps.reverseOf.at(parameter->owner)->function;
      copies[parameter] = reverse.addParameter(parameter->type, parameter->name);
      for (auto [call, reverseCall] : sweeps.calls)
        if (reverseCall->callee() == &reverse) reverseCall->operands.push_back(call->callArguments()[parameter->index]);
    }
  }

  void removeUnneeded() {
    for (auto [call, reverse] : sweeps.calls)
      if (!plan.needed.contains(&reverse->callee()->entry())) reverse->erase();
    std::erase_if(derivation.reverseFunctions, [&](Function *function) {
      if (plan.needed.contains(&function->entry())) return false;
      module.eraseFunction(*function);
      return true;
    });
    for (Function *function : derivation.reverseFunctions) removeUnneeded(function->entry());
    removeUnneeded(derivation.root.entry());
  }

  void removeUnneeded(Block &block) {
    auto isNeeded = [&](const Block &region) { return plan.needed.contains(&region); };
    for (Operation &operation : llvm::make_early_inc_range(block.operations)) {
      const bool isReverse = sweeps.times.contains(&operation);
      if (isReverse && !operation.regions.empty() && operation.results.empty() &&
          llvm::none_of(operation.regions, isNeeded))
        operation.erase();
      else
        for (Block &region : operation.regions) removeUnneeded(region);
    }
  }

  bool takesArrays(Block &block) {
    if (!block.parent || !block.parent->is(Opcode::For) || sweeps.isScope(&block) || !derivation.options.vectorize)
      return false;
    const auto [entry, isNew] = arrayLoops.try_emplace(&block);
    if (isNew)
      entry->second = llvm::none_of(operationsOf(block), [&](const Operation *operation) {
        return operation->isLoop() || operation->is(Opcode::TapeReserve) || derivation.copyCalledBy(*operation);
      });
    return entry->second;
  }

  /// `value` as a result of each `if` between its block and `holder`.
  Value *lift(Value *value, const Block *holder) {
    // An outer derivative may hand a saved pointer or integer to the runtime, where poison would be undefined
    // behaviour.
    Value *unused = value->type.isFloat() ? module.poison(value->type) : module.zero(value->type);
    for (const Block *block = value->block(); block != holder; block = value->block()) {
      for (Block &region : block->parent->regions)
        if (region.terminator().is(Opcode::Yield))
          region.terminator().operands.push_back(&region == block ? value : unused);
      value = block->parent->addResult(value->type, value->name);
    }
    return value;
  }

  void explain(const Plan::Saved &saved) const {
    const Value &value = *saved.value;
    Operation *place = value.definer ? value.definer : value.owner->parent;
    if (!place) place = &value.owner->terminator();
    const std::string subject = place->results.size() == 1 && value.definer
                                    ? ""
                                    : " '" + (value.name.empty() ? "value" : variableOf(value)) + "'";
    addRemark(*place,
              "saved" + subject + " (" + std::to_string(module.bytesOf(value.type)) + " bytes): " + saved.reason);
  }

  void saveValues() {
    llvm::MapVector<Block *, Values> pushed;
    llvm::MapVector<Block *, Values> stored;
    for (const Plan::Saved &saved : plan.saved) {
      Block *holder = saved.value->block();
      unsigned depth = 0;
      for (; holder->parent && holder->parent->is(Opcode::If); ++depth) holder = holder->parent->block;
      // Every branch of a long chain would merge the values of all the others.
      constexpr unsigned deepestLifted = 8;
      if (sweeps.isScope(holder) && depth <= deepestLifted) {
        copies[saved.value] = lift(saved.value, holder);
        continue;
      }
      explain(saved);
      (takesArrays(*holder) ? stored[holder] : pushed[saved.value->block()]).push_back(saved.value);
    }
    for (auto &[block, values] : stored) saveInArrays(*block->parent, values);
    for (auto &[block, values] : pushed) push(*block, values);
  }

  void push(Block &block, llvm::ArrayRef<Value *> values) {
    const Attributes attributes = {.integers = {derivation.newTapeNumber()}, .aliasClass = recordClass};
    Builder end = Builder::before(block.terminator());
    tapeOperation(end, Opcode::TapePush, values, {}, attributes);
    Builder start = Builder::atStart(*sweeps.reverseOf.at(&block));
    start.location = end.location;
    const Operation &pop = tapeOperation(start, Opcode::TapePop, {}, typesOf(values), attributes);
    for (auto [value, popped] : llvm::zip(values, pop.results)) {
      popped->name = value->name;
      copies[value] = popped;
    }
  }

  void saveInArrays(Operation &loop, llvm::ArrayRef<Value *> values) {
    Block &reverseBody = *sweeps.reverseOf.at(&loop.body());
    Builder before = Builder::before(loop);
    Builder end = Builder::before(loop.body().terminator());
    Builder start = Builder::atStart(reverseBody);
    start.location = loop.location;
    Operation *firstRelease = reverseBody.parent;
    Value *index = loop.body().arguments[0];
    for (Value *value : values) {
      // LLVM does not vectorize accesses of single bits.
      const Type type = value->type == Type::boolean() ? Type::integer(8) : value->type;
      const auto stride = static_cast<std::int64_t>(llvm::PowerOf2Ceil(module.bytesOf(type)));
      const Attributes attributes = {.integers = {derivation.newTapeNumber()}};
      const unsigned aliasClass = newAliasClass();
      const std::uint64_t alignment = std::min<std::uint64_t>(stride, 8);
      Value *array = tapeOperation(before, Opcode::TapeReserve, before.mul(loop.operands[0], before.i64(stride)),
                                   Type::pointer(), attributes)
                         .result();
      end.store(end.cast(Opcode::ZExt, lift(value, &loop.body()), type), end.offset(array, index, stride), alignment,
                aliasClass);

      Builder ahead = Builder::before(*firstRelease);
      Value *bytes = ahead.mul(loop.operands[0], ahead.i64(stride));
      Operation &release = tapeOperation(ahead, Opcode::TapeRelease, bytes, Type::pointer(), attributes);
      firstRelease = bytes->definer && bytes != loop.operands[0] ? bytes->definer : &release;
      Value *copy = copies[value] = start.cast(
          Opcode::Trunc, start.load(type, start.offset(release.result(), index, stride), alignment, aliasClass),
          value->type);
      copy->name = value->name;
    }
  }

  Value *reverseIndex(Block &body) {
    Block &reverse = *sweeps.reverseOf.at(&body);
    if (sweeps.orderFree.contains(body.parent) && takesArrays(body)) return reverse.arguments[0];
    Builder before = Builder::before(*reverse.parent);
    const EnumSet<Flag> noWrap = {Flag::NoSignedWrap, Flag::NoUnsignedWrap};
    Value *last = before.sub(reverse.parent->operands[0], before.i64(1), noWrap);
    return Builder::atStart(reverse).sub(last, reverse.arguments[0], noWrap);
  }

  /// Recomputes `wanted` in the reverse of its block, just before the operation there that holds `user`.
  Value *copyOf(Value *wanted, Operation &user) {
    for (Values pending = {wanted}; !pending.empty();) {
      Value *value = pending.back();
      if (!copies.contains(value) && value->owner) {
        Value *index = reverseIndex(*value->owner);
        copies[value] = index;
      }
      if (copies.contains(value)) {
        pending.pop_back();
        continue;
      }
      Block *home = sweeps.reverseOf.at(value->block());
      Values operands = value->definer->operands;
      for (Value *&operand : operands) {
        if (isInScope(operand, home)) continue;
        if (!copies.contains(operand)) pending.push_back(operand);
        operand = copies.lookup(operand);
      }
      if (pending.back() != value) continue;
      Operation &copy = Builder::before(*ancestorIn(home, &user)).createLike(*value->definer, operands);
      copy.attributes.flags.set(Flag::SetsErrno, false);
      copy.remark.clear();
      copies[value] = copy.result();
    }
    return copies.at(wanted);
  }

  void bringIntoScope(Block &block) {
    for (Operation *operation : operationsOf(block))
      for (Value *&operand : operation->operands)
        if (!isInScope(operand, operation->block)) operand = copyOf(operand, *operation);
  }

  Derivation &derivation;
  Module &module;
  Sweeps &sweeps;
  const Plan &plan;
  unsigned nextAliasClass;
  /// Of pushes and pops.
  const unsigned recordClass;
  std::vector<const Operation *> deferrals;
  llvm::DenseMap<const Block *, bool> arrayLoops;
  /// What stands for each value of the forward sweep in the reverse one.
  ValueMap copies;
};

} // namespace

void applyPlan(Derivation &derivation, Sweeps &sweeps, const Plan &plan) { Taper(derivation, sweeps, plan).run(); }

} // namespace irxc
