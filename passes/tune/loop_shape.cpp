// Three things keep derivative loops scalar: a sum of the source's that must stay in order, accumulations into
// neighbouring elements (the transpose of a stencil), and accumulations through indices (the transpose of a gather).

#include "passes/tune/loop_shape.h"

#include <llvm/ADT/MapVector.h>

namespace irxc {

namespace {

bool isLibraryCall(const Operation &operation) {
  return operation.is(Opcode::Math) && !isFewInstructions(operation.attributes.math);
}

bool hasVectorForm(const Operation &operation) {
  if (operation.is(Opcode::Yield) || operation.is(Opcode::If)) return true;
  auto isWide = [](const Value *value) { return value->type.isVector() || value->type.bits() > 64; };
  if (operation.has(Flag::Volatile) || llvm::any_of(operation.results, isWide) ||
      llvm::any_of(operation.operands, isWide))
    return false;
  if (isLibraryCall(operation) && !operation.attributes.fastMath.has(FastMath::Approximate)) return false;
  return isPure(operation) || operation.is(Opcode::Load) || operation.is(Opcode::Store) || operation.is(Opcode::Freeze);
}

class ShapeFinder {
public:
  ShapeFinder(Operation &loop, const UseCounts &uses, Polynomials &polynomials)
      : loop(loop), body(loop.body()), operations(operationsOf(body)), uses(uses), polynomials(polynomials),
        shape{&loop, {}} {}

  std::optional<LoopShape> find() {
    if (!llvm::all_of(operations, [](const Operation *operation) { return hasVectorForm(*operation); }))
      return std::nullopt;
    llvm::MapVector<unsigned, std::vector<Operation *>> accesses;
    for (Operation *operation : operations)
      if (operation->has(Reads) || operation->has(Writes))
        accesses[operation->attributes.aliasClass].push_back(operation);
    for (const auto &[aliasClass, list] : accesses)
      if (!placeAccesses(list)) return std::nullopt;
    if (!placeCarried()) return std::nullopt;
    const bool isSerial = !serial.operations.empty();
    if (isSerial) shape.parts.push_back(serial);
    // A scalar loop hides that much work behind the latency of its sum, and moving a value out costs a store and a
    // load.
    constexpr std::size_t hiddenWork = 16;
    constexpr std::size_t mostParts = 32;
    if (isSerial && workInRest() < hiddenWork + serial.operations.size()) return std::nullopt;
    return shape.parts.size() <= mostParts ? std::optional(shape) : std::nullopt;
  }

private:
  bool varies(const Value *value) const { return encloses(body, value->block()); }

  /// The bytes by which an address moves on each trip, if they are a constant.
  std::optional<std::int64_t> stepOf(const Value *address) const {
    const auto parts = polynomials.of(address).splitBy(body.arguments[0]);
    return parts && !parts->second.mentions([&](const Value *atom) { return varies(atom); }) ? parts->first.asConstant()
                                                                                             : std::nullopt;
  }

  /// The operations of `*address += term`, or the invariant `if` that holds just those; none if `store` is anything
  /// else.
  llvm::SmallVector<Operation *, 3> accumulationOf(Operation &store) const {
    Operation *sum = store.operands[0]->definedBy(Opcode::FAdd);
    Operation *load = sum ? sum->operands[0]->definedBy(Opcode::Load) : nullptr;
    if (!load || !sum->attributes.fastMath.has(FastMath::Reassoc) || load->operands[0] != store.operands[1]) return {};
    if (uses.lookup(sum->result()) != 1 || uses.lookup(load->result()) != 1 || load->block != store.block) return {};
    if (store.block == &body) return {load, sum, &store};
    Operation *guard = ancestorIn(&body, &store);
    constexpr std::size_t withYields = 6;
    if (operationsOf(*guard).size() == withYields && guard->results.empty()) return {guard};
    return {};
  }

