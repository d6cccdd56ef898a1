#pragma once

#include "ir/module.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

namespace irxc {

/// The structured code that one derivative covers: its primal, and what that calls directly on paths that return.
class Subprogram {
public:
  Subprogram(Function &root, const Derivative &derivative);

  /// The function that `call` enters, if the analyses follow it there.
  static Function *bodyOf(const Operation &call);
  /// Whether the caller may go on to return after `call` throws.
  bool isCaught(const Operation &call) const { return caught.contains(&call); }

  /// Visits each pair of values such that `operation` hands the first on as the second.
  static void forEachTransfer(Operation &operation, llvm::function_ref<void(Value *from, Value *to)> visit);

  /// An error at `operation`, with a note for each call on the way to it from the root.
  [[noreturn]] void refuse(const Operation &operation, const std::string &message, const std::string &hint = "") const;

  Function &root;
  const Derivative &derivative;
  Module &module;
  /// The root first.
  llvm::SetVector<Function *> functions;
  std::vector<Operation *> operations;
  llvm::DenseMap<const Function *, llvm::SmallVector<Operation *, 1>> callers;
  /// For each value, all that `operations` handed on as it when they were listed.
  llvm::DenseMap<const Value *, Values> sources;

private:
  void add(Function &function, bool withExits);

  llvm::DenseSet<const Operation *> caught;
  llvm::DenseSet<const Function *> exitsIncluded;
};

/// The values that a structured function returns.
inline Values &returnedBy(Function &function) { return function.entry().terminator().operands; }

/// Whether the exception of an `unwind` call only passes through, so that its caller does not return.
bool leavesWhenUnwound(const Operation &call);

/// Whether `operation` is a call of a function with this trait.
bool calls(const Operation &operation, Trait trait);

} // namespace irxc
