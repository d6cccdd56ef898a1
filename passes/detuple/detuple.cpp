// A tuple becomes its leaves, in order; an empty one becomes nothing.
//
//   %t: (f64, (i32, ())) = call @g(%x)          %t.0: f64, %t.1: i32 = call @g(%x)
//   return %t                             =>    return %t.0, %t.1

#include "ir/current_function.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <llvm/ADT/DenseSet.h>

namespace irxc {
namespace {

void appendLeaves(const Type &type, Types &leaves) {
  if (!type.isTuple()) leaves.push_back(type);
  for (const Type &element : type.elements()) appendLeaves(element, leaves);
}

Types leavesOf(llvm::ArrayRef<Type> types) {
  Types leaves;
  for (const Type &type : types) appendLeaves(type, leaves);
  return leaves;
}

/// How many leaves of `tuple` come before the member at `path`.
std::size_t leavesBefore(const Type &tuple, llvm::ArrayRef<std::int64_t> path) {
  if (path.empty()) return 0;
  const llvm::ArrayRef<Type> members = tuple.elements();
  return leavesOf(members.take_front(path.front())).size() + leavesBefore(members[path.front()], path.drop_front());
}

std::vector<Role> flattenRoles(llvm::ArrayRef<Role> roles, llvm::ArrayRef<Type> types) {
  std::vector<Role> flat;
  for (const auto &[role, type] : llvm::zip_equal(roles, types)) flat.insert(flat.end(), leavesOf(type).size(), role);
  return flat;
}

/// The blocks that can run, each after those that dominate it. The others are removed.
std::vector<Block *> orderBlocks(Function &function) {
  std::vector<Block *> order = {&function.entry()};
  llvm::DenseSet<Block *> reached = {&function.entry()};
  for (std::size_t next = 0; next < order.size(); ++next)
    walk(*order[next], [&](const Operation &operation) {
      for (const Successor &successor : operation.successors)
        if (reached.insert(successor.block).second) order.push_back(successor.block);
    });
  function.blocks.remove_if([&](Block &block) { return !reached.contains(&block); });
  return order;
}

bool isTuple(const Value *value) { return value->type.isTuple(); }

class Flattener {
public:
  explicit Flattener(Function &function) : function(function), module(*function.module) {}

  void run() {
    for (Block *block : orderBlocks(function)) flatten(*block);
    for (Operation *operation : replaced) operation->erase();
    for (auto [definitions, count] : stale)
      while (count > 0) definitions->erase(--count);
    walk(function, [](Operation &operation) {
      if (!operation.canCarryFastMath()) operation.attributes.fastMath = {};
    });
  }

private:
  void appendParts(Value *value, Values &out) {
    if (const auto found = parts.find(value); found != parts.end()) {
      out.append(found->second);
    } else if (!isTuple(value)) {
      out.push_back(value);
    } else if (value->kind == Value::Kind::Aggregate) {
      for (Value *element : value->elements) appendParts(element, out);
    } else {
      for (const Type &leaf : leavesOf(value->type))
        out.push_back(value->kind == Value::Kind::Undef ? module.undef(leaf) : module.poison(leaf));
    }
  }

  Values partsOf(llvm::ArrayRef<Value *> values) {
    Values result;
    for (Value *value : values) appendParts(value, result);
    return result;
  }

  /// Defines the leaves of `whole` by `define(index, type)`.
  void split(Value *whole, llvm::function_ref<Value *(std::size_t, const Type &)> define) {
    Values leaves;
    for (const Type &type : leavesOf(whole->type)) {
      Value *leaf = define(leaves.size(), type);
      leaf->name =
          isTuple(whole) && !whole->name.empty() ? whole->name + "." + std::to_string(leaves.size()) : whole->name;
      leaf->linear = whole->linear;
      leaves.push_back(leaf);
    }
    parts[whole] = std::move(leaves);
  }

  /// Adds the leaves of each definition after the old ones, which stay until nothing refers to them.
  void splitAll(Definitions &definitions, llvm::function_ref<Value *(std::size_t, const Type &)> define) {
    if (llvm::none_of(definitions, isTuple)) return;
    stale.emplace_back(&definitions, definitions.size());
    for (Value *value : Values(definitions.all())) split(value, define);
  }

  void flatten(Block &block) {
    splitAll(block.arguments, [&](std::size_t, const Type &type) { return block.addArgument(type); });
    for (Operation &operation : block.operations) {
      if (dissolve(operation)) {
        replaced.push_back(&operation);
        continue;
      }
      operation.operands = partsOf(operation.operands);
      for (Successor &successor : operation.successors) successor.arguments = partsOf(successor.arguments);
      for (Block &region : operation.regions) flatten(region);
      splitAll(operation.results, [&](std::size_t, const Type &type) { return operation.addResult(type); });
    }
  }

