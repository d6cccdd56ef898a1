#pragma once

#include "analysis/value_flow.h"

namespace irxc {

/// What depends on an input (varied), what an output depends on (useful), and so what needs a derivative (active).
/// For memory these are facts about cells, never about the pointers that reach them.
class ActivityAnalysis {
public:
  using NodeId = ValueFlow::NodeId;

  /// Where an object's derivatives are kept.
  enum class Shadow : std::uint8_t {
    None,
    Own,      ///< The derivative allocates them.
    Supplied, ///< The caller passes them.
    Keyed,    ///< In a table by address, since the object's extent is unknown.
  };

  explicit ActivityAnalysis(const PointsTo &pointsTo);

  bool isVaried(NodeId node) const { return variation[node] != Variation::None; }
  bool isUseful(NodeId node) const { return usefulVia[node].has_value(); }
  bool isActive(NodeId node) const { return isVaried(node) && isUseful(node); }
  bool isVaried(const Value *value) const;
  bool isUseful(const Value *value) const;
  bool isActive(const Value *value) const { return isVaried(value) && isUseful(value); }
  /// It is varied, and some float on the way was seen as one: it is not just bytes from the caller's struct.
  bool carriesFloat(const Value *value) const;

  /// Whether a load, store, copy or `memset` has a counterpart on the derivatives.
  bool isLinear(const Operation &access) const { return linearAccesses.contains(&access); }
  /// Whether anything that `access` covers may be varied.
  bool holdsVaried(const Access &access) const;
  /// Whether these values lead to such memory, through any number of pointers.
  bool reachesVaried(llvm::ArrayRef<Value *> values) const;
  /// Whether a derivative is read from somewhere in `access`, so that each write there must update it.
  bool isTracked(const Access &access) const { return tracked[access.object].overlaps(access.extent); }
  /// Whether a value with a derivative may be written to it.
  bool isWrittenWithDerivatives(ObjectId object) const { return writtenWithDerivatives.contains(object); }
  Shadow shadowOf(ObjectId id) const;
  bool hasShadow(ObjectId object) const {
    return shadowOf(object) == Shadow::Own || shadowOf(object) == Shadow::Supplied;
  }
  bool mayHaveShadow(const Value *pointer) const;

  /// For a pointer, the activity of the memory that it leads to.
  Activity summary(Value *value) const;
  /// A shortest chain of edges from an input to a varied node.
  std::vector<ValueFlow::Edge> chainFromInput(NodeId node) const;

  const PointsTo &pointsTo;
  const FloatBits floatBits;
  const ValueFlow flow;

private:
  enum class Variation : std::uint8_t { None, Bytes, Float };

  Variation variationAfter(Variation before, const ValueFlow::Edge &edge) const;
  void findVaried();
  void findUseful();
  bool updatesSuppliedShadow(const Operation &write, const MemoryObject &object) const;
  void findLinearAccesses();

  std::vector<Variation> variation;
  // The edge by which each node was reached; a seed's leads to itself.
  std::vector<std::optional<ValueFlow::Edge>> variedVia;
  std::vector<std::optional<ValueFlow::Edge>> usefulVia;
  std::vector<ExtentIndex> tracked;
  llvm::DenseSet<const Operation *> linearAccesses;
  llvm::DenseSet<ObjectId> writtenWithDerivatives;
};

} // namespace irxc
