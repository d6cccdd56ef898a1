#include "passes/structurize/structurize.h"

#include "analysis/subprogram.h"
#include "passes/passes.h"

namespace irxc {
namespace {

bool isStructured(Function &function) {
  if (!function.entry().terminator().is(Opcode::Return)) return false;
  return llvm::none_of(llvm::drop_begin(function.blocks),
                       [](Block &block) { return block.terminator().is(Opcode::Return); });
}

void structurizeReached(Function &function, llvm::DenseSet<Function *> &seen) {
  if (function.isDeclaration() || !seen.insert(&function).second) return;
  if (!isStructured(function)) nestControlFlow(function);
  recognizeCountedLoops(function);
  walk(function, [&](Operation &operation) {
    if (Function *callee = Subprogram::bodyOf(operation)) structurizeReached(*callee, seen);
  });
}

} // namespace

void structurize(Function &root, const Derivative &derivative) {
  llvm::DenseSet<Function *> seen;
  for (std::vector<Function *> reached = {&root}; !reached.empty(); reached = resolveIndirectCalls(root, derivative))
    for (Function *function : reached) structurizeReached(*function, seen);
}

void structurize(Module &module) {
  for (Function &function : module.functions) {
    if (!function.awaitsBody()) continue;
    Function &primal = *module.findFunction(function.derivative->primal);
    if (!primal.isDeclaration()) structurize(primal, *function.derivative);
  }
}

} // namespace irxc
