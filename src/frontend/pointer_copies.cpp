#include "frontend/pointer_copies.h"

#include <llvm/ADT/SetVector.h>

#include <set>
#include <unordered_map>

namespace irxc {

namespace {

using Routes = std::set<Route>;

/// These bound the routes through lists and arrays.
constexpr std::size_t longestRoute = 5;
constexpr std::int64_t furthestField = 512;

/// The function that a call runs, with the arguments that it gets. A derivative runs its primal.
std::pair<Function *, Values> runBy(const Operation &call) {
  Function *callee = call.callee();
  llvm::ArrayRef<Value *> rest = call.callArguments();
  if (!callee || !callee->awaitsBody()) return {callee, Values(rest)};
  const Derivative &derivative = *callee->derivative;
  Values arguments;
  for (const Role &role : derivative.parameters) {
    arguments.push_back(rest.consume_front());
    if (role.hasDerivative() && (derivative.mode == Derivative::Mode::Jvp || arguments.back()->type.isPointer()))
      rest = rest.drop_front(derivative.width);
  }
  return {callee->module->findFunction(derivative.primal), arguments};
}

/// Routes go with values. Those through memory also go back to where an address came from, which a store changes too.
class Finder {
public:
  std::vector<Value *> run(Function &function, Value *start, const Route &route) {
    reached.insert(&function);
    startsAtGlobal = start->isConstant();
    add(start, route);
    while (std::exchange(hasGrown, false))
      // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
      for (std::size_t next = 0; next < reached.size(); ++next)
        walk(*reached[next], [&](Operation &operation) { visit(operation); });
    std::vector<Value *> copies;
    for (const auto &[value, own] : routes)
      if (own.contains({}) && value->type.isPointer()) copies.push_back(value);
    return copies;
  }

private:
  const Routes &routesOf(Value *value) const {
    static const Routes none;
    const auto found = routes.find(value);
    return found == routes.end() ? none : found->second;
  }

  void add(Value *value, const Route &route) {
    const bool mayHold = value->isConstant() ? value->kind == Value::Kind::Symbol && !route.empty()
                                             : value->type.isPointer() || value->type.isTuple();
    if (mayHold && route.size() <= longestRoute && (route.empty() || (route[0] >= 0 && route[0] <= furthestField)))
      hasGrown |= routes[value].insert(route).second;
  }

  void copy(Value *from, Value *to) {
    for (const Route &route : routesOf(from)) add(to, route);
  }

  /// `to` addresses what is `bytes` after `from`.
  void shift(Value *from, Value *to, std::int64_t bytes) {
    for (Route route : routesOf(from)) {
      if (route.empty()) continue;
      route[0] -= bytes;
      add(to, route);
    }
  }

  void access(Value *value, Value *address, bool isStore) {
    for (const Route &route : routesOf(address))
      if (route.size() > (isStore ? 1 : 0) && route[0] == 0) add(value, {route.begin() + 1, route.end()});
    for (Route route : routesOf(value)) {
      if (route.empty() && !isStore) continue;
      route.insert(route.begin(), 0);
      add(address, route);
    }
  }

  void offset(const Operation &operation) {
    Value *base = operation.operands[0];
    if (routesOf(base).contains({})) add(operation.result(), {});
    const std::optional<std::int64_t> index = operation.operands[1]->asInteger();
    if (!index || *index < -furthestField || *index > furthestField) return;
    const std::int64_t bytes = *index * operation.attributes.integers[0];
    shift(base, operation.result(), bytes);
    shift(operation.result(), base, -bytes);
  }

  /// Only a call that is given a route gets any back, so that a shared helper does not mix its callers up.
  void call(const Operation &operation) {
    const auto [callee, arguments] = runBy(operation);
    if (!callee || callee->isDeclaration()) return;
    const bool isGivenRoute = llvm::any_of(arguments, [&](Value *argument) { return routes.contains(argument); });
    if (isGivenRoute || startsAtGlobal) reached.insert(callee);
    if (!isGivenRoute) return;
    for (const auto [argument, parameter] : llvm::zip(arguments, callee->entry().arguments)) {
      copy(argument, parameter);
      shift(parameter, argument, 0);
    }
    for (Block &block : callee->blocks)
      if (block.terminator().is(Opcode::Return))
        for (const auto [returned, result] : llvm::zip(block.terminator().operands, operation.returnedValues()))
          copy(returned, result);
  }

  void visit(const Operation &operation) {
    for (const Successor &successor : operation.successors)
      for (const auto [passed, argument] : llvm::zip(successor.arguments, successor.block->arguments))
        copy(passed, argument);
    const llvm::ArrayRef<Value *> operands = operation.operands;
    switch (operation.opcode) {
    case Opcode::PtrAdd: offset(operation); break;
    case Opcode::Load: access(operation.result(), operands[0], /*isStore=*/false); break;
    case Opcode::Store: access(operands[0], operands[1], /*isStore=*/true); break;
    case Opcode::MemCopy:
      for (const Route &route : routesOf(operands[1]))
        if (!route.empty() && route[0] < operands[2]->asInteger().value_or(0)) add(operands[0], route);
      break;
    case Opcode::Call: call(operation); break;
    // A tuple stands for its first member.
    case Opcode::Tuple:
      if (!operands.empty()) copy(operands[0], operation.result());
      break;
    case Opcode::TupleGet:
      if (operation.attributes.integers[0] == 0) copy(operands[0], operation.result());
      break;
    case Opcode::TupleSet: copy(operands[operation.attributes.integers[0] == 0 ? 1 : 0], operation.result()); break;
    case Opcode::Select:
    case Opcode::Freeze:
      for (Value *operand : operands) copy(operand, operation.result());
      break;
    default: break;
    }
  }

  llvm::SetVector<Function *> reached;
  /// Its sets stay where they are while others are added.
  std::unordered_map<Value *, Routes> routes;
  bool startsAtGlobal = false;
  bool hasGrown = false;
};

} // namespace

std::vector<Value *> copiesOf(Function &function, Value *start, const Route &route) {
  return Finder().run(function, start, route);
}

} // namespace irxc
