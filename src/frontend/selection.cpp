#include "frontend/selection.h"

#include "frontend/expression.h"
#include "frontend/lookup.h"
#include "frontend/operands.h"
#include "frontend/pointer_uses.h"

#include <llvm/ADT/Sequence.h>

namespace irxc {

using Kind = SourceType::Kind;

namespace {

class Selector {
public:
  Selector(Program &program, const SourceFunction &function, const Request &request)
      : program(program), function(function), request(request) {
    selection.location = request.location ? request.location : function.location;
    for (const SourceParameter &parameter : function.parameters)
      selection.choices.push_back({.length = parameter.length});
  }

  Selection run() {
    for (const std::string &name : request.of) selectOutput(name);
    if (request.of.empty()) selectOutput("return");
    for (const std::string &name : request.wrt) selectInput(name);
    if (request.wrt.empty()) selectAllInputs();
    std::vector<bool> isGiven(function.parameters.size());
    for (const Request::Length &length : request.lengths) {
      const unsigned index = find(length.pointer, "--len");
      if (!pointeeOf(typeOf(index))) fail("--len names " + quoted(index) + ", which is not a pointer");
      if (isGiven[index]) fail("--len names " + quoted(index) + " twice");
      if (llvm::StringRef(length.expression).trim().empty()) fail("--len gives no length for " + quoted(index));
      isGiven[index] = true;
      // A field or a global that is no pointer has the length of its type.
      if (!function.parameters[index].isPath || function.parameters[index].length.empty())
        selection.choices[index].length = length.expression;
    }
    // Paths come last, and go first: the struct that one starts from needs no other derivative.
    for (unsigned index = isGiven.size(); index-- > 0;) selectScratch(index, isGiven[index]);
    return selection;
  }

private:
  const SourceType &typeOf(unsigned index) const { return *function.parameters[index].type; }
  std::string quoted(unsigned index) const { return "'" + function.parameters[index].name + "'"; }
  [[noreturn]] void fail(const std::string &message) const { throw Error(selection.location, message); }

  unsigned find(llvm::StringRef name, const std::string &option) const {
    if (const std::optional<unsigned> index = findParameter(function, name.trim())) return *index;
    if (unsigned position = 0; !name.getAsInteger(10, position)) {
      if (position < function.firstPosition)
        fail("position 0 of '" + function.name + "' addresses its result; call that 'return'");
      const auto count = llvm::count_if(function.parameters, [](auto &own) { return !own.isReceiver && !own.isPath; });
      fail(option + " names position " + name.str() + ", but '" + function.name + "' has " + std::to_string(count) +
           (count == 1 ? " parameter" : " parameters") + ", counted from " + std::to_string(function.firstPosition));
    }
    if (name == "return") fail("the result can only be an output; " + option + " expects a parameter");
    checkPath(program, function, name, selection.location);
    fail(option + " cannot name '" + name.str() + "' here");
  }

  void selectInput(const std::string &name) {
    const unsigned index = find(name, "--wrt");
    if (selection.choices[index].input) fail("--wrt names " + quoted(index) + " twice");
    if (!mayReachFloats(typeOf(index))) fail(quoted(index) + " is not floating point, so it has no derivative");
    selection.addInput(index);
  }

  void selectAllInputs() {
    for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
      const bool isUntyped = function.language == Language::Ir && parameter.type->is(Kind::Pointer);
      if (!selection.choices[index].output && !parameter.isPath && (isUntyped || reachesFloats(*parameter.type)))
        selection.addInput(index);
    }
    if (selection.inputs.empty()) fail("'" + function.name + "' has no floating-point input; name one with --wrt");
  }

  unsigned realCount() const {
    return llvm::count_if(function.parameters, [](const SourceParameter &parameter) { return !parameter.isPath; });
  }

  /// Fortran passes the room for an array result first, and the signature lists it last.
  bool isResultLast() const {
    return function.language == Language::Fortran && !function.result && realCount() > 1 &&
           function.parameters[realCount() - 1].passing.pieces.front().index == 0;
  }

  void selectOutput(const std::string &name) {
    if (name == "return" && !isResultLast()) {
      selectResult();
      return;
    }
    const unsigned index = name == "return" ? realCount() - 1 : find(name, "--of");
    const SourceType *pointee = pointeeOf(typeOf(index));
    if (selection.choices[index].output) fail("--of names " + quoted(index) + " twice");
    if (!mayReachFloats(typeOf(index))) fail("the output " + quoted(index) + " is not floating point");
    if (!pointee && !contentsOf(typeOf(index)).pointers)
      fail(quoted(index) + " is passed by value, so it cannot be an output");
    if (pointee && pointee->isConst && !contentsOf(*pointee).pointers && !contentsOf(*pointee).unknown)
      fail(quoted(index) + " addresses constant memory, so it cannot be an output");
    selection.addOutput(index);
  }

  void selectResult() {
    const std::string name = "'" + function.name + "'";
    if (selection.result) fail("--of names 'return' twice");
    if (!function.result) fail(name + " returns nothing; name its outputs with --of");
    if (!reachesFloats(*function.result))
      fail("the result of " + name + " is not floating point; name its outputs with --of");
    if (contentsOf(*function.result).pointers)
      fail("the result of " + name + " holds pointers, so the caller has no derivative to match it; pass the " +
           "output as a parameter, and name it with --of");
    selection.addOutput(Selection::resultIndex);
  }

  bool startsChosenPath(unsigned index) const {
    return llvm::any_of(llvm::seq<unsigned>(realCount(), function.parameters.size()), [&](unsigned path) {
      return (selection.choices[path].isListed() || selection.choices[path].scratch) &&
             checkPath(program, function, function.parameters[path].name, selection.location).root == index;
    });
  }

  void selectScratch(unsigned index, bool isGiven) {
    Choice &choice = selection.choices[index];
    const SourceType *pointee = pointeeOf(typeOf(index));
    if (choice.isListed() || choice.length.empty() || !pointee || pointee->isConst) return;
    if (!(isGiven ? mayReachFloats(typeOf(index)) : reachesFloats(*pointee))) return;
    if (!isGiven && !usesOf(program, function, index).mayWrite()) return;
    if (!isGiven && typeOf(index).addressesOne && startsChosenPath(index)) return;
    if (contentsOf(elementOf(typeOf(index))).pointers) {
      // A container's length serves only to restore it.
      if (!isGiven || floatContainerOf(typeOf(index))) return;
      fail("irxc cannot allocate the derivative of " + quoted(index) +
           ", which holds pointers; give --len for each of those, or list it in --wrt");
    }
    choice.scratch = true;
  }

  Program &program;
  const SourceFunction &function;
  const Request &request;
  Selection selection;
};

} // namespace

void Selection::addInput(unsigned index) {
  choices[index].input = true;
  inputs.push_back(index);
}

void Selection::addOutput(unsigned index) {
  (index == resultIndex ? result : choices[index].output) = true;
  outputs.push_back(index);
}

Selection select(Program &program, const SourceFunction &function, const Request &request) {
  return Selector(program, function, request).run();
}

} // namespace irxc
