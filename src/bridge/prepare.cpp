#include "bridge/prepare.h"

#include "bridge/assembly.h"
#include "bridge/calls.h"
#include "bridge/import.h"
#include "bridge/scanning.h"
#include "bridge/variadics.h"
#include "bridge/vocabulary.h"
#include "bridge/wrappers.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace irxc {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
namespace Intrinsic = llvm::Intrinsic;

/// An aggregate with more scalars than this is copied as bytes.
constexpr std::size_t mostScalarsToSplit = 64;

bool isKnownType(llvm::Type *type) {
  if (type->isArrayTy()) return isKnownType(type->getArrayElementType());
  return type->isVoidTy() || type->isLabelTy() || type->isMetadataTy() || importType(type);
}

bool canImport(const Instruction &instruction) {
  if (isa<llvm::IndirectBrInst, llvm::CallBrInst, llvm::AddrSpaceCastInst>(instruction)) return false;
  if (instruction.isEHPad() && !isa<llvm::LandingPadInst>(instruction)) return false;
  if (const auto *call = dyn_cast<llvm::CallBase>(&instruction)) {
    if (call->isMustTailCall() || call->hasFnAttr(llvm::Attribute::ReturnsTwice) || call->hasInAllocaArgument())
      return false;
    if (call->hasOperandBundles() && !isa<llvm::AssumeInst>(call)) return false;
    if (call->isInlineAsm() && isa<llvm::InvokeInst>(call)) return false;
  }
  if (const auto *slot = dyn_cast<llvm::AllocaInst>(&instruction); slot && slot->isSwiftError()) return false;
  return isKnownType(instruction.getType()) && llvm::all_of(instruction.operand_values(), [](const llvm::Value *value) {
           return isKnownType(value->getType()) &&
                  !isa<llvm::BlockAddress, llvm::DSOLocalEquivalent, llvm::NoCFIValue>(value);
         });
}

void replace(Instruction &instruction, llvm::Value *value) {
  if (value) instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

/// A scope holds for one run of its declaration, and irx keeps no declarations. Export declares every scope on entry,
/// which is wrong for one that a loop declares anew on each trip.
void dropScopesOfLoops(llvm::Function &function) {
  auto domainOf = [](const llvm::MDOperand &scope) {
    return llvm::AliasScopeNode(llvm::cast<llvm::MDNode>(scope)).getDomain();
  };
  llvm::SmallPtrSet<const llvm::MDNode *, 8> domains;
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) continue;
    for (llvm::BasicBlock *block : *component)
      for (Instruction &instruction : *block)
        if (const auto *declaration = dyn_cast<llvm::NoAliasScopeDeclInst>(&instruction))
          domains.insert(domainOf(declaration->getScopeList()->getOperand(0)));
  }
  if (domains.empty()) return;
  for (Instruction &instruction : llvm::instructions(function))
    for (const unsigned kind : {llvm::LLVMContext::MD_alias_scope, llvm::LLVMContext::MD_noalias}) {
      const llvm::MDNode *list = instruction.getMetadata(kind);
      if (!list) continue;
      llvm::SmallVector<llvm::Metadata *> kept;
      for (const llvm::MDOperand &scope : list->operands())
        if (!domains.contains(domainOf(scope))) kept.push_back(scope);
      instruction.setMetadata(kind, kept.empty() ? nullptr : llvm::MDNode::get(function.getContext(), kept));
    }
}

bool dropHint(llvm::IntrinsicInst &call) {
  switch (call.getIntrinsicID()) {
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::threadlocal_address:
  case Intrinsic::annotation:
  case Intrinsic::ptr_annotation: replace(call, call.getArgOperand(0)); return true;
  case Intrinsic::invariant_start: replace(call, llvm::PoisonValue::get(call.getType())); return true;
  case Intrinsic::assume:
  case Intrinsic::donothing:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fake_use:
  case Intrinsic::invariant_end:
  case Intrinsic::var_annotation: replace(call, nullptr); return true;
  default: return false;
  }
}

/// As an offset, so that the result visibly addresses the same object.
void expandPointerMask(llvm::IntrinsicInst &call) {
  llvm::IRBuilder<> builder(&call);
  llvm::Value *pointer = call.getArgOperand(0);
  llvm::Value *mask = call.getArgOperand(1);
  llvm::Value *cleared = builder.CreateAnd(builder.CreatePtrToInt(pointer, mask->getType()), builder.CreateNot(mask));
  replace(call, builder.CreatePtrAdd(pointer, builder.CreateNeg(cleared)));
}

/// A comparison of the lowest lanes is inactive, so the lanes that it only hands on must go around it.
void bypassUpperLanes(llvm::IntrinsicInst &compare) {
  const auto uses = llvm::to_vector(llvm::make_pointer_range(compare.uses()));
  llvm::IRBuilder<> builder(compare.getNextNode());
  builder.SetCurrentDebugLocation(compare.getDebugLoc());
  llvm::Value *lowest = builder.getInt64(0);
  llvm::Value *whole =
      builder.CreateInsertElement(compare.getArgOperand(0), builder.CreateExtractElement(&compare, lowest), lowest);
  for (llvm::Use *use : uses) use->set(whole);
}

