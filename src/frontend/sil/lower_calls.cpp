// Naming functions and calling them.

#include "frontend/sil/application.h"

namespace irxc::sil {
namespace {

using llvm::StringRef;
using Kind = SwiftType::Kind;

void defineCallee(Lowering &lowering, Callee callee) {
  callee.location = lowering.instruction->location;
  callee.caller = &lowering.entity;
  lowering.define({.type = lowering.types.function(), .callee = std::make_shared<Callee>(std::move(callee))});
}

/// The library's own binding is of fresh memory, except in these.
bool bindsMemory(const Entity &function) {
  return llvm::any_of(std::array{"MemoryRebound", "bindMemory", "initializeMemory", "InitializeMemory"},
                      [&](StringRef name) { return function.symbol().contains(name); });
}

void functionRef(Lowering &lowering) {
  lowering.in.expect("@");
  const StringRef symbol = lowering.in.until("").trim('"');
  const Entity *entity = lowering.knowledge.sources.function(symbol);
  if (!entity) refuseMissingBody(symbol);
  lowering.knowledge.rebindsMemory |= lowering.entity.file->isUser() && bindsMemory(*entity);
  defineCallee(lowering, {.entity = entity});
}

void witnessMethod(Lowering &lowering) {
  lowering.in.flags();
  lowering.type();
  lowering.in.expect(",");
  defineCallee(lowering, {.kind = Callee::Kind::Requirement, .method = parseMethodName(lowering.in)});
}

/// `class_method` and `super_method`
void classMethod(Lowering &lowering) {
  const SilValue receiver = lowering.operand();
  lowering.in.expect(",");
  const bool isStatic = receiver.type->is(Kind::Metatype);
  Callee callee = {.kind = Callee::Kind::Method,
                   .method = parseMethodName(lowering.in),
                   .self = isStatic ? receiver.type->arguments.front() : receiver.type};
  if (lowering.instruction->opcode == "class_method") {
    callee.selfId = isStatic ? receiver.leaf() : lowering.out.typeOf(receiver.leaf());
  } else if (const Ty parent = lowering.types.superclass(callee.self)) {
    lowering.knowledge.classes.insert(callee.self = parent);
    callee.selfId = lowering.out.i64(parent->id);
  } else {
    throw Refusal("cannot read this SIL: '" + callee.self->str() + "' has no superclass");
  }
  defineCallee(lowering, callee);
}

/// `apply` and `try_apply`
void apply(Lowering &lowering) {
  Emitter &out = lowering.out;
  Application application(lowering);
  const Call &call = application.call;
  separateError(out, application.call);
  Join join(out);
  auto arrive = [&](Outcome outcome) {
    outcome.results.push_back(outcome.threw);
    join.add(*out.block, outcome.results);
  };
  if (application.function.callee)
    dispatch(lowering, application,
             [&](const Target &target, const Call &concrete) { arrive(out.callTarget(target, concrete)); });
  else
    arrive(out.callClosure(application.function, call));

  SilValue result = {lowering.types.typeOf(call.signature.returned())};
  Types types = out.layoutOf(result.type).leafTypes();
  types.push_back(Type::boolean());
  result.leaves = join.finish(types);
  Value *threw = result.leaves.pop_back_val();
  noteWrites(lowering, call);
  lowering.define(result);
  if (lowering.instruction->opcode == "apply") return;

  const StringRef normal = lowering.namedLabel();
  if (!threw->isZero() && call.signature.canThrow()) {
    Block &failed = out.newBlock();
    Block &rest = out.newBlock();
    out.branch(threw, {&failed}, {&rest});
    out.moveTo(failed);
    lowering.jump(lowering.namedLabel(), out.read(addressOf(call.signature.error->type, call.errorSlot)));
    out.moveTo(rest);
  }
  lowering.jump(normal, result);
}

void partialApply(Lowering &lowering) {
  const Application application(lowering);
  if (llvm::any_of(application.typeArguments, [](Ty type) { return type->findOpened(); }))
    throw Refusal("a closure over the type inside an existential is not supported");
  lowering.define(makeClosure(lowering.out, application.function, application.typeArguments, application.call.signature,
                              application.call.operands, application.flags.contains("[on_stack]")));
}

/// `withoutActuallyEscaping` checks that its closure has no other owner.
void checkEscape(Lowering &lowering) {
  Emitter &out = lowering.out;
  lowering.in.flags();
  const SilValue closure = lowering.operand();
  if (closure.leaves.size() != 2) throw Refusal("cannot read this SIL: expected a closure");
  lowering.define(lowering.types.builtin("Int1"), out.isNonZero(out.strongCount(closure.leaves[1])));
  if (lowering.instruction->opcode != "is_escaping_closure") out.release(closure);
}

} // namespace

void addCallRules(Rules &rules) {
  rules["function_ref"] = functionRef;
  rules["witness_method"] = witnessMethod;
  rules["class_method"] = rules["super_method"] = classMethod;
  rules["apply"] = rules["try_apply"] = apply;
  rules["partial_apply"] = partialApply;
  rules["destroy_not_escaped_closure"] = rules["is_escaping_closure"] = checkEscape;
}

} // namespace irxc::sil
