#include "frontend/enzyme/binding.h"

#include "bridge/import.h"
#include "frontend/enzyme/split_structs.h"
#include "frontend/enzyme/vocabulary.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace irxc::enzyme {

using Kind = SourceType::Kind;
using Activity = Bound::Activity;

namespace {

constexpr unsigned widest = 64;

struct Argument {
  llvm::Value *value = nullptr;
  std::string marker;
  /// Of what it addresses, if that is passed by value on the stack; otherwise 0.
  std::uint64_t stackBytes = 0;
  /// What is passed on the stack is a struct of one pointer, such as a `std::reference_wrapper`.
  bool wrapsPointer = false;
  bool isSurelyScalar = false;
};

bool wrapsPointer(const llvm::Type &type) {
  return type.isPointerTy() ||
         (type.isStructTy() && type.getStructNumElements() == 1 && wrapsPointer(*type.getStructElementType(0)));
}

/// A pointer to a member function is two integers, of which the second adjusts `this`.
unsigned firstArgument(const llvm::CallBase &call) {
  const unsigned next = functionArgument(call) + 1;
  const auto *adjustment =
      next < call.arg_size() ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(next)) : nullptr;
  const bool isMember =
      adjustment && adjustment->isZero() && adjustment->getType() == call.getArgOperand(next - 1)->getType();
  return isMember ? next + 1 : next;
}

struct Arguments {
  explicit Arguments(const llvm::CallBase &call) : location(locationOf(call)), mode(*modeOf(call)) {
    for (unsigned index = firstArgument(call); index < call.arg_size(); ++index) {
      llvm::Value *value = call.getArgOperand(index);
      const std::string marker = markerOf(value);
      if (!marker.empty() && !isSupportedMarker(marker))
        throw Error(location, "Enzyme's marker '" + marker + "' is not supported");
      llvm::Type *copied = call.getParamByValType(index);
      if (marker == "enzyme_width")
        readWidth(++index < call.arg_size() ? call.getArgOperand(index) : nullptr);
      else if (marker == "enzyme_runtime_activity")
        hasRuntimeActivity = true;
      else
        all.push_back({value, marker, copied ? call.getDataLayout().getTypeAllocSize(copied).getFixedValue() : 0,
                       copied && wrapsPointer(*copied), isSurelyScalar(call, index)});
    }
  }

  void readWidth(const llvm::Value *value) {
    const auto *number = llvm::dyn_cast_if_present<llvm::ConstantInt>(value);
    if (!number || number->isZero() || number->getValue().ugt(widest))
      throw Error(location, "expected a constant from 1 to " + std::to_string(widest) + " after enzyme_width");
    width = number->getZExtValue();
  }

  Location location;
  Derivative::Mode mode;
  std::vector<Argument> all;
  unsigned width = 1;
  bool hasRuntimeActivity = false;
};

/// One way to take a call's arguments.
struct Reading {
  const SourceFunction *primal = nullptr;
  /// An unmarked pointer to integers is constant, as Enzyme has it with typed pointers, and an unmarked struct of
  /// floats has its derivative returned even if it is passed in memory.
  bool isSparing = false;
  /// An empty struct has no argument, but may have a marker.
  bool marksEmptyStructs = false;
};

class Binder {
public:
  Binder(const Arguments &arguments, const llvm::Function &function, const Reading &reading)
      : arguments(arguments), rest(arguments.all), primal(*reading.primal), reading(reading),
        layout(function.getDataLayout()) {
    for (const llvm::Argument &parameter : function.args())
      if (const std::optional<Type> type = importType(parameter.getType())) irTypes.append(flattened(*type));
  }

  Binding run() {
    if (!primal.problem.empty()) fail("cannot call '" + primal.name + "' from generated code: " + primal.problem);
    Binding binding = {primal, arguments.width, arguments.hasRuntimeActivity};
    const bool takesAdjoint = isReverse() && primal.result;
    if (takesAdjoint && primal.resultPassing.indirect && reachesFloats(*primal.result)) binding.result = bindResult();
    for (const SourceParameter &parameter : primal.parameters) binding.parameters.push_back(bindParameter(parameter));
    if (takesAdjoint && primal.result->is(Kind::Float) && rest.size() == 1 && arguments.width == 1 &&
        rest[0].value->getType()->isFloatingPointTy() && !hasIntegerForFloat)
      binding.seed = rest.consume_front().value;
    if (!rest.empty()) fail("this call has more arguments than '" + primal.name + "' takes");
    return binding;
  }

private:
  bool isReverse() const { return arguments.mode == Derivative::Mode::Vjp; }
  [[noreturn]] void fail(const std::string &message) const { throw Error(arguments.location, message); }

