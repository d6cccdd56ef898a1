#pragma once

// LLVM's time grows with the square of a function's size, above all where thousands of values are alive at once, as
// they are between the sweeps of a long derivative. Smaller functions are left as they are.

#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>

#include <vector>

namespace irxc::x86 {

/// A value is long-lived if it waits for more than this many instructions.
constexpr unsigned longLife = 500;
/// The most such values that are left to the register allocator. Beyond it, `lower-tape` moves a derivative's to a
/// tape, and `spillLongLivedValues` takes what that cannot: those of other functions, and those that the optimizer
/// makes.
constexpr unsigned mostLongLived = 1024;

/// Keeps LLVM's optimizer away from the very largest functions.
void exemptHugeFunctions(llvm::Module &module);

/// In large functions, keeps on the stack what the register allocator would spend a long time deciding to put there.
void spillLongLivedValues(llvm::Module &module);

/// `optnone` also stops the pass that lets spilled values share slots, so that an exempted function's frame would grow
/// with its length. While this lives, that pass runs.
class SlotSharingGate : public llvm::OptPassGate {
public:
  explicit SlotSharingGate(llvm::Module &module);
  SlotSharingGate(const SlotSharingGate &) = delete;
  SlotSharingGate &operator=(const SlotSharingGate &) = delete;
  ~SlotSharingGate() override;

  bool isEnabled() const override { return !exempted.empty(); }
  bool shouldRunPass(llvm::StringRef pass, llvm::StringRef) const override;

private:
  llvm::LLVMContext &context;
  llvm::OptPassGate &outer;
  std::vector<llvm::Function *> exempted;
};

} // namespace irxc::x86
