#pragma once

// Edits that many passes share. irx keeps no use lists: a pass gathers its replacements and applies them in one walk.

#include "ir/builder.h"

#include <llvm/ADT/DenseMap.h>

namespace irxc {

using ValueMap = llvm::DenseMap<Value *, Value *>;
using UseCounts = llvm::DenseMap<const Value *, unsigned>;

UseCounts countUses(Function &function);

/// What `value` is replaced by in the end: replacements may chain.
Value *resolve(const ValueMap &replacements, Value *value);
void replaceUses(Function &function, const ValueMap &replacements);
void replaceUses(Block &block, const ValueMap &replacements);

/// Copies `operation` and its regions. Operands go through `copies`, which gains what the copy defines.
Operation &cloneOperation(Builder &builder, Operation &operation, ValueMap &copies);
/// A copy under a new name, private to the module.
Function &cloneFunction(Function &function, const std::string &name, ValueMap &copies);

/// Whether it must run even if its results are unused. What its regions hold does not count.
bool mustRun(const Operation &operation);
/// Whether its results depend on its operands alone, and running it again or not at all changes nothing.
bool isPure(const Operation &operation);
/// Whether `inner` is `outer`, or a region nested in it.
bool encloses(const Block &outer, const Block *inner);
/// The innermost loop of its function that holds `operation`, if any.
const Operation *loopAround(const Operation &operation);
/// The operation of `block` that is `operation` or holds it.
template <typename Op> Op *ancestorIn(const Block *block, Op *operation) {
  while (operation->block != block) operation = operation->block->parent;
  return operation;
}

/// Removes unreachable blocks, and the operations, block arguments and region results that nothing needs.
void removeDeadCode(Function &function);

} // namespace irxc
