#include "analysis/stored_addresses.h"

#include "analysis/points_to.h"

namespace irxc {

/// The operands that may outlast `operation` where no value shows them.
static Values keptBy(const Operation &operation) {
  if (operation.is(Opcode::Store)) return {operation.operands[0]};
  if (operation.is(Opcode::Return)) return operation.operands;
  if (!operation.is(Opcode::Call) || Subprogram::bodyOf(operation) || calls(operation, Trait::Pure)) return {};
  const Function *callee = operation.callee();
  if (callee && callee->name.starts_with("irxc_rt_")) return {};
  Values kept;
  for (auto [index, argument] : llvm::enumerate(operation.callArguments()))
    if (!callee || index >= callee->parameters.size() ||
        !callee->parameters[index].traits.has(ParameterTrait::NoCapture))
      kept.push_back(argument);
  return kept;
}

llvm::StringSet<> findStoredAddresses(Module &module) {
  llvm::StringSet<> symbols;
  for (const Global &global : module.globals)
    for (const Global::Reference &reference : global.references) symbols.insert(reference.symbol);

  llvm::DenseMap<const Value *, Values> sources;
  Values pending;
  for (Function &function : module.functions)
    walk(function, [&](Operation &operation) {
      Subprogram::forEachTransfer(operation, [&](Value *from, Value *to) { sources[to].push_back(from); });
      pending.append(keptBy(operation));
    });
  llvm::DenseSet<const Value *> seen;
  while (!pending.empty()) {
    const Value *value = pending.pop_back_val();
    if (value->type.isFloat() || value->type == Type::boolean() || !seen.insert(value).second) continue;
    if (value->kind == Value::Kind::Symbol) symbols.insert(value->name);
    pending.append(sources.lookup(value));
    llvm::append_range(pending, value->elements);
    if (const Operation *definer = value->definer;
        definer && definer->regions.empty() && !definer->is(Opcode::Load) && !Subprogram::bodyOf(*definer))
      llvm::append_range(pending, dataOperands(*definer));
  }
  return symbols;
}

} // namespace irxc
