// The analyses take a global for other memory than a parameter's. That is tested where the parameter arrives, and where
// a pointer is loaded from it. A pointer's length is unknown, but it stays within one array: another field of a global
// struct may rightly be passed.

#include "passes/differentiate/shared_globals.h"

#include "analysis/polynomial.h"
#include "passes/differentiate/runtime.h"

#include <llvm/ADT/MapVector.h>

#include <set>

namespace irxc {
namespace {

struct Manner {
  bool mayBeFloats = false;
  bool mayBeOthers = false;
  bool writes = false;
  bool writesDerivatives = false;
  bool mayBeInNewBlock = false;
  auto operator<=>(const Manner &) const = default;
};

/// An access at a constant from a pointer, or from the start of a global.
struct Use {
  Manner manner;
  /// A subscript or a length is added to the offset.
  bool isOpen = false;
  std::int64_t offset = 0;
  std::int64_t bytes = 1;
  auto operator<=>(const Use &) const = default;
};
using Uses = std::set<Use>;

/// With neighbours joined.
std::vector<Use> runsOf(const Uses &uses) {
  std::vector<Use> runs;
  for (const Use &use : uses) {
    Use *last = runs.empty() ? nullptr : &runs.back();
    if (last && last->manner == use.manner && !last->isOpen && !use.isOpen && use.offset <= last->offset + last->bytes)
      last->bytes = std::max(last->bytes, use.offset + use.bytes - last->offset);
    else
      runs.push_back(use);
  }
  return runs;
}

Value *asInteger(Builder &builder, Value *pointer) { return builder.reinterpret(pointer, builder.module().sizeType()); }

Value *isWithin(Builder &builder, Value *number, Value *first, Value *count) {
  return builder.compare(Predicate::ULt, builder.sub(number, first), count);
}

const Value *movedBy(const Operation &access) {
  if (access.is(Opcode::Store)) return access.operands[0];
  return access.is(Opcode::Load) ? access.result() : nullptr;
}

Value *baseOf(Value *pointer) {
  constexpr unsigned mostSteps = 16;
  for (unsigned step = 0; step < mostSteps && pointer->definedBy(Opcode::PtrAdd); ++step)
    pointer = pointer->definer->operands[0];
  return pointer;
}

std::int64_t constantIn(const Polynomial &amount) {
  return !amount.isZero() && amount.begin()->first.empty() ? amount.begin()->second : 0;
}

/// Computes `value`, of the body of `loop`, again at `builder`, from the index in `copies`. Null if it needs more.
Value *recompute(Builder &builder, Value *value, const Operation &loop, ValueMap &copies) {
  if (!encloses(loop.body(), value->block())) return value;
  if (Value *known = copies.lookup(value)) return known;
  const Operation *definer = value->definer;
  if (!definer || !definer->regions.empty() || !isPure(*definer)) return nullptr;
  Values operands;
  for (Value *operand : definer->operands)
    if (!operands.emplace_back(recompute(builder, operand, loop, copies))) return nullptr;
  return copies[value] = builder.createLike(*definer, operands).results[value->index];
}

class GlobalGuard {
public:
  explicit GlobalGuard(const Derivation &derivation)
      : derivation(derivation), known(derivation.known), objects(known.pointsTo.objects) {}

