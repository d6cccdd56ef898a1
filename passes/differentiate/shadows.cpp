// A pointer's shadow addresses the derivatives of what the pointer addresses. A pointer to memory that has none is its
// own shadow, which makes the test for that a comparison.

#include "passes/differentiate/companions.h"
#include "passes/differentiate/inner_runtime.h"
#include "passes/differentiate/mirrors.h"
#include "passes/differentiate/parking.h"
#include "passes/differentiate/redirects.h"
#include "passes/differentiate/runtime.h"
#include "passes/differentiate/shared_globals.h"

namespace irxc {

Value *shadowOf(const Derivation &derivation, const Builder &at, Value *pointer) {
  if (pointer->kind == Value::Kind::Symbol)
    return derivation.globalShadows.lookup_or({at.block->function, pointer}, pointer);
  return derivation.shadows.lookup_or(pointer, pointer);
}

namespace {

/// Shadows that irxc allocates start on a cache line.
constexpr std::uint64_t shadowAlignment = 64;

class ShadowMaker : public Companions {
public:
  explicit ShadowMaker(Derivation &derivation)
      : Companions(derivation, derivation.shadows), module(derivation.module), pointsTo(known.pointsTo),
        address(module.sizeType()) {}

  void addAll() {
    addHiddenParameters();
    for (auto [parameter, role] :
         llvm::zip(Values(derivation.root.entry().arguments.all()), known.program.derivative.parameters))
      if (role.hasDerivative() && parameter->type.isPointer())
        derivation.rootCompanions[parameter] = record(parameter, derivation.root.addParameter(parameter->type));
    run();
    followRedirects(derivation);
    for (Function *function : derivation.functions)
      walk(function->entry(), [&](const Operation &operation) {
        if (!derivation.originals.contains(&operation)) derivation.auxiliary.insert(&operation);
      });
  }

private:
  bool wants(const Value *value) const override { return known.needs.needsShadow(value); }

  void describe(const Value *value, Value *shadow) override {
    if (shadow->name.empty() && !value->name.empty()) shadow->name = "shadow." + value->name;
  }

  Value *of(Builder &builder, Value *value) override { return shadowOfAny(derivation, builder, value); }

  /// The tape and the globals' shadows belong to one call of the root, which hands them down.
  void addHiddenParameters() {
    for (Function *function : derivation.functions)
      derivation.tapes[function] = function->addParameter(Type::pointer(), "tape");
    Values globals;
    Builder start = afterFrame();
    for (auto [id, object] : llvm::enumerate(pointsTo.objects)) {
      if (!object.global || !known.activity.hasShadow(id)) continue;
      Value *symbol = globals.emplace_back(module.symbol(object.global->name));
      Value *bytes = start.size(static_cast<std::int64_t>(object.global->bytes));
      constexpr std::uint64_t largestOnStack = 4096;
      Value *shadow = object.global->bytes <= largestOnStack
                          ? cleared(start, frameSlot(start, object.global->bytes), bytes)
                          : allocate(start, bytes);
      describe(symbol, shadow);
      derivation.globalShadows[{&derivation.root, symbol}] = shadow;
      if (object.mayBeAddressed && readsMirrors())
        callRuntime(start, Runtime::AddGlobal, {derivation.tapeAt(start), symbol, bytes, shadow});
      for (Function *function : llvm::drop_begin(derivation.functions))
        describe(symbol, derivation.globalShadows[{function, symbol}] = function->addParameter(Type::pointer()));
    }
    guardSharedGlobals(derivation, start);
    for (Operation *call : known.program.operations) {
      if (!derivation.copyCalledBy(*call)) continue;
      const Builder at = Builder::before(*call);
      call->operands.push_back(derivation.tapeAt(at));
      for (Value *symbol : globals) call->operands.push_back(shadowOf(derivation, at, symbol));
    }
  }

  Builder afterFrame() const {
    auto &operations = derivation.root.entry().operations;
    return Builder::before(
        *llvm::find_if(operations, [](const Operation &operation) { return !operation.is(Opcode::Alloca); }));
  }

  bool readsMirrors() const {
    return llvm::any_of(known.program.operations, [&](const Operation *load) {
      return load->is(Opcode::Load) && wants(load->result()) && !known.needs.isSuppliedByCaller(*load) &&
             !known.needs.hasMirrorsInShadow(load->operands[0]);
    });
  }

