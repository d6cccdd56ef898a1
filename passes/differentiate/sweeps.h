#pragma once

#include "passes/differentiate/derivation.h"

namespace irxc {

/// Where an operation of the forward sweep stands, and the last of those in its regions.
struct Interval {
  unsigned first = 0;
  unsigned last = 0;
};

/// The two sweeps as transposing leaves them. The reverse one still uses the forward one's values directly, even where
/// they are out of scope: the plan decides how each gets there.
struct Sweeps {
  explicit Sweeps(const Derivation &derivation);

  /// A block whose reverse follows it directly: the root's, or a fused loop's. Its values need no tape.
  bool isScope(const Block *block) const { return reverseOf.lookup(block) == block; }
  /// The innermost fused loop around `block`, if any.
  const Operation *fusedLoopAround(const Block *block) const;

  /// Numbered across all functions, in steps that leave room for what is put before an operation.
  llvm::DenseMap<const Operation *, Interval> spans;
  /// For an operation of the reverse sweep, the last place in the forward one whose effects are not yet reversed.
  llvm::DenseMap<const Operation *, unsigned> times;
  llvm::DenseMap<const Block *, Block *> reverseOf;
  /// Each call of a copy, and the call of that copy's reverse.
  std::vector<std::pair<Operation *, Operation *>> calls;
  /// Each write, free and stack slot, and a placeholder where the reverse sweep could undo or release it.
  std::vector<std::pair<Operation *, Operation *>> placeholders;
  /// Loops whose reverse may run its trips in any order.
  llvm::DenseSet<const Operation *> orderFree;
};

/// For remarks: the variable that a value, or its tangent, is a version of.
inline std::string variableOf(const Value &value) {
  llvm::StringRef name = value.name;
  const bool isShadow = name.consume_front("shadow.");
  name.consume_front("d.");
  return (isShadow ? "shadow." : "") + name.split('.').first.str();
}

/// Whether `value` may be used in `block` as it is.
inline bool isInScope(const Value *value, const Block *block) {
  return value->isConstant() || encloses(*value->block(), block);
}

} // namespace irxc
