#pragma once

#include "ir/module.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace irxc {

/// Begins the symbol of a function that shows the analyses a read of memory. Its calls become 0 in the end.
constexpr llvm::StringLiteral readerPrefix = "irxc.reader";

struct ExportOptions {
  /// Writes source locations as DWARF line tables.
  bool lineTables = false;
  /// For an import to follow: keeps `detach`, `graft`, `scale` and `unscale` as opaque calls.
  bool reversible = false;
};

/// The host module with the code of `module` in it; it verifies. With no host, the target is x86-64 or i686 Linux,
/// by `pointerBits`.
///
/// A function that the host has, as a stub or as a declaration, keeps the host's type and attributes: the scalars
/// and vectors in the host's parameters and result are matched in order with those in irx's. Any other function has the
/// plain signature, with a struct for several results.
std::unique_ptr<llvm::Module> exportModule(Module &module, llvm::LLVMContext &context,
                                           const ExportOptions &options = {});

} // namespace irxc
