#include "passes/differentiate/text_flow.h"

#include "analysis/float_bits.h"

#include <map>

namespace irxc {
namespace {

/// Any other pointer, such as `stderr`, is taken to address each block that the program has stored anywhere outside.
bool isOnlyAllocated(const PointsTo &pointsTo, const Value *pointer) {
  const AddressSet &targets = pointsTo.of(pointer);
  return !targets.empty() &&
         llvm::all_of(targets, [&](const Address &target) { return pointsTo.objects[target.object].isAllocated(); });
}

class Follower {
public:
  Follower(const PlaceFinder &places, const Calls &origins, bool onlyRaw)
      : places(places), origins(origins), onlyRaw(onlyRaw) {}

  TextReach run() {
    do {
      changed = false;
      for (Function *function : places.pointsTo.program.functions) {
        State state = atStart[&function->entry()];
        visit(function->entry(), state);
        changed |= join(atReturn[function], state);
      }
    } while (changed);
    return std::move(reach);
  }

private:
  /// The places that hold the output, each with a call that it comes from.
  using State = std::vector<std::pair<TextPlace, const Operation *>>;

  static bool add(State &state, const TextPlace &place, const Operation *origin) {
    if (llvm::is_contained(llvm::make_first_range(state), place)) return false;
    state.emplace_back(place, origin);
    return true;
  }

  static bool join(State &into, const State &from) {
    bool grew = false;
    for (const auto &[place, origin] : from) grew |= add(into, place, origin);
    return grew;
  }

  /// A library function follows the pointers that it finds; a load or a copy only moves them.
  static const Operation *originIn(const State &state, const TextPlaces &read, bool followsPointers) {
    for (const TextPlace &place : read)
      for (const auto &[held, origin] : state)
        if (held.overlaps(place) && (followsPointers || held.path.size() <= place.path.size())) return origin;
    return nullptr;
  }

  void mark(const Value *value, const Operation *origin) {
    if (origin) changed |= reach.values.insert({value, origin}).second;
  }

  void visit(Block &block, State &state) {
    for (Operation &operation : block.operations) {
      Subprogram::forEachTransfer(operation, [&](Value *from, Value *to) { mark(to, reach.values.lookup(from)); });
      if (operation.isLoop()) {
        join(state, atStart[&operation.body()]);
        visit(operation.body(), state);
        changed |= join(atStart[&operation.body()], state);
      } else if (operation.is(Opcode::If)) {
        const State before = std::exchange(state, {});
        for (Block &region : operation.regions) {
          State own = before;
          visit(region, own);
          join(state, own);
        }
      } else if (const Function *callee = Subprogram::bodyOf(operation)) {
        changed |= join(atStart[&callee->entry()], state);
        join(state, atReturn[callee]);
      } else if (operation.is(Opcode::Call)) {
        callLibrary(operation, state);
      } else if (operation.has(Writes)) {
        write(operation, state);
      } else if (operation.is(Opcode::Load) && !state.empty()) {
        mark(operation.result(), originIn(state, places.accessed(operation, addressRead(operation)), false));
      } else if (movesBytes(operation) || isBitwise(operation)) {
        for (const Value *operand : dataOperands(operation)) mark(operation.result(), reach.values.lookup(operand));
      }
    }
  }

  void write(const Operation &operation, State &state) const {
    const Value *stored = operation.operands[operation.is(Opcode::Store) ? 0 : 1];
    const Operation *origin = reach.values.lookup(stored);
    if (state.empty() && !origin) return;
    if (isCopy(operation)) origin = originIn(state, places.accessed(operation, addressRead(operation)), false);
    // A string that grows keeps its text behind a new pointer.
    const bool replaces = isCopy(operation) || !stored->type.isPointer();
    for (const TextPlace &place : places.accessed(operation, addressWritten(operation))) {
      if (replaces && place.isExact)
        std::erase_if(state,
                      [&](const auto &held) { return held.first.root == place.root && held.first.path == place.path; });
      if (origin) add(state, place, origin);
    }
  }

  void callLibrary(const Operation &call, State &state) {
    const ExternalFacts &facts = places.factsOf(call);
    if (!facts.textTarget && !facts.parsed) return;
    const Operation *origin = origins.contains(&call) ? &call : nullptr;
    TextPlaces written;
    for (auto [index, argument] : llvm::enumerate(call.callArguments())) {
      const TextPlaces text = places.passed(call, argument);
      const bool isWritten = facts.parsed ? facts.parsed != index : facts.textTarget == index;
      if (isWritten) written.append(text);
      if (isWritten && (facts.parsed || facts.replacesText)) continue;
      const Operation *found = text.empty() ? reach.values.lookup(argument) : originIn(state, text, true);
      if (found && facts.parsed)
        reach.parsers.insert(&call);
      else if (!origin && (facts.isRaw || !onlyRaw))
        origin = found;
    }
    for (const TextPlace &place : written)
      if (facts.replacesText && place.isExact)
        std::erase_if(state, [&](const auto &held) {
          return held.first.overlaps(place) && held.first.path.size() >= place.path.size();
        });
    if (!origin) return;
    for (const TextPlace &place : written) add(state, place, origin);
    for (const Value *result : call.returnedValues()) mark(result, origin);
  }

