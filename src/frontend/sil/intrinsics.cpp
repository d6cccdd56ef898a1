#include "frontend/sil/intrinsics.h"

#include "frontend/program.h"
#include "frontend/sil/constants.h"
#include "frontend/sil/tangents.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

Type doubleType() { return Type::floating(64); }

/// The scalars of a float or a vector.
Values lanesOf(Emitter &out, Value *value) {
  if (!value->type.isVector()) return {value};
  Values lanes;
  for (unsigned lane = 0; lane < value->type.lanes(); ++lane)
    lanes.push_back(out.create(Opcode::ExtractElement, {value, out.i64(lane)}, value->type.scalar()).result());
  return lanes;
}

void requireNoReferences(Emitter &out, Ty type) {
  if (holdsReferences(out.translator.layouts, type))
    throw Refusal("'" + type->str() + "' holds references or pointers, which are not supported here");
}

void mapFloats(Emitter &out, const SilValue &address, const SilValue &closure) {
  requireNoReferences(out, address.type);
  const Ty number = out.types.standard("Double");
  auto transform = [&](Value *value) {
    Value *whole = value;
    const Values lanes = lanesOf(out, value);
    for (const auto [lane, part] : llvm::enumerate(lanes)) {
      const Call call = {{.parameters = {{number}}, .results = {{number}}},
                         {{number, {resizeFloat(out, part, doubleType())}}}};
      Value *changed = resizeFloat(out, out.callClosure(closure, call).results.front(), part->type);
      whole = value->type.isVector()
                  ? out.create(Opcode::InsertElement, {whole, changed, out.i64(static_cast<std::int64_t>(lane))},
                               value->type)
                        .result()
                  : changed;
    }
    return whole;
  };
  updateFloats(out, address, transform, "irxc.updateFloats.array", closure);
}

Value *dot(Emitter &out, const SilValue &left, const SilValue &right) {
  const SilValue sum = out.spill(out.zero(out.types.standard("Double")));
  forEachPair(out, left, right, Access::Read, [&](const SilValue &one, const SilValue &other) {
    Value *product = out.apply(Opcode::FMul, {out.read(one).leaf(), out.read(other).leaf()});
    out.write({sum.type, {out.apply(Opcode::FAdd, {out.read(sum).leaf(), resizeFloat(out, product, doubleType())})}},
              sum);
  });
  return out.read(sum).leaf();
}

Value *scalar(Emitter &out, const SilValue &address) {
  const Values leaves = out.read(address).leaves;
  if (leaves.size() != 1 || !leaves[0]->type.isFloat() || leaves[0]->type.isVector())
    throw Refusal("the function must return one number, not '" + address.type->str() + "'");
  return resizeFloat(out, leaves[0], doubleType());
}

/// One input takes forward mode, which unlike a tape can be differentiated again in reverse.
Value *takeGradient(Emitter &out, Ty tangent, const SilValue &closure, const SilValue &point,
                    const SilValue &gradient) {
  const Types inputs = out.layoutOf(tangent).leafTypes();
  const bool isForward = inputs.size() == 1 && inputs[0].isFloat() && !inputs[0].isVector();
  const Ty number = out.types.standard("Double");
  const Types pointers(3, Type::pointer());
  Function &primal = out.translator.helper(
      out.function.name + ".primal", pointers, {doubleType()}, [&](Emitter &inside, ArrayRef<Value *> arguments) {
        const Call call = {{.parameters = {{point.type}}, .results = {{number}}}, {{point.type, {arguments[2]}}}};
        inside.finish(inside.callClosure({closure.type, {arguments[0], arguments[1]}}, call).results);
      });
  const Derivative derivative = {
      .mode = isForward ? Derivative::Mode::Jvp : Derivative::Mode::Vjp,
      .primal = primal.name,
      .parameters =
          {{.name = "function"},
           {.name = "captures"},
           {.name = "at", .input = true, .isolated = true, .floatBits = 64, .flat = true, .floatsOnly = true}},
      .results = {{.name = "return", .output = true}}};
  const auto [parameters, results] = derivativeSignature(primal, derivative);
  Function &declared = out.module().addFunction(primal.name + (isForward ? ".jvp" : ".vjp"), parameters, results);
  declared.derivative = derivative;
  declared.sourceName = primal.sourceName = "gradient(at:of:)";
  declared.traits.set(Trait::NoUnwind);
  Values arguments = {closure.leaves[0], closure.leaves[1], point.leaf()};
  const SilValue one = {number, {out.module().floating(doubleType(), 1.0)}};
  arguments.append(isForward ? out.spill(one).leaves : Values{gradient.leaf(), one.leaf()});
  const Operation &call = out.call(declared, arguments);
  if (isForward) out.write({number, {call.results[1]}}, addressOf(number, gradient.leaf()));
  return call.results[0];
}

} // namespace

bool isIntrinsic(const Entity &entity) {
  return entity.file->origin == SilFile::Origin::Prelude && entity.body.empty() && entity.symbol().starts_with("irxc.");
}

void defineIntrinsic(Emitter &out, const Target &target, const Signature &signature, ArrayRef<Value *> arguments) {
  const StringRef name = target.entity->symbol();
  const std::vector<SilValue> operands = out.incoming(signature, arguments).operands;
  Values results;
  if (name == "irxc.detach") requireNoReferences(out, operands[0].type);
  if (name == "irxc.detach" || name == "irxc.detach.element") detachInPlace(out, operands[0]);
  if (name == "irxc.updateFloats") mapFloats(out, operands[0], operands[1]);
  if (name == "irxc.copyArrays")
    updateFloats(out, operands[0], [](Value *value) { return value; }, "irxc.copyArrays.array", {});
  if (name == "irxc.shape") shapeLike(out, operands[0], operands[1]);
  if (name == "irxc.dot") results = {dot(out, operands[0], operands[1])};
  if (name == "irxc.describe") describe(out, operands[0], operands[1], operands[2]);
  if (name == "irxc.keyPath.read") useKeyPath(out, operands[2], operands[1], operands[0], /*writes=*/false);
  if (name.starts_with("irxc.keyPath.write")) useKeyPath(out, operands[1], operands[0], operands[2], /*writes=*/true);
  if (name == "irxc.scalar") results = {scalar(out, operands[0])};
  if (name == "irxc.gradient")
    results = {takeGradient(out, target.arguments.front(), operands[0], operands[1], operands[2])};
  out.finish(results);
}

} // namespace irxc::sil
