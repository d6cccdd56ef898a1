// Derivatives are declared only of functions with the plain convention. There, however the ABI packs a struct, its
// derivative is that of memory, and the only derivatives passed by value are those of floats.

#include "frontend/sweep.h"

#include "ir/restored.h"
#include "ir/windows.h"

#include <set>

namespace irxc {

namespace {

bool samePassing(const Passing &left, const Passing &right) {
  return left.indirect == right.indirect && llvm::equal(left.pieces, right.pieces, [](auto one, auto other) {
           return one.index == other.index && one.offset == other.offset;
         });
}

/// The widths of the floats that `type` holds or addresses through any number of pointers.
std::set<unsigned> reachedWidths(const SourceType &type) {
  std::set<unsigned> widths;
  for (const SourceType *part : typesReachedBy(type))
    if (part->is(SourceType::Kind::Float)) widths.insert(part->floatBits);
  return widths;
}

Role roleOf(const std::string &name, const SourceType &type) {
  const Contents contents = contentsOf(differentiatedType(type));
  // Memory with no floats in its type may be bytes that stand for something else.
  if (contents.floats && !contents.pointers && !contents.unknown)
    return {.name = name,
            .floatBits = contents.floatBits,
            .flat = !type.is(SourceType::Kind::Float),
            .floatsOnly = !contents.integers};
  const std::set<unsigned> widths = reachedWidths(differentiatedType(type));
  return {.name = name,
          .floatBits = widths.size() == 1 && !contents.unknown ? *widths.begin() : 0,
          .mixed = widths.size() > 1};
}

Derivative describe(const Function &primal, const SourceFunction &function, const Paths &paths,
                    const Sweep::Options &options) {
  const Selection &selection = paths.selection;
  Derivative derivative = {.mode = options.mode, .primal = primal.name};
  derivative.repeated = options.repeated;
  derivative.width = options.width;
  derivative.structural = options.structural;
  derivative.parameters.resize(primal.parameters.size());
  for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
    const Choice &choice = selection.choices[index];
    const unsigned first = parameter.passing.pieces[0].index;
    Role &role = derivative.parameters[first] = roleOf(parameter.name, *parameter.type);
    role.input = choice.input;
    role.output = choice.output;
    role.unmeasured = parameter.isUnmeasured;
    role.ownCopy = parameter.isOwnCopy;
    role.mayBeConstant = parameter.mayBeConstant;
    role.restored = index < paths.realCount() ? llvm::is_contained(options.restored, index)
                                              : llvm::is_contained(options.restoredGlobals, parameter.name);
    if (role.restored && index < paths.realCount()) role.name = restoredParameterName(*primal.module, role.name);
    role.isolated = primal.parameters[first].type.isPointer() &&
                    (choice.scratch ||
                     (index < paths.realCount() ? llvm::is_contained(options.isolated, index) : choice.isListed()));
  }
  if (!function.result) return derivative;
  Role role = roleOf("return", *function.result);
  role.output = selection.result;
  if (function.resultPassing.indirect) {
    // The function may read what it has stored in its result, so that needs a derivative even if it is no output.
    role.isolated = mayReachFloats(*function.result);
    role.restored = options.repeated;
    derivative.parameters.front() = role;
  } else {
    derivative.results = {role};
  }
  return derivative;
}

/// The reverse of a struct's copy adds all its bytes, so the adjoints of its integers must be zero.
void copyAllButIntegers(Builder &at, const SourceType &type, Value *from, Value *to) {
  const Contents contents = contentsOf(type);
  if (!contents.floats && !contents.unknown) return;
  if (!contents.integers) return storeValue(at, type, loadValue(at, type, from), to);
  for (const SourceType::Field &field : type.fields) {
    Value *offset = at.size(static_cast<std::int64_t>(field.offset));
    copyAllButIntegers(at, *field.type, at.offset(from, offset), at.offset(to, offset));
  }
  repeat(at, at.i64(static_cast<std::int64_t>(type.count)), [&](Builder &inside, Value *index) {
    const auto bytes = static_cast<std::int64_t>(type.element->bytes);
    copyAllButIntegers(inside, *type.element, inside.offset(from, index, bytes), inside.offset(to, index, bytes));
  });
}

} // namespace

SourceFunction plainVersion(Program &program, const SourceFunction &function) {
  const Function &original = program.functionOf(function);
  SourceFunction plain = function;
  const AbiSignature abi = assignPassing(plain, Convention::Plain, program.types.pointerBytes);
  auto isAsItWas = [](const SourceParameter &now, const SourceParameter &before) {
    // A callee may write the copy whose address it gets, and must then leave the caller's derivative alone.
    return samePassing(now.passing, before.passing) && (!now.passing.indirect || now.type->isNonTrivial);
  };
  if (original.parameterTypes() == typesOf(abi.parameters) && original.results == typesOf(abi.results) &&
      samePassing(plain.resultPassing, function.resultPassing) && !original.isDeclaration() &&
      llvm::equal(plain.parameters, function.parameters, isAsItWas))
    return function;

  plain.symbol = program.freeName(plain.symbol + ".plain");
  Frame frame(program, plain, Convention::Plain, original);
  frame.finish(frame.call(frame.builder, function, frame.arguments, frame.resultAddress()));
  return plain;
}

