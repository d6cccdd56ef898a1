#include "bridge/flang.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace irxc {
namespace {

/// The type of a local descriptor gives its rank, and whether it may be of a derived type. Storing those again lets a
/// model fold, though the descriptor was copied from memory of which nothing is known.
void restateDescriptor(llvm::CallBase &call, llvm::Value *argument) {
  enum Field : std::uint8_t { Rank = 3, Extra = 6, Dimensions = 7 };
  constexpr unsigned assumedRank = 15;
  auto *slot = llvm::dyn_cast<llvm::AllocaInst>(argument);
  auto *type = slot ? llvm::dyn_cast<llvm::StructType>(slot->getAllocatedType()) : nullptr;
  if (!type || !type->isLiteral() || type->getNumElements() <= Extra || !type->getElementType(0)->isPointerTy() ||
      !type->getElementType(Rank)->isIntegerTy(8) || !type->getElementType(Extra)->isIntegerTy(8))
    return;
  const bool isArray = type->getNumElements() > Dimensions && type->getElementType(Dimensions)->isArrayTy();
  const std::uint64_t rank = isArray ? type->getElementType(Dimensions)->getArrayNumElements() : 0;
  if (rank == assumedRank) return;
  llvm::IRBuilder<> builder(&call);
  builder.CreateStore(builder.getInt8(rank), builder.CreateStructGEP(type, slot, Rank));
  if (type->getNumElements() == Dimensions + (isArray ? 1U : 0U))
    builder.CreateStore(builder.getInt8(0), builder.CreateStructGEP(type, slot, Extra));
}

} // namespace

void describeFortranTypes(llvm::Module &models, const llvm::Module &user) {
  for (const auto &[name, mark] : {std::pair("hasDerivedTypes", "EXdtX"), std::pair("hasSpecialBindings", "EXsX")}) {
    llvm::GlobalVariable &flag = *models.getNamedGlobal(std::string("irxc.fortran.") + name);
    const bool holds = llvm::any_of(user.globals(), [&](const llvm::GlobalVariable &global) {
      return global.getName().starts_with("_Q") && global.getName().contains(mark);
    });
    flag.setInitializer(llvm::ConstantInt::get(flag.getValueType(), holds ? 1 : 0));
    flag.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

void restateDescriptors(llvm::CallBase &call, const llvm::Function &callee) {
  if (!callee.getName().starts_with("_FortranA")) return;
  for (llvm::Value *argument : call.args()) restateDescriptor(call, argument);
}

} // namespace irxc