  std::string quoted(const SourceParameter &parameter) const {
    return "'" + parameter.name + "' of '" + primal.name + "'";
  }

  std::string takeMarker() { return rest.empty() || rest[0].marker.empty() ? "" : rest.consume_front().marker; }

  /// The next argument, unless it is a marker.
  const Argument *peek(std::size_t ahead = 0) const {
    return ahead < rest.size() && rest[ahead].marker.empty() ? &rest[ahead] : nullptr;
  }

  Given take(bool indirect) { return {{{rest.consume_front().value}}, indirect}; }

  std::optional<Given> takeAddress() {
    if (!peek() || !peek()->value->getType()->isPointerTy()) return std::nullopt;
    return take(/*indirect=*/true);
  }

  /// A variadic call widens floats and small integers, `NULL` may be an integer, and so may a literal for a float.
  std::optional<Given> takeScalar(const SourceType &type) {
    const llvm::Value *value = peek()->value;
    const llvm::Type *given = value->getType();
    const auto *number = llvm::dyn_cast<llvm::ConstantInt>(value);
    const bool fits = type.is(Kind::Pointer) ? given->isPointerTy() || llvm::isa<llvm::PtrToIntOperator>(value) ||
                                                   (number && number->isZero())
                      : type.is(Kind::Float) ? given->isFloatingPointTy() || number != nullptr
                                             : given->isIntegerTy();
    hasIntegerForFloat |= type.is(Kind::Float) && number;
    return fits ? std::optional(take(/*indirect=*/false)) : std::nullopt;
  }

  std::optional<Given> takePieces(const SourceParameter &parameter) {
    if (llvm::Type *whole = peek()->value->getType();
        whole->isAggregateType() && layout.getTypeAllocSize(whole) == parameter.type->bytes)
      return take(/*indirect=*/false);
    std::vector<std::pair<Type, std::uint64_t>> expected;
    if (!parameter.passing.indirect)
      for (const Passing::Piece &piece : parameter.passing.pieces)
        expected.emplace_back(irTypes[piece.index], piece.offset);
    else if (const auto pieces = registerPieces(*parameter.type); pieces && layout.getPointerSize() == 8)
      expected = *pieces;
    // Enzyme's users pass the fields of such a struct one by one, each with its derivative. The IR's reading takes
    // those.
    if (expected.size() > 1 && parameter.type->is(Kind::Record) && primal.language != Language::Rust &&
        peek()->isSurelyScalar)
      return std::nullopt;
    Given given;
    for (const auto &[type, offset] : expected) {
      const Argument *next = peek(given.pieces.size());
      if (!next || next->stackBytes != 0 || importType(next->value->getType()) != type) return std::nullopt;
      given.pieces.push_back({next->value, offset});
    }
    if (given.pieces.empty()) return std::nullopt;
    rest = rest.drop_front(given.pieces.size());
    return given;
  }

  /// Where the function takes a struct in memory, the call may pass the struct or its address.
  Given takeValue(const SourceParameter &parameter, bool isDerivative) {
    const SourceType &type = *parameter.type;
    if (parameter.passing.pieces.empty()) return {};
    const std::string what = (isDerivative ? "the derivative of " : "") + quoted(parameter);
    const std::string hint = isDerivative ? "; a parameter that has none follows enzyme_const" : "";
    if (!peek()) fail("this call lacks " + what + hint);
    std::optional<Given> given;
    if (peek()->stackBytes != 0) {
      if (peek()->stackBytes == type.bytes && (!type.is(Kind::Pointer) || peek()->wrapsPointer)) given = takeAddress();
    } else if (type.isScalar()) {
      given = takeScalar(type);
    } else {
      given = takePieces(parameter);
      if (!given && (parameter.passing.indirect || isDerivative)) given = takeAddress();
    }
    if (!given) fail("the argument for " + what + " has another type" + hint);
    return *given;
  }

