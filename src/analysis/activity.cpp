#include "analysis/activity.h"

namespace irxc {

ActivityAnalysis::ActivityAnalysis(const PointsTo &pointsTo)
    : pointsTo(pointsTo), floatBits(pointsTo), flow(pointsTo), variation(flow.nodes.size()),
      variedVia(flow.nodes.size()), usefulVia(flow.nodes.size()), tracked(pointsTo.objects.size()) {
  findVaried();
  findUseful();
  findLinearAccesses();
}

bool ActivityAnalysis::isVaried(const Value *value) const {
  const std::optional<NodeId> node = flow.find(value);
  return node && isVaried(*node);
}

bool ActivityAnalysis::isUseful(const Value *value) const {
  const std::optional<NodeId> node = flow.find(value);
  return node && isUseful(*node);
}

bool ActivityAnalysis::carriesFloat(const Value *value) const {
  const std::optional<NodeId> node = flow.find(value);
  return node && variation[*node] == Variation::Float;
}

// The caller's structs hold counts and pointers beside their floats, and their derivatives' copies of those must be
// left alone. So such bytes stay varied only while nothing shows them to be an integer or a pointer.
ActivityAnalysis::Variation ActivityAnalysis::variationAfter(Variation before, const ValueFlow::Edge &edge) const {
  const Value *value = flow.nodes[edge.node].value;
  if (!value)
    return flow.isCell(edge.node) && isVaried(edge.node) &&
                   pointsTo.objects[pointsTo.cells[edge.node].object].hasDerivative()
               ? variation[edge.node]
               : before;
  if (value->type.isFloat()) return Variation::Float;
  // A float that is moved byte by byte has a last one with no part of the mantissa.
  const bool isMovedPiece = value->definer && movesBytes(*value->definer) && value->type.bits() >= 8 &&
                            !value->type.isPointer() && !floatBits.isUsedAsInteger(value);
  if (floatBits.mantissaOf(value).bits.isZero() && !isMovedPiece) return Variation::None;
  if (before == Variation::Float || floatBits.becomesFloat(value)) return before;
  const bool isPlain =
      value->type.isPointer() || edge.step == ValueFlow::Step::Scramble || floatBits.isUsedAsInteger(value);
  return isPlain ? Variation::None : before;
}

void ActivityAnalysis::findVaried() {
  std::vector<NodeId> pending;
  auto reach = [&](NodeId node, Variation level, const ValueFlow::Edge &via) {
    if (level <= variation[node]) return;
    if (!isVaried(node)) variedVia[node] = via;
    variation[node] = level;
    pending.push_back(node);
  };
  for (auto [id, cell] : llvm::enumerate(pointsTo.cells)) {
    const MemoryObject &object = pointsTo.objects[cell.object];
    if (object.hasDerivative())
      reach(id, object.flatFloatBits() != 0 ? Variation::Float : Variation::Bytes, {static_cast<NodeId>(id)});
  }
  for (auto [parameter, role] :
       llvm::zip(pointsTo.program.root.entry().arguments, pointsTo.program.derivative.parameters))
    if (const std::optional<NodeId> node = flow.find(parameter);
        node && role.hasDerivative() && !parameter->type.isPointer())
      reach(*node, Variation::Float, {*node});
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const NodeId node = pending[next];
    for (const ValueFlow::Edge &edge : flow.nodes[node].out)
      if (variation[edge.node] != Variation::Float)
        reach(edge.node, variationAfter(variation[node], edge), {node, edge.step, edge.operation});
  }
}

void ActivityAnalysis::findUseful() {
  std::vector<NodeId> pending;
  auto reach = [&](NodeId node, const ValueFlow::Edge &via) {
    if (isUseful(node)) return;
    usefulVia[node] = via;
    pending.push_back(node);
  };
  for (auto [id, cell] : llvm::enumerate(pointsTo.cells))
    if (pointsTo.objects[cell.object].hasDerivative()) reach(id, {static_cast<NodeId>(id)});
  for (auto [result, role] : llvm::zip(returnedBy(pointsTo.program.root), pointsTo.program.derivative.results))
    if (const std::optional<NodeId> node = flow.find(result); node && role.hasDerivative()) reach(*node, {*node});
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < pending.size(); ++next) {
    const NodeId node = pending[next];
    // What stops variation stops usefulness too, so that an active value always has an active use.
    const bool isBarrier = !isVaried(node) && flow.nodes[node].value;
    for (const ValueFlow::Edge &edge : flow.nodes[node].in)
      if (!isBarrier || !isVaried(edge.node)) reach(edge.node, {node, edge.step, edge.operation});
  }
}