void accumulate(Builder &builder, Value *value, Value *address) {
  builder.store(builder.apply(Opcode::FAdd, {builder.load(value->type, address, 1), value}), address, 1);
}

Sweep::Sweep(Program &program, const SourceFunction &function, const Selection &selection, const Options &options)
    : paths(program, function, selection), primal(plainVersion(program, paths.function)) {
  const Function &code = program.functionOf(primal);
  const Derivative derivative = describe(code, primal, paths, options);
  const auto [parameters, results] = derivativeSignature(code, derivative);
  AbiSignature abi;
  for (const Type &type : parameters) abi.parameters.push_back({type});
  for (const Type &type : results) abi.results.push_back({type});
  const std::string name = function.symbol + (options.mode == Derivative::Mode::Jvp ? ".jvp" : ".vjp");
  declared = &program.addFunction(program.freeName(name), abi, code, /*isExported=*/false);
  declared->derivative = derivative;
  declared->sourceName = code.displayName();
}

Value *Sweep::call(Frame &frame, Builder &at, llvm::ArrayRef<Value *> values, llvm::ArrayRef<Direction> directions,
                   Value *resultAt) const {
  std::vector<Paths::Loan> loans;
  std::vector<Direction> own;
  for (const Direction &direction : directions)
    own.push_back({paths.derivatives(frame, at, direction.parameters, loans), direction.result});
  Value *result = callDeclared(frame, at, paths.values(frame, at, values), own, resultAt);
  for (const Paths::Loan &loan : loans)
    if (!isForward() || !loan.type->isConst)
      storeValue(at, *loan.type, loadValue(at, *loan.type, loan.inShadow), loan.given);
  return result;
}

Value *Sweep::hasWindow(Program &program, Builder &at, unsigned parameter) const {
  const std::string question = windowQuestion(*declared, primal.parameters[parameter].passing.pieces[0].index);
  return at.call(program.library(question, {}, {Type::boolean()}, {}), {}).result();
}

Value *Sweep::callDeclared(Frame &frame, Builder &at, llvm::ArrayRef<Value *> values,
                           llvm::ArrayRef<Direction> directions, Value *resultAt) const {
  const Derivative &roles = *declared->derivative;
  const bool resultInMemory = primal.resultPassing.indirect;
  const bool resultIsOutput = primal.result && (resultInMemory ? roles.parameters : roles.results).front().output;
  Values arguments;
  Values resultShadows;
  if (resultInMemory) arguments.push_back(resultAt);
  for (const Direction &direction : directions) {
    if (!resultInMemory || !roles.parameters.front().hasDerivative()) break;
    resultShadows.push_back(frame.slot(*primal.result));
    at.clear(resultShadows.back(), at.size(static_cast<std::int64_t>(primal.result->bytes)));
    if (resultIsOutput && !isForward()) copyAllButIntegers(at, *primal.result, direction.result, resultShadows.back());
  }
  arguments.append(resultShadows);

  Values adjointAddresses;
  for (const auto [index, parameter, value] : llvm::enumerate(primal.parameters, values)) {
    const SourceType &type = *parameter.type;
    arguments.push_back(addressIn(at, type, value));
    for (const Direction &direction : directions) {
      if (!roles.parameters[parameter.passing.pieces[0].index].hasDerivative()) break;
      Value *derivative = direction.parameters[index];
      if (!type.is(SourceType::Kind::Float))
        arguments.push_back(derivative);
      else if (isForward())
        arguments.push_back(loadValue(at, type, derivative));
      else
        adjointAddresses.push_back(derivative);
    }
    if (type.isSlice)
      arguments.push_back(
          at.load(at.module().sizeType(), at.offset(value, at.size(frame.program.types.pointerBytes)), 1));
  }
  if (resultIsOutput && !resultInMemory && !isForward())
    for (const Direction &direction : directions) arguments.push_back(loadValue(at, *primal.result, direction.result));

  const Values results = frame.call(at, *declared, arguments);
  for (const auto [adjoint, address] :
       llvm::zip_equal(llvm::ArrayRef(results).take_back(adjointAddresses.size()), adjointAddresses))
    accumulate(at, adjoint, address);
  if (resultIsOutput && isForward())
    for (const auto [lane, direction] : llvm::enumerate(directions))
      storeValue(at, *primal.result, resultInMemory ? resultShadows[lane] : results[1 + lane], direction.result);
  if (!primal.result) return nullptr;
  return resultInMemory ? resultAt : results.front();
}

} // namespace irxc
