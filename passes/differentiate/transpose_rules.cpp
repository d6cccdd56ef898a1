// The transposes of the linear operations. They know no calculus: a load becomes an accumulation, a store a read and a
// clear, and a product the same product.

#include "passes/differentiate/adjoints.h"
#include "passes/differentiate/runtime.h"
#include "passes/differentiate/shadow_memory.h"

#include <llvm/ADT/APFloat.h>

namespace irxc {
namespace {

void noteWidth(const Derivation &derivation, Builder &builder, const ShadowPlace &place, unsigned floatBits,
               Value *bytes) {
  if (place.isRecorded)
    callRuntime(builder, Runtime::NoteWidth,
                {derivation.tapeAt(builder), place.shadow, builder.size(floatBits / 8), bytes});
}

Value *sizeOf(const Builder &builder, const Type &type) {
  return builder.size(static_cast<std::int64_t>(builder.module().bytesOf(type)));
}

struct Slot {
  Value *address;
  std::uint64_t alignment;
  unsigned aliasClass;
};

/// Whether each lane is a subnormal or a NaN, the only bits that adding zero may change, but for a zero's sign.
Value *isFragile(Builder &builder, Value *lanes, unsigned floatBits) {
  const llvm::fltSemantics &format = Type::floating(floatBits).floatSemantics();
  auto splat = [&](const llvm::APInt &bits) { return builder.module().constant(lanes->type, bits); };
  Value *size = builder.apply(Opcode::And, {lanes, splat(llvm::APInt::getSignedMaxValue(floatBits))});
  Value *isTiny =
      builder.compare(Predicate::ULt, size, splat(llvm::APFloat::getSmallestNormalized(format).bitcastToAPInt()));
  Value *isNonzero = builder.compare(Predicate::Ne, size, builder.module().zero(size->type));
  Value *isNan = builder.compare(Predicate::UGt, size, splat(llvm::APFloat::getInf(format).bitcastToAPInt()));
  return builder.apply(Opcode::Or, {builder.apply(Opcode::And, {isTiny, isNonzero}), isNan});
}

/// `*slot += adjoint`. With `mayBeOther`, lanes whose adjoint is zero may hold anything.
void accumulate(const Derivation &derivation, Builder &builder, const Slot &slot, Value *adjoint, unsigned floatBits,
                bool mayBeOther) {
  Value *old = builder.load(adjoint->type, slot.address, slot.alignment, slot.aliasClass);
  Value *sum = addAdjoints(derivation, builder, old, adjoint, floatBits);
  const unsigned bits = derivation.module.bitsOf(adjoint->type);
  if (mayBeOther && floatBits != 0 && bits % floatBits == 0) {
    // Adding zero would flush a pointer's bits, as a subnormal, where the processor is set to.
    const Type lanes = Type::integer(floatBits).withLanes(bits == floatBits ? 0 : bits / floatBits);
    Value *oldLanes = builder.reinterpret(old, lanes);
    Value *stays = builder.compare(Predicate::Eq, builder.reinterpret(adjoint, lanes), derivation.module.zero(lanes));
    // An adjoint of zero may have a slope, which an outer derivative finds only in the sum.
    if (!derivation.isFinal) stays = builder.apply(Opcode::And, {stays, isFragile(builder, oldLanes, floatBits)});
    sum = builder.reinterpret(builder.select(stays, oldLanes, builder.reinterpret(sum, lanes)), adjoint->type);
  }
  builder.store(sum, slot.address, slot.alignment, slot.aliasClass);
}

void addTo(const Derivation &derivation, Builder &builder, const ShadowPlace &place, std::uint64_t alignment,
           Value *adjoint, unsigned floatBits, bool mayBeOther) {
  visitPlace(derivation, builder, place, adjoint->type, /*hasResult=*/false,
             [&](Builder &inside, Value *address, unsigned aliasClass) -> Value * {
               accumulate(derivation, inside, {address, alignment, aliasClass}, adjoint, floatBits, mayBeOther);
               return nullptr;
             });
}

void transposeLoad(const Derivation &derivation, Builder &builder, const LinearAccess &access, Value *adjoint) {
  const bool mayBeOther = access.from.holdsOthers && (!adjoint->type.isFloat() || adjoint->type.isVector());
  addTo(derivation, builder, access.from, shadowAlignmentOf(*access.primal), adjoint, access.floatBits, mayBeOther);
  if (access.floatBits != 0)
    noteWidth(derivation, builder, access.from, access.floatBits, sizeOf(builder, adjoint->type));
}

/// Leaves zero at `place`, and returns what was there if it `isWanted`.
Value *takeFrom(const Derivation &derivation, Builder &builder, const ShadowPlace &place, const Type &type,
                std::uint64_t alignment, bool isWanted) {
  return visitPlace(derivation, builder, place, type, isWanted,
                    [&](Builder &inside, Value *address, unsigned aliasClass) {
                      Value *found = isWanted ? inside.load(type, address, alignment, aliasClass) : nullptr;
                      inside.store(derivation.module.zero(type), address, alignment, aliasClass);
                      return found;
                    });
}

/// For each float of the copy: `t = to[i]; to[i] = 0; from[i] += t`.
void reverseFloatCopy(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes) {
  const Type type = Type::floating(copy.floatBits);
  // First, since the source may overlap it.
  clearTail(derivation, builder, copy, bytes);
  forEachFloat(derivation, builder, copy, bytes, [&](Builder &at, const ShadowPlace &from, const ShadowPlace &to) {
    Value *adjoint = takeFrom(derivation, at, to, type, 1, /*isWanted=*/true);
    addTo(derivation, at, from, 1, adjoint, copy.floatBits, from.holdsOthers);
  });
}

void transposeCopy(const Derivation &derivation, Builder &builder, const Operation &copy, const LinearAccess &access) {
  Value *bytes = copy.operands[2];
  auto byRuntime = [&](Builder &inside) {
    Values arguments = runtimeCopyArguments(derivation, inside, access, bytes);
    arguments.push_back(inside.size(access.floatBits / 8));
    arguments.push_back(
        runtimeMessage(derivation.module, copy.location,
                       "this copy moves floats of unknown width, so their derivatives cannot be added"));
    callRuntime(inside, Runtime::ReverseCopy, arguments);
  };
  if (access.to.isRecorded || access.from.isRecorded || access.floatBits == 0) return byRuntime(builder);
  whenShadowed(
      builder, access, [&](Builder &inside) { reverseFloatCopy(derivation, inside, withShadows(access), bytes); },
      [&](Builder &inside) {
        if (!access.from.isKeyed && !access.to.isKeyed)
          clearPlace(derivation, inside, access.to, bytes);
        else if (movesFloatsSingly(derivation, access))
          reverseFloatCopy(derivation, inside, access, bytes);
        else
          byRuntime(inside);
      });
}

/// A lane that is read several times gets its adjoints in as many rounds.
void transposeShuffle(Builder &builder, const Operation &shuffle, Value *adjoint, Adjoints &adjoints) {
  const std::int64_t lanes = shuffle.operands[0]->type.lanes();
  const std::int64_t zeroLane = adjoint->type.lanes();
  for (auto [side, source] : llvm::enumerate(shuffle.operands)) {
    std::vector<Attributes> rounds;
    llvm::SmallVector<std::size_t> reads(lanes);
    for (auto [to, from] : llvm::enumerate(shuffle.attributes.integers)) {
      if (!source->linear || from < 0 || std::cmp_not_equal(from / lanes, side)) continue;
      if (reads[from % lanes] == rounds.size()) rounds.emplace_back().integers.assign(lanes, zeroLane);
      rounds[reads[from % lanes]++].integers[from % lanes] = static_cast<std::int64_t>(to);
    }
    for (const Attributes &round : rounds)
      adjoints.add(
          builder, source,
          builder.create(Opcode::ShuffleVector, {adjoint, builder.module().zero(adjoint->type)}, source->type, round)
              .result());
  }
}

/// A push becomes a pop and a pop a push, on a stack of their own.
void transposeTape(const Derivation &derivation, Builder &builder, const Operation &operation, Adjoints &adjoints) {
  Values operands = {callRuntime(builder, Runtime::AdjointTape, derivation.tapeAt(builder))};
  if (operation.is(Opcode::TapePop)) {
    for (Value *tangent : operation.results) operands.push_back(adjoints.takeOrZero(tangent));
    builder.create(Opcode::TapePush, operands, {}, operation.attributes);
    return;
  }
  const llvm::ArrayRef<Value *> tangents = llvm::ArrayRef(operation.operands).drop_front();
  const Operation &pop = builder.create(Opcode::TapePop, operands, typesOf(tangents), operation.attributes);
  for (auto [tangent, adjoint] : llvm::zip(tangents, pop.results)) adjoints.add(builder, tangent, adjoint);
}

Opcode inverseOf(Opcode opcode) {
  using enum Opcode;
  static constexpr std::pair<Opcode, Opcode> inverses[] = {
      {FPExt, FPTrunc}, {ZExt, Trunc}, {PtrToInt, IntToPtr}, {Shl, LShr}};
  for (auto [one, other] : inverses)
    if (opcode == one || opcode == other) return opcode == one ? other : one;
  return opcode;
}

void transposeValue(Builder &builder, const Operation &operation, Value *adjoint, Adjoints &adjoints) {
  using enum Opcode;
  const Values &operands = operation.operands;
  auto give = [&](unsigned index, Opcode opcode, llvm::ArrayRef<Value *> arguments) {
    if (!operands[index]->linear) return;
    adjoints.add(
        builder, operands[index],
        builder.create(opcode, arguments, operands[index]->type, {.fastMath = operation.attributes.fastMath}).result());
  };
  auto zeroLike = [&](unsigned index) { return builder.module().zero(operands[index]->type); };
  switch (operation.opcode) {
  case FAdd:
  case Or: adjoints.add(builder, operands[0], adjoint); return adjoints.add(builder, operands[1], adjoint);
  case FSub: adjoints.add(builder, operands[0], adjoint); return give(1, FNeg, adjoint);
  case Select:
    give(1, Select, {operands[0], adjoint, zeroLike(1)});
    return give(2, Select, {operands[0], zeroLike(2), adjoint});
  case Scale: give(0, Scale, {adjoint, operands[1]}); return give(1, Scale, {operands[0], adjoint});
  case ExtractElement: return give(0, InsertElement, {zeroLike(0), adjoint, operands[1]});
  case InsertElement:
    give(0, InsertElement, {adjoint, zeroLike(1), operands[2]});
    return give(1, ExtractElement, {adjoint, operands[2]});
  case ShuffleVector: return transposeShuffle(builder, operation, adjoint, adjoints);
  case Freeze: return requireZero(builder, adjoint);
  default: break;
  }
  // The rest are linear in their first operand alone.
  Values arguments = operands;
  arguments[0] = adjoint;
  give(0, inverseOf(operation.opcode), arguments);
}

} // namespace

Value *takeAdjoint(const Derivation &derivation, Builder &builder, const Operation &store, const ShadowPlace &place) {
  const Type &type = store.operands[0]->type;
  const std::uint64_t alignment = shadowAlignmentOf(*derivation.accesses.at(&store).primal);
  Value *adjoint = takeFrom(derivation, builder, place, type, alignment, store.operands[0]->linear);
  noteWidth(derivation, builder, place, 0, sizeOf(builder, type));
  return adjoint;
}

void transposeLinear(const Derivation &derivation, Builder &builder, const Operation &operation, Adjoints &adjoints) {
  if (derivation.linearTapeOperations.contains(&operation))
    return transposeTape(derivation, builder, operation, adjoints);
  const auto access = derivation.accesses.find(&operation);
  if (operation.is(Opcode::Store))
    return adjoints.add(builder, operation.operands[0], takeAdjoint(derivation, builder, operation, access->second.to));
  if (isCopy(operation)) return transposeCopy(derivation, builder, operation, access->second);
  if (operation.is(Opcode::MemSet)) {
    clearPlace(derivation, builder, access->second.to, operation.operands[2]);
    return noteWidth(derivation, builder, access->second.to, 0, operation.operands[2]);
  }
  Value *adjoint = adjoints.take(operation.result());
  if (!adjoint) return;
  if (operation.is(Opcode::Load))
    transposeLoad(derivation, builder, access->second, adjoint);
  else
    transposeValue(builder, operation, adjoint, adjoints);
}

} // namespace irxc
