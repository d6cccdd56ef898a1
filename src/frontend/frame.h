#pragma once

#include "frontend/program.h"
#include "ir/statements.h"

namespace irxc {

/// A function being generated, seen as its source signature has it. Here a scalar is its value, and anything else is
/// the address of its bytes.
class Frame {
public:
  /// Starts the function `signature.symbol`, and sets each `Passing` of `signature`.
  Frame(Program &program, SourceFunction &signature, Convention convention, const Function &like);
  /// Starts the body of a declaration that `signature` describes.
  Frame(Program &program, const SourceFunction &signature, Function &function);

  /// Room on the stack for one call of this function.
  Value *slot(const SourceType &type);
  Value *zeroedSlot(const SourceType &type);
  /// A slot that holds `value`.
  Value *spill(Builder &at, const SourceType &type, Value *value);
  /// Zeroed room for `count` elements, which lasts until this function ends. `count` is an i64.
  Value *allocate(Value *count, const SourceType &element);
  /// From now on `allocate` gives memory that the thread keeps between calls, and does not zero it. Derivatives cannot
  /// flow through that.
  void useWorkspace();
  /// Where to build this function's result, if that is no scalar; otherwise null.
  Value *resultAddress();

  /// Calls with the IR's parameters, counted as after `detuple`. If it throws, what was allocated is freed.
  Values call(Builder &at, const Function &callee, llvm::ArrayRef<Value *> leaves);
  /// A result that is no scalar is built at `resultAt`. Null if there is none.
  Value *call(Builder &at, const SourceFunction &callee, llvm::ArrayRef<Value *> values, Value *resultAt);
  /// Ends the program with `message` if `condition` holds.
  void failIf(Value *condition, const std::string &message);
  void finish(Value *result);

  Program &program;
  Function &function;
  Builder builder;
  /// One for each parameter in the source.
  Values arguments;

private:
  Value *stackBytes(std::uint64_t bytes, std::uint64_t alignment);
  Value *gather(Builder &at, const SourceType &type, const Passing &passing, llvm::ArrayRef<Value *> leaves, Value *to);
  void scatter(Builder &at, const SourceType &type, const Passing &passing, Value *value, const Types &types,
               Values &leaves);
  void freeAll(Builder &at, llvm::ArrayRef<Value *> blocks);

  const SourceFunction &signature;
  Values parameterLeaves;
  Values heapBlocks;
  /// One of the `heapBlocks`, if it is set.
  Value *workspace = nullptr;
  Value *ownResult = nullptr;
};

/// Reads a scalar; for any other type, gives `address` itself.
Value *loadValue(Builder &builder, const SourceType &type, Value *address);
void storeValue(Builder &builder, const SourceType &type, Value *value, Value *address);
/// The pointer itself, or a slice's.
Value *addressIn(Builder &builder, const SourceType &type, Value *value);

} // namespace irxc
