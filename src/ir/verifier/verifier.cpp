// What every pass may assume:
//
//   - Each block and region ends in its only terminator, and each link to a parent is right.
//   - Branches go to blocks of the function, never to its entry. One that leaves a region never leads to a return.
//   - A value is used only where it is available (see dominance.h), and each symbol names a function or a global.
//   - Each operation has the counts, types and attributes of its opcode (see operation_rules.cpp).
//   - A linear value is used only by operations that are linear in it.
//   - A derivative that has no body yet has the signature that its primal and its roles give it.

#include "ir/dominance.h"
#include "ir/verifier/operation_rules.h"

#include <llvm/ADT/DenseSet.h>

namespace irxc {
namespace {

std::string unknownSymbol(const Module &module, const std::string &name) {
  std::vector<std::string> names;
  for (const Function &function : module.functions) names.push_back("@" + function.name);
  for (const Global &global : module.globals) names.push_back("@" + global.name);
  return "@" + name + " is not declared" + suggestion("@" + name, names);
}

std::string nameOf(const Value &value) {
  return value.name.empty() ? "a nameless " + value.type.str() : "%" + value.name;
}

/// Whether an operation may take a linear value as its operand `index`.
bool acceptsLinear(const Operation &operation, std::size_t index) {
  switch (operation.opcode) {
  case Opcode::Store:
  case Opcode::Return:
  case Opcode::Yield:
  case Opcode::Loop: return true;
  case Opcode::Call:
  case Opcode::For:
  case Opcode::Repeat:
  case Opcode::TapePush: return index > 0;
  case Opcode::If: return false;
  // A test for a NaN, which only chooses between two ways to compute the same.
  case Opcode::FCmp: return operation.attributes.predicate == Predicate::Uno;
  default: return llvm::any_of(operation.results, [](const Value *result) { return result->linear; });
  }
}

class FunctionVerifier {
public:
  FunctionVerifier(Function &function, Tuples tuples) : function(function), module(*function.module), tuples(tuples) {}

  void check() {
    for (const Type &type : function.parameterTypes()) checkType(type, nullptr);
    for (const Type &type : function.results) checkType(type, nullptr);
    if (function.isDeclaration()) {
      if (function.derivative) checkDerivative(*function.derivative);
      return;
    }
    if (function.has(Trait::Variadic)) fail("only a declaration can be variadic");
    if (typesOf(function.entry().arguments) != function.parameterTypes())
      fail("the arguments of the entry block are not the parameters");
    for (const Block &block : function.blocks) blocks.insert(&block);
    for (const Block &block : function.blocks) checkStructure(block, nullptr);
    const Dominance dominance(function);
    walk(function, [&](Operation &operation) {
      operation.forEachUse([&](const Value *value) { checkUse(value, operation, dominance); });
      verifyOperation(operation);
      checkLinearity(operation);
    });
    checkExits();
  }

private:
  [[noreturn]] void fail(const std::string &message, const Operation *operation = nullptr) const {
    throw InvalidIr(message, function, operation);
  }

  void checkType(const Type &type, const Operation *operation) const {
    if (tuples == Tuples::Forbidden && type.isTuple()) fail("the tuple " + type.str() + " outlives detuple", operation);
  }

  void checkDerivative(const Derivative &derivative) const {
    const Function *primal = module.findFunction(derivative.primal);
    if (!primal)
      fail(module.findGlobal(derivative.primal) ? "@" + derivative.primal + " is not a function"
                                                : unknownSymbol(module, derivative.primal));
    if (derivative.parameters.size() != primal->parameters.size() ||
        derivative.results.size() != primal->results.size())
      fail("a derivative needs one role for each parameter and each result of @" + primal->name);
    for (const Role &role : llvm::concat<const Role>(derivative.parameters, derivative.results))
      if (!llvm::is_contained({0U, 16U, 32U, 64U, 80U, 128U}, role.floatBits))
        fail("no float has " + std::to_string(role.floatBits) + " bits");
    if (derivative.width == 0) fail("a derivative needs at least one direction");
    if (derivative.structural && derivative.mode != Derivative::Mode::Jvp) fail("only a jvp can be structural");
    if (derivative.width != 1 &&
        llvm::any_of(llvm::concat<const Type>(primal->parameterTypes(), primal->results), std::mem_fn(&Type::isTuple)))
      fail("a derivative with a width cannot take or give tuples");
    const auto [parameters, results] = derivativeSignature(*primal, derivative);
    if (parameters != function.parameterTypes() || results != function.results)
      fail("this derivative of @" + primal->name + " must take " + describe(parameters) + " and give " +
           describe(results));
    llvm::DenseSet<const Function *> chain;
    for (; primal && primal->awaitsBody(); primal = module.findFunction(primal->derivative->primal))
      if (!chain.insert(primal).second) fail("@" + primal->name + " is a derivative of itself");
  }

