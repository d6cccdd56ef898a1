#pragma once

#include "analysis/points_to.h"

namespace irxc {

/// Which bits of an integer may be those of a float's mantissa. Signs and exponents are piecewise constant, so an
/// integer with no such bits has no derivative to lose.
struct Mantissa {
  llvm::APInt bits = llvm::APInt();
  /// They are known to come from a float, rather than not known not to.
  bool isCertain = false;
};

/// Tells integers that count from integers that carry floats, by how each is made and used.
class FloatBits {
public:
  explicit FloatBits(const PointsTo &pointsTo);

  Mantissa mantissaOf(const Value *value) const { return mantissaOf(value, maxDepth); }
  /// It is the operand of arithmetic, a comparison or a subscript, and not just by one of its halves.
  bool isUsedAsInteger(const Value *value) const { return usedAsInteger.contains(value); }
  /// It, or something computed from it, is cast to a float.
  bool becomesFloat(const Value *value) const { return usedAsFloat.contains(value); }

private:
  static constexpr unsigned maxDepth = 8;

  Mantissa mantissaOf(const Value *value, unsigned depth) const;
  Mantissa loaded(const Operation &load) const;

  const PointsTo &pointsTo;
  llvm::DenseSet<const Value *> usedAsInteger;
  llvm::DenseSet<const Value *> usedAsFloat;
};

inline bool isBitwise(const Operation &operation) {
  return operation.is(Opcode::And) || operation.is(Opcode::Or) || operation.is(Opcode::Xor);
}

/// Integer arithmetic that neither moves nor masks its operands' bytes.
bool scramblesBits(const Operation &operation);

/// All the bits of a constant, lane 0 lowest; none if it is not made of numbers.
std::optional<llvm::APInt> constantBits(const Value *constant);

} // namespace irxc