  void addTests(Builder &start) {
    if (llvm::none_of(objects, isVariable)) return;
    for (Operation *access : known.program.operations) {
      if (access->has(Reads)) note(*access, addressRead(*access), /*writes=*/false);
      if (access->has(Writes)) note(*access, addressWritten(*access), /*writes=*/true);
    }
    traceToLoads();
    for (const auto &[id, uses] : usesOfObjects)
      if (objects[id].global) globals.emplace_back(id, runsOf(uses));

    start.location = derivation.root.location;
    for (const auto &[id, uses] : usesOfObjects) {
      if (objects[id].global) continue;
      Value *parameter = derivation.root.entry().arguments[objects[id].parameter];
      test(start, parameter, id, uses);
      testWalks(start, parameter, id, uses);
    }
    for (const auto &[pointer, uses] : usesOfPointers) {
      if (!pointer->definedBy(Opcode::Load) || pointer->type != Type::pointer() ||
          !derivation.functions.contains(pointer->block()->function))
        continue;
      Builder after = Builder::after(*pointer->definer);
      if (!after.location) after.location = derivation.root.location;
      test(after, pointer, *callersBlockAt(pointer), uses);
    }
  }

private:
  /// A loop's accesses of a global with no type, such as a `common` block. Only they show where an array is.
  struct Walk {
    Operation *access;
    Value *pointer;
    ObjectId global;
    Manner manner;
  };

  static bool isVariable(const MemoryObject &object) { return object.global && !object.isReadOnly(); }

  /// What a pointer that the caller stored addresses.
  std::optional<ObjectId> callersBlockAt(const Value *pointer) const {
    for (const Address &address : known.pointsTo.of(pointer))
      if (objects[address.object].kind == MemoryObject::Kind::Indirect) return address.object;
    return std::nullopt;
  }

  Manner mannerOf(const Operation &access, const AddressSet &targets, bool writes) const {
    const bool isLinear = known.activity.isLinear(access);
    const Value *moved = movedBy(access);
    auto isNew = [&](const Address &target) { return objects[target.object].isAllocated(); };
    return {.mayBeFloats = !moved || moved->type.isFloat() || isLinear,
            .mayBeOthers = !moved || !moved->type.isFloat(),
            .writes = writes,
            .writesDerivatives = writes && isLinear,
            .mayBeInNewBlock = llvm::any_of(targets, isNew)};
  }

  void note(Operation &access, Value *pointer, bool writes) {
    const AddressSet &targets = known.pointsTo.of(pointer);
    // A pointer from a global seems to address every global that others can name.
    if (targets.contains(PointsTo::unknown) ||
        llvm::all_of(targets, [&](const Address &target) { return objects[target.object].isAllocated(); }))
      return;
    const Manner manner = mannerOf(access, targets, writes);
    const std::int64_t bytes = bytesAccessed(access);
    auto useAt = [&](std::int64_t offset, bool isExact) {
      return isExact && bytes < Extent::unbounded ? Use{manner, false, offset, bytes} : Use{manner, true, offset};
    };
    Value *base = baseOf(pointer);
    const Polynomial distance = polynomials.of(pointer) - polynomials.of(base);
    std::int64_t offset = constantIn(distance);
    // As in `x[i - 1]`, which is not before `x`.
    if (llvm::any_of(distance, [](const auto &term) { return !term.first.empty() && term.second > 0; }))
      offset = std::max<std::int64_t>(offset, 0);
    if (manner.mayBeFloats && callersBlockAt(base))
      usesOfPointers[base].insert(useAt(offset, distance.asConstant().has_value()));
    for (const auto &[id, offsets] : targets) {
      const MemoryObject &object = objects[id];
      if (!isVariable(object) && (object.kind != MemoryObject::Kind::Parameter || object.role->isolated)) continue;
      const std::int64_t least = std::max<std::int64_t>(constantIn(polynomials.of(pointer)), 0);
      usesOfObjects[id].insert(useAt(offsets.isExact() ? offsets.base : least, offsets.isExact()));
      if (object.global && !offsets.isExact() && targets.size() == 1 && movedBy(access))
        walks.push_back({&access, pointer, id, manner});
    }
  }

