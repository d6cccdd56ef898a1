// Puts the tangent code of each active operation beside it. Accesses to derivatives in memory stay abstract, as a
// `LinearAccess`, until the mode is settled.

#include "passes/differentiate/companions.h"
#include "passes/differentiate/partials.h"
#include "passes/differentiate/runtime.h"
#include "passes/differentiate/shadow_memory.h"

namespace irxc {
namespace {

bool cutsFloat(const Operation &move, unsigned floatBits) {
  using enum Opcode;
  if (floatBits == 0 || move.operands[0]->type.isFloat()) return false;
  if (llvm::is_contained({Shl, LShr, AShr}, move.opcode)) return move.operands[1]->splat()->bits.urem(floatBits) != 0;
  return llvm::is_contained({Trunc, ExtractElement}, move.opcode) && move.result()->type.bits() % floatBits != 0;
}

class Linearizer : public Companions {
public:
  explicit Linearizer(Derivation &derivation)
      : Companions(derivation, derivation.tangents), module(derivation.module), activity(known.activity) {}

  void addAll() {
    for (auto [parameter, role] :
         llvm::zip(Values(derivation.root.entry().arguments.all()), known.program.derivative.parameters))
      if (role.hasDerivative() && !parameter->type.isPointer())
        derivation.rootCompanions[parameter] = record(parameter, derivation.root.addParameter(parameter->type));
    run();
    for (Operation *operation : known.program.operations)
      if (derivation.separatesAccesses && derivation.functions.contains(operation->block->function))
        setAliasClass(*operation);
  }

private:
  bool wants(const Value *value) const override { return activity.isActive(value); }
  Value *of(Builder & /*builder*/, Value *value) override {
    return companions.lookup_or(value, module.zero(value->type));
  }

  void describe(const Value *value, Value *tangent) override {
    if (tangent->isConstant()) return;
    tangent->linear = true;
    if (tangent->name.empty() && !value->name.empty()) tangent->name = "d." + value->name;
    derivation.floatBits.try_emplace(tangent, known.widths.of(value));
  }

  void setAliasClass(Operation &access) const {
    if (access.is(Opcode::Load) || access.is(Opcode::Store))
      access.attributes.aliasClass = known.effects.aliasClassOf(access.operands.back());
  }

  void visit(Operation &operation) override {
    const auto next = std::next(operation.position);
    Builder builder = derivation.forDerivatives(Builder::after(operation));
    if (activity.isLinear(operation))
      access(builder, operation);
    else if (operation.results.size() == 1 && wants(operation.result()))
      compute(builder, operation);
    else if (operation.has(Flag::Unresolved))
      guardUnresolved(operation);

    for (Operation &added : llvm::make_range(std::next(operation.position), next)) derivation.auxiliary.insert(&added);
  }

  void compute(Builder &builder, Operation &operation) {
    Values tangents;
    for (auto [index, operand] : llvm::enumerate(operation.operands)) {
      const bool flows =
          operation.has(OnFloats) ? variesWith(operation, index) : llvm::is_contained(dataOperands(operation), operand);
      tangents.push_back(flows ? companions.lookup(operand) : nullptr);
    }
    const auto first = llvm::find_if(tangents, [](const Value *tangent) { return tangent != nullptr; });
    if (first == tangents.end()) return;
    Value *tangent = nullptr;
    if (operation.has(OnFloats)) {
      if (derivation.options.relaxed)
        builder.fastMath = builder.fastMath |
                           (operation.attributes.fastMath & FastMathFlags{FastMath::Reciprocal, FastMath::Approximate});
      const HeldEnvironment held(derivation, builder);
      tangent = tangentOfArithmetic(derivation, builder, operation, tangents);
      held.close(builder);
    } else if (isBitwise(operation)) {
      tangent = tangentOfBitwise(derivation, builder, operation, tangents);
      for (const Operation &added : llvm::make_range(std::next(operation.position), builder.position))
        if (added.is(Opcode::Freeze) && added.result()->linear) derivation.barriers.insert(&added);
    } else if (movesBytes(operation)) {
      tangent = move(builder, operation, tangents);
    } else {
      llvm::erase(tangents, nullptr);
      tangent = linear(builder, Opcode::Freeze, tangents[0], tangents[0]->type);
      derivation.barriers.insert(tangent->definer);
      if (tangent->type != operation.result()->type) return;
    }
    if (tangent) record(operation.result(), tangent);
  }

