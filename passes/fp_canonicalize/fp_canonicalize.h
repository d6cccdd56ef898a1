#pragma once

#include "ir/module.h"

namespace irxc {

/// What float arithmetic on an undefined operand becomes; docs/floating-point.md has the table.
enum class UndefPolicy : std::uint8_t { Nan, Propagate, Poison, Keep };

struct FpCanonicalizeOptions {
  UndefPolicy undef = UndefPolicy::Nan;
  /// Whether a product and a sum may fuse where they allow it. If not, each `fmuladd` is split, and no operation keeps
  /// `contract`, in the host module too.
  bool contract = true;
  /// Whether the target has fused multiply-add instructions. The driver sets it from the target.
  bool targetHasFma = false;
};

/// Folds constants, applies the identities that each operation's flags allow, merges common subexpressions and
/// contracts products with sums.
void fpCanonicalize(Module &module, const FpCanonicalizeOptions &options, Warnings &warnings);

/// Makes each undefined float that is returned, stored or passed a quiet NaN. It is the last step before machine code,
/// so that the stage file of `fpCanonicalize` can show `undef` and `poison`.
void defineUndefinedFloats(Module &module);

} // namespace irxc
