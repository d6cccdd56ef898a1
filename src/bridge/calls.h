#pragma once

// Calls in LLVM IR: which are operations of their own in irx, and how one gets another callee.

#include "ir/attributes.h"

namespace llvm {
class CallBase;
class Function;
class Value;
} // namespace llvm

namespace irxc {

struct CallMeaning {
  Opcode opcode;
  /// How many of the call's arguments are operands.
  unsigned operands;
  Attributes attributes;
};

/// For libm, the float and memory intrinsics, and the calls that stand for `detach` and its like.
std::optional<CallMeaning> meaningOf(const llvm::CallBase &call);

/// Erases `call`, and calls `callee` in its place. If the result is used, both must have the same type of result.
void replaceCall(llvm::CallBase &call, llvm::Function &callee, llvm::ArrayRef<llvm::Value *> arguments);

} // namespace irxc
