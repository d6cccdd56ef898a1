#pragma once

#include "analysis/activity.h"

namespace irxc {

/// Which pointers need their shadows computed, and which writes must record a pointer's shadow (its mirror) for a
/// later load: those that lead to the address of a linear access.
class ShadowNeeds {
public:
  using Objects = llvm::DenseSet<ObjectId>;

  /// `holders` keep their mirrors in their own shadows, and other objects in the runtime's table.
  ShadowNeeds(const ActivityAnalysis &activity, llvm::ArrayRef<Value *> alsoNeeded, Objects holders);

  bool needsShadow(const Value *value) const { return needed.contains(value); }
  bool writesMirror(const Operation &write) const { return mirrorWrites.contains(&write); }
  bool holdsMirrors(ObjectId object) const { return holders.contains(object); }
  /// Whether the mirrors at `address` are in its shadow.
  bool hasMirrorsInShadow(const Value *address) const {
    return llvm::any_of(pointsTo.of(address), [&](const Address &target) { return holdsMirrors(target.object); });
  }
  /// Whether a write moves no pointer of the program's, so that its bytes are their own mirrors.
  bool isPlain(const Operation &write) const { return !movesPointers(write); }
  /// The loads whose results need shadows, and the copies that move mirrors.
  llvm::ArrayRef<const Operation *> mirrorReads() const { return reads; }
  /// Whether a load's shadow is always in the caller's derivative of the memory that it reads.
  bool isSuppliedByCaller(const Operation &load) const;
  /// Whether a pointer whose shadow is needed is read from this part of this very object.
  bool holdsNeededPointer(const Access &access) const { return loadedPointers[access.object].overlaps(access.extent); }

private:
  void need(const Value *value);
  void needSources(const Value &value);
  void readMirrors(const Operation &read);
  bool isMirrored(const Access &access) const;
  bool movesPointers(const Operation &write) const;

  const ActivityAnalysis &activity;
  const PointsTo &pointsTo;
  Objects holders;
  std::vector<const Operation *> reads;
  llvm::DenseSet<const Value *> needed;
  llvm::SmallVector<const Value *> pending;
  llvm::DenseSet<const Operation *> mirrorWrites;
  std::vector<ExtentIndex> mirrored;
  std::vector<ExtentIndex> loadedPointers;
  bool readsOutside = false;
  bool writesOutside = false;
};

/// With as many holders as can be proved safe, if `mayHold`.
ShadowNeeds findShadowNeeds(const ActivityAnalysis &activity, llvm::ArrayRef<Value *> alsoNeeded, bool mayHold);

} // namespace irxc
