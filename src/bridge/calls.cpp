#include "bridge/calls.h"

#include "bridge/import.h"
#include "bridge/vocabulary.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace irxc {
namespace {

bool fits(const MathInfo &math, const llvm::CallBase &call, unsigned arguments) {
  llvm::Type *type = call.getType();
  if (!type->isFPOrFPVectorTy() || arguments != math.operands.size()) return false;
  return llvm::all_of(llvm::enumerate(math.operands), [&](const auto &operand) {
    const llvm::Type *given = call.getArgOperand(operand.index())->getType();
    return operand.value() == 'f' ? given == type : given->isIntegerTy(32);
  });
}

CallMeaning mathMeaning(const MathInfo &math) {
  return {Opcode::Math, static_cast<unsigned>(math.operands.size()), {.math = math.function}};
}

/// `name` has neither prefix nor type suffixes.
std::optional<CallMeaning> floatIntrinsic(llvm::StringRef name, const llvm::CallBase &call, unsigned arguments) {
  if (name == "fmuladd") return CallMeaning{Opcode::FMulAdd, 3, {}};
  for (const MathInfo &math : allMathFunctions())
    if (math.intrinsic == name && fits(math, call, arguments)) return mathMeaning(math);
  return std::nullopt;
}

std::optional<CallMeaning> constrainedIntrinsic(llvm::StringRef name, const llvm::ConstrainedFPIntrinsic &call) {
  const unsigned arguments = call.getNonMetadataArgCount();
  std::optional<CallMeaning> meaning = floatIntrinsic(name, call, arguments);
  for (const OpcodeInfo &candidate : allOpcodes())
    if (!meaning && candidate.spelling == name) meaning = {candidate.opcode, arguments, {}};
  if (const auto *compare = llvm::dyn_cast<llvm::ConstrainedFPCmpIntrinsic>(&call)) {
    meaning = {Opcode::FCmp, 2, {.predicate = importPredicate(compare->getPredicate())}};
    meaning->attributes.flags.set(Flag::Signalling, compare->isSignaling());
  }
  if (meaning)
    meaning->attributes.constraint = importConstraint(call.getRoundingMode().value_or(llvm::RoundingMode::Dynamic),
                                                      call.getExceptionBehavior().value_or(llvm::fp::ebStrict));
  return meaning;
}

CallMeaning memoryIntrinsic(const llvm::MemIntrinsic &call) {
  CallMeaning meaning = {Opcode::MemSet, 3, {.alignment = call.getDestAlign().valueOrOne().value()}};
  meaning.attributes.flags.set(Flag::Volatile, call.isVolatile());
  if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
    meaning.opcode = llvm::isa<llvm::MemMoveInst>(copy) ? Opcode::MemMove : Opcode::MemCopy;
    meaning.attributes.alignment = std::min(meaning.attributes.alignment, copy->getSourceAlign().valueOrOne().value());
  }
  return meaning;
}

std::optional<CallMeaning> intrinsic(const llvm::IntrinsicInst &call) {
  if (const auto *memory = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) return memoryIntrinsic(*memory);
  if (call.getIntrinsicID() == llvm::Intrinsic::lifetime_start) return CallMeaning{Opcode::LifetimeStart, 1, {}};
  if (call.getIntrinsicID() == llvm::Intrinsic::lifetime_end) return CallMeaning{Opcode::LifetimeEnd, 1, {}};
  if (call.getIntrinsicID() == llvm::Intrinsic::not_intrinsic) return std::nullopt;
  llvm::StringRef name = llvm::Intrinsic::getBaseName(call.getIntrinsicID());
  name.consume_front("llvm.");
  if (name.consume_front("experimental.constrained."))
    return constrainedIntrinsic(name, llvm::cast<llvm::ConstrainedFPIntrinsic>(call));
  return floatIntrinsic(name, call, call.arg_size());
}

std::optional<CallMeaning> libm(llvm::StringRef name, const llvm::CallBase &call) {
  if (!call.getType()->isFloatingPointTy()) return std::nullopt;
  const std::optional<llvm::StringRef> suffix = libmSuffix(call.getType()->getScalarSizeInBits());
  if (!suffix || !name.consume_back(*suffix)) return std::nullopt;
  for (const MathInfo &math : allMathFunctions()) {
    if (math.libm.empty() || math.libm != name || !fits(math, call, call.arg_size())) continue;
    CallMeaning meaning = mathMeaning(math);
    meaning.attributes.flags.set(Flag::SetsErrno, !call.onlyReadsMemory());
    const bool movesBits = math.function == MathFunction::Fabs || math.function == MathFunction::Copysign;
    if (call.isStrictFP() && !movesBits) meaning.attributes.constraint = Constraint();
    return meaning;
  }
  return std::nullopt;
}

} // namespace

std::optional<CallMeaning> meaningOf(const llvm::CallBase &call) {
  if (const auto *known = llvm::dyn_cast<llvm::IntrinsicInst>(&call)) return intrinsic(*known);
  const auto *callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand());
  if (!callee || !callee->isDeclarationForLinker()) return std::nullopt;
  if (const std::optional<Opcode> opcode = opaqueOpcode(callee->getName()))
    return CallMeaning{*opcode, call.arg_size(), {}};
  return libm(callee->getName(), call);
}

void replaceCall(llvm::CallBase &call, llvm::Function &callee, llvm::ArrayRef<llvm::Value *> arguments) {
  llvm::IRBuilder<> builder(&call);
  llvm::CallBase *replacement = nullptr;
  if (const auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&call))
    replacement = builder.CreateInvoke(&callee, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
  else
    replacement = builder.CreateCall(&callee, arguments);
  replacement->setCallingConv(callee.getCallingConv());
  replacement->setAttributes(callee.getAttributes().removeFnAttributes(call.getContext()));
  if (call.isStrictFP()) replacement->addFnAttr(llvm::Attribute::StrictFP);
  if (!call.use_empty()) {
    replacement->takeName(&call);
    call.replaceAllUsesWith(replacement);
  }
  call.eraseFromParent();
}

} // namespace irxc