  static Value *cleared(Builder &builder, Value *block, Value *bytes) {
    builder.clear(block, bytes);
    return block;
  }

  /// Zeroed derivatives, which in reverse mode last until the reverse sweep comes back here.
  Value *allocate(Builder &builder, Value *bytes) {
    if (derivation.isForward()) return callRuntime(builder, Runtime::NewBlock, {derivation.tapeAt(builder), bytes});
    return reserve(builder, bytes, {.alignment = shadowAlignment, .integers = {derivation.newTapeNumber()}});
  }

  Value *reserve(Builder &builder, Value *bytes, const Attributes &attributes) const {
    Operation &block =
        builder.create(Opcode::TapeReserve, {derivation.tapeAt(builder), bytes}, Type::pointer(), attributes);
    block.remark = "a shadow";
    return isParked(attributes) ? block.result() : cleared(builder, block.result(), bytes);
  }

  Value *shadowOfSlot(Operation &slot) {
    if (Value *borrowed = derivation.isForward() ? borrowTangents(derivation, slot) : nullptr) return borrowed;
    Builder builder = Builder::after(slot);
    Value *bytes = builder.resize(slot.operands[0], address);
    const bool staysOnStack =
        derivation.isForward() || (slot.block->function == &derivation.root && lastsForCall(slot));
    return staysOnStack ? cleared(builder, builder.createLike(slot, slot.operands).result(), bytes)
                        : reserve(builder, bytes, slotOnTape(derivation, slot, shadowAlignment));
  }

  /// After a call, and after the test of whether it threw.
  static Builder afterReturn(Operation &call) {
    const bool isTested = call.has(Flag::Unwind) && leavesWhenUnwound(call);
    return Builder::after(isTested ? *std::next(call.position) : call);
  }

  Value *shadowOfBlock(Operation &call) {
    Builder builder = afterReturn(call);
    // The model of `realloc` copies as much as the block really holds.
    const Function *usableSize = module.findFunction("malloc_usable_size");
    Value *bytes = usableSize && call.callee()->name.ends_with("alloc")
                       ? builder.call(*usableSize, call.result()).result()
                       : bytesAllocatedBy(builder, call);
    Value *failed = builder.compare(Predicate::Eq, call.results[0], module.zero(Type::pointer()));
    if (call.has(Flag::Unwind) && !leavesWhenUnwound(call))
      failed = builder.select(call.results[1], call.results[1], failed);
    return allocate(builder, builder.select(failed, builder.size(0), bytes));
  }

  bool hasOwnShadow(const Value *block) const {
    return llvm::all_of(pointsTo.of(block), [&](const Address &target) {
      return !known.activity.hasShadow(target.object) || !pointsTo.objects[target.object].role;
    });
  }

  void freeTangents(Operation &call) {
    Value *block = call.operands[1];
    if (!wants(block) || !hasOwnShadow(block)) return;
    Builder builder = Builder::before(call);
    Value *shadow = of(builder, block);
    builder.ifThen(builder.compare(Predicate::Ne, shadow, block), [&](Builder &inside) {
      callRuntime(inside, Runtime::DeleteBlock, {shadow, derivation.tapeAt(inside)});
      return Values();
    });
  }

  /// For a result that addresses the same object as `source`, or is only a few of its low bits.
  Value *movedLike(Builder &builder, Value *result, Value *source) {
    const Type bits = address.withLanes(result->type.lanes());
    auto asBits = [&](Value *value) {
      return value->type.isPointer() ? builder.reinterpret(value, bits) : builder.resize(value, bits);
    };
    constexpr std::int64_t lowestAddress = 1 << 16;
    // To an outer derivative, a sum addresses the object of its terms, and a distance none.
    Value *distance = builder.sub(asBits(result), asBits(source));
    Value *isAddress = builder.compare(Predicate::UGe, asBits(result), module.integer(bits, lowestAddress));
    Value *moved = builder.select(isAddress, builder.add(asBits(of(builder, source)), distance), asBits(result));
    return result->type.isPointer() ? builder.reinterpret(moved, result->type) : builder.resize(moved, result->type);
  }

