// A user's `jvp` or `vjp` of a function with one scalar result gives its partial derivatives p. The function's
// stand-in then returns `graft(value, sum of p[i] * x[i])`, which either mode differentiates as the rule says.

#include "frontend/rules.h"

#include "bridge/export.h"
#include "bridge/locations.h"
#include "frontend/header.h"
#include "frontend/operands.h"
#include "frontend/pointer_uses.h"
#include "frontend/sweep.h"

namespace irxc {

using Kind = SourceType::Kind;
using Use = Generated::Part::Use;

namespace {

/// A function from another object has only its IR types, but its rule repeats its parameters.
void takeTypesFromRule(SourceFunction &primal, const SourceFunction &rule) {
  llvm::ArrayRef<SourceParameter> rest = rule.parameters;
  for (SourceParameter &parameter : primal.parameters) {
    if (rest.empty() || !parameter.type->isScalar() || !rest[0].type->isScalar() ||
        irTypeOf(*parameter.type) != irTypeOf(*rest[0].type))
      return;
    parameter.name = rest[0].name;
    parameter.type = rest[0].type;
    rest = rest.drop_front(std::min<std::size_t>(rest.size(), reachesFloats(*parameter.type) ? 2 : 1));
  }
  primal.language = rule.language;
}

bool agree(const SourceType *left, const SourceType *right) {
  if (!left || !right) return left == right;
  if (left->is(Kind::Pointer) && right->is(Kind::Pointer))
    return left->element->isVoid() || right->element->isVoid() ||
           contentsOf(*left->element).floatBits == contentsOf(*right->element).floatBits;
  return left->bytes == right->bytes && (left->kind == right->kind || (left->isInteger() && right->isInteger()));
}

Generated expectedOf(Program &program, CustomDerivative &custom) {
  SourceFunction &primal = custom.primal;
  const Location location = custom.rule->location ? custom.rule->location : custom.derivative.location;
  auto refuse = [&](const std::string &reason) {
    throw Error({location,
                 "'" + primal.name + "' cannot have a jvp or a vjp of its own: " + reason,
                 {{nullptr, "--substitute gives any function another body to differentiate"}}});
  };
  if (primal.language == Language::Ir) takeTypesFromRule(primal, custom.derivative);
  if (!primal.result || !primal.result->is(Kind::Float)) refuse("its result is not one float");
  for (const auto [index, parameter] : llvm::enumerate(primal.parameters)) {
    const SourceType &type = *parameter.type;
    if (type.is(Kind::Pointer) && type.element->isVoid() && primal.language == Language::Ir)
      refuse("the type behind '" + parameter.name + "' is unknown");
    if (type.is(Kind::Float) || !reachesFloats(type)) continue;
    if (!type.is(Kind::Pointer) || !denseFloatOf(*type.element))
      refuse("'" + parameter.name + "' is neither a float nor a pointer to floats");
    if (!type.element->isConst && usesOf(program, primal, index).mayWrite())
      refuse("it may write '" + parameter.name + "'");
  }
  const Request::Kind kind = custom.rule->kind == Rule::Kind::Jvp ? Request::Kind::Jvp : Request::Kind::Vjp;
  const Selection selection =
      select(program, primal, {.kind = kind, .lengths = custom.rule->lengths, .location = location});
  Generated expected = plan(program.types, primal, selection, {.kind = kind}, custom.rule->replacement);
  auto parametersAgree = [](const SourceParameter &left, const SourceParameter &right) {
    return agree(left.type, right.type);
  };
  if (!agree(expected.signature.result, custom.derivative.result) ||
      !llvm::equal(expected.signature.parameters, custom.derivative.parameters, parametersAgree))
    throw Error(location, "as the " + spelling(kind).str() + " of '" + primal.name + "', expected " +
                              prototypeOf(expected.signature));
  return expected;
}

class StandIn {
public:
  StandIn(Frame &frame, const Generated &expected, const CustomDerivative &custom)
      : frame(frame), expected(expected), custom(custom), result(*expected.primal.result),
        operands(frame, expected.primal, expected.selection, frame.arguments), buffers(frame.arguments.size()),
        sum(frame.zeroedSlot(result)), ofResult(frame.zeroedSlot(result)) {
    for (const unsigned input : expected.selection.inputs) buffers[input] = operands.allocateLike(input);
  }

  Value *emit() {
    Builder &builder = frame.builder;
    const bool isForward = expected.kind == Request::Kind::Jvp;
    if (!isForward) storeValue(builder, result, builder.module().floating(irTypeOf(result), 1.0), ofResult);
    readUncovered();
    Value *value = callRule(builder);
    for (const unsigned input : expected.selection.inputs) {
      const SourceType &element = elementOf(operands.typeOf(input));
      const SourceType &scalar = *denseFloatOf(element);
      const auto bytes = static_cast<std::int64_t>(scalar.bytes);
      Value *count = builder.mul(operands.count(input), builder.i64(static_cast<std::int64_t>(element.bytes) / bytes));
      repeat(builder, count, [&](Builder &at, Value *index) {
        Value *derivative = at.offset(buffers[input], index, bytes);
        Value *given = frame.arguments[input];
        addTerm(at, isForward ? forwardPartial(at, scalar, derivative) : loadValue(at, scalar, derivative),
                given->type.isPointer() ? loadValue(at, scalar, at.offset(given, index, bytes)) : given);
      });
    }
    return builder.apply(Opcode::Graft, {value, loadValue(builder, result, sum)});
  }

private:
  /// Shows the analyses what the rule may read besides its floats. What it is seen to read becomes a term whose
  /// derivative is unknown, and so is refused if it has one.
  void readUncovered() {
    Module &module = frame.builder.module();
    Value *one = module.floating(irTypeOf(result), 1.0);
    for (const Global &global : module.globals) {
      const bool isSeen = llvm::is_contained(custom.globals, global.name);
      if (global.constant || (!isSeen && !global.exported)) continue;
      Value *term = read(module.symbol(global.name), demangledName(global.name));
      if (isSeen) addTerm(frame.builder, one, term);
    }
    for (const auto [parameter, argument] : llvm::zip_equal(custom.primal.parameters, frame.arguments))
      if (llvm::any_of(typesReachedBy(*parameter.type), [](const SourceType *part) { return part->is(Kind::Opaque); }))
        addTerm(frame.builder, one, read(argument, parameter.name));
  }

