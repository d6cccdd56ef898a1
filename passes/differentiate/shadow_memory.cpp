#include "passes/differentiate/shadow_memory.h"

#include "passes/differentiate/runtime.h"

namespace irxc {

ShadowPlace placeOf(const Derivation &derivation, Builder &builder, const Operation &access, bool writing) {
  using Shadow = ActivityAnalysis::Shadow;
  const Analyses &known = derivation.known;
  ShadowPlace place = {.pointer = writing ? addressWritten(access) : addressRead(access)};
  place.shadow = shadowOf(derivation, builder, place.pointer);
  bool mayHaveNone = false;
  for (const Address &address : known.pointsTo.of(place.pointer)) {
    const MemoryObject &object = known.pointsTo.objects[address.object];
    const Shadow shadow = known.activity.shadowOf(address.object);
    // The caller may leave any pointer in a derivative null.
    const bool mayBeLeftOut =
        shadow == Shadow::Supplied && (object.kind == MemoryObject::Kind::Indirect || object.role->mayBeConstant);
    mayHaveNone |= shadow == Shadow::None || shadow == Shadow::Keyed || mayBeLeftOut;
    place.isKeyed |=
        shadow == Shadow::Keyed || (mayBeLeftOut && known.activity.isWrittenWithDerivatives(address.object));
    place.holdsOthers |= shadow == Shadow::Supplied && object.flatFloatBits() == 0;
    place.isRecorded |= known.widths.isRecorded(address.object);
  }
  if (mayHaveNone && place.shadow != place.pointer) {
    Value *base = place.pointer;
    while (const Operation *step = base->definedBy(Opcode::PtrAdd)) {
      if (step->operands[0]->isZero()) break;
      base = step->operands[0];
    }
    place.isShadowed = builder.compare(Predicate::Ne, shadowOf(derivation, builder, base), base);
  }
  if (derivation.separatesAccesses) place.aliasClass = known.effects.shadowClassOf(place.pointer);
  return place;
}

namespace {

using Side = llvm::function_ref<Value *(Builder &)>;

Value *choose(Builder &builder, const ShadowPlace &place, Side shadowed, Side otherwise) {
  if (place.shadow == place.pointer) return otherwise(builder);
  if (!place.isShadowed) return shadowed(builder);
  auto yielding = [](Side side) {
    return [side](Builder &inside) {
      Value *result = side(inside);
      return result ? Values{result} : Values();
    };
  };
  Operation &choice = builder.ifThen(place.isShadowed, yielding(shadowed), yielding(otherwise));
  choice.remark = shadowTestRemark;
  return choice.results.empty() ? nullptr : choice.result();
}

ShadowPlace advanced(Builder &builder, ShadowPlace place, Value *index, std::int64_t stride) {
  const bool hasShadow = place.shadow != place.pointer;
  if (place.isKeyed) place.pointer = builder.offset(place.pointer, index, stride);
  place.shadow = hasShadow ? builder.offset(place.shadow, index, stride) : place.pointer;
  return place;
}

Value *wholeFloatsIn(Builder &builder, Value *bytes, std::int64_t stride) {
  if (const auto known = bytes->asInteger()) return builder.i64(*known / stride);
  return builder.apply(Opcode::UDiv, {builder.resize(bytes, Type::integer(64)), builder.i64(stride)});
}

} // namespace

Value *visitPlace(const Derivation &derivation, Builder &builder, const ShadowPlace &place, const Type &type,
                  bool hasResult, PlaceVisitor visit) {
  auto shadowed = [&](Builder &inside) { return visit(inside, place.shadow, place.aliasClass); };
  auto otherwise = [&](Builder &inside) {
    if (!place.isKeyed) return hasResult ? derivation.module.zero(type) : nullptr;
    const std::uint64_t bytes = derivation.module.bytesOf(type);
    const Values arguments = {derivation.tapeAt(inside), place.pointer, frameSlot(inside, bytes),
                              inside.size(static_cast<std::int64_t>(bytes))};
    callRuntime(inside, Runtime::KeyedRead, arguments);
    Value *result = visit(inside, arguments[2], 0);
    callRuntime(inside, Runtime::KeyedWrite, arguments);
    return result;
  };
  return choose(builder, place, shadowed, otherwise);
}

void clearPlace(const Derivation &derivation, Builder &builder, const ShadowPlace &place, Value *bytes) {
  auto shadowed = [&](Builder &inside) -> Value * {
    inside.clear(place.shadow, bytes);
    return nullptr;
  };
  auto otherwise = [&](Builder &inside) -> Value * {
    if (place.isKeyed)
      callRuntime(inside, Runtime::KeyedWrite,
                  {derivation.tapeAt(inside), place.pointer, derivation.module.zero(Type::pointer()), bytes});
    return nullptr;
  };
  choose(builder, place, shadowed, otherwise);
}

void whenShadowed(Builder &builder, const LinearAccess &copy, llvm::function_ref<void(Builder &)> both,
                  llvm::function_ref<void(Builder &)> otherwise) {
  if (copy.from.shadow == copy.from.pointer || copy.to.shadow == copy.to.pointer) return otherwise(builder);
  Value *condition = copy.from.isShadowed ? copy.from.isShadowed : copy.to.isShadowed;
  if (!condition) return both(builder);
  if (copy.from.isShadowed && copy.to.isShadowed)
    condition = builder.apply(Opcode::And, {condition, copy.to.isShadowed});
  auto region = [](llvm::function_ref<void(Builder &)> fill) {
    return [fill](Builder &inside) {
      fill(inside);
      return Values();
    };
  };
  builder.ifThen(condition, region(both), region(otherwise)).remark = shadowTestRemark;
}

LinearAccess withShadows(LinearAccess copy) {
  for (ShadowPlace *side : {&copy.from, &copy.to}) {
    side->isShadowed = nullptr;
    side->isKeyed = false;
  }
  return copy;
}

bool movesFloatsSingly(const Derivation &derivation, const LinearAccess &copy) {
  return !derivation.isFinal && !copy.from.isRecorded && !copy.to.isRecorded &&
         (copy.floatBits == 32 || copy.floatBits == 64);
}

void forEachFloat(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes,
                  FloatVisitor visit) {
  const std::int64_t stride = copy.floatBits / 8;
  Value *count = wholeFloatsIn(builder, bytes, stride);
  auto pass = [&](bool ascending) {
    return [&, ascending](Builder &outside) {
      outside.forLoop(count, {}, [&](Builder &inside, Value *trip, llvm::ArrayRef<Value *>) {
        Value *index = ascending ? trip : inside.sub(inside.sub(count, inside.i64(1)), trip);
        const ShadowPlace to = advanced(inside, copy.to, index, stride);
        visit(inside, advanced(inside, copy.from, index, stride), to);
        return Values();
      });
      return Values();
    };
  };
  const Effects &effects = derivation.known.effects;
  const bool mayOverlap = copy.primal->is(Opcode::MemMove) &&
                          effects.aliasClassOf(copy.to.pointer) == effects.aliasClassOf(copy.from.pointer);
  builder.ifThen(builder.compare(Predicate::Ne, count, builder.i64(0)), [&](Builder &inside) {
    if (!mayOverlap) return pass(true)(inside);
    const Predicate ascends = derivation.isForward() ? Predicate::ULt : Predicate::UGe;
    inside.ifThen(inside.compare(ascends, copy.to.shadow, copy.from.shadow), pass(true), pass(false));
    return Values();
  });
}

void clearTail(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes) {
  const std::int64_t stride = copy.floatBits / 8;
  if (bytes->asInteger().value_or(1) % stride == 0) return;
  Value *tail = builder.apply(Opcode::URem, {builder.resize(bytes, builder.module().sizeType()), builder.size(stride)});
  builder.ifThen(builder.compare(Predicate::Ne, tail, builder.size(0)), [&](Builder &inside) {
    clearPlace(derivation, inside, advanced(inside, copy.to, wholeFloatsIn(inside, bytes, stride), stride), tail);
    return Values();
  });
}

Values runtimeCopyArguments(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes) {
  Value *keyedSides = builder.size((copy.to.isKeyed ? 1 : 0) | (copy.from.isKeyed ? 2 : 0));
  return {derivation.tapeAt(builder), copy.to.pointer, copy.to.shadow, copy.from.pointer,
          copy.from.shadow,           bytes,           keyedSides};
}

void requireZero(Builder &builder, Value *derivative) {
  // By way of memory, since a linear value may not be compared.
  const Type bits = Type::integer(builder.module().bitsOf(derivative->type));
  Value *slot = frameSlot(builder, builder.module().bytesOf(bits));
  builder.store(derivative, slot, 1);
  failIf(builder, builder.compare(Predicate::Ne, builder.load(bits, slot, 1), builder.module().zero(bits)),
         "integer arithmetic on the bits of a float has no derivative");
}

HeldEnvironment::HeldEnvironment(const Derivation &derivation, Builder &builder) {
  if (!derivation.isStrict) return;
  constexpr std::uint64_t environmentBytes = 32;
  saved = frameSlot(builder, environmentBytes);
  callRuntime(builder, Runtime::HoldEnvironment, saved);
}

void HeldEnvironment::close(Builder &builder) const {
  if (saved) callRuntime(builder, Runtime::SetEnvironment, saved);
}

} // namespace irxc
