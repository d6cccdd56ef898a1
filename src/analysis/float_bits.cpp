#include "analysis/float_bits.h"

#include <llvm/ADT/APFloat.h>

namespace irxc {

bool scramblesBits(const Operation &operation) {
  if (operation.is(Opcode::Call)) return kindOfCall(operation) == CallKind::Arithmetic;
  return operation.has(Uniform) && operation.has(OnIntegers) && !movesBytes(operation) && !isBitwise(operation);
}

std::optional<llvm::APInt> constantBits(const Value *constant) {
  if (constant->kind == Value::Kind::Bits) return constant->bits;
  if (constant->kind != Value::Kind::Aggregate || constant->type.isPointer()) return std::nullopt;
  llvm::APInt all(constant->type.bits() * constant->type.lanes(), 0);
  for (auto [lane, element] : llvm::enumerate(constant->elements))
    if (element->kind == Value::Kind::Bits) all.insertBits(element->bits, lane * constant->type.bits());
  return all;
}

/// A struct of an integer and a float travels as 64 bits, and LLVM tests or computes on its integer without taking it
/// out. `usedWhole` has the values that some later operation needs more than half of.
static bool needsOneHalf(const Operation &operation, const llvm::DenseSet<const Value *> &usedWhole) {
  using enum Opcode;
  if (operation.operands.empty() || operation.operands[0]->type != Type::integer(64)) return false;
  const std::optional<std::int64_t> right = operation.operands.back()->asInteger();
  // A shift that takes the upper half may also scale it for a subscript.
  constexpr std::int64_t leastShift = 29;
  switch (operation.opcode) {
  case Trunc: return operation.result()->type.bits() <= 32;
  case And: return right && std::popcount(static_cast<std::uint64_t>(*right)) <= 32;
  case LShr:
  case AShr: return right >= leastShift;
  case Shl: return right >= 32 || !usedWhole.contains(operation.result());
  case Add:
  case Sub:
  case Mul: return !usedWhole.contains(operation.result());
  case ICmp: {
    using enum Predicate;
    const Predicate predicate = operation.attributes.predicate;
    if (!right || predicate == Eq || predicate == Ne) return false;
    return static_cast<std::int32_t>(*right) == (llvm::is_contained({SLt, ULt, SGe, UGe}, predicate) ? 0 : -1);
  }
  default: return false;
  }
}

FloatBits::FloatBits(const PointsTo &pointsTo) : pointsTo(pointsTo) {
  Values pending;
  llvm::DenseSet<const Value *> usedWhole;
  for (Operation *operation : llvm::reverse(pointsTo.program.operations)) {
    using enum Opcode;
    if (needsOneHalf(*operation, usedWhole)) continue;
    operation->forEachUse([&](const Value *use) { usedWhole.insert(use); });
    if (scramblesBits(*operation) ||
        llvm::is_contained({ICmp, PtrAdd, SIToFP, UIToFP, IntToPtr, Alloca}, operation->opcode))
      usedAsInteger.insert_range(operation->operands);
    if (operation->is(Bitcast) && operation->result()->type.isFloat()) pending.push_back(operation->operands[0]);
  }
  while (!pending.empty()) {
    const Value *value = pending.pop_back_val();
    if (!value->type.isInteger() || !usedAsFloat.insert(value).second) continue;
    pending.append(pointsTo.program.sources.lookup(value));
    const Operation *definer = value->definer;
    if (definer && (movesBytes(*definer) || isBitwise(*definer) || scramblesBits(*definer)))
      llvm::append_range(pending, dataOperands(*definer));
  }
}

static Mantissa ofFloats(unsigned floatBits, unsigned totalBits) {
  const unsigned precision = llvm::APFloat::semanticsPrecision(Type::floating(floatBits).floatSemantics());
  return {llvm::APInt::getSplat(totalBits, llvm::APInt::getLowBitsSet(floatBits, precision - 1)), true};
}

static llvm::APInt allButSigns(const Type &type, unsigned totalBits) {
  const unsigned laneBits = type.isVector() ? totalBits / type.lanes() : totalBits;
  return llvm::APInt::getSplat(totalBits, llvm::APInt::getSignedMaxValue(laneBits < 32 ? totalBits : laneBits));
}

Mantissa FloatBits::loaded(const Operation &load) const {
  const unsigned bits = pointsTo.program.module.bitsOf(load.result()->type);
  llvm::SmallSetVector<unsigned, 2> widths;
  for (const Access &access : pointsTo.readBy(load))
    pointsTo.forEachCell(access, [&](CellId cell) { widths.insert(pointsTo.cells[cell].floatBits); });
  if (widths.size() == 1 && widths[0] != 0 && bits % widths[0] == 0) return ofFloats(widths[0], bits);
  return {allButSigns(load.result()->type, bits), widths.size() == 1 && widths[0] != 0};
}

static llvm::APInt shiftedInLanes(llvm::APInt bits, const Operation &shift) {
  const llvm::APInt &count = shift.operands[1]->splat()->bits;
  const unsigned width = shift.result()->type.bits();
  for (unsigned start = 0; start < bits.getBitWidth(); start += width) {
    const llvm::APInt lane = bits.extractBits(width, start);
    bits.insertBits(shift.is(Opcode::Shl) ? lane.shl(count) : lane.lshr(count), start);
  }
  return bits;
}

Mantissa FloatBits::mantissaOf(const Value *value, unsigned depth) const {
  using enum Opcode;
  const unsigned bits = pointsTo.program.module.bitsOf(value->type);
  if (value->isConstant() || value->type.bits() == 1) return {llvm::APInt::getZero(bits)};
  if (value->type.isFloat()) return ofFloats(value->type.bits(), bits);
  const Operation *definer = value->definer;
  Mantissa unknown{allButSigns(value->type, bits)};
  if (!definer || depth == 0) return unknown;
  if (definer->is(Load)) return loaded(*definer);
  if (!movesBytes(*definer) && !isBitwise(*definer) && !scramblesBits(*definer)) return unknown;

  Mantissa merged{llvm::APInt::getZero(bits)};
  const bool keepsPlaces = isBitwise(*definer) || llvm::is_contained({Bitcast, Select, Freeze}, definer->opcode);
  const bool isScalar = !value->type.isVector();
  const std::optional<llvm::APInt> right = constantBits(definer->operands.back());
  for (const Value *operand : dataOperands(*definer)) {
    Mantissa part = mantissaOf(operand, depth - 1);
    if (part.bits.isZero()) continue;
    // Both sides of a choice hold the same kind of float.
    if (const Operation *cast = operand->definedBy(Bitcast);
        definer->is(Select) && cast && cast->operands[0]->type.isFloat())
      return part;
    if (definer->is(And) && right)
      part.bits &= *right;
    else if (llvm::is_contained({Shl, LShr, AShr}, definer->opcode) && definer->operands[1]->splat())
      part.bits = shiftedInLanes(part.bits, *definer);
    else if (isScalar && definer->has(Cast))
      part.bits = part.bits.zextOrTrunc(bits);
    else if (!keepsPlaces)
      part.bits = llvm::APInt::getAllOnes(bits);
    if (!part.isCertain) part.bits &= unknown.bits;
    merged = {merged.bits | part.bits, merged.isCertain || part.isCertain};
  }
  return merged;
}

} // namespace irxc
