// Reports each value's activity in the stage file, and warns of requests that are likely mistakes. `differentiate` does
// its own analysis, so that an edited stage file cannot leave it stale facts.

#include "analysis/activity.h"
#include "ir/current_function.h"
#include "passes/passes.h"

namespace irxc {
namespace {

/// A value that several derivatives cover shows what it is in any of them.
Activity joined(Activity one, Activity other) {
  if (one == Activity::Unmarked || one == Activity::None || one == other) return other;
  return other == Activity::None ? one : Activity::Active;
}

void mark(const ActivityAnalysis &activity) {
  auto markAll = [&](llvm::ArrayRef<Value *> values) {
    for (Value *value : values) value->activity = joined(value->activity, activity.summary(value));
  };
  for (Function *function : activity.pointsTo.program.functions) {
    for (const Block &block : function->blocks) markAll(block.arguments);
    walk(*function, [&](const Operation &operation) {
      markAll(operation.results);
      for (const Block &region : operation.regions) markAll(region.arguments);
    });
  }
}

bool belongsTo(const MemoryObject &object, const Role &role) { return object.role && object.role->name == role.name; }

/// Whether a chain of flow leads from an input to an output. A source parameter may have several roles of one name.
bool reachesOutput(const ActivityAnalysis &activity, const Role &input) {
  const PointsTo &pointsTo = activity.pointsTo;
  const Subprogram &program = pointsTo.program;
  llvm::SetVector<ValueFlow::NodeId> reached;
  for (auto [id, cell] : llvm::enumerate(pointsTo.cells))
    if (belongsTo(pointsTo.objects[cell.object], input)) reached.insert(id);
  for (auto [parameter, role] : llvm::zip(program.root.entry().arguments, program.derivative.parameters))
    if (role.name == input.name) reached.insert(*activity.flow.find(parameter));
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const ValueFlow::NodeId id = reached[next];
    const Role *role = activity.flow.isCell(id) ? pointsTo.objects[pointsTo.cells[id].object].role : nullptr;
    if (role && (role->output || (role->hasDerivative() && !role->input))) return true;
    for (auto [result, resultRole] : llvm::zip(returnedBy(program.root), program.derivative.results))
      if (resultRole.output && result == activity.flow.nodes[id].value) return true;
    for (const ValueFlow::Edge &edge : activity.flow.nodes[id].out)
      if (activity.isVaried(edge.node)) reached.insert(edge.node);
  }
  return false;
}

const Operation *firstWriteTo(const ActivityAnalysis &activity, const Role &role) {
  const PointsTo &pointsTo = activity.pointsTo;
  for (const Operation *operation : pointsTo.program.operations)
    for (const Access &access : pointsTo.writtenBy(*operation))
      if (belongsTo(pointsTo.objects[access.object], role) && activity.isLinear(*operation)) return operation;
  return nullptr;
}

void warn(const ActivityAnalysis &activity, Warnings &warnings) {
  const Subprogram &program = activity.pointsTo.program;
  auto add = [&](const Location &location, const std::string &message, const std::string &hint) {
    if (llvm::none_of(warnings, [&](const Diagnostic &given) { return given.message == message; }))
      warnings.push_back({location, message, {{nullptr, hint}}});
  };
  const std::string function = "'" + program.root.displayName() + "'";
  for (const Role &role : program.derivative.parameters) {
    if (!role.input || role.output || role.name.empty()) continue;
    if (!reachesOutput(activity, role))
      add(program.root.location, "'" + role.name + "' cannot affect the output of " + function,
          "its derivative is zero; 'irxc explain' shows where the flow ends");
    if (program.derivative.mode != Derivative::Mode::Vjp || role.isolated || role.ownCopy) continue;
    if (const Operation *write = firstWriteTo(activity, role))
      add(write->location, function + " may write '" + role.name + "', which is in --wrt but not in --of",
          "what its derivative holds on entry acts as a seed: zero it before each call");
  }
}

} // namespace

void markActivity(Module &module, Warnings &warnings) {
  for (Function &function : module.functions) {
    if (!function.awaitsBody()) continue;
    Function &primal = *module.findFunction(function.derivative->primal);
    if (primal.isDeclaration()) continue;
    const CurrentFunction current(primal.name);
    const Subprogram program(primal, *function.derivative);
    const PointsTo pointsTo(program);
    const ActivityAnalysis activity(pointsTo);
    mark(activity);
    warn(activity, warnings);
  }
}

} // namespace irxc
