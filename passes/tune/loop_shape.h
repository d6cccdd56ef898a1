#pragma once

#include "analysis/polynomial.h"
#include "ir/rewrite.h"

#include <llvm/ADT/SetVector.h>

namespace irxc {

/// An innermost loop that LLVM is likely to vectorize once its `parts` are gone from it.
struct LoopShape {
  /// Operations of the body that can run later, in a loop of their own, and whose results the rest does not use.
  struct Part {
    llvm::SetVector<Operation *> operations;
    /// The carried values that they compute.
    llvm::SmallVector<std::size_t> carried;
  };

  Operation *loop;
  std::vector<Part> parts;
};

/// Nothing if the loop would stay scalar, or splitting it would not pay.
std::optional<LoopShape> shapeOf(Operation &loop, const UseCounts &uses, Polynomials &polynomials);

/// Returns the loop that holds the rest. `results` gains what replaces each of the old loop's results.
Operation &splitLoop(const LoopShape &shape, ValueMap &results);

} // namespace irxc
