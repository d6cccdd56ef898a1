// The analyses take a global, and what its pointers lead to, for other memory than a parameter's. That is tested where
// the parameter arrives, and where a pointer is loaded from it. A pointer's length is unknown, but it stays within one
// array: another field of a global struct may rightly be passed. Where no type tells the arrays apart, as in a `common`
// block or behind a global's pointer, the accesses themselves are tested.

#include "passes/differentiate/shared_globals.h"

#include "passes/differentiate/runtime.h"
#include "passes/differentiate/shared_uses.h"

namespace irxc {
namespace {

using Manner = SharedUses::Manner;
using Use = SharedUses::Use;
using Visit = SharedUses::Visit;

Value *asInteger(Builder &builder, Value *pointer) { return builder.reinterpret(pointer, builder.module().sizeType()); }

Value *isWithin(Builder &builder, Value *number, Value *first, Value *count) {
  return builder.compare(Predicate::ULt, builder.sub(number, first), count);
}

/// For at least one span.
Value *isInAny(Builder &builder, Value *place, const std::set<Span> &spans) {
  Value *any = nullptr;
  for (auto next = spans.begin(); next != spans.end();) {
    auto [first, end] = *next;
    for (; next != spans.end() && next->first <= end; ++next) end = std::max(end, next->second);
    Value *isInside = isWithin(builder, place, builder.size(first), builder.size(end - first));
    any = any ? builder.apply(Opcode::Or, {any, isInside}) : isInside;
  }
  return any;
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
  GlobalGuard(const Derivation &derivation, Builder &start)
      : derivation(derivation), known(derivation.known), objects(known.pointsTo.objects), start(start), uses(known) {
    for (const auto &[id, own] : uses.ofObjects)
      (objects[id].global ? globals : parameters)[id] = SharedUses::runsOf(own);
  }

  void addTests() {
    start.location = derivation.root.location;
    for (const auto &[id, runs] : parameters) testAgainstNamed(start, argumentOf(id), id, runs);
    // What these need is computed at the start, before any of them can come to stand there.
    std::vector<VisitTest> tests;
    for (const Visit &visit : uses.visits)
      if (visit.access->block->function == &derivation.root) tests.push_back(planTest(visit));
    for (const VisitTest &test : tests)
      if (!test.landmarks.empty()) addTest(test);
    for (const auto &[pointer, own] : uses.ofPointers) {
      if (!pointer->definedBy(Opcode::Load) || pointer->type != Type::pointer() ||
          !derivation.functions.contains(pointer->block()->function))
        continue;
      Builder builder = afterLoadOf(pointer);
      testAgainstNamed(builder, pointer, *uses.callersBlockAt(pointer), SharedUses::runsOf(own));
    }
    for (const auto &[held, own] : uses.ofHeld)
      if (held->block()->function == &derivation.root && !loopAround(*held->definer))
        testHeld(held, SharedUses::runsOf(own));
  }

private:
  /// An address that an access must not reach.
  struct Landmark {
    Value *address;
    std::string complaint;
  };

  struct VisitTest {
    const Visit *visit;
    /// If not 0, all the trips are tested at once, before their loop.
    std::int64_t step = 0;
    /// An i1 that is seldom true, and keeps the test from slowing a loop; null if it is always made.
    Value *isWanted = nullptr;
    std::vector<Landmark> landmarks;
  };

  /// Within one region, the order of the accesses is kept, and only derivatives could be lost.
  bool conflict(ObjectId passed, const Manner &one, ObjectId global, const Manner &other) const {
    if (!(one.mayBeFloats && other.mayBeFloats) && !(one.mayBeOthers && other.mayBeOthers)) return false;
    return known.effects.regionOf(passed) == known.effects.regionOf(global)
               ? one.writesDerivatives || other.writesDerivatives
               : one.writes || other.writes;
  }

  bool conflictsAtStart(ObjectId passed, ObjectId global, const Manner &other) const {
    return llvm::any_of(parameters.find(passed)->second,
                        [&](const Use &own) { return own.offset == 0 && conflict(passed, own.manner, global, other); });
  }

  /// Unless the analyses have seen the function itself store the parameter there.
  bool conflictsWithHeld(ObjectId passed, const Value *held, const Manner &other) const {
    return !known.pointsTo.of(held).contains(passed) && conflictsAtStart(passed, PointsTo::unknown, other);
  }

  std::optional<Span> fieldAt(const Global &global, std::int64_t offset) const {
    if (!derivation.layouts) derivation.layouts.emplace(derivation.module);
    return derivation.layouts->fieldAt(global, offset);
  }

  bool isUntyped(const Global &global) const { return global.bytes != 0 && !fieldAt(global, 0); }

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

  void testAgainstNamed(Builder &builder, Value *pointer, ObjectId passed, llvm::ArrayRef<Use> runs) const {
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
      failIf(builder, isInAny(builder, place, spans), complaint(passed, global));
    }
  }

