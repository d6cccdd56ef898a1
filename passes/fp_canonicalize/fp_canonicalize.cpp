// One walk over each function, dominators first. Each float operation folds, meets the identities, or merges with an
// equal one; then products contract with sums. Rules change an operation in place, so that the dominance that was
// computed at the start holds throughout.

#include "ir/current_function.h"
#include "ir/dominance.h"
#include "ir/rewrite.h"
#include "passes/fp_canonicalize/known_lanes.h"
#include "passes/fp_canonicalize/rules.h"

#include <llvm/ADT/DenseSet.h>

#include <unordered_set>

namespace irxc {
namespace canonicalizing {
namespace {

/// In the preorder of the dominator tree.
std::vector<Operation *> operationsInOrder(Function &function) {
  std::vector<Block *> blocks;
  llvm::DenseMap<const Block *, unsigned> numbers;
  for (Block &block : function.blocks) {
    numbers[&block] = blocks.size();
    blocks.push_back(&block);
  }
  DominatorTree::Graph graph(blocks.size());
  for (Block *block : blocks)
    walk(*block, [&](const Operation &operation) {
      for (const Successor &successor : operation.successors) graph[numbers[block]].push_back(numbers[successor.block]);
    });
  const DominatorTree tree(graph);
  std::vector<Operation *> order;
  for (const unsigned number : tree.preorder()) llvm::append_range(order, operationsOf(*blocks[number]));
  return order;
}

bool computesOnFloats(const Operation &operation) {
  using enum Opcode;
  const bool movesBits =
      llvm::is_contained({Bitcast, Select, ExtractElement, InsertElement, ShuffleVector}, operation.opcode);
  if (movesBits) return operation.result()->type.isFloat() || operation.operands[0]->type.isFloat();
  return operation.is(FNeg) || operation.has(Constrainable);
}

bool isStrict(Function &function) {
  bool found = function.has(Trait::StrictFP);
  walk(function, [&](const Operation &operation) { found |= operation.attributes.constraint.has_value(); });
  return found;
}

/// Hashes and compares operations by what they compute, whatever their fast-math flags.
struct SameComputation {
  std::size_t operator()(const Operation *operation) const {
    Values operands = operation->operands;
    if (operation->has(Commutative)) llvm::sort(operands);
    return llvm::hash_combine(operation->opcode, llvm::hash_combine_range(operands));
  }

  bool operator()(const Operation *left, const Operation *right) const {
    Attributes attributes = left->attributes;
    attributes.fastMath = right->attributes.fastMath;
    if (left->opcode != right->opcode || attributes != right->attributes) return false;
    if (left->result()->type != right->result()->type || left->result()->linear != right->result()->linear)
      return false;
    return left->operands == right->operands ||
           (left->has(Commutative) && llvm::equal(left->operands, llvm::reverse(right->operands)));
  }
};

class Canonicalizer {
public:
  Canonicalizer(Function &function, UndefPolicy policy)
      : function(function), module(*function.module), policy(policy), strict(isStrict(function)), dominance(function),
        lanes(module, policy) {}

  void run(Warnings &warnings) {
    const std::vector<Operation *> order = operationsInOrder(function);
    for (Operation *operation : order) {
      operation->forEachUse([&](Value *&use) { use = resolve(replacements, use); });
      if (computesOnFloats(*operation) && simplify(*operation)) removed.insert(operation);
    }
    for (Operation *operation : order)
      if (!removed.contains(operation)) operation->forEachUse([&](Value *&use) { settle(use, *operation); });
    for (Operation *operation : removed) operation->erase();
    removeDeadCode(function);
    warn(warnings);
  }

private:
  /// Whether the operation can go. A spoiled result keeps its uses until `settle`, which must know them.
  bool simplify(Operation &operation) {
    Value *result = operation.result();
    const Constraint environment = environmentOf(operation, strict);
    Value *replacement = result;
    while (replacement == result) {
      lanes.compute(operation, environment);
      replacement = lanes.constantOf(result);
      if (replacement && lanes.isSpoiled(result)) return true;
      if (!replacement) replacement = applyIdentity(operation, environment);
    }
    if (!replacement && policy == UndefPolicy::Nan && isArithmetic(operation))
      chooseNans(operation, environment.exceptions == Exceptions::Strict);
    if (!replacement && environment.rounding != Rounding::Dynamic) replacement = merge(operation);
    if (replacement) replacements[result] = replacement;
    return replacement != nullptr;
  }

