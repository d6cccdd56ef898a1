#include "targets/x86/target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <algorithm>
#include <stdexcept>

namespace irxc::x86 {
namespace {

llvm::Triple tripleOf(Arch arch) {
  return llvm::Triple(arch == Arch::Bits64 ? "x86_64-pc-linux-gnu" : "i386-pc-linux-gnu");
}

Arch archOf(const llvm::Triple &triple) { return triple.isArch64Bit() ? Arch::Bits64 : Arch::Bits32; }

const llvm::Target &backEnd(const llvm::Triple &triple) {
  [[maybe_unused]] static const bool registered = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    return true;
  }();
  std::string problem;
  const llvm::Target *found = llvm::TargetRegistry::lookupTarget(triple, problem);
  if (!found) throw std::logic_error(problem);
  return *found;
}

std::unique_ptr<llvm::MCSubtargetInfo> describeCpu(const llvm::Triple &triple, llvm::StringRef cpu) {
  return std::unique_ptr<llvm::MCSubtargetInfo>(backEnd(triple).createMCSubtargetInfo(triple, cpu, ""));
}

std::vector<std::string> featuresOf(const llvm::Function &function) {
  llvm::SmallVector<llvm::StringRef> features;
  function.getFnAttribute("target-features").getValueAsString().split(features, ',', -1, false);
  return {features.begin(), features.end()};
}

/// The features that `function` adds to its processor's, or takes from them: its code may rely on those.
std::vector<std::string> ownFeatures(const llvm::Function &function) {
  const auto processor =
      describeCpu(function.getParent()->getTargetTriple(), function.getFnAttribute("target-cpu").getValueAsString());
  std::vector<std::string> features = featuresOf(function);
  const auto known = processor->getAllProcessorFeatures();
  std::erase_if(features, [&](llvm::StringRef feature) {
    const auto *row = llvm::lower_bound(known, feature.drop_front());
    return row == known.end() || feature.drop_front() != row->Key ||
           processor->getFeatureBits()[row->Value] == feature.starts_with("+");
  });
  return features;
}

void setOrRemove(llvm::Function &function, llvm::StringRef attribute, llvm::StringRef value) {
  function.removeFnAttr(attribute);
  if (!value.empty()) function.addFnAttr(attribute, value);
}

/// The function with the fewest features shows the options that the whole input was compiled with.
void shareProcessor(llvm::Module &module) {
  const llvm::Function *plainest = nullptr;
  auto length = [](const llvm::Function &function) {
    return function.getFnAttribute("target-features").getValueAsString().count('+');
  };
  for (const llvm::Function &function : module)
    if (!function.isDeclaration() && function.hasFnAttribute("target-cpu") &&
        (!plainest || length(function) < length(*plainest)))
      plainest = &function;

  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.hasFnAttribute("target-cpu")) continue;
    if (!plainest) {
      function.addFnAttr("target-cpu", spelling(archOf(module.getTargetTriple())));
      function.addFnAttr("tune-cpu", "generic");
      continue;
    }
    for (const char *name : {"target-cpu", "target-features", "tune-cpu", "prefer-vector-width"})
      if (plainest->hasFnAttribute(name) && !function.hasFnAttribute(name))
        function.addFnAttr(plainest->getFnAttribute(name));
  }
}

void retarget(llvm::Function &function, const Target &target) {
  const bool keepsCpu = target.cpu.empty() || function.getFnAttribute("target-cpu").getValueAsString() == target.cpu;
  std::vector<std::string> features = keepsCpu ? featuresOf(function) : ownFeatures(function);
  llvm::append_range(features, target.features);
  if (!keepsCpu) {
    function.addFnAttr("target-cpu", target.cpu);
    function.removeFnAttr("tune-cpu");
  }
  setOrRemove(function, "target-features", llvm::join(features, ","));
  if (target.vectorBits != 0) function.addFnAttr("prefer-vector-width", std::to_string(target.vectorBits));
}

} // namespace

llvm::StringRef spelling(Arch arch) { return arch == Arch::Bits64 ? "x86-64" : "i686"; }

Target nativeTarget() {
  Target target{.arch = Arch::Bits64, .cpu = llvm::sys::getHostCPUName().str()};
  const auto processor = describeCpu(tripleOf(Arch::Bits64), target.cpu);
  const llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  for (const llvm::SubtargetFeatureKV &feature : processor->getAllProcessorFeatures()) {
    const auto found = present.find(feature.Key);
    if (found != present.end() && found->second != processor->getFeatureBits()[feature.Value])
      target.features.push_back((found->second ? "+" : "-") + std::string(feature.Key));
  }
  return target;
}

