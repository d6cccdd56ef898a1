// The mirrors of an inner derivative are pointers that the runtime stores and loads out of sight. Each is also put in a
// slot of ordinary memory, and what the runtime finds is replaced by whichever visible pointer equals it.

#include "passes/differentiate/inner_runtime.h"

#include "ir/rewrite.h"
#include "ir/statements.h"
#include "passes/differentiate/runtime.h"
#include "passes/differentiate/shadow_memory.h"

namespace irxc {
namespace {

constexpr const char *unsupported = "the derivative of this operation cannot be differentiated again";

Value *slotOf(Builder &builder, Value *tape, Value *address) {
  return callRuntime(builder, Runtime::MirrorSlot, {tape, address});
}
Value *loadPointer(Builder &builder, Value *address) { return builder.load(Type::pointer(), address, 1); }
Value *isNull(Builder &builder, Value *pointer) {
  return builder.compare(Predicate::Eq, pointer, builder.module().zero(pointer->type));
}

Value *exposeGet(Builder &builder, llvm::ArrayRef<Value *> arguments) {
  Value *tape = arguments[0];
  Value *address = arguments[1];
  Value *holder = arguments[2];
  Value *pointer = arguments[3];
  Value *found = callRuntime(builder, Runtime::ExposedGet, arguments);
  auto orElse = [&](Builder &at, Value *candidate, llvm::function_ref<Value *(Builder &)> otherwise) {
    auto same = [&](Builder &) { return Values{candidate}; };
    return at
        .ifThen(at.compare(Predicate::Eq, found, candidate), same,
                [&](Builder &inside) { return Values{otherwise(inside)}; })
        .result();
  };
  auto inGlobal = [&](Builder &at) {
    Value *slot = callRuntime(at, Runtime::GlobalSlot, {tape, found});
    failIf(at, isNull(at, slot), unsupported);
    Value *shadow = loadPointer(at, slot);
    const Type bits = at.module().sizeType();
    return at.offset(shadow, at.sub(at.reinterpret(found, bits), at.reinterpret(shadow, bits)));
  };
  auto supplied = [&](Builder &at) {
    return holder == address ? inGlobal(at) : orElse(at, loadPointer(at, holder), inGlobal);
  };
  return orElse(builder, pointer,
                [&](Builder &at) { return orElse(at, loadPointer(at, slotOf(at, tape, address)), supplied); });
}

void exposeCopy(Builder &builder, llvm::ArrayRef<Value *> arguments) {
  Value *tape = arguments[0];
  Value *to = arguments[1];
  Value *from = arguments[2];
  Value *holder = arguments[3];
  const std::int64_t stride = builder.module().pointerBits / 8;
  Value *count = builder.apply(Opcode::UDiv, {builder.resize(arguments[4], Type::integer(64)), builder.i64(stride)});
  repeat(builder, count, [&](Builder &at, Value *trip) {
    Value *index = at.select(at.compare(Predicate::ULt, to, from), trip, at.sub(at.sub(count, at.i64(1)), trip));
    Value *mirror = loadPointer(at, slotOf(at, tape, at.offset(from, index, stride)));
    if (holder != from)
      mirror = at.select(isNull(at, mirror), loadPointer(at, at.offset(holder, index, stride)), mirror);
    at.store(mirror, slotOf(at, tape, at.offset(to, index, stride)), 1);
  });
  callRuntime(builder, Runtime::ExposedCopy, arguments);
}

/// Whether it moves one value's derivative between the table and a stack slot, in whole floats or doubles.
bool movesOneKeyed(const Operation &call) {
  if (!callsRuntime(call, Runtime::KeyedRead) && !callsRuntime(call, Runtime::KeyedWrite)) return false;
  return call.operands[3]->definedBy(Opcode::Alloca) && call.operands[4]->asInteger().value_or(1) % 4 == 0;
}

/// In pieces, since the table is in pages.
void exposeKeyed(Builder &builder, const Operation &call) {
  const std::int64_t bytes = *call.operands[4]->asInteger();
  const std::int64_t piece = bytes % 8 == 0 ? 8 : 4;
  for (std::int64_t at = 0; at < bytes; at += piece) {
    Value *own = builder.offset(call.operands[3], builder.size(at));
    Value *keyed =
        callRuntime(builder, Runtime::KeyedSlot,
                    {call.operands[1], builder.offset(call.operands[2], builder.size(at)), builder.size(piece)});
    // The table starts each call empty, and must be seen to.
    for (std::int64_t half = 0; half < piece; half += 4) {
      Value *place = builder.offset(keyed, builder.size(half));
      Value *isNew = callRuntime(builder, Runtime::IsFirstUse, {call.operands[1], place});
      builder.ifThen(builder.compare(Predicate::Ne, isNew, builder.size(0)), [&](Builder &inside) {
        inside.clear(place, inside.size(4));
        return Values();
      });
    }
    const bool isRead = callsRuntime(call, Runtime::KeyedRead);
    builder.copy(isRead ? own : keyed, isRead ? keyed : own, builder.size(piece));
  }
}

/// Byte by byte, since it may start and end anywhere in the table's pages.
void exposeClear(Builder &builder, const Operation &call) {
  repeat(builder, builder.resize(call.operands[4], Type::integer(64)), [&](Builder &at, Value *trip) {
    Value *address = at.offset(call.operands[2], trip, 1);
    at.clear(callRuntime(at, Runtime::KeyedSlot, {call.operands[1], address, at.size(1)}), at.size(1));
  });
}

/// A use of the runtime's table where a pointer turns out to have no shadow, which is seldom.
bool isFallback(const Operation &call) {
  using enum Runtime;
  if (llvm::none_of(std::array{KeyedRead, KeyedWrite, CopyTangents, ReverseCopy},
                    [&](Runtime function) { return callsRuntime(call, function); }))
    return false;
  const Operation *choice = call.block->parent;
  return choice && choice->remark == shadowTestRemark && call.block != &choice->body();
}

/// Returns whether `call` is replaced.
bool expose(Operation &call, ValueMap &replacements) {
  Builder builder = Builder::before(call);
  const llvm::ArrayRef<Value *> arguments = call.callArguments();
  if (callsRuntime(call, Runtime::MirrorGet)) {
    replacements[call.result()] = exposeGet(builder, arguments);
  } else if (callsRuntime(call, Runtime::MirrorSet)) {
    builder.store(arguments[3], slotOf(builder, arguments[0], arguments[1]), 1);
    callRuntime(builder, Runtime::ExposedSet, arguments);
  } else if (callsRuntime(call, Runtime::MirrorCopy)) {
    exposeCopy(builder, arguments);
  } else if (callsRuntime(call, Runtime::AddGlobal)) {
    callRuntime(builder, Runtime::ExposedGlobal, arguments);
    builder.store(arguments[3], callRuntime(builder, Runtime::GlobalSlot, {arguments[0], arguments[3]}), 1);
  } else if (movesOneKeyed(call)) {
    exposeKeyed(builder, call);
  } else if (callsRuntime(call, Runtime::KeyedWrite) && arguments[2]->isZero()) {
    exposeClear(builder, call);
  } else if (isFallback(call)) {
    callRuntime(builder, Runtime::Fail,
                runtimeMessage(builder.module(), call.location,
                               "moving floats of unknown width in memory that came with no derivative cannot be "
                               "differentiated twice"));
  } else {
    return false;
  }
  return true;
}

} // namespace

Value *addressHandedToRuntime(const Operation &operation) {
  if (callsRuntime(operation, Runtime::Watch)) return operation.callArguments()[1];
  return callsRuntime(operation, Runtime::FreeLater) ? operation.callArguments()[2] : nullptr;
}

Values addressesHandedToRuntime(llvm::ArrayRef<Function *> copies, const Derivative &derivative) {
  Values addresses;
  if (derivative.mode != Derivative::Mode::Jvp) return addresses;
  for (Function *function : copies)
    walk(function->entry(), [&](const Operation &operation) {
      if (Value *address = addressHandedToRuntime(operation)) addresses.push_back(address);
    });
  return addresses;
}

void refuseUnwatchedMirrors(const Derivation &derivation) {
  const Analyses &known = derivation.known;
  llvm::DenseSet<ObjectId> watched;
  for (const Operation *call : known.program.operations)
    if (callsRuntime(*call, Runtime::Watch))
      for (const Address &address : known.pointsTo.of(addressHandedToRuntime(*call))) watched.insert(address.object);
  for (const Operation *write : known.program.operations)
    for (const Access &part : known.pointsTo.writtenBy(*write))
      if (watched.contains(part.object) && known.needs.writesMirror(*write) && !known.needs.holdsMirrors(part.object))
        known.program.refuse(*write, "checkpoints of this pointer cannot be differentiated again",
                             "leave out tape-budget");
}

bool hasCheckpoints(llvm::ArrayRef<Function *> copies) {
  return llvm::any_of(copies, [](Function *function) {
    return llvm::any_of(operationsOf(function->entry()),
                        [](const Operation *call) { return callsRuntime(*call, Runtime::Watch); });
  });
}

bool exposeInnerRuntime(llvm::ArrayRef<Function *> copies) {
  bool usesRuntime = false;
  for (Function *function : copies) {
    ValueMap replacements;
    std::vector<Operation *> replaced;
    for (Operation *call : operationsOf(function->entry())) {
      usesRuntime |= callsRuntime(*call, Runtime::Enter);
      if (call->is(Opcode::Call) && expose(*call, replacements)) replaced.push_back(call);
    }
    replaceUses(*function, replacements);
    for (Operation *call : replaced) call->erase();
  }
  return usesRuntime;
}

} // namespace irxc