  /// The same move of the tangents' bytes, with zeros for whatever it adds.
  Value *move(Builder &builder, const Operation &operation, Values tangents) {
    using enum Opcode;
    if (operation.is(Freeze)) return tangents[0];
    // The adjoints of the pieces of one float are joined, not added.
    if (tangents[0] && cutsFloat(operation, derivation.floatBitsOf(tangents[0]))) derivation.floatBits[tangents[0]] = 0;
    Values operands = operation.operands;
    const auto first = static_cast<std::size_t>(dataOperands(operation).data() - operation.operands.data());
    for (std::size_t index = first; index < first + dataOperands(operation).size(); ++index)
      operands[index] = tangents[index] ? tangents[index] : module.zero(operands[index]->type);
    Opcode opcode = operation.opcode;
    if (opcode == SExt || opcode == AShr) opcode = opcode == SExt ? ZExt : LShr;
    return linear(builder, opcode, operands, operation.result()->type, {.integers = operation.attributes.integers});
  }

  bool copiesDerivatives(const Operation &copy) const {
    return llvm::any_of(known.pointsTo.copiedCells.lookup(&copy), [&](std::pair<CellId, CellId> cells) {
      return activity.isVaried(cells.first) && activity.isUseful(cells.second);
    });
  }

  void access(Builder &builder, Operation &operation) {
    LinearAccess access = {.primal = &operation};
    Operation *counterpart = nullptr;
    if (operation.has(Writes)) access.to = placeOf(derivation, builder, operation, /*writing=*/true);
    if (operation.is(Opcode::Load)) {
      access.from = placeOf(derivation, builder, operation, /*writing=*/false);
      counterpart = record(operation.result(), builder.load(operation.result()->type, access.from.shadow, 1))->definer;
      access.floatBits = known.widths.of(operation.result());
      access.from.holdsOthers |= known.widths.mayReadOtherWidths(operation);
    } else if (operation.is(Opcode::Store)) {
      counterpart = &builder.store(of(builder, operation.operands[0]), access.to.shadow, 1);
    } else if (isCopy(operation) && copiesDerivatives(operation)) {
      access.from = placeOf(derivation, builder, operation, /*writing=*/false);
      access.floatBits = known.widths.copiedBy(operation);
      counterpart = &builder.create(operation.opcode, {access.to.shadow, access.from.shadow, operation.operands[2]});
    } else {
      counterpart = &builder.clear(access.to.shadow, operation.operands[2]);
    }
    derivation.accesses[counterpart] = access;
  }

  /// A function that irxc has not seen may be called only where no derivative could flow through it.
  void guardUnresolved(Operation &call) const {
    bool isReached =
        llvm::any_of(call.callArguments(), [&](const Value *argument) { return activity.isVaried(argument); }) ||
        activity.reachesVaried(call.callArguments());
    for (auto [id, object] : llvm::enumerate(known.pointsTo.objects))
      isReached |= object.global && activity.holdsVaried({static_cast<ObjectId>(id), Extent::everything()});
    if (!isReached) return;
    Builder builder = Builder::before(call);
    callRuntime(builder, Runtime::Fail,
                runtimeMessage(module, call.location,
                               "this call reaches a function that irxc did not see, so its derivative is unknown"));
  }

  Module &module;
  const ActivityAnalysis &activity;
};

} // namespace

void linearize(Derivation &derivation) { Linearizer(derivation).addAll(); }

} // namespace irxc