  Value *read(Value *address, const std::string &name) {
    Function &reader = frame.builder.module().addFunction(frame.program.freeName(readerPrefix.str()), Type::pointer(),
                                                          irTypeOf(result));
    reader.sourceName = custom.primal.name + " with respect to " + name;
    reader.traits = {Trait::ReadOnly, Trait::ArgumentsOnly, Trait::NoUnwind};
    reader.parameters[0].traits = {ParameterTrait::ReadOnly, ParameterTrait::NoCapture};
    return frame.call(frame.builder, reader, address).front();
  }

  Value *callRule(Builder &at) {
    Values values;
    for (const auto [part, parameter] : llvm::zip_equal(expected.parts, expected.signature.parameters)) {
      if (part.use == Use::Value) {
        values.push_back(frame.arguments[part.source]);
        continue;
      }
      Value *address = part.source == Selection::resultIndex ? ofResult : buffers[part.source];
      values.push_back(parameter.type->is(Kind::Float) ? loadValue(at, *parameter.type, address) : address);
    }
    return frame.call(at, custom.derivative, values, nullptr);
  }

  Value *forwardPartial(Builder &at, const SourceType &scalar, Value *tangent) {
    storeValue(at, scalar, at.module().floating(irTypeOf(scalar), 1.0), tangent);
    callRule(at);
    storeValue(at, scalar, at.module().zero(irTypeOf(scalar)), tangent);
    return loadValue(at, result, ofResult);
  }

  void addTerm(Builder &at, Value *partial, Value *input) {
    auto converted = [&](Value *value) {
      return at.cast(value->type.bits() < result.floatBits ? Opcode::FPExt : Opcode::FPTrunc, value, irTypeOf(result));
    };
    Value *factor = converted(partial);
    accumulate(at, at.apply(Opcode::FMul, {converted(input), factor}), sum);
  }

  Frame &frame;
  const Generated &expected;
  const CustomDerivative &custom;
  const SourceType &result;
  Operands operands;
  Values buffers;
  Value *sum;
  Value *ofResult;
};

/// Whether `function` calls the stand-in, or takes its address, under at least `orders` derivatives.
bool reaches(Function &function, const std::string &standIn, unsigned orders,
             llvm::DenseSet<std::pair<Function *, unsigned>> &seen) {
  if (function.name == standIn) return orders == 0;
  if (!seen.insert({&function, orders}).second) return false;
  if (function.derivative)
    return reaches(*function.module->findFunction(function.derivative->primal), standIn, orders - (orders > 0), seen);
  bool found = false;
  walk(function, [&](Operation &operation) {
    operation.forEachUse([&](const Value *used) {
      Function *named = used->kind == Value::Kind::Symbol ? function.module->findFunction(used->name) : nullptr;
      found = found || (named && reaches(*named, standIn, orders, seen));
    });
  });
  return found;
}

} // namespace

void define(Program &program, CustomDerivative custom) {
  const Generated expected = expectedOf(program, custom);
  // A rule writes only the derivatives that it is given, and its stand-in shows what else it reads.
  Function &rule = program.functionOf(custom.derivative);
  rule.traits.set(Trait::ArgumentsOnly);
  rule.sourceName = custom.derivative.name;
  const Types types = rule.parameterTypes();
  for (const auto [part, parameter] : llvm::zip_equal(expected.parts, custom.derivative.parameters))
    if (parameter.type->is(Kind::Pointer) && flattened(types) == types)
      rule.parameters[parameter.passing.pieces[0].index].traits.set(ParameterTrait::ReadOnly, part.use == Use::Value);
  Function &standIn = *program.module.findFunction(custom.standIn);
  program.makeDefinition(standIn, program.functionOf(custom.derivative), /*isExported=*/false);
  standIn.sourceName = custom.primal.name;
  standIn.location = expected.selection.location;
  Frame frame(program, custom.primal, standIn);
  frame.finish(StandIn(frame, expected, custom).emit());
}

void refuseHigherOrders(Module &module, llvm::ArrayRef<CustomDerivative> derivatives) {
  for (const CustomDerivative &custom : derivatives) {
    llvm::DenseSet<std::pair<Function *, unsigned>> seen;
    for (Function &function : module.functions)
      if (function.derivative && reaches(function, custom.standIn, 2, seen))
        throw Error({custom.derivative.location,
                     "a second derivative of '" + custom.primal.name + "' is needed, but its rule gives only the first",
                     {{nullptr, "--substitute gives it a body that can be differentiated to any order"}}});
  }
}

} // namespace irxc