  /// Hands the uses of each pointer back to those that it may be made from.
  void traceToLoads() {
    auto pending = llvm::to_vector(llvm::make_first_range(usesOfPointers));
    while (!pending.empty()) {
      Value *pointer = pending.pop_back_val();
      Values origins = known.program.sources.lookup(pointer);
      if (const Operation *definer = pointer->definer; definer && (definer->is(Opcode::PtrAdd) || movesBytes(*definer)))
        llvm::append_range(origins, dataOperands(*definer));
      Uses opened;
      for (const Use &use : usesOfPointers[pointer])
        opened.insert({use.manner, true, std::min<std::int64_t>(use.offset, 0)});
      for (Value *origin : origins) {
        if (!callersBlockAt(origin)) continue;
        Uses &uses = usesOfPointers[origin];
        const std::size_t before = uses.size();
        uses.insert(opened.begin(), opened.end());
        if (uses.size() > before) pending.push_back(origin);
      }
    }
  }

  /// Within one region, the order of the accesses is kept, and only derivatives could be lost.
  bool conflict(ObjectId passed, const Manner &one, ObjectId global, const Manner &other) const {
    if (!(one.mayBeFloats && other.mayBeFloats) && !(one.mayBeOthers && other.mayBeOthers)) return false;
    return known.effects.regionOf(passed) == known.effects.regionOf(global)
               ? one.writesDerivatives || other.writesDerivatives
               : one.writes || other.writes;
  }

  std::optional<Span> fieldAt(const Global &global, std::int64_t offset) const {
    if (!derivation.layouts) derivation.layouts.emplace(derivation.module);
    return derivation.layouts->fieldAt(global, offset);
  }

  /// Where in a global a pointer would have to be for `own` to meet `named`.
  Span startsThatMeet(const Use &own, const Use &named, const Global &global) const {
    Span reached = {named.offset, named.offset + named.bytes};
    if (const std::optional<Span> array = own.isOpen || named.isOpen ? fieldAt(global, named.offset) : std::nullopt)
      reached = {array->first, named.isOpen ? array->second : reached.second};
    return {std::max<std::int64_t>(reached.first - own.offset - own.bytes + 1, 0), reached.second - own.offset};
  }

  /// Many pointers may be loaded, so each is not tested against what it is unlikely to be in: a scalar for an array,
  /// or a global that stands in for a block, as an empty container's does.
  static bool isWorthTestingLoaded(const Use &own, const Use &named, const Global &global) {
    constexpr std::uint64_t largestScalar = 8;
    const bool isScalar = global.bytes != 0 && global.bytes <= largestScalar;
    return named.manner.mayBeFloats && !named.manner.mayBeInNewBlock && !(own.isOpen && isScalar);
  }

  void test(Builder &builder, Value *pointer, ObjectId passed, const Uses &uses) const {
    const std::vector<Use> runs = runsOf(uses);
    for (const auto &[id, namedRuns] : globals) {
      // The analyses have seen the function itself store such a pointer.
      if (known.pointsTo.of(pointer).contains(id)) continue;
      const Global &global = *objects[id].global;
      std::set<Span> spans;
      for (const Use &own : runs)
        for (const Use &named : namedRuns)
          if (conflict(passed, own.manner, id, named.manner) &&
              (!pointer->definer || isWorthTestingLoaded(own, named, global)))
            spans.insert(startsThatMeet(own, named, global));
      std::erase_if(spans, [](const Span &span) { return span.second <= span.first; });
      if (spans.empty()) continue;
      Value *place = builder.sub(asInteger(builder, pointer), addressOf(builder, global));
      Value *isShared = nullptr;
      for (auto next = spans.begin(); next != spans.end();) {
        auto [first, end] = *next;
        for (; next != spans.end() && next->first <= end; ++next) end = std::max(end, next->second);
        Value *isInside = isWithin(builder, place, builder.size(first), builder.size(end - first));
        isShared = isShared ? builder.apply(Opcode::Or, {isShared, isInside}) : isInside;
      }
      failIf(builder, isShared, complaint(passed, global));
    }
  }

