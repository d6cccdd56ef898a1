#include "analysis/float_widths.h"

namespace irxc {

static unsigned setOf(unsigned bits) { return bits == 0 ? 0 : 1U << (bits / 16); }
static unsigned onlyWidth(unsigned set) { return std::has_single_bit(set) ? 16 * std::countr_zero(set) : 0; }

/// Of the active cells that `load` reads; every width if one of them may hold anything.
static unsigned widthsReadBy(const ActivityAnalysis &activity, const Operation &load) {
  unsigned widths = 0;
  for (const Access &access : activity.pointsTo.readBy(load))
    activity.pointsTo.forEachCell(access, [&](CellId id) {
      const unsigned bits = activity.pointsTo.cells[id].floatBits;
      if (activity.isVaried(id)) widths |= bits == 0 ? ~0U : setOf(bits);
    });
  return widths;
}

static bool isInCalculus(const ValueFlow::Node &node) {
  auto isCalculus = [](const ValueFlow::Edge &edge) { return edge.step == ValueFlow::Step::Calculus; };
  return llvm::any_of(node.in, isCalculus) || llvm::any_of(node.out, isCalculus);
}

/// For each node, the widths of the arithmetic that reaches it by moves along `edges`. Memory counts only at known
/// offsets, since arrays of two widths in one block seem to overlap.
template <typename Edges>
static std::vector<unsigned> widthsPassedAlong(const ActivityAnalysis &activity, Edges ValueFlow::Node::*edges) {
  const ValueFlow &flow = activity.flow;
  std::vector<unsigned> widths(flow.nodes.size());
  std::vector<ValueFlow::NodeId> pending;
  auto pass = [&](ValueFlow::NodeId to, unsigned set) {
    if (!activity.isActive(to) || (set & ~widths[to]) == 0) return;
    if (flow.isCell(to) && !activity.pointsTo.cells[to].extent.start.isExact()) return;
    widths[to] |= set;
    pending.push_back(to);
  };
  for (auto [id, node] : llvm::enumerate(flow.nodes))
    if (isInCalculus(node)) pass(id, setOf(node.value->type.bits()));
  while (!pending.empty()) {
    const ValueFlow::NodeId from = pending.back();
    pending.pop_back();
    for (const ValueFlow::Edge &edge : flow.nodes[from].*edges)
      if (edge.step == ValueFlow::Step::Move) pass(edge.node, widths[from]);
  }
  return widths;
}

FloatWidths::FloatWidths(const ActivityAnalysis &activity)
    : activity(activity), pointsTo(activity.pointsTo), classes(activity.flow.nodes.size()),
      webs(activity.flow.nodes.size()) {
  const ValueFlow &flow = activity.flow;
  for (auto [id, node] : llvm::enumerate(flow.nodes))
    for (const ValueFlow::Edge &edge : node.out) {
      if (edge.step != ValueFlow::Step::Move || !activity.isActive(id) || !activity.isActive(edge.node)) continue;
      classes.join(id, edge.node);
      if (!flow.isCell(id) && !flow.isCell(edge.node)) webs.join(id, edge.node);
    }
  classes.compress();
  webs.compress();
  classWidths.resize(classes.getNumClasses());
  webWidths.resize(webs.getNumClasses());

  for (auto [id, node] : llvm::enumerate(flow.nodes))
    if (isInCalculus(node)) note(id, setOf(node.value->type.bits()));
  madeAs = widthsPassedAlong(activity, &ValueFlow::Node::out);
  usedAs = widthsPassedAlong(activity, &ValueFlow::Node::in);
  for (auto [id, cell] : llvm::enumerate(pointsTo.cells)) {
    const MemoryObject &object = pointsTo.objects[cell.object];
    if (!object.hasDerivative()) continue;
    const Role &role = *object.role;
    if (role.mixed || (role.flat && role.floatBits == 0))
      note(id, setOf(32) | setOf(64));
    else if (object.kind == MemoryObject::Kind::Parameter)
      note(id, setOf(role.floatBits));
  }
  auto noteRoles = [&](llvm::ArrayRef<Value *> values, const std::vector<Role> &roles) {
    for (auto [value, role] : llvm::zip(values, roles))
      if (const auto node = flow.find(value); node && role.hasDerivative() && !value->type.isPointer())
        note(*node, setOf(role.floatBits == 0 && value->type.isFloat() ? value->type.bits() : role.floatBits));
  };
  noteRoles(pointsTo.program.root.entry().arguments, pointsTo.program.derivative.parameters);
  noteRoles(returnedBy(pointsTo.program.root), pointsTo.program.derivative.results);
  // With no type to go by, as behind `void *` or in IR without debug information, a parameter is not known to be
  // `mixed`. A double that is only copied from it must not take the width of its other floats.
  for (const Operation *load : pointsTo.program.operations) {
    const auto node =
        load->is(Opcode::Load) && load->result()->type.isFloat() ? flow.find(load->result()) : std::nullopt;
    auto hasNoWidth = [&](const Access &access) {
      const MemoryObject &object = pointsTo.objects[access.object];
      return object.hasDerivative() && object.role->floatBits == 0;
    };
    if (node && activity.isActive(*node) && webWidths[webs[*node]] == 0 && classWidths[classes[*node]] != 0 &&
        llvm::any_of(pointsTo.readBy(*load), hasNoWidth))
      note(*node, setOf(load->result()->type.bits()));
  }
  // Floats that are only moved have the width that their parameter's type gives.
  const std::vector<WidthSet> seen(classWidths.begin(), classWidths.end());
  for (auto [id, cell] : llvm::enumerate(pointsTo.cells))
    if (const MemoryObject &object = pointsTo.objects[cell.object]; object.hasDerivative() && seen[classes[id]] == 0)
      note(id, setOf(object.role->floatBits));
  findRecordedObjects();
}

void FloatWidths::note(ValueFlow::NodeId node, WidthSet widths) {
  classWidths[classes[node]] |= widths;
  webWidths[webs[node]] |= widths;
}

unsigned FloatWidths::of(const Value *value) const {
  const std::optional<ValueFlow::NodeId> node = activity.flow.find(value);
  if (!node) return 0;
  const unsigned bits = pointsTo.program.module.bitsOf(value->type);
  const unsigned own = value->type.isFloat() ? value->type.bits() : 0;
  WidthSet fitting = 0;
  for (const unsigned width : {16, 32, 64, 80, 128}) fitting |= bits % width == 0 ? setOf(width) : 0;
  if (const unsigned width = onlyWidth(webWidths[webs[*node]] & fitting)) return width;
  if (const unsigned width = onlyWidth(classWidths[classes[*node]] & fitting)) return width;
  if (own != 0) {
    // A union travels as a double, whichever member it holds.
    const bool mayBeOther = (madeAs[*node] & usedAs[*node] & fitting & ~setOf(own)) != 0;
    return mayBeOther && !isInCalculus(activity.flow.nodes[*node]) ? 0 : own;
  }
  if (const Operation *load = value->definedBy(Opcode::Load))
    if (const unsigned width = onlyWidth(widthsReadBy(activity, *load) & fitting)) return width;
  // Four bytes of the caller's struct that are only moved are a float, or else an integer that does not matter. Eight
  // may be one float or two.
  return bits == 32 && !activity.carriesFloat(value) && (classWidths[classes[*node]] & fitting) == 0 ? 32 : 0;
}

unsigned FloatWidths::copiedBy(const Operation &copy) const {
  WidthSet moved = 0;
  WidthSet read = 0;
  for (auto [from, to] : pointsTo.copiedCells.lookup(&copy)) {
    if (activity.isVaried(from) && activity.isUseful(to)) moved |= classWidths[classes[to]];
    if (activity.isActive(from)) read |= classWidths[classes[from]];
  }
  // A float counts even if its copy is never used: adding a zero of another width can change its adjoint's bits.
  return moved == read ? onlyWidth(moved) : 0;
}

bool FloatWidths::mayReadOtherWidths(const Operation &load) const {
  const std::optional<ValueFlow::NodeId> node = activity.flow.find(load.result());
  return node && (classWidths[classes[*node]] & widthsReadBy(activity, load) & ~setOf(of(load.result()))) != 0;
}

/// Whether every float that `copy` moves is a whole number of floats from its start.
bool FloatWidths::startsAtFloat(const Operation &copy, unsigned bits) const {
  const std::int64_t bytes = bits / 8;
  if (bits != 32 && bits != 64) return false;
  bool isInPhase = true;
  for (const Access &access : pointsTo.readBy(copy)) {
    const bool startIsAligned =
        access.extent.start.areMultiplesOf(bytes) || std::cmp_greater_equal(copy.attributes.alignment, bytes);
    pointsTo.forEachCell(access, [&](CellId id) {
      const Cell &cell = pointsTo.cells[id];
      if (!activity.isActive(id) || (cell.extent.start + access.extent.start * -1).areMultiplesOf(bytes)) return;
      const bool isPlaced = cell.extent.start.stride == 1 || cell.extent.start.areMultiplesOf(bytes);
      isInPhase &= startIsAligned && isPlaced;
    });
  }
  return isInPhase;
}

bool FloatWidths::touchesRecorded(const Operation &access) const {
  auto isRecordedAccess = [&](const Access &part) { return isRecorded(part.object); };
  return llvm::any_of(pointsTo.readBy(access), isRecordedAccess) ||
         llvm::any_of(pointsTo.writtenBy(access), isRecordedAccess);
}

void FloatWidths::findRecordedObjects() {
  std::vector<const Operation *> copies;
  for (const Operation *operation : pointsTo.program.operations) {
    auto movesActive = [&](std::pair<CellId, CellId> pair) {
      return activity.isVaried(pair.first) && activity.isUseful(pair.second);
    };
    if (isCopy(*operation) && activity.isLinear(*operation) &&
        llvm::any_of(pointsTo.copiedCells.lookup(operation), movesActive))
      copies.push_back(operation);
  }
  for (std::size_t known = -1; known != recorded.size();) {
    known = recorded.size();
    for (const Operation *copy : copies) {
      if (startsAtFloat(*copy, copiedBy(*copy)) && !touchesRecorded(*copy)) continue;
      // An object of one known width is a source that needs no records of its own.
      for (const Access &access : pointsTo.writtenBy(*copy)) recorded.insert(access.object);
      for (const Access &access : pointsTo.readBy(*copy))
        if (activity.holdsVaried(access) && pointsTo.objects[access.object].flatFloatBits() == 0)
          recorded.insert(access.object);
    }
  }
}

} // namespace irxc
