#include "analysis/subprogram.h"

namespace irxc {

bool calls(const Operation &operation, Trait trait) {
  const Function *callee = operation.callee();
  return callee && callee->has(trait);
}

Function *Subprogram::bodyOf(const Operation &call) {
  Function *callee = call.callee();
  return callee && !callee->isDeclaration() && !callee->has(Trait::Inactive) ? callee : nullptr;
}

Subprogram::Subprogram(Function &root, const Derivative &derivative)
    : root(root), derivative(derivative), module(*root.module) {
  add(root, /*withExits=*/false);
  for (Operation *operation : operations)
    forEachTransfer(*operation, [&](Value *from, Value *to) { sources[to].push_back(from); });
}

bool leavesWhenUnwound(const Operation &call) {
  const Value *unwound = call.results[call.returnedValues().size()];
  const Operation &next = *std::next(call.position);
  if (next.is(Opcode::CondBr)) return true;
  return next.is(Opcode::If) && next.operands[0] == unwound && next.body().terminator().is(Opcode::Br);
}

// Exit paths matter only beneath a call whose exception is caught.
void Subprogram::add(Function &function, bool withExits) {
  const bool isNew = functions.insert(&function);
  if (!isNew && (!withExits || exitsIncluded.contains(&function))) return;
  if (withExits) exitsIncluded.insert(&function);
  for (Block &block : function.blocks) {
    const bool isEntry = &block == &function.entry();
    if (!isEntry && !withExits) break;
    walk(block, [&](Operation &operation) {
      Function *callee = bodyOf(operation);
      if (isNew || !isEntry) {
        operations.push_back(&operation);
        if (callee) callers[callee].push_back(&operation);
      }
      if (operation.has(Flag::Unwind) && !leavesWhenUnwound(operation)) caught.insert(&operation);
      if (callee) add(*callee, withExits || isCaught(operation));
    });
  }
}

void Subprogram::forEachTransfer(Operation &operation, llvm::function_ref<void(Value *, Value *)> visit) {
  auto pairwise = [&](llvm::ArrayRef<Value *> sources, llvm::ArrayRef<Value *> targets) {
    for (auto [from, to] : llvm::zip(sources, targets)) visit(from, to);
  };
  for (const Successor &successor : operation.successors) pairwise(successor.arguments, successor.block->arguments);
  if (operation.is(Opcode::If))
    for (Block &region : operation.regions) pairwise(region.terminator().operands, operation.results);
  for (std::size_t index = 0; operation.isLoop() && index < carriedCount(operation); ++index) {
    const Carried value = carried(operation, index);
    visit(value.first, value.argument);
    visit(value.next, value.argument);
    visit(value.next, value.result);
  }
  if (Function *callee = bodyOf(operation)) {
    pairwise(operation.callArguments(), callee->entry().arguments);
    pairwise(returnedBy(*callee), operation.returnedValues());
  }
}

void Subprogram::refuse(const Operation &operation, const std::string &message, const std::string &hint) const {
  Diagnostic diagnostic{operation.location ? operation.location : operation.block->function->location, message, {}};
  llvm::DenseSet<const Function *> seen;
  for (const Operation *at = &operation; at;) {
    // The driver tells of the calls that were inlined at the error itself.
    for (Location place = at == &operation ? nullptr : at->location; place && place->inlinedCall;
         place = place->inlinedCall->site)
      diagnostic.notes.push_back({place->inlinedCall->site, "in '" + place->inlinedCall->callee + "', called here"});
    const Function *function = at->block->function;
    at = function == &root || !seen.insert(function).second ? nullptr : callers.at(function).front();
    if (at) diagnostic.notes.push_back({at->location, "in '" + function->displayName() + "', called here"});
  }
  // The models of library functions have no source lines.
  std::erase_if(diagnostic.notes, [](const auto &note) { return !note.location; });
  if (!diagnostic.location)
    diagnostic.location = diagnostic.notes.empty() ? root.location : diagnostic.notes[0].location;
  diagnostic.notes.push_back({root.location, "while differentiating '" + root.displayName() + "'"});
  if (!hint.empty()) diagnostic.notes.push_back({nullptr, hint});
  throw Error(std::move(diagnostic));
}

} // namespace irxc
