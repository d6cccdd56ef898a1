#pragma once

// The making of one derivative, from private copies of the functions that it covers, which each step changes in place:
//
//   specialize -> refuse -> add shadows -> linearize -> (forward mode ends) -> transpose and fuse -> plan -> tape

#include "analysis/analyses.h"
#include "bridge/global_types.h"
#include "ir/rewrite.h"
#include "passes/differentiate/differentiate.h"

#include <llvm/ADT/MapVector.h>

namespace irxc {

/// Where the derivative of what a pointer addresses is.
struct ShadowPlace {
  Value *pointer = nullptr;
  /// At run time it equals `pointer` where that has no shadow.
  Value *shadow = nullptr;
  /// The i1 that tells whether it has one; null if it always does.
  Value *isShadowed = nullptr;
  /// Where it has none, the derivative is in the runtime's table rather than zero.
  bool isKeyed = false;
  /// There may be pointers, counts or adjoints of another width here, whose bits must stay as they are.
  bool holdsOthers = false;
  /// The widths of the adjoints here are recorded at run time.
  bool isRecorded = false;
  unsigned aliasClass = 0;
};

/// What a load, store, copy or `memset` of derivatives stands for.
struct LinearAccess {
  /// Of the floats that it moves; 0 if unknown.
  unsigned floatBits = 0;
  ShadowPlace from;
  ShadowPlace to;
  const Operation *primal = nullptr;
};

/// A function of loops that will become calls of the BLAS.
struct Product {
  struct Matrix {
    llvm::SmallVector<const Operation *> accesses;
    bool isActive = false;
    /// The reverse sweep finds it as the forward one did.
    bool lasts = false;
  };

  /// Two factors and the result.
  std::array<Matrix, 3> matrices;
};

/// They cost a parse of the host module, so the first derivative that needs them leaves them for the rest.
using GlobalLayouts = std::optional<GlobalTypes>;

struct Derivation {
  /// `copies` are private to this derivative, its root first.
  Derivation(llvm::ArrayRef<Function *> copies, const Derivative &derivative, const DifferentiateOptions &options,
             GlobalLayouts &layouts, bool isFinal);

  bool isForward() const { return known.program.derivative.mode == Derivative::Mode::Jvp; }
  /// The copy that a call enters; null for any other operation.
  Function *copyCalledBy(const Operation &operation) const;
  Value *tapeAt(const Builder &builder) const { return tapes.at(builder.block->function); }
  /// An operation with no regions that acts on tangents alone.
  bool isLinear(const Operation &operation) const;
  /// Gives `builder` the float modes of derivative code.
  Builder forDerivatives(Builder builder) const;
  /// The width of the floats in a tangent; 0 if unknown.
  unsigned floatBitsOf(const Value *tangent) const {
    return floatBits.lookup_or(tangent, tangent->type.isFloat() ? tangent->type.bits() : 0);
  }
  /// A number that no tape operation has.
  std::int64_t newTapeNumber() { return nextTapeNumber++; }

  const DifferentiateOptions &options;
  GlobalLayouts &layouts;
  Module &module;
  Function &root;
  const llvm::SetVector<Function *> functions;
  const Analyses known;
  /// The operations that `known` covers, as against those added since.
  const llvm::DenseSet<const Operation *> originals;
  /// Whether derivative code must leave the floating-point environment as it finds it.
  const bool isStrict;
  /// Whether accesses get alias classes, which only loops repay.
  const bool separatesAccesses;
  /// Whether it is not differentiated again.
  const bool isFinal;

  /// Each function's parameter for the runtime's state.
  llvm::DenseMap<const Function *, Value *> tapes;
  /// The shadow or tangent parameter that goes with a parameter of the root.
  ValueMap rootCompanions;
  ValueMap tangents;
  Warnings warnings;
  /// Those of each direction after the first.
  std::vector<ValueMap> furtherTangents;
  /// The reverse sweep of each function but the root, where it has one.
  std::vector<Function *> reverseFunctions;
  /// The shadow of each pointer that needs one, symbols aside.
  ValueMap shadows;
  llvm::DenseMap<std::pair<const Function *, const Value *>, Value *> globalShadows;
  /// Operations of the forward sweep that only derivative code uses.
  llvm::DenseSet<const Operation *> auxiliary;
  /// Each load of a mirror from the caller's derivative, and the load of the pointer itself.
  llvm::DenseMap<const Operation *, const Operation *> mirrorLoads;
  llvm::DenseMap<const Operation *, LinearAccess> accesses;
  /// The width of the floats in each tangent that is not simply of its own type's.
  llvm::DenseMap<const Value *, unsigned> floatBits;
  /// Pushes and pops of tangents, on the tape of an inner derivative.
  llvm::DenseSet<const Operation *> linearTapeOperations;
  /// Linear operations that stand for integer arithmetic: no derivative may cross them.
  llvm::DenseSet<const Operation *> barriers;
  llvm::MapVector<Function *, Product> products;

private:
  std::int64_t nextTapeNumber = 0;
};

/// Above those of all the module's tape operations.
std::int64_t firstFreeTapeNumber(Module &module);

/// Copies `primal`, and what it calls on paths that return, under names that start with `stem`. The root is first.
std::vector<Function *> specialize(Function &primal, const std::string &stem);

/// Throws an `Error` at the first thing whose derivative could come out wrong.
void refuseUnsupported(const Derivation &derivation);

/// Gives each function the tape, and computes the shadow of each pointer through which derivatives move.
void addShadows(Derivation &derivation);
Value *shadowOf(const Derivation &derivation, const Builder &at, Value *pointer);

/// Adds the tangent code, whose values are marked linear.
void linearize(Derivation &derivation);

/// Leaves a root that returns its results, then the tangents of its outputs.
void finishForwardMode(Derivation &derivation);
/// Leaves a root that takes the adjoints of its outputs last, and returns its results, then the adjoints of its inputs.
void finishReverseMode(Derivation &derivation);

/// The size of the block that a call of an allocator asks for.
Value *bytesAllocatedBy(Builder &builder, const Operation &call);

/// A push, a pop, a reserve or a release.
bool usesTape(const Operation &operation);

/// A stack slot that lasts until its function returns.
bool lastsForCall(const Operation &alloca);

} // namespace irxc
