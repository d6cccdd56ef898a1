#include "targets/x86/emit.h"

#include "targets/x86/frozen_sums.h"
#include "targets/x86/huge_functions.h"
#include "targets/x86/multiply_adds.h"
#include "targets/x86/vector_math.h"

#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/IPO/ArgumentPromotion.h>
#include <llvm/Transforms/Utils/LCSSA.h>

#include <stdexcept>

namespace irxc::x86 {
namespace {

struct PrepareToVectorize : llvm::PassInfoMixin<PrepareToVectorize> {
  PrepareToVectorize(const llvm::TargetMachine &machine, VectorMath mode) : machine(machine), mode(mode) {}

  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses) const {
    offerVectorMath(function, machine, mode);
    thawSums(function, analyses.getResult<llvm::LoopAnalysis>(function));
    return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
  }

  const llvm::TargetMachine &machine;
  VectorMath mode;
};

/// LLVM 22 passes `*p` in place of `p` to a function that hands `p` on to itself, even if it writes `*p` in between.
bool promotesArgumentsOfRecursion(llvm::StringRef pass, const llvm::Any &unit) {
  if (pass != llvm::ArgumentPromotionPass::name()) return false;
  auto callsItself = [](const llvm::LazyCallGraph::Node &node) {
    return llvm::any_of(node.getFunction().users(), [&](const llvm::User *user) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(user);
      return call && call->getFunction() == &node.getFunction();
    });
  };
  return llvm::any_of(*llvm::any_cast<const llvm::LazyCallGraph::SCC *>(unit), callsItself);
}

} // namespace

void forgetOptimizationLevel(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (function.hasOptNone()) {
      function.removeFnAttr(llvm::Attribute::OptimizeNone);
      if (!function.hasFnAttribute(llvm::Attribute::Naked)) function.removeFnAttr(llvm::Attribute::NoInline);
      function.removeFnAttr("frame-pointer");
    }
    if (!function.hasFnAttribute(llvm::Attribute::Cold)) {
      function.removeFnAttr(llvm::Attribute::OptimizeForSize);
      function.removeFnAttr(llvm::Attribute::MinSize);
    }
  }
}

void optimize(llvm::Module &module, llvm::TargetMachine &machine, VectorMath vectorMath) {
  // A test for overlap that is hoisted out of an outer loop fails whenever that loop runs backwards, as reverse ones
  // do.
  llvm::VectorizerParams::HoistRuntimeChecks = false;
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = true;
  tuning.SLPVectorization = true;
  // GNU linkers have no use for the section that this adds.
  tuning.CallGraphProfile = false;

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassInstrumentationCallbacks callbacks;
  llvm::OptNoneInstrumentation skipsExempted(/*DebugLogging=*/false);
  skipsExempted.registerCallbacks(callbacks);
  callbacks.registerShouldRunOptionalPassCallback(
      [](llvm::StringRef pass, const llvm::Any &unit) { return !promotesArgumentsOfRecursion(pass, unit); });
  llvm::PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.registerVectorizerStartEPCallback([&](llvm::FunctionPassManager &passes, llvm::OptimizationLevel) {
    passes.addPass(llvm::LCSSAPass());
    passes.addPass(PrepareToVectorize(machine, vectorMath));
  });
  exemptHugeFunctions(module);
  for (llvm::Function &function : module)
    if (!function.isDeclaration()) allowFusedFolding(function, hasFma(machine, function));
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O3).run(module, modules);
  for (llvm::Function &function : module) allowFusedFolding(function, true);
  spillLongLivedValues(module);
}

std::string generateAssembly(llvm::Module &module, llvm::TargetMachine &machine) {
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream out(code);
  llvm::legacy::PassManager passes;
  passes.add(llvm::createTargetTransformInfoWrapperPass(machine.getTargetIRAnalysis()));
  passes.add(new llvm::TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::AssemblyFile))
    throw std::logic_error("LLVM cannot emit x86 code");
  SlotSharingGate gate(module);
  passes.run(module);
  return code.str().str();
}

} // namespace irxc::x86
