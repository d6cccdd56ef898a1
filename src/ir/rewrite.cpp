#include "ir/rewrite.h"

namespace irxc {

UseCounts countUses(Function &function) {
  UseCounts uses;
  walk(function, [&](Operation &operation) { operation.forEachUse([&](const Value *use) { ++uses[use]; }); });
  return uses;
}

Value *resolve(const ValueMap &replacements, Value *value) {
  for (Value *next = replacements.lookup(value); next && next != value; next = replacements.lookup(value)) value = next;
  return value;
}

void replaceUses(Block &block, const ValueMap &replacements) {
  if (replacements.empty()) return;
  walk(block,
       [&](Operation &operation) { operation.forEachUse([&](Value *&use) { use = resolve(replacements, use); }); });
}

void replaceUses(Function &function, const ValueMap &replacements) {
  for (Block &block : function.blocks) replaceUses(block, replacements);
}

static void cloneArguments(const Block &from, Block &to, ValueMap &copies) {
  for (Value *argument : from.arguments) {
    Value *copy = to.addArgument(argument->type, argument->name);
    copy->linear = argument->linear;
    copies[argument] = copy;
  }
}

Operation &cloneOperation(Builder &builder, Operation &operation, ValueMap &copies) {
  Operation &copy = builder.createLike(operation, operation.operands);
  copy.successors = operation.successors;
  copy.forEachUse([&](Value *&use) { use = copies.lookup_or(use, use); });
  for (Block &region : operation.regions) {
    Builder inside(copy.addRegion());
    cloneArguments(region, *inside.block, copies);
    for (Operation &nested : region.operations) cloneOperation(inside, nested, copies);
  }
  for (Value *result : operation.results) copies[result] = copy.results[result->index];
  return copy;
}

Function &cloneFunction(Function &function, const std::string &name, ValueMap &copies) {
  Function &copy = function.module->addFunction(name, {}, function.results);
  copy.parameters = function.parameters;
  copy.sourceName = function.displayName();
  copy.traits = function.traits;
  copy.traits.set(Trait::Exported, false);
  copy.traits.set(Trait::AddressTaken, false);
  copy.like = function.like.empty() ? function.name : function.like;
  copy.location = function.location;
  llvm::DenseMap<Block *, Block *> blocks;
  for (Block &block : function.blocks) {
    Builder builder(copy.addBlock(block.name));
    blocks[&block] = builder.block;
    cloneArguments(block, *builder.block, copies);
    for (Operation &operation : block.operations) cloneOperation(builder, operation, copies);
  }
  // A block may use a value of a later one.
  walk(copy, [&](Operation &operation) {
    operation.forEachUse([&](Value *&use) { use = copies.lookup_or(use, use); });
    for (Successor &successor : operation.successors) successor.block = blocks.at(successor.block);
  });
  return copy;
}

static bool mayRaise(const Operation &operation) {
  const std::optional<Constraint> &constraint = operation.attributes.constraint;
  return constraint && constraint->exceptions == Exceptions::Strict;
}

bool mustRun(const Operation &operation) {
  if (operation.is(Opcode::Call)) {
    const Function *callee = operation.callee();
    return !callee || !callee->has(Trait::Pure) || !callee->has(Trait::NoUnwind);
  }
  if (operation.is(Opcode::Alloca) || operation.is(Opcode::Yield) || operation.is(Opcode::Repeat)) return false;
  return operation.has(Writes) || operation.has(HasEffect) || operation.has(Terminator) ||
         operation.has(Flag::Volatile) || operation.has(Flag::SetsErrno) || mayRaise(operation) ||
         operation.is(Opcode::Loop);
}

bool isPure(const Operation &operation) {
  const std::optional<Constraint> &constraint = operation.attributes.constraint;
  if (constraint && (constraint->rounding == Rounding::Dynamic || constraint->exceptions != Exceptions::Ignore))
    return false;
  return !mustRun(operation) && operation.regions.empty() && !operation.has(Reads) && !operation.has(HasEffect) &&
         !operation.has(Terminator) && !operation.is(Opcode::Freeze);
}

bool encloses(const Block &outer, const Block *inner) {
  while (inner && inner != &outer) inner = inner->parent ? inner->parent->block : nullptr;
  return inner != nullptr;
}

const Operation *loopAround(const Operation &operation) {
  const Operation *outer = operation.block->parent;
  while (outer && !outer->isLoop()) outer = outer->block->parent;
  return outer;
}

} // namespace irxc
