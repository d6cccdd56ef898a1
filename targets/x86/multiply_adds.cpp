#include "targets/x86/multiply_adds.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace irxc::x86 {

void allowFusedFolding(llvm::Function &function, bool isAllowed) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (!call || call->getIntrinsicID() != llvm::Intrinsic::fmuladd) continue;
    // Of all that knows the intrinsic, only the constant folder heeds this attribute.
    if (isAllowed)
      call->removeFnAttr(llvm::Attribute::NoBuiltin);
    else
      call->addFnAttr(llvm::Attribute::NoBuiltin);
  }
}

} // namespace irxc::x86