  const PlaceFinder &places;
  const Calls &origins;
  bool onlyRaw;
  /// Of functions and of loops' bodies.
  std::map<const Block *, State> atStart;
  std::map<const Function *, State> atReturn;
  TextReach reach;
  bool changed = false;
};

} // namespace

bool TextPlace::overlaps(const TextPlace &other) const {
  const std::size_t last = std::min(path.size(), other.path.size()) - 1;
  if (root != other.root || !std::equal(path.begin(), path.begin() + last, other.path.begin())) return false;
  auto endOf = [&](const TextPlace &place) {
    return place.path[last] + (last + 1 == place.path.size() ? place.bytes : 1);
  };
  return path[last] < endOf(other) && other.path[last] < endOf(*this);
}

const Value *PlaceFinder::argumentBehind(const Operation &call) const {
  if (!call.callee() || Subprogram::bodyOf(call) || call.callArguments().empty()) return nullptr;
  for (auto [parameter, argument] : llvm::zip(call.callee()->parameters, call.callArguments()))
    if (parameter.traits.has(ParameterTrait::Returned)) return argument;
  return factsOf(call).leadsToText ? call.callArguments()[0] : nullptr;
}

TextPlaces PlaceFinder::find(const Value *pointer, std::int64_t bytes) const {
  TextPlaces found;
  TextPlaces pending = {{pointer, {0}, bytes}};
  llvm::DenseSet<const Value *> seen;
  while (!pending.empty()) {
    TextPlace place = pending.pop_back_val();
    const Value *value = place.root;
    if (!value->type.isPointer() || value->isZero() || !seen.insert(value).second) continue;
    auto goOnFrom = [&](const Value *base) { pending.emplace_back(place).root = base; };
    if (const Operation *step = value->definedBy(Opcode::PtrAdd)) {
      const std::optional<std::int64_t> count = step->operands[1]->asInteger();
      place.path[0] += count.value_or(0) * step->attributes.integers[0];
      place.isExact &= count.has_value();
      goOnFrom(step->operands[0]);
    } else if (const Operation *load = value->definedBy(Opcode::Load)) {
      const bool isOwn = isOnlyAllocated(pointsTo, value);
      for (const auto &[object, offsets] : pointsTo.of(value)) {
        // A short string's pointer addresses the string itself.
        const Operation *site = pointsTo.objects[object].site;
        if (!site || !(isOwn || (offsets.isExact() && pointsTo.of(addressRead(*load)).contains(object)))) continue;
        found.emplace_back(place).root = site->results[0];
        found.back().path[0] += offsets.base;
      }
      place.path.insert(place.path.begin(), 0);
      if (!isOwn) goOnFrom(addressRead(*load));
    } else if (const Operation *choice = value->definedBy(Opcode::Select)) {
      llvm::for_each(dataOperands(*choice), goOnFrom);
    } else if (const auto handed = pointsTo.program.sources.find(value); handed != pointsTo.program.sources.end()) {
      llvm::for_each(handed->second, goOnFrom);
    } else if (const Operation *call = value->definedBy(Opcode::Call); call && argumentBehind(*call)) {
      goOnFrom(argumentBehind(*call));
    } else if (!value->isConstant() || value->kind == Value::Kind::Symbol) {
      found.push_back(place);
    }
  }
  return found;
}

TextPlaces PlaceFinder::accessed(const Operation &access, const Value *address) const {
  const std::int64_t bytes = bytesAccessed(access);
  return find(address, bytes == Extent::unbounded ? 1 : bytes);
}

TextPlaces PlaceFinder::passed(const Operation &call, const Value *argument) const {
  // Three words take in a string's pointer and the start of its own buffer, or both halves of a stream.
  const std::int64_t bytes = (factsOf(call).takesHandles ? 3 : 1) * pointsTo.program.module.pointerBits / 8;
  TextPlaces found = find(argument, bytes);
  if (!factsOf(call).usesDescriptors || !isOnlyAllocated(pointsTo, argument)) return found;
  for (const auto &[object, offsets] : addressesBehind(pointsTo, argument))
    if (const Operation *site = pointsTo.objects[object].site)
      found.push_back({site->results[0], {offsets.base}, bytes, /*isExact=*/false});
  return found;
}

AddressSet addressesBehind(const PointsTo &pointsTo, const Value *pointer) {
  AddressSet found = pointsTo.of(pointer);
  for (bool grew = true; std::exchange(grew, false);)
    for (const Address &holder : AddressSet(found))
      if (pointsTo.objects[holder.object].isAllocated())
        pointsTo.forEachCell({holder.object, Extent::everything()},
                             [&](CellId cell) { grew |= found.insert(pointsTo.cells[cell].contents); });
  return found;
}

TextReach followText(const PlaceFinder &places, const Calls &origins, bool onlyRaw) {
  return origins.empty() ? TextReach() : Follower(places, origins, onlyRaw).run();
}

} // namespace irxc