  Value *shadowOfArithmetic(Operation &operation, Value *result) {
    using enum Opcode;
    Builder builder = operation.is(Call) ? afterReturn(operation) : Builder::after(operation);
    Values sources;
    for (Value *operand : operation.operands)
      if (wants(operand)) sources.push_back(operand);
    if (sources.empty()) return result;
    const bool keepsObject = llvm::is_contained({And, Or, URem, SRem}, operation.opcode) && sources.size() == 1 &&
                             result->type.bits() == module.pointerBits;
    if (operation.is(Call) || keepsObject) {
      Value *shadow = movedLike(builder, result, sources[0]);
      // Of several pointers, as in a minimum, the result is one.
      for (Value *source : llvm::drop_begin(sources))
        if (source->type == result->type)
          shadow = builder.select(builder.compare(Predicate::Eq, result, source), of(builder, source), shadow);
      return shadow;
    }
    Values operands;
    for (Value *operand : operation.operands) operands.push_back(of(builder, operand));
    if (operation.is(PtrAdd) && !operation.operands[0]->isZero()) operands[1] = operation.operands[1];
    if (operation.is(Select)) operands[0] = operation.operands[0];
    Operation &copy = builder.createLike(operation, operands);
    if (!operation.is(PtrAdd)) copy.attributes.flags = {};
    copy.result()->name.clear();
    return copy.result();
  }

  /// The block of an inner derivative's tape has its tangents in the next block. Its adjoints must outlast it, so the
  /// next place on that tape only says where they are.
  void shadowTapeBlock(Operation &operation) {
    const Operation &reserve = *pointsTo.writersFor(operation)[0];
    const ObjectId block = pointsTo.objectAt(reserve);
    if (!known.activity.hasShadow(block) && !known.needs.holdsMirrors(block)) return;
    if (!shadowTapeNumbers.contains(&reserve)) shadowTapeNumbers[&reserve] = derivation.newTapeNumber();
    Builder builder = operation.is(Opcode::TapeReserve) ? Builder::after(operation) : Builder::before(operation);
    if (!derivation.isForward()) {
      const Attributes attributes = {.integers = {shadowTapeNumbers.at(&reserve)}};
      if (operation.is(Opcode::TapeRelease))
        record(operation.result(),
               builder.create(Opcode::TapePop, operation.operands[0], Type::pointer(), attributes).result());
      else
        builder.create(Opcode::TapePush,
                       {operation.operands[0],
                        record(operation.result(), allocate(builder, builder.resize(operation.operands[1], address)))},
                       {}, attributes);
      return;
    }
    Operation &twin = builder.createLike(operation, operation.operands);
    twin.attributes.integers[0] = shadowTapeNumbers.at(&reserve);
    twin.result()->name.clear();
    record(operation.result(), twin.result());
  }

  /// An inner derivative's checkpoints must take in the tangents of its state, and its late frees theirs.
  void followInnerRuntime(Operation &call) {
    Value *block = addressHandedToRuntime(call);
    if (!block || !wants(block) || !derivation.isForward()) return;
    Builder builder = Builder::before(call);
    Value *shadow = of(builder, block);
    const bool isWatched = callsRuntime(call, Runtime::Watch);
    if (!isWatched && !hasOwnShadow(block)) return;
    builder.ifThen(builder.compare(Predicate::Ne, shadow, block), [&](Builder &inside) {
      if (isWatched)
        callRuntime(inside, Runtime::Watch, {call.operands[1], shadow, call.operands[3]});
      else
        callRuntime(inside, Runtime::DeleteBlockLater, {call.operands[1], shadow, derivation.tapeAt(inside)});
      return Values();
    });
  }

  void visit(Operation &operation) override {
    followInnerRuntime(operation);
    if (known.needs.writesMirror(operation)) writeMirrors(derivation, operation);
    if (calls(operation, Trait::Frees) && derivation.isForward()) freeTangents(operation);
    if (operation.is(Opcode::TapeReserve) || operation.is(Opcode::TapeRelease)) return shadowTapeBlock(operation);
    if (operation.results.empty() || !wants(operation.results[0])) return;
    Value *result = operation.results[0];
    if (operation.is(Opcode::Alloca))
      record(result, shadowOfSlot(operation));
    else if (calls(operation, Trait::Allocates))
      record(result, shadowOfBlock(operation));
    else if (operation.is(Opcode::Load))
      record(result, readMirrors(derivation, operation));
    else
      companions[result] = shadowOfArithmetic(operation, result);
  }

  Module &module;
  const PointsTo &pointsTo;
  const Type address;
  llvm::DenseMap<const Operation *, std::int64_t> shadowTapeNumbers;
};

} // namespace

void addShadows(Derivation &derivation) { ShadowMaker(derivation).addAll(); }

} // namespace irxc