  /// The accesses of one alias class. False if they keep the loop scalar.
  bool placeAccesses(const std::vector<Operation *> &accesses) {
    std::vector<Operation *> stores;
    llvm::copy_if(accesses, std::back_inserter(stores),
                  [](const Operation *access) { return access->is(Opcode::Store); });
    auto isRegular = [&](const Operation *store) { return stepOf(store->operands[1]).value_or(0) != 0; };
    const bool commute = accesses[0]->attributes.aliasClass != 0 && accesses.size() == 2 * stores.size() &&
                         llvm::all_of(stores, [&](Operation *store) { return !accumulationOf(*store).empty(); });
    if (!commute) return llvm::all_of(stores, isRegular);
    if (!llvm::all_of(stores, isRegular)) {
      for (Operation *store : stores) serial.operations.insert_range(accumulationOf(*store));
      return true;
    }
    // A bundle's accumulations touch different bytes on different trips, as those of one struct's fields do.
    std::vector<std::vector<Operation *>> bundles;
    bool collide = false;
    for (Operation *store : stores) {
      auto fits = [&](const Operation *other) {
        const std::optional<std::int64_t> distance =
            (polynomials.of(store->operands[1]) - polynomials.of(other->operands[1])).asConstant();
        const bool isWithinStep = distance && std::abs(*distance) < std::abs(stepOf(store->operands[1]).value_or(0));
        collide |= distance && !isWithinStep;
        return isWithinStep;
      };
      const auto bundle =
          llvm::find_if(bundles, [&](const std::vector<Operation *> &members) { return llvm::all_of(members, fits); });
      (bundle == bundles.end() ? bundles.emplace_back() : *bundle).push_back(store);
    }
    // LLVM tests at run time whether unrelated addresses overlap.
    if (!collide) return true;
    for (const std::vector<Operation *> &bundle : llvm::drop_begin(bundles)) {
      LoopShape::Part &part = shape.parts.emplace_back();
      for (Operation *store : bundle) part.operations.insert_range(accumulationOf(*store));
    }
    return true;
  }

  /// The operations of the body that depend on these values.
  llvm::SetVector<Operation *> usersOf(llvm::DenseSet<const Value *> values) const {
    llvm::SetVector<Operation *> users;
    for (Operation *operation : operations) {
      if (operation == &body.terminator() ||
          llvm::none_of(operation->operands, [&](const Value *operand) { return values.contains(operand); }))
        continue;
      users.insert(operation);
      values.insert_range(operation->results);
      if (operation->is(Opcode::Yield))
        for (auto [yielded, result] : llvm::zip(operation->operands, operation->block->parent->results))
          if (values.contains(yielded)) values.insert(result);
    }
    return users;
  }

  /// False if a recurrence keeps the loop scalar.
  bool placeCarried() {
    auto isFreeSum = [](const Operation *operation) {
      using enum Opcode;
      return operation->attributes.fastMath.has(FastMath::Reassoc) ||
             llvm::is_contained({Add, Select, Yield}, operation->opcode);
    };
    llvm::DenseSet<const Value *> ordered;
    for (std::size_t index = 0; index < carriedCount(loop); ++index) {
      const Value *argument = carried(loop, index).argument;
      if (llvm::all_of(usersOf({argument}), isFreeSum)) continue;
      ordered.insert(argument);
      serial.carried.push_back(index);
    }
    for (Operation *user : usersOf(ordered)) {
      if (user->block != &body || !isPure(*user)) return false;
      serial.operations.insert(user);
    }
    for (std::size_t index = 0; index < carriedCount(loop); ++index) {
      const Value *next = carried(loop, index).next;
      const bool isSerial = ordered.contains(next) || serial.operations.contains(next->definer);
      if (isSerial != llvm::is_contained(serial.carried, index)) return false;
    }
    return true;
  }

  /// In float additions, roughly.
  std::size_t workInRest() const {
    std::size_t work = 0;
    for (Operation *operation : operations) {
      if (!operation->has(OnFloats) || serial.operations.contains(operation)) continue;
      const bool divides = operation->is(Opcode::FDiv) || operation->is(Opcode::Unscale);
      work += isLibraryCall(*operation) ? 20 : 1 + (divides ? 3 : 0);
    }
    return work;
  }

  Operation &loop;
  Block &body;
  const std::vector<Operation *> operations;
  const UseCounts &uses;
  Polynomials &polynomials;
  LoopShape shape;
  LoopShape::Part serial;
};

} // namespace

std::optional<LoopShape> shapeOf(Operation &loop, const UseCounts &uses, Polynomials &polynomials) {
  if (llvm::any_of(loop.body().operations, std::mem_fn(&Operation::isLoop))) return std::nullopt;
  return ShapeFinder(loop, uses, polynomials).find();
}

} // namespace irxc
