#pragma once

// The processor that code is made for.

#include "ir/diagnostic.h"

#include <optional>

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace irxc::x86 {

enum class Arch : std::uint8_t { Bits64, Bits32 };

/// "x86-64" or "i686".
llvm::StringRef spelling(Arch arch);

/// What is left empty stays as the input has it.
struct Target {
  std::optional<Arch> arch;
  std::string cpu;
  /// Each starts with `+` or `-`; later ones win.
  std::vector<std::string> features;
  /// The widest vectors that the optimizer should make, in bits; 0 leaves it to the processor's tuning.
  unsigned vectorBits = 0;
};

/// This machine's processor, with each feature spelled out.
Target nativeTarget();

// These throw an `Error` that names the nearest valid choice.
void checkCpu(llvm::StringRef cpu, std::optional<Arch> arch, const Location &location, ExitStatus status);
void checkFeature(llvm::StringRef feature, const Location &location, ExitStatus status);

/// Gives `module` the triple and data layout that it lacks. Throws an `Error` at `location` if those that it has are
/// not x86's, or contradict `target`.
void adoptTarget(llvm::Module &module, const Target &target, const Location &location);

/// Makes the functions of `module` use `target`. Those that name no processor get the one that the others use.
void applyTarget(llvm::Module &module, const Target &target);

std::unique_ptr<llvm::TargetMachine> makeTargetMachine(const llvm::Module &module, bool positionIndependent = true);

/// Whether `function` may use a feature such as "fma", by its attributes.
bool hasFeature(const llvm::TargetMachine &machine, const llvm::Function &function, llvm::StringRef feature);

/// Whether `function` has fused multiply-add instructions.
bool hasFma(const llvm::TargetMachine &machine, const llvm::Function &function);
/// Whether a function added to `module` would. Uses `module` up.
bool hasFma(llvm::Module &module, const Target &target);

} // namespace irxc::x86
