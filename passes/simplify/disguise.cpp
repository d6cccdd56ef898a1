// LLVM keeps values, not derivatives. After `if (a == 2)` it puts 2 for `a`, and it turns `a < 0 ? -a : a` into a
// `fabs`, whose slope at 0 is another. So it sees no float comparison, nor what a test of a float's bits is a test of.
// It would also fold arithmetic on undef by its own rule, which is for `fp-canonicalize` to choose.

#include "passes/simplify/simplify.h"

#include "bridge/vocabulary.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace irxc::simplifying {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

/// Takes both operands, the predicate and the fast-math flags.
constexpr llvm::StringLiteral comparison = "irxc.hidden.fcmp.";
/// Gives its operand.
constexpr llvm::StringLiteral identity = "irxc.hidden.identity.";
constexpr llvm::StringLiteral undef = "irxc.hidden.undef.";
constexpr llvm::StringLiteral poison = "irxc.hidden.poison.";

using Flags = llvm::FastMathFlags;
constexpr std::pair<bool (Flags::*)() const, void (Flags::*)(bool)> flagBits[] = {
    {&Flags::allowReassoc, &Flags::setAllowReassoc},
    {&Flags::noNaNs, &Flags::setNoNaNs},
    {&Flags::noInfs, &Flags::setNoInfs},
    {&Flags::noSignedZeros, &Flags::setNoSignedZeros},
    {&Flags::allowReciprocal, &Flags::setAllowReciprocal},
    {&Flags::allowContract, &Flags::setAllowContract},
    {&Flags::approxFunc, &Flags::setApproxFunc}};

llvm::Value *callHidden(Instruction &position, llvm::StringRef prefix, llvm::Type *type, llvm::Type *result,
                        llvm::ArrayRef<llvm::Value *> arguments) {
  std::string name = prefix.str();
  llvm::raw_string_ostream(name) << *type;
  llvm::SmallVector<llvm::Type *> parameters;
  for (const llvm::Value *argument : arguments) parameters.push_back(argument->getType());
  llvm::IRBuilder<> builder(&position);
  builder.setIsFPConstrained(position.getFunction()->hasFnAttribute(llvm::Attribute::StrictFP));
  return builder.CreateCall(declareOpaque(*position.getModule(), name, result, parameters), arguments);
}