  Activity byDefault(const SourceParameter &parameter) const {
    const SourceType &type = *parameter.type;
    if (parameter.passing.pieces.empty()) return Activity::Constant;
    const Contents contents = contentsOf(type);
    if (contents.pointers) return !reading.isSparing || reachesFloats(type) ? Activity::Duplicated : Activity::Constant;
    if (parameter.passing.indirect && (!reading.isSparing || (type.isNonTrivial && contents.floats)))
      return Activity::Duplicated;
    if (!contents.floats) return Activity::Constant;
    return isReverse() ? Activity::Returned : Activity::Duplicated;
  }

  Activity activityOf(const SourceParameter &parameter, const std::string &marker) const {
    const Contents contents = contentsOf(*parameter.type);
    if (marker.empty()) return byDefault(parameter);
    if (marker == "enzyme_const") return Activity::Constant;
    if (marker != "enzyme_out") return Activity::Duplicated;
    if (!isReverse()) fail("forward mode has no enzyme_out; pass " + quoted(parameter) + " with enzyme_dup");
    if (contents.pointers) fail(quoted(parameter) + " holds a pointer, so it takes enzyme_dup, not enzyme_out");
    if (!contents.floats) fail(quoted(parameter) + " is not floating point, so it takes enzyme_const");
    return Activity::Returned;
  }

  Bound bindParameter(const SourceParameter &parameter) {
    const SourceType &type = *parameter.type;
    // A marker at an empty struct is surely its own if another marker, or nothing, follows.
    const bool skipsMarker = parameter.passing.pieces.empty() && peek(1) && !reading.marksEmptyStructs;
    // Without debug information an empty struct is not even a parameter, and leaves just its marker.
    while (primal.language == Language::Ir && rest.size() > 1 && !peek() && !peek(1)) takeMarker();
    const std::string marker = skipsMarker ? "" : takeMarker();
    Bound bound = {activityOf(parameter, marker)};
    // A constant struct may be given by value for a reference to it.
    if (bound.activity == Activity::Constant && type.is(Kind::Pointer) && peek() && peek()->stackBytes != 0 &&
        !peek()->wrapsPointer)
      return {Activity::Constant, take(/*indirect=*/false)};
    bound.value = takeValue(parameter, false);
    if (bound.activity != Activity::Duplicated) return bound;
    for (unsigned lane = 0; lane < arguments.width; ++lane) bound.derivatives.push_back(takeValue(parameter, true));
    if (parameter.passing.pieces.empty()) return {};

    const Given &first = bound.derivatives.front();
    if (marker == "enzyme_dupnoneed" && type.is(Kind::Pointer) && isNull(bound.value) && !isNull(first))
      fail(quoted(parameter) + " is null, but irxc writes an enzyme_dupnoneed output too; pass room for it");
    const bool isItself =
        first.pieces[0].value->stripPointerCasts() == bound.value.pieces[0].value->stripPointerCasts();
    if (type.isInteger() && type.bytes >= layout.getPointerSize() && !isItself &&
        !llvm::isa<llvm::ConstantInt>(first.pieces[0].value))
      fail(quoted(parameter) + " is an integer, so it takes enzyme_const; pass an address as a pointer");
    // Enzyme's sign that memory is constant is a shadow that is the memory itself. But a point may be its own
    // direction.
    const bool isConstant = isNull(first) || (isItself && (isReverse() || arguments.hasRuntimeActivity));
    if (!mayHoldFloats(type) || (type.is(Kind::Pointer) && isConstant && arguments.width == 1))
      return {Activity::Constant, bound.value};
    if (isReverse() && !first.indirect && !contentsOf(type).pointers)
      fail(quoted(parameter) + " is passed by value, so its derivative would be lost; use enzyme_out");
    return bound;
  }

  /// Memory that the call duplicates may hold floats, whatever its type says.
  static bool mayHoldFloats(const SourceType &type) {
    return type.is(Kind::Pointer) ? !type.element->is(Kind::Function) : mayReachFloats(type);
  }

