#include "frontend/sil/lowering.h"

#include "ir/dominance.h"
#include "ir/rewrite.h"

namespace irxc::sil {

using llvm::ArrayRef;
using llvm::StringRef;

static const Rules &allRules() {
  static const Rules rules = [] {
    Rules all;
    for (const auto add : {addValueRules, addMemoryRules, addObjectRules, addCastRules, addCallRules, addCoroutineRules,
                           addControlRules})
      add(all);
    return all;
  }();
  return rules;
}

Lowering::Lowering(Emitter &out, const Target &target, Call call)
    : out(out), types(out.types), knowledge(out.translator.knowledge), entity(*target.entity), scope({entity.file}),
      call(std::move(call)), body(knowledge.bodyOf(entity)) {
  if (const std::shared_ptr<const FunctionSyntax> syntax = entity.type().function)
    scope.bind(syntax->generics, target.arguments);
}

/// Values without leaves, for the arguments of a block.
std::vector<SilValue> Lowering::declareArguments(const SilBlock &block, std::vector<StringRef> &names) {
  const Scanner outer = std::exchange(in, Scanner(block.arguments));
  std::vector<SilValue> arguments;
  for (; in.accept("%"); in.accept(",")) {
    names.push_back(in.expectWord());
    in.expect(":");
    while (in.accept("@")) in.word();
    arguments.push_back(valueType());
  }
  in = outer;
  return arguments;
}

void Lowering::runFromEntry() {
  const SilBlock &entry = body.blocks.front();
  if (entry.isDoomed) {
    out.trap();
    return;
  }
  std::vector<SilValue> operands = call.operands;
  const std::optional<Signature::Slot> &error = call.signature.error;
  if (error && error->convention.indirect)
    operands.insert(operands.begin() + static_cast<std::ptrdiff_t>(call.signature.indirectResults()),
                    addressOf(error->type, call.errorSlot ? call.errorSlot : out.null()));
  std::vector<StringRef> names;
  const std::vector<SilValue> declared = declareArguments(entry, names);
  if (names.size() != operands.size())
    throw Refusal("cannot read this SIL: the first block does not fit the function's type");
  for (const auto [name, operand, own] : llvm::zip_equal(names, operands, declared)) {
    // An inlined override is given its receiver as the superclass.
    if (own.type->isClass() && own.type->declaration->file->isUser()) operand.type = own.type;
    values[name] = operand;
  }
  lower(entry);
  run();
}

SilValue Lowering::evaluate() {
  site = out.location;
  lower(body.blocks.front());
  if (instruction->results.empty()) throw Refusal("cannot read this SIL: a global's initializer has no value");
  return values.lookup(instruction->results.front());
}

void Lowering::resume(StringRef label, Block &continuation) const {
  Lowering rest = *this;
  rest.blocks.clear();
  rest.pending.clear();
  rest.suspensions = nullptr;
  rest.continuation = &continuation;
  const Successor first = rest.successor(label, {});
  out.branch(*first.block);
  rest.run();
}

/// A block is lowered after one that branches to it, and so after those that define its operands. What follows a branch
/// on a constant is never looked at.
void Lowering::run() {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const SilBlock &block = *pending[next];
    out.moveTo(*blocks[&block]);
    lower(block);
  }
}

void Lowering::lower(const SilBlock &block) {
  if (site) out.location = site;
  for (const Instruction &next : block.instructions) {
    instruction = &next;
    in = Scanner(next.operands);
    // A library's coroutine and a synthesized accessor take the line that uses them.
    if (next.location) out.location = next.location;
    try {
      if (!out.block->operations.empty() && out.block->operations.back().has(Terminator))
        throw Refusal("cannot read this SIL: an instruction follows the end of its block");
      const Rule rule = allRules().lookup(next.opcode);
      if (!rule) throw Refusal("the SIL instruction '" + next.opcode + "' is not supported");
      rule(*this);
    } catch (const Refusal &refusal) {
      if (!entity.file->isUser()) throw;
      throw out.translator.locate(Refusal("in '" + entity.displayName() + "': " + refusal.what()), out.location);
    }
    if (&next == knowledge.endOfTopLevel) return out.finish(out.module().zero(Type::integer(32)));
  }
  const bool isOpen = out.block->operations.empty() || !out.block->operations.back().has(Terminator);
  if (isOpen && instruction->opcode != "yield" && !block.label.empty())
    throw Refusal("cannot read this SIL: a block has no terminator");
}

SilValue Lowering::rawOperand() {
  if (in.acceptWord("undef")) {
    in.expect(":");
    const SilValue stated = silType();
    return stated.isAddress ? out.temporary(stated.type) : out.zero(stated.type);
  }
  in.expect("%");
  const StringRef name = in.expectWord();
  const auto found = values.find(name);
  if (found == values.end()) throw Refusal("cannot read this SIL: %" + name + " is not defined");
  if (Scanner ahead = in; ahead.accept(":") && ahead.accept("$")) {
    ahead.accept("*");
    knowledge.readType(ahead);
    in = ahead;
  }
  return found->second;
}

SilValue Lowering::operand() {
  SilValue value = rawOperand();
  if (!value.callee) return value;
  if (value.callee->kind == Callee::Kind::SwiftDerivative) return out.zero(value.type);
  if (value.callee->kind != Callee::Kind::Function)
    throw Refusal("a method is used as a value, which is not supported");
  return makeClosure(out, value, {}, out.translator.signatureOf({value.callee->entity}), {}, /*isOnStack=*/false);
}

