#pragma once

// The stages between `parse` and `emit-x86`. Each leaves a module that verifies, or throws an `Error`.
// Their options are declared beside them; the driver fills those from YAML.

#include "ir/module.h"

namespace irxc {

/// Flattens every tuple in results, parameters and block arguments.
void detuple(Module &module);

/// Inlines and cleans up by a round trip through LLVM. The result has no tuples. Unless the output `fuses` products
/// and sums, an `fmuladd` of constants is rounded twice.
void simplify(Module &module, llvm::function_ref<bool()> fuses);

/// Turns the control flow of each function that a derivative reaches into nested `if`, `for` and `loop` regions, and
/// its indirect calls into direct ones.
void structurize(Module &module);

/// Marks each value's `activity`.
void markActivity(Module &module, Warnings &warnings);

/// Turns tape operations into memory accesses and calls of the runtime.
void lowerTape(Module &module);

} // namespace irxc