bool ActivityAnalysis::reachesVaried(llvm::ArrayRef<Value *> values) const {
  return llvm::any_of(pointsTo.reachableFrom(values),
                      [&](ObjectId object) { return holdsVaried({object, Extent::everything()}); });
}

bool ActivityAnalysis::holdsVaried(const Access &access) const {
  bool found = false;
  pointsTo.forEachCell(access, [&](CellId cell) { found |= isVaried(cell); });
  return found;
}

bool ActivityAnalysis::updatesSuppliedShadow(const Operation &write, const MemoryObject &object) const {
  if (!write.is(Opcode::Store) || object.flatFloatBits() != 0) return true;
  const Value *stored = write.operands[0];
  if (stored->type.isFloat() || isActive(stored)) return true;
  if (stored->type.isPointer() || stored->type.bits() < 32) return false;
  return stored->isConstant() ||
         !(floatBits.isUsedAsInteger(stored) || (stored->definer && scramblesBits(*stored->definer)));
}

void ActivityAnalysis::findLinearAccesses() {
  auto add = [&](const Operation &operation) {
    linearAccesses.insert(&operation);
    for (const Access &access : pointsTo.readBy(operation))
      if (holdsVaried(access)) tracked[access.object].insert(access.extent, 0);
    if (isCopy(operation) || (operation.is(Opcode::Store) && isActive(operation.operands[0])))
      for (const Access &access : pointsTo.writtenBy(operation)) writtenWithDerivatives.insert(access.object);
  };
  std::vector<const Operation *> writes;
  for (const Operation *operation : pointsTo.program.operations) {
    if (operation->is(Opcode::Load) && isActive(operation->result())) add(*operation);
    if (operation->has(Writes)) writes.push_back(operation);
  }
  // A linear copy reads derivatives, which may make earlier writes linear.
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Operation *write : llvm::reverse(writes)) {
      auto needsUpdate = [&](const Access &access) {
        const MemoryObject &object = pointsTo.objects[access.object];
        return object.hasDerivative() ? updatesSuppliedShadow(*write, object) : isTracked(access);
      };
      if (isLinear(*write) || llvm::none_of(pointsTo.writtenBy(*write), needsUpdate)) continue;
      add(*write);
      grew |= isCopy(*write);
    }
  }
}

ActivityAnalysis::Shadow ActivityAnalysis::shadowOf(ObjectId id) const {
  const MemoryObject &object = pointsTo.objects[id];
  if (object.hasDerivative()) return Shadow::Supplied;
  if (tracked[id].empty()) return Shadow::None;
  if (object.kind == MemoryObject::Kind::Slots) return Shadow::Keyed;
  return object.isAllocated() || (object.global && object.global->bytes != 0) ? Shadow::Own : Shadow::Keyed;
}

bool ActivityAnalysis::mayHaveShadow(const Value *pointer) const {
  return llvm::any_of(pointsTo.of(pointer), [&](const Address &address) { return hasShadow(address.object); });
}

Activity ActivityAnalysis::summary(Value *value) const {
  bool varied = isVaried(value);
  bool useful = isUseful(value);
  if (value->type.isPointer()) {
    for (const ObjectId object : pointsTo.reachableFrom(value))
      pointsTo.forEachCell({object, Extent::everything()}, [&](CellId cell) {
        varied |= isVaried(cell);
        useful |= isUseful(cell);
      });
  }
  if (varied) return useful ? Activity::Active : Activity::Varied;
  return useful ? Activity::Useful : Activity::None;
}

std::vector<ValueFlow::Edge> ActivityAnalysis::chainFromInput(NodeId node) const {
  std::vector<ValueFlow::Edge> chain;
  for (std::optional<ValueFlow::Edge> edge = variedVia[node]; edge && edge->node != node; edge = variedVia[node]) {
    chain.push_back(*edge);
    node = edge->node;
  }
  std::ranges::reverse(chain);
  return chain;
}

} // namespace irxc
