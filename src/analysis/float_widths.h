#pragma once

#include "analysis/activity.h"

#include <llvm/ADT/IntEqClasses.h>

namespace irxc {

/// Adding adjoints needs the width of the floats in them, which a copy or an integer does not show. It is taken from
/// the arithmetic that makes or uses the same bytes; where that disagrees, widths are recorded at run time.
class FloatWidths {
public:
  explicit FloatWidths(const ActivityAnalysis &activity);

  /// In bits, for an active value; 0 if it is unknown, or the value holds only a piece of a float.
  unsigned of(const Value *value) const;
  /// The one width of the floats that a linear copy may move; 0 if they differ or none is known.
  unsigned copiedBy(const Operation &copy) const;
  /// Whether lanes of `load` that nothing uses may hold active floats of another width than its result's.
  bool mayReadOtherWidths(const Operation &load) const;
  /// Whether the widths of this object's adjoints are recorded at run time.
  bool isRecorded(ObjectId object) const { return recorded.contains(object); }
  bool touchesRecorded(const Operation &access) const;

private:
  /// A bit for each width.
  using WidthSet = unsigned;

  void note(ValueFlow::NodeId node, WidthSet widths);
  bool startsAtFloat(const Operation &copy, unsigned bits) const;
  void findRecordedObjects();

  const ActivityAnalysis &activity;
  const PointsTo &pointsTo;
  /// Nodes that hand bytes to each other, and those that do so without passing through memory.
  llvm::IntEqClasses classes;
  llvm::IntEqClasses webs;
  std::vector<WidthSet> classWidths;
  std::vector<WidthSet> webWidths;
  /// By node: the widths of the arithmetic that its bytes may come from, and go to.
  std::vector<WidthSet> madeAs;
  std::vector<WidthSet> usedAs;
  llvm::DenseSet<ObjectId> recorded;
};

} // namespace irxc
