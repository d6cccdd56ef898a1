// Tricks with the format of floats, whose operations taken one by one have the wrong derivative or none. Vectorized
// libraries such as Eigen build `exp` and `log` from them, and Rust its `asinh`.

#include "passes/simplify/simplify.h"

#include "bridge/vocabulary.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace irxc::simplifying {
namespace {

using namespace llvm::PatternMatch;
using llvm::Value;

Value *withoutFences(Value *value) {
  while (match(value, m_Intrinsic<llvm::Intrinsic::arithmetic_fence>(m_Value(value)))) {
  }
  return value;
}

Value *withoutCasts(Value *value) {
  while (match(value, m_BitCast(m_Value(value)))) {
  }
  return value;
}

/// The least float whose neighbours are whole numbers apart is 2 to this power.
int fractionBits(const llvm::Type &type) { return type.getFPMantissaWidth() - 1; }

/// `(x + big) - big` rounds x to a whole number, so its slope is 0.
bool roundsByCancelling(llvm::Instruction &difference) {
  Value *sum = nullptr;
  const llvm::APFloat *removed = nullptr;
  const llvm::APFloat *added = nullptr;
  const bool subtracts = match(&difference, m_FSub(m_Value(sum), m_APFloat(removed)));
  if (!subtracts && !match(&difference, m_FAdd(m_Value(sum), m_APFloat(removed)))) return false;
  sum = withoutFences(sum);
  if (!match(sum, m_c_FAdd(m_Value(), m_APFloat(added))) &&
      !match(sum, m_Intrinsic<llvm::Intrinsic::fma>(m_Value(), m_Value(), m_APFloat(added))) &&
      !match(sum, m_Intrinsic<llvm::Intrinsic::fmuladd>(m_Value(), m_Value(), m_APFloat(added))))
    return false;
  return *added == (subtracts ? *removed : -*removed) && ilogb(*added) == fractionBits(*difference.getType());
}

/// The low bits of `x + big` are then that whole number too.
void detachBitsOf(Value &sum) {
  for (llvm::User *user : llvm::to_vector(sum.users())) {
    if (match(user, m_Intrinsic<llvm::Intrinsic::arithmetic_fence>())) detachBitsOf(*user);
    auto *bits = llvm::dyn_cast<llvm::BitCastInst>(user);
    if (!bits) continue;
    llvm::IRBuilder<> builder(bits);
    builder.setIsFPConstrained(bits->getFunction()->hasFnAttribute(llvm::Attribute::StrictFP));
    bits->setOperand(0, callOpaque(builder, Opcode::Detach, &sum));
  }
}

/// The bits that `mask` has in every lane of `type`.
const llvm::APInt *laneBits(llvm::Constant *mask, llvm::Type *type, const llvm::DataLayout &layout) {
  llvm::Type *integers = type->getWithNewType(llvm::Type::getIntNTy(type->getContext(), type->getScalarSizeInBits()));
  llvm::Constant *lanes = llvm::ConstantFoldCastOperand(llvm::Instruction::BitCast, mask, integers, layout);
  const llvm::APInt *bits = nullptr;
  return lanes && match(lanes, m_APInt(bits)) ? bits : nullptr;
}

/// The floats that `merge` is made of, by what its input came from or else by what it becomes.
llvm::Type *floatsOf(const llvm::Instruction &merge, const Value &input) {
  if (input.getType()->isFPOrFPVectorTy()) return input.getType();
  for (const llvm::User *user : merge.users()) {
    if (llvm::isa<llvm::BitCastInst>(user)) return user->getType();
    if (const auto *choice = llvm::dyn_cast<llvm::SelectInst>(user)) return floatsOf(*choice, input);
  }
  return input.getType();
}

/// The bits of x, if `merge` is `(x & mantissa) | exponent`, which scales x by a power of 2.
Value *withNewExponent(llvm::Instruction &merge) {
  Value *masked = nullptr;
  Value *number = nullptr;
  llvm::Constant *set = nullptr;
  llvm::Constant *kept = nullptr;
  if (!match(&merge, m_Or(m_Value(masked), m_ImmConstant(set))) ||
      !match(withoutCasts(masked), m_And(m_Value(number), m_ImmConstant(kept))))
    return nullptr;
  number = withoutCasts(number);
  llvm::Type *type = floatsOf(merge, *number);
  if (!type->getScalarType()->isFloatTy() && !type->getScalarType()->isDoubleTy()) return nullptr;
  const llvm::APInt *setBits = laneBits(set, type, merge.getDataLayout());
  const llvm::APInt *keptBits = laneBits(kept, type, merge.getDataLayout());
  const llvm::APInt mantissa = llvm::APInt::getLowBitsSet(type->getScalarSizeInBits(), fractionBits(*type));
  const bool holds = setBits && keptBits && keptBits->shl(1).lshr(1) == mantissa && !setBits->intersects(mantissa);
  return holds ? number : nullptr;
}

Value *scaled(llvm::IRBuilder<> &builder, llvm::Instruction &merge, Value *number) {
  number = builder.CreateBitCast(number, floatsOf(merge, *number));
  Value *constant = callOpaque(builder, Opcode::Detach, &merge);
  Value *value = builder.CreateBitCast(constant, number->getType());
  Value *ratio = builder.CreateFDiv(value, callOpaque(builder, Opcode::Detach, number));
  return builder.CreateBitCast(callOpaque(builder, Opcode::Graft, {value, builder.CreateFMul(number, ratio)}),
                               merge.getType());
}

std::string libmName(llvm::StringRef function, const llvm::Type &type) {
  return (function + libmSuffix(type.getScalarSizeInBits()).value_or("")).str();
}

/// Null unless `value` is a call of this function of libm.
llvm::CallInst *callOf(llvm::StringRef function, Value *value) {
  auto *call = llvm::dyn_cast<llvm::CallInst>(value);
  return call && call->getCalledOperand()->getName() == libmName(function, *call->getType()) ? call : nullptr;
}

/// x, if `result` is `copysign(log1p(|x| + |x| / (hypot(1, 1 / |x|) + 1 / |x|)), x)`. That is asinh x, but for its
/// slope at 0.
Value *argumentOfAsinh(llvm::Instruction &result) {
  Value *logarithm = nullptr;
  Value *number = nullptr;
  if (!match(&result, m_CopySign(m_Value(logarithm), m_Value(number))) || !callOf("log1p", logarithm)) return nullptr;
  const auto size = m_FAbs(m_Specific(number));
  const auto inverse = m_FDiv(m_FPOne(), size);
  Value *root = nullptr;
  if (!match(callOf("log1p", logarithm)->getArgOperand(0),
             m_c_FAdd(size, m_FDiv(size, m_c_FAdd(m_Value(root), inverse)))))
    return nullptr;
  const llvm::CallInst *hypot = callOf("hypot", root);
  return hypot && match(hypot->getArgOperand(0), m_FPOne()) && match(hypot->getArgOperand(1), inverse) ? number
                                                                                                       : nullptr;
}

Value *withSlopeOfAsinh(llvm::IRBuilder<> &builder, llvm::Instruction &result, Value *number) {
  llvm::Type *type = result.getType();
  llvm::CallInst *asinh =
      builder.CreateCall(result.getModule()->getOrInsertFunction(libmName("asinh", *type), type, type), number);
  asinh->setDoesNotAccessMemory();
  return callOpaque(builder, Opcode::Graft, {callOpaque(builder, Opcode::Detach, &result), asinh});
}

/// The value of `instruction` with the derivative of the idiom that it ends; null if it ends none.
Value *replacementOf(llvm::IRBuilder<> &builder, llvm::Instruction &instruction) {
  if (Value *number = withNewExponent(instruction)) return scaled(builder, instruction, number);
  if (Value *number = argumentOfAsinh(instruction)) return withSlopeOfAsinh(builder, instruction, number);
  if (!roundsByCancelling(instruction)) return nullptr;
  detachBitsOf(*withoutFences(instruction.getOperand(0)));
  return callOpaque(builder, Opcode::Detach, &instruction);
}

} // namespace

void recognizeIdioms(llvm::Function &function) {
  llvm::IRBuilder<> builder(function.getContext());
  builder.setIsFPConstrained(function.hasFnAttribute(llvm::Attribute::StrictFP));
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (instruction.isTerminator() || llvm::all_of(instruction.users(), isDetached)) continue;
    const llvm::SmallVector<llvm::Use *> uses(llvm::make_pointer_range(instruction.uses()));
    builder.SetInsertPoint(instruction.getNextNode());
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    if (Value *replacement = replacementOf(builder, instruction))
      for (llvm::Use *use : uses) use->set(replacement);
  }
}

} // namespace irxc::simplifying
