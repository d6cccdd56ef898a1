// Calls whose target is known, and calls of closures.

#include "frontend/program.h"
#include "frontend/sil/derivatives.h"
#include "frontend/sil/dispatch.h"
#include "frontend/sil/intrinsics.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using Slot = Signature::Slot;

Values leavesOf(ArrayRef<SilValue> operands) {
  Values leaves;
  for (const SilValue &operand : operands) {
    if (operand.memory == Memory::ArrayHeader) throw Refusal("a function takes the address of an array's count");
    leaves.append(operand.leaves);
  }
  return leaves;
}

/// The irx operation that libm's function `name` is, at any width.
const MathInfo *findMath(StringRef name, ArrayRef<Value *> arguments, const Types &results) {
  if (results.size() != 1 || !results[0].isFloat()) return nullptr;
  if (results[0].bits() != 64 && !name.consume_back(results[0].bits() == 32 ? "f" : "l")) return nullptr;
  auto fits = [&](char kind, const Value *argument) {
    return argument->type == (kind == 'f' ? results[0] : Type::integer(32));
  };
  for (const MathInfo &math : allMathFunctions())
    if (math.libm == name && llvm::equal(math.operands, arguments, fits)) return &math;
  return nullptr;
}

/// C counts on its caller to extend an integer to 32 bits.
Value *promoted(Emitter &out, Ty type, Value *value) {
  if (!value->type.isInteger() || value->type.isVector() || value->type.bits() >= 32) return value;
  return out.resize(value, Type::integer(32), type->isStandard("Int8") || type->isStandard("Int16"));
}

Values callC(Emitter &out, const Entity &entity, const Call &call) {
  const StringRef name = entity.cName();
  if (name.empty() || name.ltrim('_').starts_with("swift_") || name.starts_with("_stdlib_"))
    refuseMissingBody(entity.displayName());
  const Abi abi(out.translator.layouts, call.signature, Abi::Form::Direct);
  auto isScalar = [&](const Slot &slot) {
    return !slot.convention.indirect && out.layoutOf(slot.type).leaves.size() == 1;
  };
  if (!llvm::all_of(call.signature.parameters, isScalar) || abi.results.size() > 1 || call.signature.canThrow())
    throw Refusal("the C function '" + name + "' takes or returns more than scalars, which is not supported");
  Values arguments = leavesOf(call.operands);
  if (typesOf(arguments) != abi.parameters)
    throw Refusal("cannot read this SIL: '" + name + "' is called with the wrong types");
  if (const MathInfo *math = findMath(name, arguments, abi.results)) return {out.math(math->function, arguments)};
  for (const auto [slot, argument] : llvm::zip(call.signature.parameters, arguments))
    argument = promoted(out, slot.type, argument);
  return out.invoke(out.translator.external(name.str(), typesOf(arguments), abi.results), arguments);
}

/// A specialization, or a function of Embedded Swift, may pass directly what its caller passes by address, or the other
/// way round, and may leave out metatypes.
class Adapter {
public:
  Adapter(Emitter &out, const Call &given, Signature wanted) : out(out), given(given), call({std::move(wanted)}) {
    if (given.signature.results.size() != call.signature.results.size()) mismatch();
    const SilValue *next = given.operands.data();
    for (const auto [from, to] : llvm::zip_equal(given.signature.results, call.signature.results)) {
      out.types.requireNoMixUp(to.type, from.type);
      if (from.convention.indirect) out.types.requireNoMixUp(next->type, from.type);
      places.push_back(from.convention.indirect ? *next++
                       : to.convention.indirect ? out.temporary(to.type)
                                                : SilValue());
      if (to.convention.indirect) call.operands.push_back(places.back());
    }
    addParameters(next);
    call.errorSlot = given.errorSlot ? given.errorSlot : out.null();
    if (!given.errorSlot && call.signature.canThrow())
      call.errorSlot = out.temporary(call.signature.error->type).leaf();
  }

  Values results(ArrayRef<Value *> returned) {
    for (const SilValue &value : borrowed) out.release(value);
    Values all;
    for (const auto [from, to, place] : llvm::zip_equal(given.signature.results, call.signature.results, places)) {
      if (to.convention.indirect) {
        if (!from.convention.indirect) all.append(out.read(place).leaves);
        continue;
      }
      const SilValue value = {to.type, Values(returned.take_front(out.layoutOf(to.type).leaves.size()))};
      returned = returned.drop_front(value.leaves.size());
      if (from.convention.indirect)
        out.write(value, place);
      else
        all.append(value.leaves);
    }
    return all;
  }

private:
  [[noreturn]] static void mismatch() {
    throw Refusal("cannot read this SIL: a function is called with another type than it has");
  }

