#include "ir/rewrite.h"
#include "passes/fp_canonicalize/rules.h"

#include <llvm/ADT/DenseSet.h>

namespace irxc::canonicalizing {
namespace {

bool mayContract(const Operation &operation) {
  return operation.attributes.fastMath.has(FastMath::Contract) && !operation.attributes.constraint;
}

/// It may also say so of blocks that are merely out of order.
bool mayLoop(Function &function) {
  llvm::DenseSet<const Block *> passed;
  bool found = false;
  for (Block &block : function.blocks) {
    passed.insert(&block);
    walk(block, [&](const Operation &operation) {
      found |= operation.isLoop();
      for (const Successor &successor : operation.successors) found |= passed.contains(successor.block);
    });
  }
  return found;
}

void fuse(Operation &sum, const Operation &product, std::size_t side) {
  Values operands = {product.operands[0], product.operands[1], sum.operands[1 - side]};
  sum.attributes.fastMath = sum.attributes.fastMath & product.attributes.fastMath;
  if (sum.is(Opcode::FSub)) {
    Builder builder = Builder::before(sum);
    builder.fastMath = sum.attributes.fastMath;
    Value *&subtracted = operands[side == 0 ? 2 : 0];
    const bool isLinear = subtracted->linear;
    subtracted = builder.apply(Opcode::FNeg, subtracted);
    subtracted->linear = isLinear;
  }
  sum.opcode = Opcode::FMulAdd;
  sum.operands = std::move(operands);
}

} // namespace

void contractProducts(Function &function) {
  const UseCounts uses = countUses(function);
  // LLVM does not vectorize a reduction that mixes sums with `fmuladd`. Its instruction selection fuses these later.
  const bool mayReduce = mayLoop(function);
  for (Operation *sum : operationsOf(function)) {
    if ((!sum->is(Opcode::FAdd) && !sum->is(Opcode::FSub)) || !mayContract(*sum)) continue;
    if (mayReduce && sum->attributes.fastMath.has(FastMath::Reassoc)) continue;
    if (!llvm::is_contained({32U, 64U}, sum->result()->type.bits())) continue;
    for (const std::size_t side : {0, 1}) {
      Operation *product = sum->operands[side]->definedBy(Opcode::FMul);
      if (!product || !mayContract(*product) || product->block != sum->block || uses.lookup(product->result()) != 1)
        continue;
      fuse(*sum, *product, side);
      product->erase();
      break;
    }
  }
}

void forbidContraction(Function &function) {
  for (Operation *operation : operationsOf(function)) {
    operation->attributes.fastMath.set(FastMath::Contract, false);
    if (!operation->is(Opcode::FMulAdd)) continue;
    const Values operands = operation->operands;
    Operation &product = Builder::before(*operation).createLike(*operation, {operands[0], operands[1]});
    product.opcode = Opcode::FMul;
    product.result()->name.clear();
    operation->opcode = Opcode::FAdd;
    operation->operands = {product.result(), operands[2]};
  }
}

} // namespace irxc::canonicalizing