  void testHeld(Value *held, llvm::ArrayRef<Use> runs) const {
    Builder builder = afterLoadOf(held);
    for (const ObjectId passed : parameters.keys()) {
      std::set<Span> spans;
      for (const Use &run : runs)
        if (conflictsWithHeld(passed, held, run.manner)) spans.emplace(run.offset, run.offset + run.bytes);
      if (spans.empty()) continue;
      Value *place = builder.sub(asInteger(builder, argumentOf(passed)), asInteger(builder, held));
      failIf(builder, unlessStored(builder, isInAny(builder, place, spans), held),
             heldComplaint(passed, *uses.globalLeadingTo(held)));
    }
  }

  /// Parameters may overlap, also when the function itself has put one of them in a global.
  Value *unlessStored(Builder &builder, Value *isFaulty, Value *held) const {
    Value *stored = uses.storedBefore.lookup(held);
    if (!stored) return isFaulty;
    Value *isOther = builder.compare(Predicate::Ne, asInteger(builder, held), asInteger(builder, stored));
    return builder.apply(Opcode::And, {isFaulty, isOther});
  }

  VisitTest planTest(const Visit &visit) {
    VisitTest test = {&visit, uses.stepOf(visit)};
    // A test on every trip could keep a look-up in a table from being vectorized.
    if (test.step == 0 && loopAround(*visit.access) && !known.activity.isLinear(*visit.access)) return test;
    if (visit.held)
      planForHeld(test);
    else if (objects[visit.object].global)
      planForNamed(test);
    else if (test.step != 0)
      planForParameter(test);
    return test;
  }

  /// An access with derivatives is slow anyway. In a nest of loops, any other is tested only if the parameter is that
  /// very pointer.
  void planForHeld(VisitTest &test) {
    const Visit &visit = *test.visit;
    const bool isSparing = !known.activity.isLinear(*visit.access) && loopAround(siteOf(test));
    if (isSparing && loopAround(*visit.held->definer)) return;
    for (const ObjectId passed : parameters.keys())
      if (conflictsWithHeld(passed, visit.held, visit.manner))
        test.landmarks.push_back({argumentOf(passed), heldComplaint(passed, visit.object)});
    if (isSparing && !test.landmarks.empty()) test.isWanted = isAnyParameterIn(afterLoadOf(visit.held), visit.held, 1);
  }

  void planForNamed(VisitTest &test) {
    const Visit &visit = *test.visit;
    const Global &global = *objects[visit.object].global;
    for (const ObjectId passed : parameters.keys())
      if (conflictsAtStart(passed, visit.object, visit.manner) && isUntyped(global))
        test.landmarks.push_back({argumentOf(passed), complaint(passed, global)});
    if (!test.landmarks.empty()) test.isWanted = isAnyParameterIn(global);
  }

  /// A parameter that starts before a place that is named may still reach it.
  void planForParameter(VisitTest &test) {
    const Visit &visit = *test.visit;
    for (const ObjectId id : globals.keys()) {
      Value *address = nearestConflict(visit.object, visit.manner, id);
      if (!address) continue;
      const Global &global = *objects[id].global;
      test.landmarks.push_back({address, complaint(visit.object, global)});
      Value *isInside = isAnyParameterIn(global);
      test.isWanted = test.isWanted ? start.apply(Opcode::Or, {test.isWanted, isInside}) : isInside;
    }
  }

  /// The first such address from the parameter on, in a global with no type; null if none could conflict.
  Value *nearestConflict(ObjectId passed, const Manner &manner, ObjectId id) {
    const auto [entry, isNew] = nearest.try_emplace({passed, manner, id});
    if (!isNew) return entry->second;
    const Global &global = *objects[id].global;
    std::set<std::int64_t> offsets;
    for (const Use &named : globals[id])
      if (!named.isOpen && conflict(passed, manner, id, named.manner) && isUntyped(global))
        offsets.insert(named.offset);
    for (const std::int64_t offset : llvm::reverse(offsets)) {
      Value *address = start.add(addressOf(start, global), start.size(offset));
      Value *isBefore = start.compare(Predicate::ULt, address, asInteger(start, argumentOf(passed)));
      entry->second = entry->second ? start.select(isBefore, entry->second, address) : address;
    }
    return entry->second;
  }

