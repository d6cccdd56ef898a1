// A zero guard matters only where the bare product is a NaN, and a NaN spreads to everything computed from it. So a
// stretch of arithmetic runs without its guards, and one test of what it yields decides whether to run it again with
// them.
//
//   a = scale g, p; b = scale a, q        a = g * p; b = a * q
//   store b                               b' = if b is a NaN { scale (scale g, p), q } else { b }; store b'

#include "passes/tune/speculate_guards.h"

#include "ir/rewrite.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace irxc {
namespace {

/// In a loop, the test of a vector's lanes would cost more than its guards.
bool spreadsNaN(const Operation &operation) {
  using enum Opcode;
  if (!llvm::is_contained({FAdd, FSub, FMul, FDiv, FNeg, FPExt, FPTrunc, Select, Scale, Unscale}, operation.opcode))
    return false;
  const Type &type = operation.result()->type;

  return type.isFloat() && !(type.isVector() && loopAround(operation)) && !operation.attributes.constraint &&
         !operation.attributes.fastMath.has(FastMath::NoNaNs);
}

/// The arithmetic that follows a guard, and what stands between it but can wait until after it.
class Stretch {
public:
  explicit Stretch(Operation &first) {
    constexpr unsigned longest = 600;
    unsigned length = 0;
    for (end = first.position; ++length < longest && add(*end); ++end) {
    }
  }

  bool pays(const UseCounts &uses) {
    UseCounts inside;
    for (const Operation *operation : arithmetic)
      for (const Value *operand : operation->operands) ++inside[operand];
    for (const Operation *operation : arithmetic)
      if (uses.lookup(operation->result()) > inside.lookup(operation->result())) outputs.push_back(operation->result());
    const auto guards = llvm::count_if(arithmetic, [](const Operation *operation) { return isGuard(*operation); });
    constexpr std::ptrdiff_t fewestGuards = 3;
    return guards >= fewestGuards && !outputs.empty() && 2 * static_cast<std::size_t>(guards) > outputs.size();
  }

  /// Returns the `if`, whose results replace the old operations'. Those are left as dead code.
  Operation &speculate(ValueMap &replacements) {
    Block &block = *end->block;
    Builder builder = Builder::before(*end);
    builder.location = arithmetic.back()->location;
    ValueMap bare;
    bool mayOverflow = false;
    for (Operation *operation : arithmetic) {
      Operation &copy = cloneOperation(builder, *operation, bare);
      mayOverflow |= takeReciprocal(copy);
      if (isGuard(copy)) copy.opcode = copy.is(Opcode::Scale) ? Opcode::FMul : Opcode::FDiv;
    }
    Values fast;
    for (Value *output : outputs) fast.push_back(bare.at(output));
    auto guarded = [&](Builder &inside) {
      ValueMap copies;
      for (Operation *operation : arithmetic) cloneOperation(inside, *operation, copies);
      Values slow;
      for (Value *output : outputs) slow.push_back(copies.at(output));
      return slow;
    };
    Value *hasNaN = areDirections(fast) ? testInLanes(builder, fast) : testSum(builder, fast, mayOverflow);
    Operation &choice = builder.ifThen(hasNaN, guarded, [&](Builder &) { return fast; });
    choice.remark = "again with zero guards, if there was a NaN";
    for (auto [output, result] : llvm::zip(outputs, choice.results)) {
      result->name = output->name;
      result->linear = output->linear;
      replacements[output] = result;
    }
    for (Operation *operation : waiting) block.take(end, *operation);
    return choice;
  }

  llvm::SetVector<Operation *> arithmetic;

private:
  static Value *marked(Value *value, bool isLinear) {
    value->linear |= isLinear;
    return value;
  }

  /// The reciprocal is ready long before the adjoints that wait for it. If it overflows, the guarded code divides.
  static bool takeReciprocal(Operation &quotient) {
    if (!quotient.is(Opcode::Unscale) || !quotient.result()->type.isVector() ||
        !quotient.attributes.fastMath.has(FastMath::Contract))
      return false;
    Builder builder = Builder::before(quotient);
    Value *&divisor = quotient.operands[1];
    divisor = builder.apply(Opcode::FDiv, {builder.module().floating(divisor->type, 1.0), divisor});
    quotient.opcode = Opcode::Scale;
    return true;
  }

  /// Whether they look like one tangent in several directions, which LLVM will keep in a vector.
  bool areDirections(const Values &values) const {
    const std::optional<Derivative> &derivative = end->block->function->derivative;
    return derivative && derivative->mode == Derivative::Mode::Jvp && derivative->width >= 4 &&
           values.size() == derivative->width - (derivative->structural ? 1 : 0) && !values[0]->type.isVector() &&
           llvm::all_equal(typesOf(values));
  }