/// Turns a store of a large array into a copy or a fill, where that needs no analysis.
void storeAsBytes(llvm::StoreInst &store) {
  llvm::Value *value = store.getValueOperand();
  if (!store.isSimple() || leafTypes(value->getType()).size() <= mostScalarsToSplit) return;
  const std::uint64_t bytes = store.getDataLayout().getTypeStoreSize(value->getType());
  llvm::IRBuilder<> builder(&store);
  auto *load = dyn_cast<llvm::LoadInst>(value);
  if (load && load->isSimple() && load->getNextNode() == &store)
    builder.CreateMemMove(store.getPointerOperand(), store.getAlign(), load->getPointerOperand(), load->getAlign(),
                          bytes);
  else if (isa<llvm::ConstantAggregateZero>(value))
    builder.CreateMemSet(store.getPointerOperand(), builder.getInt8(0), bytes, store.getAlign());
  else
    return;
  store.eraseFromParent();
  if (load && load->use_empty()) load->eraseFromParent();
}

void prepareCall(llvm::CallBase &call) {
  if (auto *alias = dyn_cast<llvm::GlobalAlias>(call.getCalledOperand()); alias && !alias->isInterposable())
    call.setCalledOperand(alias->getAliasee());
  auto *callee = dyn_cast<llvm::Function>(call.getCalledOperand());
  if (callee && callee->getFunctionType() != call.getFunctionType() && redirectCall(call, *callee)) return;
  if (meaningOf(call)) {
    if (auto *invoke = dyn_cast<llvm::InvokeInst>(&call)) llvm::changeToCall(invoke);
    return;
  }
  auto isMetadata = [](const llvm::Value *argument) { return isa<llvm::MetadataAsValue>(argument); };
  if (call.isInlineAsm() || llvm::any_of(call.args(), isMetadata)) wrapInHostFunction(call);
}

void prepareInstruction(Instruction &instruction, bool differentiated) {
  if (auto *intrinsic = dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    if (dropHint(*intrinsic)) return;
    if (intrinsic->getIntrinsicID() == Intrinsic::ptrmask) return expandPointerMask(*intrinsic);
    if (differentiated &&
        llvm::is_contained({Intrinsic::x86_sse_cmp_ss, Intrinsic::x86_sse2_cmp_sd}, intrinsic->getIntrinsicID()))
      return bypassUpperLanes(*intrinsic);
  }
  if (auto *call = dyn_cast<llvm::CallBase>(&instruction)) {
    if (differentiated && call->isInlineAsm() && lowerAssembly(llvm::cast<llvm::CallInst>(*call))) return;
    if (differentiated && (passVariadicArgumentsInMemory(*call) || lowerScan(*call))) return;
    return prepareCall(*call);
  }
  if (instruction.isAtomic() && differentiated && lowerAtomicAccess(instruction)) return;
  if (instruction.isAtomic() || isa<llvm::VAArgInst>(instruction)) return wrapInHostFunction(instruction);
  if (auto *store = dyn_cast<llvm::StoreInst>(&instruction)) storeAsBytes(*store);
}

} // namespace

bool hasImportableType(const llvm::Function &function) {
  return llvm::all_of(function.getFunctionType()->subtypes(),
                      [](llvm::Type *type) { return type->isVoidTy() || importType(type); });
}

bool canImport(const llvm::Function &function) {
  if (function.isDeclaration() || function.isInterposable() || function.isVarArg()) return false;
  if (function.hasFnAttribute(llvm::Attribute::Naked) || function.hasFnAttribute(wrapperAttribute)) return false;
  if (function.isPresplitCoroutine() || function.getAttributes().hasAttrSomewhere(llvm::Attribute::SwiftError))
    return false;
  return hasImportableType(function) &&
         llvm::none_of(function, [](const llvm::BasicBlock &block) { return block.hasAddressTaken(); }) &&
         llvm::all_of(llvm::instructions(function), [](const Instruction &each) { return canImport(each); });
}

void prepareForImport(llvm::Function &function, bool differentiated) {
  dropScopesOfLoops(function);
  const llvm::SmallVector<llvm::WeakVH> instructions(llvm::make_pointer_range(llvm::instructions(function)));
  for (llvm::Value *instruction : instructions)
    if (instruction) prepareInstruction(*llvm::cast<Instruction>(instruction), differentiated);
  llvm::EliminateUnreachableBlocks(function);
}

bool redirectCall(llvm::CallBase &call, llvm::Function &callee) {
  llvm::FunctionType *type = callee.getFunctionType();
  if (type->isVarArg() || call.arg_size() < type->getNumParams()) return false;
  if (call.getType() != type->getReturnType() && !call.use_empty()) return false;
  for (auto [argument, parameter] : llvm::zip(call.args(), callee.args())) {
    const bool areIntegers = argument->getType()->isIntegerTy() && parameter.getType()->isIntegerTy();
    if (argument->getType() != parameter.getType() && !areIntegers) return false;
    if (call.isByValArgument(parameter.getArgNo()) != parameter.hasByValAttr()) return false;
  }
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value *> arguments;
  for (auto [argument, wanted] : llvm::zip(call.args(), type->params()))
    arguments.push_back(argument->getType() == wanted
                            ? argument.get()
                            : builder.CreateIntCast(argument, wanted, !argument->getType()->isIntegerTy(1)));
  replaceCall(call, callee, arguments);
  return true;
}

} // namespace irxc
