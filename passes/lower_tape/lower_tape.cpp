// A push becomes stores into a record that the runtime hands out, and its pop loads from the same record.

#include "ir/current_function.h"
#include "ir/rewrite.h"
#include "passes/differentiate/parking.h"
#include "passes/differentiate/runtime.h"
#include "passes/lower_tape/large_frames.h"
#include "passes/lower_tape/parked_blocks.h"
#include "passes/lower_tape/written_extents.h"
#include "passes/passes.h"

#include <numeric>

namespace irxc {
namespace {

/// The top of the tape moves by multiples of this, from a start that is only as aligned as a pointer.
constexpr std::int64_t granule = 8;

struct Record {
  llvm::SmallVector<std::int64_t> offsets;
  std::int64_t bytes = 0;
};

/// The largest first, so that no padding is needed.
Record layOut(const Module &module, llvm::ArrayRef<Value *> values) {
  auto sizeOf = [&](std::size_t index) {
    return static_cast<std::int64_t>(llvm::PowerOf2Ceil(module.bytesOf(values[index]->type)));
  };
  llvm::SmallVector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(-sizeOf(index), index); });
  Record record = {.offsets = llvm::SmallVector<std::int64_t>(values.size())};
  for (const std::size_t index : order)
    record.offsets[index] = std::exchange(record.bytes, record.bytes + sizeOf(index));
  record.bytes = llvm::alignTo(record.bytes, granule);
  return record;
}

void lowerPush(Builder &builder, const Operation &push) {
  const llvm::ArrayRef<Value *> values = llvm::ArrayRef(push.operands).drop_front();
  const Record record = layOut(builder.module(), values);
  Value *start = callRuntime(builder, Runtime::Push, {push.operands[0], builder.size(record.bytes)});
  for (auto [value, offset] : llvm::zip(values, record.offsets))
    builder.store(value, builder.offset(start, builder.size(offset)), 1, push.attributes.aliasClass);
}

void lowerPop(Builder &builder, const Operation &pop, ValueMap &replacements) {
  const Record record = layOut(builder.module(), pop.results);
  Value *start = callRuntime(builder, Runtime::Pop, {pop.operands[0], builder.size(record.bytes)});
  for (auto [value, offset] : llvm::zip(pop.results, record.offsets)) {
    Value *loaded = replacements[value] =
        builder.load(value->type, builder.offset(start, builder.size(offset)), 1, pop.attributes.aliasClass);
    loaded->name = value->name;
    loaded->linear = value->linear;
  }
}

/// A count of trips is wider than i686's sizes. What does not fit stays more than the runtime can allocate.
Value *asSize(Builder &builder, Value *bytes) {
  const Type type = builder.module().sizeType();
  if (bytes->type.bits() > type.bits()) {
    Value *half = builder.module().integer(bytes->type, std::int64_t{1} << (type.bits() - 1));
    bytes = builder.select(builder.compare(Predicate::ULt, bytes, half), bytes, half);
  }
  return builder.resize(bytes, type);
}

Value *lowerBlock(Builder &builder, const Operation &operation) {
  const auto alignment = std::max(static_cast<std::int64_t>(operation.attributes.alignment), granule);
  const std::int64_t mostAhead = alignment - builder.module().pointerBits / 8;
  Value *padded = builder.add(asSize(builder, operation.operands[1]), builder.size(mostAhead + granule - 1));
  Value *bytes = builder.apply(Opcode::And, {padded, builder.size(-granule)});
  Value *start = callRuntime(builder, operation.is(Opcode::TapeReserve) ? Runtime::Reserve : Runtime::Pop,
                             {operation.operands[0], bytes});
  if (mostAhead > 0) {
    Value *ahead = builder.sub(builder.size(0), builder.reinterpret(start, bytes->type));
    start = builder.offset(start, builder.apply(Opcode::And, {ahead, builder.size(alignment - 1)}));
  }
  start->name = operation.result()->name;
  return start;
}

} // namespace

void lowerTape(Module &module) {
  boundWrittenExtents(module);
  for (Function &function : module.functions) {
    const CurrentFunction current(function.name);
    ValueMap replacements;
    std::vector<Operation *> lowered;
    for (Operation *operation : operationsOf(function)) {
      Builder builder = Builder::before(*operation);
      if (operation->is(Opcode::TapePush))
        lowerPush(builder, *operation);
      else if (operation->is(Opcode::TapePop))
        lowerPop(builder, *operation, replacements);
      else if ((operation->is(Opcode::TapeReserve) || operation->is(Opcode::TapeRelease)) &&
               !isParked(operation->attributes))
        replacements[operation->result()] = lowerBlock(builder, *operation);
      else
        continue;
      lowered.push_back(operation);
    }
    replaceUses(function, replacements);
    for (Operation *operation : lowered) operation->erase();
    lowerParkedBlocks(function);
    if (function.derivative || !lowered.empty()) moveLargeFrameToTape(function);
  }
}

} // namespace irxc