  void checkStructure(const Block &block, const Operation *parent) const {
    if (block.function != &function || block.parent != parent) fail("a block has the wrong parent", parent);
    if (block.operations.empty())
      fail((parent || block.name.empty() ? "a block" : "^" + block.name) + " is empty; it needs a terminator", parent);
    for (const auto [index, argument] : llvm::enumerate(block.arguments)) {
      if (argument->owner != &block || argument->index != index) fail("an argument has the wrong parent", parent);
      checkType(argument->type, parent);
    }
    for (const Operation &operation : block.operations) checkStructure(operation, block);
  }

  void checkStructure(const Operation &operation, const Block &block) const {
    if (operation.block != &block || &*operation.position != &operation)
      fail("an operation has the wrong parent", &operation);
    if (operation.has(Terminator) != (&operation == &block.terminator()))
      fail("'" + operation.spelling().str() +
               (operation.has(Terminator) ? "' must be the last operation of its block"
                                          : "' cannot end a block; it needs a terminator, such as 'return' or 'yield'"),
           &operation);
    for (const auto [index, result] : llvm::enumerate(operation.results)) {
      if (result->definer != &operation || result->index != index) fail("a result has the wrong parent", &operation);
      checkType(result->type, &operation);
    }
    for (const Successor &successor : operation.successors)
      if (!blocks.contains(successor.block) || successor.block == &function.entry())
        fail("a branch must go to a block of its function, other than the entry", &operation);
    for (const Block &region : operation.regions) checkStructure(region, &operation);
  }

  void checkSymbols(const Value &constant, const Operation &user) {
    if (constant.kind == Value::Kind::Symbol && !module.findFunction(constant.name) &&
        !module.findGlobal(constant.name))
      fail(unknownSymbol(module, constant.name), &user);
    if (!constant.elements.empty() && checkedAggregates.insert(&constant).second)
      for (const Value *element : constant.elements) checkSymbols(*element, user);
  }

  void checkUse(const Value *value, const Operation &user, const Dominance &dominance) {
    if (dominance.defines(value)) {
      if (dominance.isAvailable(value, user)) return;
      fail("'" + user.spelling().str() + "' uses " + nameOf(*value) +
               ", which is not defined on every path to it, or only in a region that has ended",
           &user);
    }
    if (!value || !value->isConstant())
      fail("'" + user.spelling().str() + "' uses a value that this function does not define", &user);
    checkType(value->type, &user);
    checkSymbols(*value, user);
  }

  void checkLinearity(const Operation &operation) const {
    for (const auto [index, operand] : llvm::enumerate(operation.operands))
      if (operand->linear && !acceptsLinear(operation, index))
        fail("'" + operation.spelling().str() + "' is not linear in " + nameOf(*operand) + ", a linear value",
             &operation);
  }

  void checkExits() const {
    llvm::DenseSet<const Block *> reached;
    walk(function, [&](const Operation &exit) {
      if (!exit.is(Opcode::Br) || !exit.block->parent) return;
      llvm::SmallVector<Block *> pending = {exit.successors[0].block};
      while (!pending.empty()) {
        Block *block = pending.pop_back_val();
        if (!reached.insert(block).second) continue;
        if (block->terminator().is(Opcode::Return)) fail("a 'br' out of a region must not lead to a 'return'", &exit);
        for (const Successor &successor : block->terminator().successors) pending.push_back(successor.block);
      }
    });
  }

  Function &function;
  const Module &module;
  Tuples tuples;
  llvm::DenseSet<const Block *> blocks;
  llvm::DenseSet<const Value *> checkedAggregates;
};

} // namespace

void verify(Function &function, Tuples tuples) { FunctionVerifier(function, tuples).check(); }

void verify(Module &module, Tuples tuples) {
  for (Function &function : module.functions) verify(function, tuples);
}

} // namespace irxc
