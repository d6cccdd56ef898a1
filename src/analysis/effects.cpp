#include "analysis/effects.h"

namespace irxc {

Effects::Effects(const ActivityAnalysis &activity)
    : pointsTo(activity.pointsTo), aliasClasses(pointsTo.objects.size()) {
  assignRegions(activity);
  summarizeFunctions();
  for (const Operation *operation : pointsTo.program.operations) {
    if (operation->attributes.aliasClass >= firstSourceAliasClass)
      sourceClasses[operation] = operation->attributes.aliasClass;
    for (const bool writing : {false, true}) {
      if (!operation->has(writing ? Writes : Reads)) continue;
      const Regions reached = regionsAt(writing ? addressWritten(*operation) : addressRead(*operation));
      for (const Region region : reached) aliasClasses.join(reached[0], region);
    }
  }
  shadowClasses = aliasClasses;
  std::optional<Region> supplied;
  for (auto [id, object] : llvm::enumerate(pointsTo.objects))
    if (object.hasDerivative() && !object.role->isolated)
      supplied = shadowClasses.join(regionOf(id), supplied.value_or(regionOf(id)));
  shadowClasses.compress();
  aliasClasses.compress();
}

void Effects::assignRegions(const ActivityAnalysis &activity) {
  std::optional<Region> withDerivatives;
  llvm::SetVector<ObjectId> visible;
  for (auto [id, object] : llvm::enumerate(pointsTo.objects)) {
    const bool isParameter = object.kind == MemoryObject::Kind::Parameter;
    const bool standsAlone =
        isParameter && (object.role->isolated ||
                        pointsTo.program.root.parameters[object.parameter].traits.has(ParameterTrait::NoAlias));
    Region region = id;
    if (object.hasDerivative() && !standsAlone)
      region = *(withDerivatives = withDerivatives.value_or(id));
    else if (object.role && !standsAlone)
      region = PointsTo::unknown;
    else if (object.global && !object.isReadOnly() && !activity.hasShadow(id) && object.mayBeAddressed)
      region = PointsTo::unknown;
    else if (object.isAllocated() && (object.escapes || object.mayBeAddressed) && !activity.hasShadow(id))
      region = PointsTo::unknown;
    regions.push_back(region);
    if (!object.isAllocated() || object.escapes) visible.insert(id);
  }
  for (const ObjectId object : pointsTo.reachableFrom(returnedBy(pointsTo.program.root))) visible.insert(object);
  for (std::size_t index = 0; index < visible.size(); ++index) {
    outliving.insert(regionOf(visible[index]));
    pointsTo.forEachCell({visible[index], Extent::everything()}, [&](CellId cell) {
      for (const Address &address : pointsTo.cells[cell].contents) visible.insert(address.object);
    });
  }
}

void Effects::summarizeFunctions() {
  for (const Function *function : pointsTo.program.functions) summaries[function];
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Operation *operation : llvm::reverse(pointsTo.program.operations)) {
      const Function *function = operation->block->function;
      if (!pointsTo.program.callers.contains(function)) continue;
      Summary &summary = summaries[function];
      grew |= summary.reads.set_union(readBy(*operation));
      grew |= summary.writes.set_union(writtenBy(*operation));
      grew |= summary.frees.set_union(freedBy(*operation));
    }
  }
}

Regions Effects::regionsAt(const Value *pointer) const {
  Regions found;
  for (const Address &address : pointsTo.of(pointer)) found.insert(regionOf(address.object));
  if (found.empty()) found.insert(PointsTo::unknown);
  return found;
}

unsigned Effects::aliasClassOf(const Value *pointer) const { return 1 + aliasClasses[regionsAt(pointer)[0]]; }

unsigned Effects::shadowClassOf(const Value *pointer) const {
  return 1 + aliasClassCount() + shadowClasses[regionsAt(pointer)[0]];
}

Regions Effects::freedBy(const Operation &operation) const {
  if (const Function *callee = Subprogram::bodyOf(operation)) return summaries.at(callee).frees;
  return calls(operation, Trait::Frees) && !pointsTo.of(operation.operands[1]).empty()
             ? regionsAt(operation.operands[1])
             : Regions();
}

Regions Effects::touchedBy(const Operation &operation, bool writing) const {
  if (operation.has(writing ? Writes : Reads)) {
    Regions found = regionsAt(writing ? addressWritten(operation) : addressRead(operation));
    if (writing) found.remove_if([&](Region region) { return pointsTo.objects[region].isReadOnly(); });
    return found;
  }
  if (writing && operation.is(Opcode::Math) && operation.attributes.math == MathFunction::Lgamma) {
    Regions sign;
    for (auto [id, object] : llvm::enumerate(pointsTo.objects))
      if (object.global && object.global->name == "signgam") sign.insert(regionOf(id));
    return sign;
  }
  if (!operation.is(Opcode::Call)) return {};
  const CallKind kind = kindOfCall(operation);
  if (kind == CallKind::Followed)
    return writing ? summaries.at(operation.callee()).writes : summaries.at(operation.callee()).reads;
  if (kind == CallKind::Allocation || kind == CallKind::Free || kind == CallKind::Arithmetic) return {};
  Regions found;
  for (const ObjectId object : pointsTo.touchedBy(operation, writing)) found.insert(regionOf(object));
  if (calls(operation, Trait::Pure) || calls(operation, Trait::ArgumentsOnly) ||
      (writing && calls(operation, Trait::ReadOnly)))
    return found;
  // A function whose body the user set aside may name any global.
  const bool hasHiddenBody = operation.callee() && !operation.callee()->isDeclaration();
  const bool mayKeep = kind == CallKind::Inactive && !calls(operation, Trait::NoReturn);
  found.insert(PointsTo::unknown);
  for (auto [id, object] : llvm::enumerate(pointsTo.objects))
    if (!object.isReadOnly() && ((object.escapes && kind == CallKind::Opaque) || (object.global && hasHiddenBody) ||
                                 (object.mayBeAddressed && mayKeep)))
      found.insert(regionOf(id));
  return found;
}

} // namespace irxc
