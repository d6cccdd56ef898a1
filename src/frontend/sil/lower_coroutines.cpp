// `_read` and `_modify` accessors, which are inlined around the code that uses what they yield.

#include "frontend/sil/application.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;

/// Inlines the coroutine up to each of its yields.
void beginApply(Lowering &lowering) {
  Emitter &out = lowering.out;
  Application application(lowering);
  separateError(out, application.call);
  if (!application.function.callee) throw Refusal("a coroutine is used as a value, which is not supported");
  if (lowering.depth == limits::accessorDepth)
    throw Refusal("a _read or _modify accessor calls itself, or others over " + llvm::Twine(limits::accessorDepth) +
                  " deep");
  const Location location = out.location;
  Coroutine coroutine;
  dispatch(lowering, application, [&](const Target &target, const Call &call) {
    if (target.entity->body.empty()) refuseMissingBody(target.entity->displayName());
    out.translator.noteInlining();
    Lowering inner(out, target, out.adaptOperands(call, out.translator.signatureOf(target)));
    inner.suspensions = &coroutine.suspensions;
    inner.site = location;
    inner.depth = lowering.depth + 1;
    inner.runFromEntry();
  });
  out.location = location;

  const Signature &signature = application.call.signature;
  Join join(out);
  for (const auto [index, suspension] : llvm::enumerate(coroutine.suspensions)) {
    out.moveTo(*suspension.block);
    Values leaves;
    // A specialization yields directly what the generic function yields by address.
    for (const auto [slot, value] : llvm::zip(signature.yields, suspension.yielded))
      leaves.append(value.isAddress && !slot.convention.indirect ? out.read(value).leaves : value.leaves);
    leaves.push_back(out.i64(static_cast<std::int64_t>(index)));
    join.add(*out.block, leaves);
  }
  Types types = Abi(out.translator.layouts, signature, Abi::Form::Direct).results;
  types.push_back(Type::integer(64));
  const Values leaves = join.finish(types);
  coroutine.selector = leaves.back();
  ArrayRef<Value *> rest = leaves;
  for (const auto [index, slot] : llvm::enumerate(signature.yields)) {
    SilValue value = coroutine.suspensions.size() == 1 ? coroutine.suspensions.front().yielded[index] : SilValue();
    value.type = slot.type;
    value.isAddress = slot.convention.indirect;
    value.leaves = Values(rest.take_front(value.isAddress ? 1 : out.layoutOf(slot.type).leaves.size()));
    rest = rest.drop_front(value.leaves.size());
    if (slot.convention.inout && !value.leaf()->isConstant() && value.leaf()->name.empty())
      value.leaf()->name = "yielded";
    lowering.define(value, index);
  }
  coroutine.call = application.call;
  const SilValue token = {.type = lowering.types.builtin("SILToken"),
                          .coroutine = std::make_shared<Coroutine>(std::move(coroutine))};
  lowering.define(token, signature.yields.size());
}

/// `end_apply` and `abort_apply`
void endApply(Lowering &lowering) {
  Emitter &out = lowering.out;
  const std::shared_ptr<const Coroutine> coroutine = lowering.operand().coroutine;
  if (!coroutine) throw Refusal("cannot read this SIL: expected the token of a begin_apply");
  const Location location = out.location;
  Block &rest = out.newBlock();
  for (const auto [index, suspension] : llvm::enumerate(coroutine->suspensions)) {
    Block &others = out.newBlock();
    if (index + 1 < coroutine->suspensions.size()) {
      Block &taken = out.newBlock();
      out.branch(out.compare(Predicate::Eq, coroutine->selector, out.i64(static_cast<std::int64_t>(index))), {&taken},
                 {&others});
      out.moveTo(taken);
    }
    for (const auto [slot, value] : llvm::zip(coroutine->call.signature.yields, suspension.yielded))
      if (slot.convention.inout) lowering.out.noteWrite(value);
    suspension.state->resume(
        lowering.instruction->opcode == "end_apply" ? suspension.resumeLabel : suspension.unwindLabel, rest);
    out.moveTo(others);
  }
  out.location = location;
  out.trap();
  out.moveTo(rest);
  noteWrites(lowering, coroutine->call);
  lowering.define({lowering.types.tuple({})});
}

void yield(Lowering &lowering) {
  if (!lowering.suspensions) throw Refusal("cannot read this SIL: this is no place for a yield");
  Suspension suspension = {.yielded = lowering.in.sees("(") ? lowering.operandList() : std::vector{lowering.operand()}};
  suspension.resumeLabel = lowering.namedLabel();
  suspension.unwindLabel = lowering.namedLabel();
  suspension.block = lowering.out.block;
  suspension.state = std::make_shared<Lowering>(lowering);
  lowering.suspensions->push_back(std::move(suspension));
}

} // namespace

void addCoroutineRules(Rules &rules) {
  rules["begin_apply"] = beginApply;
  rules["end_apply"] = rules["abort_apply"] = endApply;
  rules["yield"] = yield;
}

} // namespace irxc::sil