  static Value *testInLanes(Builder &builder, const Values &values) {
    const Type type = values[0]->type.withLanes(values.size());
    Value *all = builder.module().poison(type);
    for (const auto [lane, value] : llvm::enumerate(llvm::reverse(values))) {
      Value *position = builder.i64(static_cast<std::int64_t>(lane));
      all = marked(builder.create(Opcode::InsertElement, {all, value, position}, type).result(),
                   all->linear || value->linear);
    }
    Value *lanes = builder.reinterpret(builder.compare(Predicate::Uno, all, all), Type::integer(values.size()));
    return builder.compare(Predicate::Ne, lanes, builder.module().zero(lanes->type));
  }

  static Value *testSum(Builder &builder, const Values &values, bool mayOverflow) {
    llvm::MapVector<std::pair<unsigned, unsigned>, Values> byType;
    for (Value *value : values) byType[{value->type.bits(), value->type.lanes()}].push_back(value);
    Values sums;
    for (const Values &alike : llvm::make_second_range(byType)) sums.push_back(sumOf(builder, alike));
    Value *total = sumOf(builder, lanesOf(builder, sums));
    if (mayOverflow) total = marked(builder.apply(Opcode::FSub, {total, total}), total->linear);
    return builder.compare(Predicate::Uno, total, total);
  }

  static Values lanesOf(Builder &builder, const Values &values) {
    Values scalars;
    for (Value *value : values) {
      if (!value->type.isVector()) scalars.push_back(value);
      for (unsigned lane = 0; value->type.isVector() && lane < value->type.lanes(); ++lane)
        scalars.push_back(
            marked(builder.create(Opcode::ExtractElement, {value, builder.i64(lane)}, value->type.scalar()).result(),
                   value->linear));
    }
    return scalars;
  }

  static Value *sumOf(Builder &builder, Values terms) {
    for (std::size_t next = 0; next + 1 < terms.size(); next += 2) {
      Value *left = terms[next];
      Value *right = terms[next + 1];
      if (left->type.bits() < right->type.bits()) std::swap(left, right);
      right = marked(builder.cast(Opcode::FPExt, right, left->type), right->linear);
      terms.push_back(marked(builder.apply(Opcode::FAdd, {left, right}), left->linear || right->linear));
    }
    return terms.back();
  }

  static bool usesAnyOf(const Operation &operation, const llvm::SetVector<Operation *> &definers) {
    return llvm::any_of(operation.operands, [&](const Value *operand) { return definers.contains(operand->definer); });
  }

  /// False at an operation that ends the stretch.
  bool add(Operation &operation) {
    bool isPlain = true;
    walk(operation, [&](const Operation &part) {
      const bool isAccess = (part.is(Opcode::Load) || part.is(Opcode::Store)) && !part.has(Flag::Volatile);
      isPlain &= isPure(part) || isAccess || part.is(Opcode::If) || (part.is(Opcode::Yield) && &part != &operation);
      if (part.is(Opcode::Store)) written.insert(part.attributes.aliasClass);
    });
    if (!isPlain) return false;
    const unsigned aliasClass = operation.attributes.aliasClass;
    const bool mayBeStale = aliasClass == 0 ? !written.empty() : written.contains(0) || written.contains(aliasClass);
    const bool canGoAhead = operation.is(Opcode::Load) ? !mayBeStale : isPure(operation);
    const bool follows = isGuard(operation) || usesAnyOf(operation, arithmetic);
    if (!canGoAhead || usesAnyOf(operation, waiting) || (follows && !spreadsNaN(operation)))
      waiting.insert(&operation);
    else if (follows)
      arithmetic.insert(&operation);
    return true;
  }

  Block::Iterator end;
  llvm::SetVector<Operation *> waiting;
  llvm::SmallDenseSet<unsigned> written;
  Values outputs;
};

class Speculator {
public:
  Speculator(Function &function, const llvm::DenseSet<const Operation *> &vectorLoops)
      : uses(countUses(function)), vectorLoops(vectorLoops) {}

  void visit(Block &block) {
    // A second copy of so much code would keep LLVM's optimizer away, and fill the stack with what it may need.
    constexpr std::ptrdiff_t longestBlock = 5000;
    const bool isTooLong = std::distance(block.operations.begin(), block.operations.end()) > longestBlock;
    for (auto next = block.operations.begin(); next != block.operations.end(); ++next) {
      if (!vectorLoops.contains(&*next))
        for (Block &region : next->regions) visit(region);
      if (isTooLong || !isGuard(*next) || !spreadsNaN(*next) || rejected.contains(&*next)) continue;
      Stretch stretch(*next);
      if (stretch.pays(uses))
        next = stretch.speculate(replacements).position;
      else
        rejected.insert_range(stretch.arithmetic);
    }
  }

  ValueMap replacements;

private:
  const UseCounts uses;
  const llvm::DenseSet<const Operation *> &vectorLoops;
  llvm::DenseSet<const Operation *> rejected;
};

} // namespace

void speculateGuards(Function &function, const llvm::DenseSet<const Operation *> &vectorLoops) {
  Speculator speculator(function, vectorLoops);
  speculator.visit(function.entry());
  replaceUses(function, speculator.replacements);
  removeDeadCode(function);
}

} // namespace irxc