  /// Replaces an operation that only builds, reads or moves a tuple.
  bool dissolve(Operation &operation) {
    if (operation.is(Opcode::Tuple)) {
      Values leaves = partsOf(operation.operands);
      parts[operation.result()] = std::move(leaves);
    } else if (operation.is(Opcode::TupleGet) || operation.is(Opcode::TupleSet)) {
      Values leaves = partsOf(operation.operands[0]);
      const std::size_t first = leavesBefore(operation.operands[0]->type, operation.attributes.integers);
      if (operation.is(Opcode::TupleSet))
        llvm::copy(partsOf(operation.operands[1]), leaves.begin() + first);
      else
        leaves = Values(llvm::ArrayRef(leaves).slice(first, leavesOf(operation.result()->type).size()));
      parts[operation.result()] = std::move(leaves);
    } else if ((operation.is(Opcode::Select) || operation.has(Uniform)) && isTuple(operation.result())) {
      applyToLeaves(operation);
    } else {
      return false;
    }
    return true;
  }

  void applyToLeaves(Operation &operation) {
    llvm::SmallVector<Values, 3> operands;
    for (Value *operand : operation.operands) operands.push_back(partsOf(operand));
    Builder builder = Builder::before(operation);
    split(operation.result(), [&](std::size_t index, const Type &type) {
      Values leaves;
      for (const auto &[whole, each] : llvm::zip_equal(operation.operands, operands))
        leaves.push_back(each[isTuple(whole) ? index : 0]);
      return builder.create(operation.opcode, leaves, type, operation.attributes).result();
    });
  }

  Function &function;
  Module &module;
  llvm::DenseMap<Value *, Values> parts;
  std::vector<Operation *> replaced;
  std::vector<std::pair<Definitions *, std::size_t>> stale;
};

void flattenSignature(Function &function) {
  std::vector<Function::Parameter> parameters;
  for (const Function::Parameter &parameter : function.parameters) {
    if (!parameter.type.isTuple())
      parameters.push_back(parameter);
    else
      for (const Type &leaf : leavesOf(parameter.type)) parameters.push_back({leaf, {}});
  }
  function.parameters = std::move(parameters);
  function.results = leavesOf(function.results);
}

/// A tangent follows its whole tuple, but after flattening it must follow each leaf. So `function` keeps its order of
/// parameters and calls a new derivative that has the other.
Function &interleaveTangents(Function &function) {
  Module &module = *function.module;
  Function &inner = module.addFunction(module.freeName(function.name + ".flat"), {}, function.results);
  inner.sourceName = function.displayName();
  inner.like = function.like;
  inner.location = function.location;
  inner.derivative = std::exchange(function.derivative, std::nullopt);

  Builder builder(function.addEntry());
  builder.location = function.location;
  Values arguments;
  auto pass = [&](auto &self, llvm::ArrayRef<Value *> wholes) -> void {
    if (!isTuple(wholes[0])) arguments.append(wholes.begin(), wholes.end());
    for (const auto [index, type] : llvm::enumerate(wholes[0]->type.elements())) {
      Values members;
      for (Value *whole : wholes)
        members.push_back(
            builder.create(Opcode::TupleGet, whole, type, {.integers = {static_cast<std::int64_t>(index)}}).result());
      self(self, members);
    }
  };
  llvm::ArrayRef<Value *> rest = function.entry().arguments;
  for (const Role &role : inner.derivative->parameters) {
    const std::size_t count = role.hasDerivative() ? 2 : 1;
    pass(pass, rest.take_front(count));
    rest = rest.drop_front(count);
  }
  for (const Value *argument : arguments) inner.parameters.push_back({argument->type, {}});
  builder.create(Opcode::Return, builder.call(inner, arguments).results);
  return inner;
}

void flattenDerivative(Function &function) {
  Derivative &derivative = *function.derivative;
  const Function &primal = *function.module->findFunction(derivative.primal);
  for (const auto &[role, parameter] : llvm::zip_equal(derivative.parameters, primal.parameters))
    if (derivative.mode == Derivative::Mode::Vjp && role.hasDerivative() && parameter.type.isTuple() &&
        llvm::any_of(leavesOf(parameter.type), [](const Type &leaf) { return leaf.isPointer(); }))
      throw Error(function.location, "'" + role.name + "' is a tuple that holds a pointer, and reverse mode has no " +
                                         "place for that pointer's derivative; pass the pointer by itself");
  derivative.parameters = flattenRoles(derivative.parameters, primal.parameterTypes());
  derivative.results = flattenRoles(derivative.results, primal.results);
}

bool hasTupleTangent(const Function &function) {
  const Function &primal = *function.module->findFunction(function.derivative->primal);
  for (const auto &[role, parameter] : llvm::zip_equal(function.derivative->parameters, primal.parameters))
    if (role.hasDerivative() && leavesOf(parameter.type).size() > 1)
      return function.derivative->mode == Derivative::Mode::Jvp;
  return false;
}

} // namespace

void detuple(Module &module) {
  std::vector<Function *> pending;
  for (Function &function : module.functions)
    if (function.awaitsBody()) pending.push_back(&function);
  for (Function *function : pending)
    flattenDerivative(hasTupleTangent(*function) ? interleaveTangents(*function) : *function);
  for (Function &function : module.functions) {
    const CurrentFunction current(function.name);
    if (!function.isDeclaration()) Flattener(function).run();
    flattenSignature(function);
  }
}

} // namespace irxc