  /// For an operation that stays, because it is strict or has other lanes to compute.
  void chooseNans(Operation &operation, bool signalling) {
    for (Value *&operand : operation.operands) {
      Value *constant = lanes.constantOf(operand);
      auto isUndef = [](const Lane &lane) { return lane.constant->kind == Value::Kind::Undef; };
      if (constant && llvm::any_of(lanes.of(constant), isUndef)) operand = withNans(module, constant, signalling);
    }
  }

  /// In this order, an equal operation that is not available here is not available to any later one either.
  Value *merge(Operation &operation) {
    if (!isPure(operation) || llvm::any_of(operation.operands, hasUndefinedLane)) return nullptr;
    const auto [found, isNew] = computed.insert(&operation);
    if (isNew) return nullptr;
    Operation &earlier = **found;
    if (dominance.isAvailable(earlier.result(), operation)) {
      earlier.attributes.fastMath = earlier.attributes.fastMath & operation.attributes.fastMath;
      return earlier.result();
    }
    computed.erase(found);
    computed.insert(&operation);
    return nullptr;
  }

  /// Makes the spoiled lanes of an operand NaN, now or in `defineUndefinedFloats`.
  void settle(Value *&use, Operation &user) {
    if (!lanes.isSpoiled(use)) return;
    const Lanes known = lanes.of(use);
    const bool exposed = exposesOperands(user);
    // Other lanes of a vector that is still being worked on may be all that is wanted of it.
    const bool passesOn = computesOnFloats(user) && lanes.isSpoiled(user.result());
    const bool isWhole = llvm::all_of(known, [](const Lane &lane) { return lane.undefinedBy; });
    if (exposed || (isWhole && !passesOn))
      for (const Lane &lane : known)
        if (lane.undefinedBy) spoiledUses[&user].push_back(describe(lane));

    if (Value *constant = lanes.constantOf(use)) {
      use = exposed ? constant : withNans(module, constant);
      return;
    }
    for (const auto [index, lane] : llvm::enumerate(known)) {
      if (!exposed || !lane.undefinedBy) continue;
      Builder builder = Builder::before(user);
      const Values operands = {use, withNans(module, lane.constant), builder.i64(static_cast<std::int64_t>(index))};
      use = builder.create(Opcode::InsertElement, operands, use->type).result();
    }
  }

  Diagnostic describe(const Lane &lane) const {
    const Operation &origin = *lane.undefinedBy;
    return {origin.location ? origin.location : function.location,
            "'" + origin.spelling().str() + "' in '" + function.displayName() + "' has an undefined operand, so its " +
                "result is " + (lane.constant->kind == Value::Kind::Undef ? "undef" : "poison") +
                "; the code uses a quiet NaN"};
  }

  /// Of the uses that have outlived dead code.
  void warn(Warnings &warnings) {
    walk(function, [&](const Operation &operation) {
      for (const Diagnostic &warning : spoiledUses.lookup(&operation)) {
        auto isSame = [&](const Diagnostic &other) {
          return other.message == warning.message && toString(other.location) == toString(warning.location);
        };
        if (llvm::none_of(warnings, isSame)) warnings.push_back(warning);
      }
    });
  }

  Function &function;
  Module &module;
  const UndefPolicy policy;
  const bool strict;
  const Dominance dominance;
  KnownLanes lanes;
  ValueMap replacements;
  llvm::DenseSet<Operation *> removed;
  std::unordered_set<Operation *, SameComputation, SameComputation> computed;
  llvm::DenseMap<const Operation *, Warnings> spoiledUses;
};

} // namespace
} // namespace canonicalizing

void fpCanonicalize(Module &module, const FpCanonicalizeOptions &options, Warnings &warnings) {
  using namespace canonicalizing;
  if (!options.contract) forbidContractionInHost(module);
  for (Function &function : module.functions) {
    if (function.isDeclaration()) continue;
    const CurrentFunction current(function.name);
    if (!options.contract) forbidContraction(function);
    removeDeadCode(function);
    Canonicalizer(function, options.undef).run(warnings);
    if (options.contract && options.targetHasFma) contractProducts(function);
  }
}

} // namespace irxc