  Value *isAnyParameterIn(const Global &global) {
    return isAnyParameterIn(start, derivation.module.symbol(global.name), static_cast<std::int64_t>(global.bytes));
  }

  Value *isAnyParameterIn(Builder builder, Value *block, std::int64_t bytes) {
    Value *&any = anyIsInside[block];
    if (any) return any;
    for (const ObjectId passed : parameters.keys()) {
      Value *isInside =
          isWithin(builder, asInteger(builder, argumentOf(passed)), asInteger(builder, block), builder.size(bytes));
      any = any ? builder.apply(Opcode::Or, {any, isInside}) : isInside;
    }
    return any;
  }

  static Operation &siteOf(const VisitTest &test) {
    return test.step == 0 ? *test.visit->access : *test.visit->access->block->parent;
  }

  Builder builderFor(const VisitTest &test) {
    Operation &site = siteOf(test);
    if (!test.isWanted) return Builder::before(site);
    Operation *&choice = choices[{&site, test.isWanted}];
    if (!choice) choice = &Builder::before(site).ifThen(test.isWanted, [](Builder &) { return Values(); });
    return Builder::before(choice->body().terminator());
  }

  void addTest(const VisitTest &test) {
    const Operation &access = *test.visit->access;
    const Type size = derivation.module.sizeType();
    Builder builder = builderFor(test);
    builder.location = access.location ? access.location : derivation.root.location;
    const std::int64_t bytes = bytesAccessed(access);
    Value *length = bytes == Extent::unbounded ? builder.resize(access.operands[2], size) : builder.size(bytes);
    Value *first = test.visit->pointer;
    Value *travel = builder.size(0);
    if (test.step != 0) {
      const Operation &loop = siteOf(test);
      ValueMap copies = {{loop.body().arguments[0], builder.i64(0)}};
      first = recompute(builder, first, loop, copies);
      if (!first) return;
      Value *lastTrip = builder.sub(builder.resize(loop.operands[0], size), builder.size(1));
      travel = builder.mul(lastTrip, builder.size(std::abs(test.step)));
    }
    Value *lowest = test.step < 0 ? builder.sub(asInteger(builder, first), travel) : asInteger(builder, first);
    for (const Landmark &landmark : test.landmarks) {
      Value *place = builder.sub(asInteger(builder, landmark.address), lowest);
      Value *isReached = builder.compare(Predicate::ULt, place, builder.add(travel, length));
      // Another row of a matrix, or another member of its structs, lies in the gaps.
      if (std::abs(test.step) > bytes) {
        Value *phase = builder.apply(Opcode::URem, {place, builder.size(std::abs(test.step))});
        isReached = builder.apply(Opcode::And, {isReached, builder.compare(Predicate::ULt, phase, length)});
      }
      failIf(builder, unlessStored(builder, isReached, test.visit->held), landmark.complaint);
    }
  }

  Value *argumentOf(ObjectId passed) const { return derivation.root.entry().arguments[objects[passed].parameter]; }

  Builder afterLoadOf(const Value *pointer) const {
    Builder builder = Builder::after(*pointer->definer);
    if (!builder.location) builder.location = derivation.root.location;
    return builder;
  }

  static Value *addressOf(Builder &builder, const Global &global) {
    return asInteger(builder, builder.module().symbol(global.name));
  }

  std::string complaint(ObjectId passed, const Global &global) const {
    const MemoryObject &object = objects[passed];
    return (object.kind == MemoryObject::Kind::Parameter ? "'" : "a pointer in '") + object.role->name +
           "' points into '" + global.name + "', which the function also uses by name; pass a copy";
  }

  std::string heldComplaint(ObjectId passed, ObjectId global) const {
    return objects[passed].describe() + " points into memory that the function also reaches through " +
           objects[global].describe() + "; pass a copy";
  }

  const Derivation &derivation;
  const Analyses &known;
  const std::deque<MemoryObject> &objects;
  Builder &start;
  SharedUses uses;
  llvm::MapVector<ObjectId, std::vector<Use>> parameters;
  llvm::MapVector<ObjectId, std::vector<Use>> globals;
  std::map<std::tuple<ObjectId, Manner, ObjectId>, Value *> nearest;
  /// For a global or a held pointer, the i1 that a parameter points there; and the `if` on an i1 before an operation.
  ValueMap anyIsInside;
  llvm::DenseMap<std::pair<const Operation *, const Value *>, Operation *> choices;
};

} // namespace

void guardSharedGlobals(const Derivation &derivation, Builder &start) { GlobalGuard(derivation, start).addTests(); }

} // namespace irxc
