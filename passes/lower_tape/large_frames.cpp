#include "passes/lower_tape/large_frames.h"

#include "ir/rewrite.h"
#include "passes/differentiate/runtime.h"
#include "targets/x86/huge_functions.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

namespace irxc {
namespace {

using Users = llvm::SmallVector<Operation *, 2>;

/// Each result that goes unused for long, with its users from then on.
llvm::MapVector<Value *, Users> waitingValues(Function &function) {
  llvm::MapVector<Value *, Users> waiting;
  llvm::DenseMap<const Value *, unsigned> lastSeen;
  unsigned now = 0;
  walk(function, [&](Operation &operation) {
    ++now;
    for (Value *operand : operation.operands) {
      const auto seen = lastSeen.find(operand);
      if (seen == lastSeen.end()) continue;
      if (now - std::exchange(seen->second, now) > x86::longLife || waiting.contains(operand))
        waiting[operand].push_back(&operation);
    }
    if (operation.is(Opcode::Alloca) || (operation.is(Opcode::PtrAdd) && operation.operands[1]->isConstant())) return;
    for (const Value *result : operation.results) lastSeen[result] = now;
  });
  return waiting;
}

} // namespace

void moveLargeFrameToTape(Function &function) {
  // An exception would take the tape with it.
  if (!function.has(Trait::NoUnwind) || function.blocks.size() != 1) return;
  const llvm::MapVector<Value *, Users> waiting = waitingValues(function);
  if (waiting.size() <= x86::mostLongLived) return;

  auto roomFor = [&](const Value *value) { return llvm::alignTo(function.module->bytesOf(value->type), 8); };
  std::uint64_t bytes = 0;
  for (const Value *value : waiting.keys()) bytes += roomFor(value);
  Builder start = Builder::atStart(function.entry());
  Value *tape = callRuntime(start, Runtime::Enter, {});
  Value *frame = callRuntime(start, Runtime::Push, {tape, start.size(static_cast<std::int64_t>(bytes))});
  frame->definer->remark = "for the values that wait long for the reverse sweep";

  llvm::DenseSet<const Block *> homes;
  for (const auto &[value, users] : waiting) {
    homes.insert(value->block());
    bytes -= roomFor(value);
    auto slot = [&](Builder &at) { return at.offset(frame, at.size(static_cast<std::int64_t>(bytes))); };
    // LLVM would hand a plain store's value to the load.
    Builder after = Builder::after(*value->definer);
    after.store(value, slot(after), 1).attributes.flags.set(Flag::Volatile);
    // One load for all the users would stay on the stack between them.
    const Operation *last = nullptr;
    Value *loaded = nullptr;
    for (Operation *user : users) {
      if (Operation *place = ancestorIn(value->block(), user); place != std::exchange(last, place)) {
        Builder before = Builder::before(*place);
        loaded = before.load(value->type, slot(before), 1);
        loaded->definer->attributes.flags.set(Flag::Volatile);
        loaded->linear = value->linear;
      }
      llvm::replace(user->operands, value, loaded);
    }
  }
  for (Operation *operation : operationsOf(function)) {
    // LLVM would put a long sum's additions after the last of its terms.
    if (!loopAround(*operation) || homes.contains(operation->block))
      operation->attributes.fastMath.set(FastMath::Reassoc, false);
    Builder before = Builder::before(*operation);
    if (operation->is(Opcode::Return)) callRuntime(before, Runtime::Leave, tape);
  }
}

} // namespace irxc
