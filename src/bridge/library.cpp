#include "bridge/library.h"

#include "bridge/embedded.h"
#include "bridge/externals.h"
#include "bridge/flang.h"
#include "bridge/global_ends.h"
#include "bridge/prepare.h"
#include "bridge/rust.h"
#include "bridge/vocabulary.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include <stdexcept>

namespace irxc {
namespace {

constexpr llvm::StringLiteral modelPrefix = "irxc.model.";

std::unique_ptr<llvm::Module> load(std::string_view narrow, std::string_view wide, const llvm::Module &user) {
  const llvm::MemoryBufferRef bitcode(user.getDataLayout().getPointerSizeInBits() == 32 ? narrow : wide, "irxc");
  std::unique_ptr<llvm::Module> library = llvm::cantFail(llvm::getLazyBitcodeModule(bitcode, user.getContext()));
  llvm::cantFail(library->materializeMetadata());
  library->setTargetTriple(user.getTargetTriple());
  library->setDataLayout(user.getDataLayout());
  for (llvm::NamedMDNode &node : llvm::make_early_inc_range(library->named_metadata())) node.eraseFromParent();
  // The code takes the target of the program that it joins.
  for (llvm::Function &function : *library)
    for (const llvm::StringRef option : {"target-cpu", "target-features", "tune-cpu"}) function.removeFnAttr(option);
  return library;
}

void linkNeeded(std::unique_ptr<llvm::Module> library, llvm::Module &user) {
  auto internalize = [](llvm::Module &linked, const llvm::StringSet<> &added) {
    for (llvm::GlobalValue &symbol : linked.global_values())
      if (added.contains(symbol.getName()) && symbol.hasExternalLinkage() && !symbol.isDeclaration())
        symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
  };
  if (llvm::Linker::linkModules(user, std::move(library), llvm::Linker::LinkOnlyNeeded, internalize))
    throw std::logic_error("irxc's own bitcode does not link");
}

/// Null if `models` has none for `function`.
llvm::Function *modelOf(const llvm::Function &function, const llvm::Module &models) {
  const llvm::StringRef symbol = function.getName();
  if (function.isDeclarationForLinker())
    return models.getFunction(modelPrefix.str() + rustModelName(function).value_or(symbol.str()));
  llvm::Function *model = models.getFunction((modelPrefix + symbol).str());
  return model && externalFacts(symbol, symbol).isReplaced ? model : nullptr;
}

/// The branch that leads to `call` only if a float is 0; null if there is none.
llvm::BranchInst *testForZeroBefore(llvm::CallBase &call) {
  llvm::BasicBlock *before = call.getParent()->getSinglePredecessor();
  auto *branch = before ? llvm::dyn_cast<llvm::BranchInst>(before->getTerminator()) : nullptr;
  if (!branch || !branch->isConditional() || branch->getSuccessor(0) != call.getParent()) return nullptr;
  const auto *test = llvm::dyn_cast<llvm::FCmpInst>(branch->getCondition());
  const auto *bound = test ? llvm::dyn_cast<llvm::ConstantFP>(test->getOperand(1)) : nullptr;
  return bound && bound->isZero() && test->getUnorderedPredicate() == llvm::CmpInst::FCMP_UEQ ? branch : nullptr;
}

} // namespace

void linkRuntime(llvm::Module &module) {
  separateGlobalEnds(module);
  auto isNeeded = [](const llvm::Function &function) {
    return function.isDeclaration() && function.getName().starts_with("irxc_rt_");
  };
  if (llvm::any_of(module, isNeeded)) linkNeeded(load(embedded::runtime32, embedded::runtime64, module), module);
}

void linkModels(llvm::Module &module) {
  std::unique_ptr<llvm::Module> models = load(embedded::models32, embedded::models64, module);
  llvm::SmallVector<const llvm::Function *> wanted;
  for (const llvm::Function &function : module) {
    const llvm::Function *model = function.use_empty() ? nullptr : modelOf(function, *models);
    if (model && !module.getFunction(model->getName())) wanted.push_back(model);
  }
  if (wanted.empty()) return;
  adoptRustAllocator(*models, module);
  describeFortranTypes(*models, module);
  for (const llvm::Function *model : wanted) module.getOrInsertFunction(model->getName(), model->getFunctionType());
  for (llvm::Function &function : *models)
    if (!function.isDeclaration()) function.addFnAttr(modelAttribute, "new");
  linkNeeded(std::move(models), module);

  for (llvm::Function &function : module) {
    if (opaqueOpcode(function.getName()))
      declareOpaque(module, function.getName(), function.getReturnType(), function.getFunctionType()->params());
    if (function.getFnAttribute(modelAttribute).getValueAsString() != "new") continue;
    function.addFnAttr(modelAttribute);
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        call->addFnAttr(llvm::Attribute::get(module.getContext(), modelAttribute));
  }
}

void callModels(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    const auto *callee = call ? llvm::dyn_cast<llvm::Function>(call->getCalledOperand()) : nullptr;
    if (!callee || callee->isIntrinsic() || call->hasFnAttr(modelAttribute)) continue;
    if (llvm::BranchInst *test = testForZeroBefore(*call);
        test && externalFacts(callee->getName(), callee->getName()).isZeroCase)
      test->setCondition(llvm::ConstantInt::getFalse(function.getContext()));
    llvm::Function *model = modelOf(*callee, *function.getParent());
    if (!model) continue;
    restateDescriptors(*call, *callee);
    redirectCall(*call, *model);
  }
}

void eraseUnusedModels(llvm::Module &module) {
  for (bool erased = true; std::exchange(erased, false);)
    for (llvm::Function &function : llvm::make_early_inc_range(module)) {
      if (!function.hasFnAttribute(modelAttribute) || !function.use_empty()) continue;
      function.eraseFromParent();
      erased = true;
    }
}

} // namespace irxc
