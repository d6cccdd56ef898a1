// A function value is its code and a context: a box that holds a tuple of its captures.

#include "frontend/sil/lowering.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using Slot = Signature::Slot;

/// What a context holds.
struct Captures {
  /// A closure on the stack borrows its captures; one on the heap owns them, unless they are `inout`.
  bool isByAddress(const Slot &slot) const { return slot.convention.inout || (isOnStack && slot.convention.indirect); }

  std::vector<Slot> slots;
  bool isOnStack = false;
  /// A tuple: one element for each slot, then the function if that is a value too.
  Ty type = nullptr;
};

void emitBody(Emitter &out, const Captures &captures, const Signature &whole, const Signature &remaining,
              const std::optional<Target> &target, ArrayRef<Value *> arguments) {
  Call call = out.incoming(remaining, arguments);
  call.signature = whole;
  const Layout &layout = out.layoutOf(captures.type);
  auto captured = [&](std::size_t index) {
    return out.project(out.boxContents(captures.type, arguments.back()), layout.at(index));
  };
  for (const auto [index, slot] : llvm::enumerate(captures.slots)) {
    SilValue operand =
        captures.isByAddress(slot) ? addressOf(slot.type, out.read(captured(index)).leaf()) : captured(index);
    if (slot.convention.consumed || !slot.convention.indirect) operand = out.read(operand);
    if (slot.convention.consumed) out.retain(operand);
    call.operands.push_back(slot.convention.indirect && !operand.isAddress ? out.spill(operand) : operand);
  }
  Outcome outcome =
      target ? out.callTarget(*target, call) : out.callClosure(out.read(captured(captures.slots.size())), call);
  outcome.results.push_back(outcome.threw);
  out.finish(outcome.results);
}

std::optional<Target> targetOf(Emitter &out, const SilValue &function, const std::vector<Ty> &typeArguments) {
  if (!function.callee) return std::nullopt;
  switch (function.callee->kind) {
  case Callee::Kind::Function: return findFunction(out.types, *function.callee->entity, typeArguments);
  case Callee::Kind::Requirement: return findWitness(out.types, *function.callee, typeArguments);
  default: throw Refusal("a method is used as a value, which is not supported");
  }
}

} // namespace

SilValue makeClosure(Emitter &out, const SilValue &callee, const std::vector<Ty> &typeArguments,
                     const Signature &signature, ArrayRef<SilValue> captures, bool isOnStack) {
  TypeContext &types = out.types;
  if (captures.size() > signature.parameters.size() || signature.isCoroutine)
    throw Refusal("cannot read this SIL: a closure does not fit its function");
  Captures held = {ArrayRef(signature.parameters).take_back(captures.size()), isOnStack};
  std::vector<Ty> parts;
  Values leaves;
  for (const auto [slot, operand] : llvm::zip_equal(held.slots, captures)) {
    parts.push_back(held.isByAddress(slot) ? types.builtin("RawPointer") : slot.type);
    leaves.append(operand.isAddress && !held.isByAddress(slot) ? out.read(operand).leaves : operand.leaves);
  }
  if (!callee.callee) {
    parts.push_back(callee.type);
    leaves.append(callee.leaves);
  }
  held.type = types.tuple(parts);

  SilValue closure = out.zero(types.function(isOnStack));
  if (!parts.empty()) {
    const Ty box = types.get(SwiftType::Kind::Box, {held.type});
    if (!isOnStack) out.translator.knowledge.contexts.insert(box);
    closure.leaves[1] =
        isOnStack ? out.stackBytes(out.translator.layouts.ofObject(box).stride(), 16) : out.allocateBox(held.type, box);
    out.write({held.type, leaves}, out.boxContents(held.type, closure.leaves[1]));
  }
  if (callee.callee && callee.callee->kind == Callee::Kind::SwiftDerivative) return closure;

  Signature remaining = signature;
  remaining.parameters.resize(signature.parameters.size() - captures.size());
  const Abi abi(out.translator.layouts, remaining, Abi::Form::Closure);
  const std::optional<Target> target = targetOf(out, callee, typeArguments);
  const std::string name =
      target ? Translator::nameOf(*target) + ".closure" + (isOnStack ? ".stack" : "") + std::to_string(captures.size())
             : out.translator.freshKey("closure");
  const Function &code =
      out.translator.closure(name, abi, out.location, [=](Emitter &inside, ArrayRef<Value *> arguments) {
        emitBody(inside, held, signature, remaining, target, arguments);
      });
  closure.leaves[0] = out.module().symbol(code.name);
  return closure;
}

} // namespace irxc::sil
