#include "bridge/rust.h"

#include "bridge/locations.h"

#include <llvm/IR/Module.h>

namespace irxc {
namespace {

/// Such as "1.95.0 (59807616e 2026-04-14)"; empty if rustc made no part of `module`.
llvm::StringRef rustVersion(const llvm::Module &module) {
  if (const llvm::NamedMDNode *producers = module.getNamedMetadata("llvm.ident"))
    for (const llvm::MDNode *producer : producers->operands())
      if (auto text = llvm::cast<llvm::MDString>(producer->getOperand(0))->getString();
          text.consume_front("rustc version "))
        return text;
  return {};
}

/// What the symbols of Rust's allocator start with, which differs between builds of the compiler.
std::optional<std::string> rustAllocatorMangling(const llvm::Module &module) {
  constexpr llvm::StringLiteral crate = "7___rustc";
  for (const llvm::Function &function : module)
    if (const std::size_t position = function.getName().find(crate); position != llvm::StringRef::npos)
      return function.getName().take_front(position + crate.size()).str();
  if (rustVersion(module) == "1.95.0 (59807616e 2026-04-14)") return "_RNvCsfLfy6EI15iL_" + crate.str();
  return std::nullopt;
}

} // namespace

std::optional<std::string> rustModelName(const llvm::Function &function) {
  const std::string path = demangledName(function.getName());
  if (llvm::StringRef name = path; name.consume_front("__rustc::")) return name.str();
  // The models of `alloc` call the allocator.
  if (!path.starts_with("<alloc::") || !rustAllocatorMangling(*function.getParent())) return std::nullopt;
  return ("rustc " + rustVersion(*function.getParent()).split(' ').first.rsplit('.').first + " " + path).str();
}

void adoptRustAllocator(llvm::Module &models, const llvm::Module &user) {
  const std::optional<std::string> mangling = rustAllocatorMangling(user);
  if (!mangling) return;
  for (llvm::Function &function : models)
    if (const std::string name = function.getName().str(); name.starts_with("__rust_"))
      function.setName(*mangling + llvm::Twine(name.size()) + "_" + name);
}

} // namespace irxc