void replace(Instruction &instruction, llvm::Value *value) {
  if (isa<Instruction>(value) && !value->hasName()) value->takeName(&instruction);
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

bool isHidden(const llvm::Function *function, llvm::StringRef prefix) {
  return function && function->getName().starts_with(prefix);
}

bool computesOnFloats(const Instruction &instruction) {
  return isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::FCmpInst, llvm::CallBase, llvm::ReturnInst>(
             instruction) ||
         (isa<llvm::CastInst>(instruction) && !isa<llvm::BitCastInst>(instruction));
}

void hideUndefinedOperands(Instruction &instruction) {
  for (llvm::Use &operand : instruction.operands()) {
    llvm::Type *type = operand->getType();
    if (isa<llvm::UndefValue>(operand) && type->isFPOrFPVectorTy())
      operand.set(callHidden(instruction, isa<llvm::PoisonValue>(operand) ? poison : undef, type, type, {}));
  }
}

void hideComparison(llvm::FCmpInst &compare) {
  unsigned flags = 0;
  for (auto [bit, access] : llvm::enumerate(flagBits))
    if ((compare.getFastMathFlags().*access.first)()) flags |= 1U << bit;
  llvm::IRBuilder<> builder(compare.getContext());
  replace(compare, callHidden(compare, comparison, compare.getOperand(0)->getType(), compare.getType(),
                              {compare.getOperand(0), compare.getOperand(1), builder.getInt8(compare.getPredicate()),
                               builder.getInt8(flags)}));
}

bool isCallOf(const llvm::Value *value, llvm::StringRef prefix) {
  const auto *call = dyn_cast<llvm::CallInst>(value);
  return call && isHidden(call->getCalledFunction(), prefix);
}

using Addresses = llvm::DenseSet<const llvm::Value *>;

Addresses addressesOfFloats(llvm::Function &function) {
  Addresses addresses;
  for (Instruction &instruction : llvm::instructions(function))
    if (auto *load = dyn_cast<llvm::LoadInst>(&instruction); load && load->getType()->isFPOrFPVectorTy())
      addresses.insert(load->getPointerOperand());
  return addresses;
}

/// Whether an integer is cast from or to a float, or read from where one is read, or is a part of such an integer.
bool isFloatBits(const llvm::Value *value, const Addresses &floats, unsigned depth = 0) {
  constexpr unsigned deepest = 3;
  if (isa<llvm::Constant>(value) || !value->getType()->isIntOrIntVectorTy()) return false;
  // A mask that only passes through a float type is left for LLVM to fold.
  if (const auto *cast = dyn_cast<llvm::BitCastInst>(value))
    return cast->getSrcTy()->isFPOrFPVectorTy() && !isa<llvm::BitCastInst>(cast->getOperand(0));
  if (const auto *load = dyn_cast<llvm::LoadInst>(value); load && floats.contains(load->getPointerOperand()))
    return true;
  auto makesFloat = [](const llvm::User *user) {
    return isa<llvm::BitCastInst>(user) && user->getType()->isFPOrFPVectorTy();
  };
  if (llvm::any_of(value->users(), makesFloat)) return true;
  const auto *part = dyn_cast<Instruction>(value);
  return part && depth < deepest && (part->isShift() || part->isBitwiseLogicOp() || isa<llvm::TruncInst>(part)) &&
         isFloatBits(part->getOperand(0), floats, depth + 1);
}

void hideTestedBits(Instruction &test, const Addresses &floats) {
  const auto tested = llvm::make_range(test.op_begin(), test.op_begin() + (isa<llvm::ICmpInst>(test) ? 2 : 1));
  if (llvm::none_of(tested, [&](const llvm::Value *operand) { return isFloatBits(operand, floats); })) return;
  for (llvm::Use &operand : tested)
    if (!isa<llvm::Constant>(operand) && !isCallOf(operand, identity))
      operand.set(callHidden(test, identity, operand->getType(), operand->getType(), operand.get()));
}

/// It folds if both operands are constant.
void revealComparison(llvm::CallInst &call) {
  auto number = [&](unsigned index) {
    return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
  };
  Flags flags;
  for (auto [bit, access] : llvm::enumerate(flagBits)) (flags.*access.second)(((number(3) >> bit) & 1) != 0);
  llvm::IRBuilder<> builder(&call);
  builder.setFastMathFlags(flags);
  replace(call, builder.CreateFCmp(static_cast<llvm::CmpInst::Predicate>(number(2)), call.getArgOperand(0),
                                   call.getArgOperand(1)));
}

} // namespace

void disguise(llvm::Function &function) {
  const Addresses floats = addressesOfFloats(function);
  for (Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (computesOnFloats(instruction)) hideUndefinedOperands(instruction);
    if (auto *compare = dyn_cast<llvm::FCmpInst>(&instruction))
      hideComparison(*compare);
    else if (isa<llvm::ICmpInst, llvm::SwitchInst>(instruction))
      hideTestedBits(instruction, floats);
    else if (isCallOf(&instruction, identity) && isa<llvm::Constant>(instruction.getOperand(0)))
      replace(instruction, instruction.getOperand(0));
    else if (auto *call = dyn_cast<llvm::CallInst>(&instruction);
             isCallOf(&instruction, comparison) && llvm::all_of(call->args(), llvm::IsaPred<llvm::ConstantData>))
      revealComparison(*call);
  }
}

void removeDisguises(llvm::Module &module) {
  // Comparisons come first, while their undefined operands still keep them from folding.
  for (const llvm::StringRef prefix : {comparison, identity, undef, poison})
    for (llvm::Function &hidden : llvm::make_early_inc_range(module)) {
      if (!isHidden(&hidden, prefix)) continue;
      for (llvm::User *user : llvm::make_early_inc_range(hidden.users())) {
        auto &call = llvm::cast<llvm::CallInst>(*user);
        if (prefix == comparison)
          revealComparison(call);
        else if (prefix == identity)
          replace(call, call.getArgOperand(0));
        else
          replace(call,
                  prefix == undef ? llvm::UndefValue::get(call.getType()) : llvm::PoisonValue::get(call.getType()));
      }
      hidden.eraseFromParent();
    }
}

} // namespace irxc::simplifying