  void addParameters(const SilValue *next) {
    auto isMetatype = [](const Slot &slot) { return slot.type->is(SwiftType::Kind::Metatype); };
    ArrayRef<Slot> rest = given.signature.parameters;
    for (const Slot &to : call.signature.parameters) {
      if (isMetatype(to) && (rest.empty() || !isMetatype(rest.front()))) {
        call.operands.push_back({to.type, {out.i64(to.type->arguments.front()->id)}});
        continue;
      }
      if (rest.empty()) mismatch();
      out.types.requireNoMixUp(next->type, to.type);
      call.operands.push_back(convert(*next++, rest.consume_front().convention, to.convention));
    }
    if (!rest.empty()) mismatch();
  }

  SilValue convert(const SilValue &operand, const Convention &from, const Convention &to) {
    if (from.inout != to.inout) mismatch();
    if (from.indirect == to.indirect && from.consumed == to.consumed) return operand;
    const SilValue value = from.indirect ? out.read(operand) : operand;
    if (to.consumed && !from.consumed) out.retain(value);
    if (from.consumed && !to.consumed) borrowed.push_back(value);
    return to.indirect ? out.spill(value) : value;
  }

  Emitter &out;
  const Call &given;
  /// Where each result is in memory, if either side has it there.
  std::vector<SilValue> places;
  std::vector<SilValue> borrowed;

public:
  Call call;
};

} // namespace

Values Emitter::invoke(Value *callee, ArrayRef<Value *> arguments, const Types &results) {
  Values operands = {callee};
  operands.append(arguments.begin(), arguments.end());
  const Operation &operation = create(Opcode::Call, operands, packed(results));
  if (results.size() < 2) return Values(operation.results.all());
  Values leaves;
  for (const auto [index, type] : llvm::enumerate(results))
    leaves.push_back(
        create(Opcode::TupleGet, operation.result(), type, {.integers = {static_cast<std::int64_t>(index)}}).result());
  return leaves;
}

Values Emitter::invoke(const Function &callee, ArrayRef<Value *> arguments) {
  if (typesOf(arguments) != callee.parameterTypes())
    throw Refusal("cannot read this SIL: '" + callee.displayName() + "' is called with the wrong types");
  return invoke(module().symbol(callee.name), arguments, flattened(callee.results));
}

Outcome Emitter::callTarget(const Target &target, const Call &call) {
  Adapter adapter(*this, call, translator.signatureOf(target));
  const Entity &entity = *target.entity;
  const Function *attributed = withDerivativeAttributes(*this, target);
  if (!attributed && entity.body.empty() && !isIntrinsic(entity))
    return {adapter.results(callC(*this, entity, adapter.call)), boolean(false)};
  Values arguments = leavesOf(adapter.call.operands);
  const bool canThrow = adapter.call.signature.canThrow();
  if (canThrow) arguments.push_back(adapter.call.errorSlot);
  Values results = invoke(attributed ? *attributed : translator.instance(target, location), arguments);
  Value *threw = canThrow ? results.pop_back_val() : boolean(false);
  return {adapter.results(results), threw};
}

Call Emitter::adaptOperands(const Call &call, Signature signature) {
  return Adapter(*this, call, std::move(signature)).call;
}

Values Emitter::callTarget(const Target &target, std::vector<SilValue> operands) {
  return callTarget(target, Call{translator.signatureOf(target), std::move(operands)}).results;
}

Outcome Emitter::callClosure(const SilValue &closure, const Call &call) {
  if (!closure.type->is(SwiftType::Kind::Function) || closure.leaves.size() != 2)
    throw Refusal("cannot read this SIL: '" + closure.type->str() + "' is called");
  const Abi abi(translator.layouts, call.signature, Abi::Form::Closure);
  translator.noteClosureCall(abi);
  Values arguments = leavesOf(call.operands);
  arguments.append({call.errorSlot ? call.errorSlot : null(), closure.leaves[1]});
  if (typesOf(arguments) != abi.parameters)
    throw Refusal("cannot read this SIL: a closure is called with the wrong types");
  Values results = invoke(closure.leaves[0], arguments, abi.results);
  Value *threw = results.pop_back_val();
  return {results, call.signature.canThrow() ? threw : boolean(false)};
}

Call Emitter::incoming(const Signature &signature, ArrayRef<Value *> arguments) {
  Call call = {signature};
  for (const Slot &slot : signature.operands()) {
    const std::size_t count = slot.convention.indirect ? 1 : layoutOf(slot.type).leaves.size();
    call.operands.push_back({slot.type, Values(arguments.take_front(count)), slot.convention.indirect});
    arguments = arguments.drop_front(count);
  }
  if (!arguments.empty()) call.errorSlot = arguments.front();
  return call;
}

} // namespace irxc::sil