  /// Before each loop, and only if the parameter is somewhere in the global.
  void testWalks(Builder &start, Value *parameter, ObjectId passed, const Uses &uses) {
    for (const Walk &walk : walks) {
      Operation *loop = walk.access->block->parent;
      auto conflicts = [&](const Use &use) {
        return use.offset == 0 && conflict(passed, use.manner, walk.global, walk.manner);
      };
      if (!loop || !loop->is(Opcode::For) || loop->block->function != &derivation.root ||
          llvm::none_of(uses, conflicts))
        continue;
      const Global &global = *objects[walk.global].global;
      const auto parts = polynomials.of(walk.pointer).splitBy(loop->body().arguments[0]);
      auto varies = [&](const Value *atom) { return encloses(loop->body(), atom->block()); };
      const std::int64_t step = parts ? parts->first.asConstant().value_or(0) : 0;
      if (step == 0 || parts->second.mentions(varies) || global.bytes == 0 || fieldAt(global, 0)) continue;

      Value *&isInside = anyIsInside[walk.global];
      if (!isInside) isInside = testForAnyParameterIn(global, start);
      Operation *&choice = choices[{loop, walk.global}];
      if (!choice) choice = &Builder::before(*loop).ifThen(isInside, [](Builder &) { return Values(); });
      Builder inside = Builder::before(choice->body().terminator());
      inside.location = walk.access->location;
      ValueMap copies = {{loop->body().arguments[0], inside.i64(0)}};
      Value *first = recompute(inside, walk.pointer, *loop, copies);
      if (!first) continue;
      Value *last = inside.sub(inside.resize(loop->operands[0], inside.module().sizeType()), inside.size(1));
      Value *length = inside.mul(last, inside.size(std::abs(step)));
      Value *lowest = step > 0 ? asInteger(inside, first) : inside.sub(asInteger(inside, first), length);
      Value *bytes = inside.add(length, inside.size(bytesAccessed(*walk.access)));
      failIf(inside, isWithin(inside, asInteger(inside, parameter), lowest, bytes), complaint(passed, global));
    }
  }

  Value *testForAnyParameterIn(const Global &global, Builder &start) const {
    Value *any = start.module().zero(Type::boolean());
    Value *bytes = start.size(static_cast<std::int64_t>(global.bytes));
    for (const ObjectId id : usesOfObjects.keys()) {
      if (objects[id].global) continue;
      Value *parameter = asInteger(start, derivation.root.entry().arguments[objects[id].parameter]);
      any = start.apply(Opcode::Or, {any, isWithin(start, parameter, addressOf(start, global), bytes)});
    }
    return any;
  }

  static Value *addressOf(Builder &builder, const Global &global) {
    return asInteger(builder, builder.module().symbol(global.name));
  }

  std::string complaint(ObjectId passed, const Global &global) const {
    const MemoryObject &object = objects[passed];
    return (object.kind == MemoryObject::Kind::Parameter ? "'" : "a pointer in '") + object.role->name +
           "' points into '" + global.name + "', which the function also uses by name; pass a copy";
  }

  const Derivation &derivation;
  const Analyses &known;
  const std::deque<MemoryObject> &objects;
  Polynomials polynomials;
  /// Of globals and parameters.
  llvm::MapVector<ObjectId, Uses> usesOfObjects;
  /// Of pointers to the memory beyond a parameter's, where points-to has no offsets.
  llvm::MapVector<Value *, Uses> usesOfPointers;
  std::vector<std::pair<ObjectId, std::vector<Use>>> globals;
  std::vector<Walk> walks;
  /// For each global that is walked, the i1 that a parameter points into it; and the `if` on that before each loop.
  llvm::DenseMap<ObjectId, Value *> anyIsInside;
  llvm::DenseMap<std::pair<const Operation *, ObjectId>, Operation *> choices;
};

} // namespace

void guardSharedGlobals(const Derivation &derivation, Builder &start) { GlobalGuard(derivation).addTests(start); }

} // namespace irxc
