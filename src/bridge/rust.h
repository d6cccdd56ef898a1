#pragma once

// The symbols of Rust's standard library change with the compiler, so models go by other names.

#include <optional>
#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace irxc {

/// What its model would be called, if `function` is of Rust's allocator or of the crate `alloc`.
std::optional<std::string> rustModelName(const llvm::Function &function);

/// Gives the allocator's functions in `models` the symbols that they have in `user`.
void adoptRustAllocator(llvm::Module &models, const llvm::Module &user);

} // namespace irxc