void checkCpu(llvm::StringRef cpu, std::optional<Arch> arch, const Location &location, ExitStatus status) {
  if (llvm::X86::parseArchX86(cpu, arch == Arch::Bits64) != llvm::X86::CK_None) return;
  if (llvm::X86::parseArchX86(cpu) != llvm::X86::CK_None)
    throw Error(location, "the CPU '" + cpu.str() + "' cannot run x86-64 code; use the target i686", status);
  llvm::SmallVector<llvm::StringRef> known;
  llvm::X86::fillValidCPUArchList(known);
  const std::vector<std::string> names(known.begin(), known.end());
  throw Error(location, "unknown CPU '" + cpu.str() + "'" + suggestion(cpu, names), status);
}

void checkFeature(llvm::StringRef feature, const Location &location, ExitStatus status) {
  if (!feature.starts_with("+") && !feature.starts_with("-"))
    throw Error(location, "a feature starts with + or -, as in '+" + feature.str() + "'", status);
  std::vector<std::string> names;
  for (const llvm::SubtargetFeatureKV &known : describeCpu(tripleOf(Arch::Bits64), "")->getAllProcessorFeatures())
    names.push_back(feature.front() + std::string(known.Key));
  if (!llvm::is_contained(names, feature))
    throw Error(location, "unknown feature '" + feature.str() + "'" + suggestion(feature, names), status);
}

void adoptTarget(llvm::Module &module, const Target &target, const Location &location) {
  const bool hasLayout = !module.getDataLayoutStr().empty();
  const Arch layoutArch = module.getDataLayout().getPointerSizeInBits() == 32 ? Arch::Bits32 : Arch::Bits64;
  const Arch assumed = hasLayout ? layoutArch : target.arch.value_or(Arch::Bits64);
  if (module.getTargetTriple().empty()) module.setTargetTriple(tripleOf(assumed));

  llvm::Triple triple = module.getTargetTriple();
  if (triple.isX86() && triple.getOS() == llvm::Triple::UnknownOS) triple = tripleOf(archOf(triple));
  if (!triple.isX86() || !triple.isOSBinFormatELF() || triple.isX32())
    throw Error(location, "this input is for '" + triple.str() + "', but irxc writes ELF code for x86-64 and i686");
  module.setTargetTriple(triple);

  const Arch arch = archOf(triple);
  if (target.arch && arch != *target.arch)
    throw Error(location, "the target is " + spelling(*target.arch).str() + ", but this input's data layout is for " +
                              spelling(arch).str() + " ('" + triple.str() + "'); compile it again for the target");
  if (!target.cpu.empty()) checkCpu(target.cpu, arch, location, ExitStatus::BadInput);

  const llvm::DataLayout layout = makeTargetMachine(module)->createDataLayout();
  const llvm::DataLayout &own = module.getDataLayout();
  if (hasLayout && (layoutArch != arch || own.isBigEndian()))
    throw Error(location, "this input's data layout '" + module.getDataLayoutStr() + "' is not that of " +
                              spelling(arch).str() + ", which is '" + layout.getStringRepresentation() + "'");
  module.setDataLayout(layout);
}

void applyTarget(llvm::Module &module, const Target &target) {
  shareProcessor(module);
  for (llvm::Function &function : module)
    if (!function.isDeclaration()) retarget(function, target);
}

std::unique_ptr<llvm::TargetMachine> makeTargetMachine(const llvm::Module &module, bool positionIndependent) {
  llvm::TargetOptions options;
  // Only `llvm.fmuladd`, and operations that allow contraction, may fuse.
  options.AllowFPOpFusion = llvm::FPOpFusion::Standard;
  options.UseInitArray = true;
  options.MCOptions.AsmVerbose = true;
  options.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::EnableDwarfDirectory;
  const llvm::Triple &triple = module.getTargetTriple();
  return std::unique_ptr<llvm::TargetMachine>(backEnd(triple).createTargetMachine(
      triple, spelling(archOf(triple)), "", options, positionIndependent ? llvm::Reloc::PIC_ : llvm::Reloc::Static,
      module.getCodeModel(), llvm::CodeGenOptLevel::Aggressive));
}

bool hasFeature(const llvm::TargetMachine &machine, const llvm::Function &function, llvm::StringRef feature) {
  return machine.getSubtargetImpl(function)->checkFeatures("+" + feature.str());
}

bool hasFma(const llvm::TargetMachine &machine, const llvm::Function &function) {
  return hasFeature(machine, function, "fma") || hasFeature(machine, function, "fma4");
}

bool hasFma(llvm::Module &module, const Target &target) {
  llvm::LLVMContext &context = module.getContext();
  llvm::Function *probe = llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                                                 llvm::Function::InternalLinkage, "", module);
  llvm::BasicBlock::Create(context, "", probe);
  applyTarget(module, target);
  return hasFma(*makeTargetMachine(module), *probe);
}

} // namespace irxc::x86
