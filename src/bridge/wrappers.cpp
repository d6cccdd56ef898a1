#include "bridge/wrappers.h"

#include "bridge/assembly.h"
#include "bridge/traits.h"
#include "bridge/vocabulary.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace irxc {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

/// As a float's bits, it would be zero, subnormal or NaN.
bool isSmallInteger(const llvm::Value *value) {
  constexpr unsigned smallBits = 16;
  const auto *constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(value);
  return constant && constant->getValue().isSignedIntN(smallBits);
}

/// A lock's word: an exchange of a constant, whose old value is at most compared. Something must show that the word is
/// an integer, since compilers exchange floats as integers too, and the old one's derivative would stay behind.
bool exchangesFlag(const Instruction &exchange, const llvm::Value &stored, const llvm::Value *expected = nullptr) {
  const auto *constant = dyn_cast<llvm::ConstantInt>(&stored);
  if (!constant) return false;
  llvm::SmallVector<const llvm::User *> readers;
  for (const llvm::User *user : exchange.users())
    if (!isa<llvm::ExtractValueInst>(user))
      readers.push_back(user);
    else if (!user->getType()->isIntegerTy(1))
      llvm::append_range(readers, user->users());
  return llvm::all_of(readers, llvm::IsaPred<llvm::ICmpInst, llvm::SwitchInst>) &&
         (!readers.empty() || isSmallInteger(expected) || (isSmallInteger(constant) && !constant->isZero()));
}

/// A counter's next value.
bool isCountedOn(const llvm::Value &value) {
  const auto *step = dyn_cast<llvm::BinaryOperator>(&value);
  return step && step->getOpcode() == Instruction::Add && isa<llvm::ConstantInt>(step->getOperand(1));
}

bool isInactive(const Instruction &instruction) {
  auto isNarrow = [](const llvm::Type *type) { return type->isIntegerTy() && type->getIntegerBitWidth() < 32; };
  if (const auto *update = dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return isNarrow(update->getType()) || exchangesFlag(instruction, *update->getValOperand()) ||
           (update->getType()->isIntegerTy() && update->getOperation() != update->Xchg);
  if (const auto *exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    return isNarrow(exchange->getNewValOperand()->getType()) || isCountedOn(*exchange->getNewValOperand()) ||
           exchangesFlag(instruction, *exchange->getNewValOperand(), exchange->getCompareOperand());
  if (isa<llvm::LoadInst, llvm::StoreInst>(instruction)) return isNarrow(llvm::getLoadStoreType(&instruction));
  if (const auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction))
    return isListedInactive(*call->getCalledFunction());
  return isa<llvm::FenceInst>(instruction) || (isBarrier(instruction) && instruction.getType()->isVoidTy());
}

void describeWrapper(llvm::Function &wrapper, const Instruction &instruction) {
  wrapper.addFnAttr(llvm::Attribute::AlwaysInline);
  wrapper.addFnAttr(wrapperAttribute);
  wrapper.setDoesNotThrow();
  inheritOptions(*instruction.getFunction(), wrapper);
  if (instruction.getFunction()->hasFnAttribute(llvm::Attribute::StrictFP))
    wrapper.addFnAttr(llvm::Attribute::StrictFP);
  // These are string attributes, since LLVM must go on seeing a fence or an atomic as touching all memory.
  const auto *call = dyn_cast<llvm::CallInst>(&instruction);
  if (isInactive(instruction)) wrapper.addFnAttr(inactiveAttribute);
  if (isBarrier(instruction) || isa<llvm::LoadInst>(instruction))
    wrapper.addFnAttr(wrapperAttribute, "reads-arguments");
  else if (!call || call->onlyAccessesInaccessibleMemOrArgMem())
    wrapper.addFnAttr(wrapperAttribute, "arguments");
  else if (const auto *assembly = dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
           assembly && !assembly->getConstraintString().contains("~{memory}"))
    wrapper.addFnAttr(wrapperAttribute, "arguments");
}

} // namespace

void wrapInHostFunction(Instruction &instruction) {
  const auto *call = dyn_cast<llvm::CallInst>(&instruction);
  llvm::SmallVector<unsigned> passed;
  llvm::SmallVector<llvm::Value *> arguments;
  llvm::SmallVector<llvm::Type *> types;
  for (const llvm::Use &operand : instruction.operands()) {
    if (isa<llvm::ConstantData, llvm::MetadataAsValue>(operand) || (call && call->isCallee(&operand))) continue;
    passed.push_back(operand.getOperandNo());
    arguments.push_back(operand);
    types.push_back(operand->getType());
  }
  llvm::Function *wrapper = llvm::Function::Create(
      llvm::FunctionType::get(instruction.getType(), types, false), llvm::GlobalValue::InternalLinkage,
      llvm::Twine("irxc.") + (call && call->isInlineAsm() ? "asm" : instruction.getOpcodeName()),
      instruction.getModule());
  describeWrapper(*wrapper, instruction);

  llvm::IRBuilder<> inside(llvm::BasicBlock::Create(wrapper->getContext(), "", wrapper));
  Instruction *copy = inside.Insert(instruction.clone());
  copy->setDebugLoc({});
  copy->dropUnknownNonDebugMetadata();
  for (auto [operand, parameter] : llvm::zip_equal(passed, wrapper->args())) copy->setOperand(operand, &parameter);
  inside.CreateRet(copy->getType()->isVoidTy() ? nullptr : copy);

  llvm::CallInst *replacement = llvm::IRBuilder<>(&instruction).CreateCall(wrapper, arguments);
  replacement->takeName(&instruction);
  instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

bool lowerAtomicAccess(Instruction &access) {
  if (!isa<llvm::LoadInst, llvm::StoreInst>(access) || isInactive(access)) return false;
  const std::uint64_t bytes = access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access));
  if (bytes > access.getDataLayout().getPointerSize() || llvm::getLoadStoreAlignment(&access) < bytes) return false;
  auto fence = [&](Instruction &position, llvm::AtomicOrdering ordering) {
    wrapInHostFunction(*llvm::IRBuilder<>(&position).CreateFence(ordering));
  };
  if (auto *load = dyn_cast<llvm::LoadInst>(&access)) {
    if (llvm::isAcquireOrStronger(load->getOrdering())) fence(*load->getNextNode(), llvm::AtomicOrdering::Acquire);
    load->setAtomic(llvm::AtomicOrdering::NotAtomic);
    load->setVolatile(true);
    return true;
  }
  auto &store = llvm::cast<llvm::StoreInst>(access);
  if (llvm::isReleaseOrStronger(store.getOrdering())) fence(store, llvm::AtomicOrdering::Release);
  if (store.getOrdering() == llvm::AtomicOrdering::SequentiallyConsistent)
    fence(*store.getNextNode(), store.getOrdering());
  store.setAtomic(llvm::AtomicOrdering::NotAtomic);
  store.setVolatile(true);
  return true;
}

} // namespace irxc
