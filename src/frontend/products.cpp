// The generated functions that take one sweep: `_grad`, `_vjp`, `_jvp` and `_hvp`.

#include "frontend/operands.h"
#include "frontend/pointer_uses.h"
#include "frontend/sweep.h"

namespace irxc {

using Use = Generated::Part::Use;

namespace {

/// A function that takes the first value of `*output`, runs `primal` on a local variable in its place, and returns
/// that. Once `primal` is inlined there, a sum into the output is a sum in a register, which reverse mode can fuse with
/// the loop around it.
SourceFunction returningOutput(Program &program, const SourceFunction &primal, unsigned output) {
  const SourceType &type = *primal.parameters[output].type->element;
  SourceFunction returning = primal;
  returning.symbol = program.freeName(primal.symbol + ".scalar");
  returning.result = returning.parameters[output].type = &type;
  returning.parameters[output].name += "_on_entry";
  Frame frame(program, returning, Convention::Plain, program.functionOf(primal));
  Values values = frame.arguments;
  values[output] = frame.spill(frame.builder, type, frame.arguments[output]);
  frame.call(frame.builder, primal, values, nullptr);
  frame.finish(loadValue(frame.builder, type, values[output]));
  return returning;
}

Value *slotHoldingOne(Frame &frame, const SourceType &type) {
  return frame.spill(frame.builder, type, frame.program.module.floating(irTypeOf(type), 1.0));
}

Value *emitGradient(Frame &frame, const Generated &generated, const Values &values, Values derivatives) {
  Program &program = frame.program;
  const SourceFunction &primal = generated.primal;
  const unsigned output = scalarOutput(program, generated);
  if (generated.selection.result)
    return Sweep(program, primal, generated.selection, {})
        .call(frame, frame.builder, values, {{derivatives, slotHoldingOne(frame, *primal.result)}}, nullptr);

  const SourceType &type = *primal.parameters[output].type->element;
  Value *seed = slotHoldingOne(frame, type);
  Value *given = derivatives[output];
  if (!given && !primal.result && !primal.parameters.back().isPath && !usesOf(program, primal, output).escapes) {
    Selection selection = generated.selection;
    selection.choices[output] = {};
    selection.result = true;
    Values passed = values;
    passed[output] = loadValue(frame.builder, type, values[output]);
    Value *last = Sweep(program, returningOutput(program, primal, output), selection, {})
                      .call(frame, frame.builder, passed, {{derivatives, seed}}, nullptr);
    storeValue(frame.builder, type, last, values[output]);
    return nullptr;
  }
  derivatives[output] = seed;
  Value *result = Sweep(program, primal, generated.selection, {.isolated = {output}})
                      .call(frame, frame.builder, values, {{derivatives}}, frame.resultAddress());
  if (given) accumulate(frame.builder, loadValue(frame.builder, type, seed), given);
  return result;
}

Sweep::Direction directionOf(Operands &operands, const Generated &generated, unsigned lane) {
  Builder &builder = operands.frame.builder;
  Sweep::Direction direction = {operands.scratchDerivatives()};
  for (const auto [part, parameter, argument] :
       llvm::zip_equal(generated.parts, generated.signature.parameters, operands.frame.arguments)) {
    if (part.use != Use::Derivative) continue;
    Value *&derivative = part.source == Selection::resultIndex ? direction.result : direction.parameters[part.source];
    if (generated.width == 1) {
      derivative = operands.givenDerivative(part.source, *parameter.type, argument);
      continue;
    }
    const SourceType &one = *parameter.type->element;
    derivative = builder.offset(argument, builder.size(static_cast<std::int64_t>(lane * one.bytes)));
    if (pointeeOf(one)) derivative = operands.givenDerivative(part.source, one, loadValue(builder, one, derivative));
  }
  return direction;
}

} // namespace

Value *emitSweep(Frame &frame, const Generated &generated) {
  Operands operands(frame, generated);
  std::vector<Sweep::Direction> directions(generated.width);
  for (auto [lane, direction] : llvm::enumerate(directions)) direction = directionOf(operands, generated, lane);
  if (generated.kind == Request::Kind::Grad)
    return emitGradient(frame, generated, operands.values, directions.front().parameters);

  const auto mode = generated.kind == Request::Kind::Jvp ? Derivative::Mode::Jvp : Derivative::Mode::Vjp;
  return Sweep(frame.program, generated.primal, generated.selection, {.mode = mode, .width = generated.width})
      .call(frame, frame.builder, operands.values, directions, frame.resultAddress());
}

std::pair<Generated, Selection> gradientToDifferentiate(Program &program, const Generated &generated) {
  const unsigned output = scalarOutput(program, generated);
  SourceFunction primal = generated.primal;
  // A Hessian makes and zeroes the gradient itself.
  for (const unsigned input : generated.selection.inputs)
    primal.parameters[input].isOwnCopy = generated.kind == Request::Kind::Hessian;
  Generated gradient = plan(program.types, primal, generated.selection, {.kind = Request::Kind::Grad},
                            program.freeName(generated.primal.symbol + ".gradient"));
  define(program, gradient, Convention::Plain);
  gradient.signature.name = generated.primal.name;
  for (const auto [index, parameter] : llvm::enumerate(generated.primal.parameters)) {
    if (!parameter.isPath) continue;
    gradient.signature.parameters.push_back(parameter);
    gradient.parts.push_back({Use::Value, static_cast<unsigned>(index)});
  }

  Selection selection = {.location = generated.selection.location};
  for (const Generated::Part &part : gradient.parts) {
    const Choice &choice = generated.selection.choices[part.source];
    const bool isOutput = part.source == output && !choice.input;
    selection.choices.push_back({.scratch = choice.scratch || isOutput, .length = isOutput ? "1" : choice.length});
  }
  for (const unsigned input : generated.selection.inputs) {
    selection.addInput(gradient.indexOf(Use::Value, input));
    selection.addOutput(gradient.indexOf(Use::Derivative, input));
  }
  return {gradient, selection};
}

Value *emitHessianProduct(Frame &frame, const Generated &generated) {
  auto [gradient, selection] = gradientToDifferentiate(frame.program, generated);
  Values values;
  for (const auto [part, parameter] : llvm::zip_equal(gradient.parts, gradient.signature.parameters))
    values.push_back(parameter.isPath ? nullptr : frame.arguments[generated.indexOf(part.use, part.source)]);
  // The gradient is added to what is there, so the product is added to that one's tangent.
  for (const unsigned output : selection.outputs) selection.choices[output].input = true;

  Operands operands(frame, gradient.signature, selection, values);
  Values tangents = operands.scratchDerivatives();
  for (const auto [index, part] : llvm::enumerate(gradient.parts)) {
    if (!generated.selection.choices[part.source].input) continue;
    const unsigned given = generated.indexOf(part.use == Use::Value ? Use::Direction : Use::Product, part.source);
    tangents[index] =
        operands.givenDerivative(index, *generated.signature.parameters[given].type, frame.arguments[given]);
  }
  return Sweep(frame.program, gradient.signature, selection, {.mode = Derivative::Mode::Jvp})
      .call(frame, frame.builder, operands.values, {{tangents}}, frame.resultAddress());
}

} // namespace irxc
