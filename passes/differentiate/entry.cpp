#include "passes/differentiate/entry.h"

#include "passes/differentiate/runtime.h"

namespace irxc {

namespace {

/// Whether a parameter is used for more than being handed down to functions that do not use it.
bool isUsed(Value *parameter, llvm::DenseSet<const Value *> &seen) {
  if (!seen.insert(parameter).second) return false;
  bool found = false;
  walk(*parameter->owner->function, [&](const Operation &operation) {
    Function *callee = Subprogram::bodyOf(operation);
    for (auto [index, operand] : llvm::enumerate(operation.operands))
      if (!found && operand == parameter) found = !callee || isUsed(callee->entry().arguments[index - 1], seen);
  });
  return found;
}

/// An exception must not take the tape with it.
void callAndRelease(Function &derivative, const RootBinding &entry) {
  Builder builder(derivative.addEntry());
  builder.location = derivative.location;
  Value *tape = callRuntime(builder, Runtime::Enter, {});
  Values arguments;
  for (const Type &type : entry.root->parameterTypes()) arguments.push_back(builder.module().poison(type));
  arguments[entry.tape->index] = tape;
  for (auto [own, roots] : llvm::zip_equal(derivative.entry().arguments, entry.parameters))
    arguments[roots->index] = own;
  Operation &call = builder.call(*entry.root, arguments);
  call.attributes.flags.set(Flag::Unwind);
  Value *unwound = call.addResult(Type::boolean(), "unwound");
  const Values thrown = {tape, call.addResult(Type::pointer(), "exception"),
                         call.addResult(Type::integer(32), "selector")};

  Block &exit = derivative.addBlock("unwinding");
  for (const Value *value : thrown) exit.addArgument(value->type, value->name);
  Builder leaving = builder.into(exit);
  callRuntime(leaving, Runtime::Leave, exit.arguments[0]);
  leaving.create(Opcode::Resume, exit.arguments.all().drop_front());

  Operation &test = builder.create(Opcode::If, unwound);
  builder.into(test.addRegion()).branch(exit, thrown);
  builder.into(test.addRegion()).create(Opcode::Yield, {});
  callRuntime(builder, Runtime::Leave, tape);
  builder.create(Opcode::Return, call.returnedValues());
}

void takeBody(Function &derivative, const RootBinding &entry, bool needsTape) {
  Module &module = *derivative.module;
  Block &start = derivative.addEntry();
  Block &body = entry.root->entry();
  ValueMap replacements;
  for (Value *parameter : body.arguments) replacements[parameter] = module.poison(parameter->type);
  for (auto [own, roots] : llvm::zip_equal(start.arguments, entry.parameters)) {
    replacements[roots] = own;
    own->name = roots->name;
    own->linear = roots->linear;
  }
  while (!body.operations.empty()) start.take(start.operations.end(), body.operations.front());
  derivative.blocks.splice(derivative.blocks.end(), entry.root->blocks, std::next(entry.root->blocks.begin()),
                           entry.root->blocks.end());
  for (Block &block : derivative.blocks) block.function = &derivative;
  walk(derivative, [&](Operation &operation) {
    for (Block &region : operation.regions) region.function = &derivative;
  });
  if (needsTape) {
    auto isInFrame = [](const Operation &operation) {
      return operation.is(Opcode::Alloca) || operation.is(Opcode::MemSet);
    };
    Builder first = Builder::before(*llvm::find_if_not(start.operations, isInFrame));
    Value *tape = replacements[entry.tape] = callRuntime(first, Runtime::Enter, {});
    tape->name = entry.tape->name;
    Builder last = Builder::before(start.terminator());
    callRuntime(last, Runtime::Leave, tape);
  }
  replaceUses(derivative, replacements);
  module.eraseFunction(*entry.root);
}

} // namespace

void defineEntry(Function &derivative, const RootBinding &entry) {
  const Function &root = *entry.root;
  derivative.like = root.like;
  if (!derivative.location) derivative.location = root.location;
  for (const Trait trait : {Trait::NoUnwind, Trait::StrictFP}) derivative.traits.set(trait, root.has(trait));
  derivative.traits.set(Trait::NoInline, entry.hasAliasClasses);
  llvm::DenseSet<const Value *> seen;
  const bool needsTape = isUsed(entry.tape, seen);
  if (needsTape && !root.has(Trait::NoUnwind))
    callAndRelease(derivative, entry);
  else
    takeBody(derivative, entry, needsTape);
}

} // namespace irxc