SilValue Lowering::address() {
  SilValue value = operand();
  if (!value.isAddress) throw Refusal("cannot read this SIL: expected an address");
  return value;
}

SilValue Lowering::nextOperand() {
  in.expect(",");
  return operand();
}

std::vector<SilValue> Lowering::operandList() {
  std::vector<SilValue> list;
  in.expect("(");
  while (!in.accept(")")) list.push_back(list.empty() ? operand() : nextOperand());
  return list;
}

SilValue Lowering::silType() {
  in.expect("$");
  const bool isAddress = in.accept("*");
  return {.type = formalType(), .isAddress = isAddress};
}

SilValue Lowering::valueType() {
  if (in.sees("$*")) return silType();
  in.expect("$");
  return {types.resolveObject(knowledge.readType(in), scope)};
}

std::vector<Ty> Lowering::typeArguments() {
  std::vector<Ty> arguments;
  if (!in.accept("<")) return arguments;
  while (arguments.empty() || in.accept(",")) arguments.push_back(formalType());
  in.expect(">");
  return arguments;
}

std::size_t Lowering::member(const Layout &layout) {
  in.expectMemberSign();
  const auto [owner, name] = in.until(",:").split('!').first.rsplit('.');
  // A subclass may have a private field of the same name as its superclass.
  for (const auto [index, candidate] : llvm::enumerate(layout.members))
    if (candidate.name == name.trim('`') && candidate.owner == owner.substr(owner.rfind('.') + 1)) return index;
  return layout.indexOf(name.trim('`'));
}

StringRef Lowering::namedLabel() {
  in.expect(",");
  in.word();
  return in.expectWord();
}

bool Lowering::flag(StringRef name) { return in.flags().contains(("[" + name + "]").str()); }

Value *Lowering::dynamicSelf() {
  if (call.operands.empty()) throw Refusal("cannot read this SIL: 'Self' is used where there is no receiver");
  const SilValue &self = call.operands.back();
  return self.type->is(SwiftType::Kind::Metatype) ? self.leaf() : out.typeOf(self.leaf());
}

void Lowering::define(SilValue value, std::size_t index) {
  if (index < instruction->results.size()) values[instruction->results[index]] = std::move(value);
}

Successor Lowering::successor() {
  const StringRef label = in.expectWord();
  return successor(label, in.touches("(") ? operandList() : std::vector<SilValue>());
}

Successor Lowering::successor(StringRef label, ArrayRef<SilValue> arguments) {
  const SilBlock &target = body.block(label);
  Block *&block = blocks[&target];
  if (!block && target.isDoomed) {
    Emitter aside = out;
    aside.moveTo(*(block = &out.newBlock()));
    aside.trap();
  }
  if (target.isDoomed) return {block};
  if (!block) {
    block = &out.newBlock();
    std::vector<StringRef> names;
    const std::vector<SilValue> declared = declareArguments(target, names);
    for (const auto [index, argument] : llvm::enumerate(declared)) {
      SilValue &value = values[names[index]] = argument;
      for (const Type &type : value.isAddress ? Types{Type::pointer()} : out.layoutOf(value.type).leafTypes())
        value.leaves.push_back(block->addArgument(type));
      if (index >= arguments.size()) continue;
      types.requireNoMixUp(arguments[index].type, value.type);
      value.memory = arguments[index].memory;
    }
    pending.push_back(&target);
  }
  Successor edge = {block};
  for (const SilValue &argument : arguments) edge.arguments.append(argument.leaves);
  if (typesOf(edge.arguments) != typesOf(block->arguments))
    throw Refusal("cannot read this SIL: the block '" + label + "' is given the wrong types");
  return edge;
}

void Lowering::jump(StringRef label, const SilValue &value) {
  const Successor edge = successor(label, takesArguments(label) ? value : ArrayRef<SilValue>());
  out.branch(*edge.block, edge.arguments);
}

/// What a coroutine with several yields computes before one of them does not dominate its use after that yield.
static void repairDominance(Emitter &out) {
  removeDeadCode(out.function);
  const Dominance dominance(out.function);
  std::vector<std::pair<Operation *, Value **>> uses;
  walk(out.function, [&](Operation &user) {
    user.forEachUse([&](Value *&use) {
      if (!use->isConstant() && !dominance.isAvailable(use, user)) uses.emplace_back(&user, &use);
    });
  });
  ValueMap slots;
  for (const auto [user, use] : uses) {
    Value *value = *use;
    Value *&slot = slots[value];
    if (!slot) {
      slot = out.stackBytes(llvm::PowerOf2Ceil(out.module().bytesOf(value->type)), 16);
      (value->definer ? Builder::after(*value->definer) : Builder::atStart(*value->owner)).store(value, slot, 1);
    }
    *use = Builder::before(*user).load(value->type, slot, 1);
  }
}

void lowerFunction(Emitter &out, const Target &target, const Signature &signature, ArrayRef<Value *> arguments) {
  Lowering(out, target, out.incoming(signature, arguments)).runFromEntry();
  if (target.entity->body.contains("begin_apply")) repairDominance(out);
}

} // namespace irxc::sil
