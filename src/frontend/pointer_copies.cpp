#include "frontend/pointer_copies.h"

#include <llvm/ADT/SetVector.h>

#include <set>
#include <unordered_map>

namespace irxc {

namespace {

using Routes = std::set<Route>;

/// These bound the routes through lists and arrays, and so how often an operation is visited.
constexpr std::size_t longestRoute = 5;
constexpr std::size_t mostRoutes = 16;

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
    startsAtGlobal = start->isConstant();
    reach(function);
    add(start, route);
    // First come, first served: the routes that a loop makes up must not crowd out those of straight code.
    while (!pending.empty())
      for (const Operation *operation : pending.takeVector()) visit(*operation);
    std::vector<Value *> copies;
    for (const auto &[value, own] : routes)
      if (own.contains({}) && value->type.isPointer()) copies.push_back(value);
    return copies;
  }

private:
  void reach(Function &function) {
    if (!reached.insert(&function).second) return;
    walk(function, [&](const Operation &operation) {
      pending.insert(&operation);
      watch(operation, operation.operands);
      watch(operation, operation.results);
      for (const Successor &successor : operation.successors) watch(operation, successor.arguments);
    });
  }

  void watch(const Operation &operation, llvm::ArrayRef<Value *> values) {
    for (Value *value : values)
      if (mayHold(*value)) watchers[value].insert(&operation);
  }

  static bool mayHold(const Value &value) {
    return value.isConstant() ? value.kind == Value::Kind::Symbol : value.type.isPointer() || value.type.isTuple();
  }

  const Routes &routesOf(Value *value) const {
    static const Routes none;
    const auto found = routes.find(value);
    return found == routes.end() ? none : found->second;
  }

  void add(Value *value, const Route &route) {
    const bool isKept = route.empty()
                            ? !value->isConstant()
                            : route[0] >= 0 && route.size() <= longestRoute && routesOf(value).size() < mostRoutes;
    if (isKept && mayHold(*value) && routes[value].insert(route).second) pending.insert_range(watchers[value]);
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
    std::int64_t bytes = 0;
    if (!index || llvm::MulOverflow(*index, operation.attributes.integers[0], bytes) || !llvm::isInt<32>(bytes)) return;
    shift(base, operation.result(), bytes);
    shift(operation.result(), base, -bytes);
  }

  /// Only a call that is given a route gets any back, so that a shared helper does not mix its callers up.
  void call(const Operation &operation) {
    const auto [callee, arguments] = runBy(operation);
    if (!callee || callee->isDeclaration()) return;
    const bool isGivenRoute = llvm::any_of(arguments, [&](Value *argument) { return routes.contains(argument); });
    if (isGivenRoute || startsAtGlobal) reach(*callee);
    if (!isGivenRoute) return;
    watch(operation, callee->entry().arguments);
    for (const auto [argument, parameter] : llvm::zip(arguments, callee->entry().arguments)) {
      copy(argument, parameter);
      shift(parameter, argument, 0);
    }
    for (Block &block : callee->blocks) {
      if (!block.terminator().is(Opcode::Return)) continue;
      watch(operation, block.terminator().operands);
      for (const auto [returned, result] : llvm::zip(block.terminator().operands, operation.returnedValues()))
        copy(returned, result);
    }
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

  llvm::DenseSet<const Function *> reached;
  /// The operations to visit again when a value gains a route.
  llvm::DenseMap<const Value *, llvm::SmallSetVector<const Operation *, 2>> watchers;
  llvm::SetVector<const Operation *> pending;
  /// Its sets stay where they are while others are added.
  std::unordered_map<Value *, Routes> routes;
  bool startsAtGlobal = false;
};

} // namespace

std::vector<Value *> copiesOf(Function &function, Value *start, const Route &route) {
  return Finder().run(function, start, route);
}

} // namespace irxc