  static bool isNull(const Given &given) {
    const auto *constant = llvm::dyn_cast<llvm::Constant>(given.pieces[0].value);
    return constant && constant->isNullValue();
  }

  Bound bindResult() {
    Bound bound = {Activity::Duplicated};
    auto address = [&] {
      const std::optional<Given> given = takeAddress();
      if (!given) fail("'" + primal.name + "' returns a struct in memory; pass the address of its adjoint first");
      return *given;
    };
    if (!rest.empty() && rest[0].marker.starts_with("enzyme_dup")) {
      takeMarker();
      bound.value = address();
    }
    for (unsigned lane = 0; lane < arguments.width; ++lane) bound.derivatives.push_back(address());
    return bound;
  }

  const Arguments &arguments;
  llvm::ArrayRef<Argument> rest;
  const SourceFunction &primal;
  Reading reading;
  const llvm::DataLayout &layout;
  Types irTypes;
  /// That may be what is left of a marker that was a constant, and a further argument is then no seed.
  bool hasIntegerForFloat = false;
};

/// The part that a reading gives to each argument.
struct Meaning {
  bool operator==(const Meaning &) const = default;

  std::vector<llvm::Value *> values;
  std::vector<llvm::Value *> derivatives;
  /// The values whose derivatives the call returns.
  std::vector<llvm::Value *> returned;
};

Meaning meaningOf(const Binding &binding) {
  Meaning meaning;
  for (const Bound &bound : binding.parameters) {
    for (const Given::Piece &piece : bound.value.pieces) {
      meaning.values.push_back(piece.value);
      if (bound.activity == Activity::Returned && !piece.value->getType()->isIntegerTy())
        meaning.returned.push_back(piece.value);
    }
    for (const Given &derivative : bound.derivatives)
      for (const Given::Piece &piece : derivative.pieces) meaning.derivatives.push_back(piece.value);
  }
  return meaning;
}

/// The one of `signatures` that the arguments suit, or any of several that read them alike.
const SourceFunction &chooseAmong(llvm::ArrayRef<SourceFunction> signatures, const Arguments &arguments,
                                  const llvm::Function &function) {
  const SourceFunction *chosen = nullptr;
  Meaning meaning;
  for (const SourceFunction &signature : signatures) {
    Binding binding;
    try {
      binding = Binder(arguments, function, {&signature}).run();
    } catch (const Error &) {
      continue;
    }
    if (chosen && meaningOf(binding) != meaning)
      throw Error({arguments.location,
                   "cannot tell which of these arguments are the halves of one struct",
                   {{nullptr, "give irxc the source, or IR with debug information (-g)"}}});
    chosen = &signature;
    meaning = meaningOf(binding);
  }
  return chosen ? *chosen : signatures.back();
}

} // namespace

Binding bind(const llvm::CallBase &call, const llvm::Function &function, SignatureReader &reader, SourceTypes &types) {
  const Arguments arguments(call);
  SourceFunction inSource = reader.read(function);
  SourceFunction inIr = namesOf(function);
  inIr.language = Language::Ir;
  readIrSignature(function, types, inIr);
  if (inSource.language == Language::Ir)
    inSource = inIr = chooseAmong(withStructsJoined(call, function, inIr, types), arguments, function);

  // A reading that asks for no derivative, or has an argument left for a seed, is the last resort.
  std::optional<Error> first;
  std::optional<Binding> doubtful;
  for (const Reading &reading : {Reading{&inSource},
                                 {.primal = &inSource, .marksEmptyStructs = true},
                                 {&inIr},
                                 {.primal = &inSource, .isSparing = true}}) {
    try {
      Binding binding = Binder(arguments, function, reading).run();
      const bool isIdle =
          llvm::all_of(binding.parameters, [](const Bound &bound) { return bound.activity == Activity::Constant; });
      if (!binding.seed && !isIdle) return binding;
      if (!doubtful) doubtful = std::move(binding);
    } catch (const Error &error) {
      if (!first) first = error;
    }
  }
  if (doubtful) return *doubtful;
  throw Error(first->diagnostic);
}

} // namespace irxc::enzyme
