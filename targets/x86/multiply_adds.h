#pragma once

// LLVM folds an `fmuladd` of constants with one rounding, even for a processor that rounds twice. A result's last bit
// would then depend on what was inlined or unrolled, and could differ between a function and its derivative.

namespace llvm {
class Function;
}

namespace irxc::x86 {

/// While it is off, LLVM folds the product and the sum of each `fmuladd` in turn.
void allowFusedFolding(llvm::Function &function, bool isAllowed);

} // namespace irxc::x86
