// A `va_list` whose registers are used up takes every argument from its overflow area, so `va_arg` needs no change.
// See the System V ABI for x86-64, section 3.5.7. On i686 the list is just the address of that area.

#include "bridge/variadics.h"

#include "bridge/calls.h"
#include "bridge/traits.h"
#include "bridge/vocabulary.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace irxc {
namespace {

void lowerListOperation(llvm::IntrinsicInst &call, llvm::Value *area) {
  constexpr unsigned integerRegisterBytes = 48;
  constexpr unsigned allRegisterBytes = 176;
  llvm::IRBuilder<> builder(&call);
  const bool isWide = call.getDataLayout().getPointerSize() == 8;
  auto field = [&](unsigned offset) {
    return builder.CreateConstGEP1_32(builder.getInt8Ty(), call.getOperand(0), offset);
  };
  if (llvm::isa<llvm::VACopyInst>(call)) {
    builder.CreateMemCpy(call.getOperand(0), {}, call.getOperand(1), {}, isWide ? 24 : 4);
  } else if (llvm::isa<llvm::VAStartInst>(call) && isWide) {
    builder.CreateStore(builder.getInt32(integerRegisterBytes), field(0));
    builder.CreateStore(builder.getInt32(allRegisterBytes), field(4));
    builder.CreateStore(area, field(8));
    builder.CreateStore(area, field(16));
  } else if (llvm::isa<llvm::VAStartInst>(call)) {
    builder.CreateStore(area, call.getOperand(0));
  } else if (!llvm::isa<llvm::VAEndInst>(call)) {
    return;
  }
  call.eraseFromParent();
}

llvm::Function &fixedCopyOf(llvm::Function &variadic) {
  const std::string name = (variadic.getName() + ".fixed").str();
  if (llvm::Function *known = variadic.getParent()->getFunction(name)) return *known;
  llvm::SmallVector<llvm::Type *> parameters(variadic.getFunctionType()->params());
  parameters.push_back(llvm::PointerType::getUnqual(variadic.getContext()));
  llvm::Function &copy = *llvm::Function::Create(llvm::FunctionType::get(variadic.getReturnType(), parameters, false),
                                                 llvm::GlobalValue::ExternalLinkage, name, variadic.getParent());
  llvm::ValueToValueMapTy copies;
  for (auto [from, to] : llvm::zip(variadic.args(), copy.args())) copies[&from] = &to;
  llvm::SmallVector<llvm::ReturnInst *> returns;
  llvm::CloneFunctionInto(&copy, &variadic, copies, llvm::CloneFunctionChangeType::GlobalChanges, returns);
  copy.setLinkage(llvm::GlobalValue::InternalLinkage);
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(copy)))
    if (auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
      lowerListOperation(*call, copy.getArg(variadic.arg_size()));
  return copy;
}

llvm::Value *storeExtraArguments(llvm::CallBase &call, unsigned first) {
  const llvm::DataLayout &layout = call.getDataLayout();
  const llvm::Align word(layout.getPointerSize());
  llvm::BasicBlock &entry = call.getFunction()->getEntryBlock();
  llvm::IRBuilder<> builder(&call);
  auto *area = new llvm::AllocaInst(builder.getInt8Ty(), 0, nullptr, llvm::Align(64), "arguments", entry.begin());
  std::uint64_t offset = 0;
  for (unsigned index = first; index < call.arg_size(); ++index) {
    llvm::Value *argument = call.getArgOperand(index);
    llvm::Type *type = call.isByValArgument(index) ? call.getParamByValType(index) : argument->getType();
    llvm::Align alignment = call.isByValArgument(index) ? call.getParamAlign(index).valueOrOne() : word;
    if (word == 8 || type->isVectorTy()) alignment = std::max(alignment, layout.getABITypeAlign(type));
    offset = llvm::alignTo(offset, std::max(word, alignment));
    llvm::Value *slot = builder.CreateConstGEP1_64(builder.getInt8Ty(), area, offset);
    if (call.isByValArgument(index))
      builder.CreateMemCpy(slot, word, argument, {}, layout.getTypeAllocSize(type));
    else
      builder.CreateAlignedStore(argument, slot, word);
    offset += layout.getTypeAllocSize(type);
  }
  area->setAllocatedType(llvm::ArrayType::get(builder.getInt8Ty(), llvm::alignTo(offset + 1, word)));
  return area;
}

} // namespace

bool passVariadicArgumentsInMemory(llvm::CallBase &call) {
  // A function that is given a list may copy it too.
  if (llvm::isa<llvm::VACopyInst, llvm::VAEndInst>(call)) {
    lowerListOperation(llvm::cast<llvm::IntrinsicInst>(call), /*area=*/nullptr);
    return true;
  }
  llvm::Function *callee = call.getCalledFunction();
  if (!callee || !callee->isVarArg() || callee->isDeclaration() || callee->isInterposable()) return false;
  if (callee->getCallingConv() == llvm::CallingConv::Win64) return false;
  if (callee->hasFnAttribute(inactiveAttribute) || isListedInactive(*callee)) return false;
  const unsigned fixed = callee->arg_size();
  llvm::SmallVector<llvm::Value *> arguments(call.arg_begin(), call.arg_begin() + fixed);
  arguments.push_back(storeExtraArguments(call, fixed));
  replaceCall(call, fixedCopyOf(*callee), arguments);
  return true;
}

} // namespace irxc
