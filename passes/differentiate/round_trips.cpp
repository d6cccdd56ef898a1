#include "passes/differentiate/round_trips.h"

#include "passes/differentiate/text_flow.h"

namespace irxc {
namespace {

/// Not just bytes of the caller's structs, which may be those of a name.
bool holdsVariedFloat(const ActivityAnalysis &activity, const Access &access) {
  bool found = false;
  activity.pointsTo.forEachCell(
      access, [&](CellId cell) { found |= activity.isVaried(cell) && activity.pointsTo.cells[cell].floatBits != 0; });
  return found;
}

class RoundTripChecker {
public:
  RoundTripChecker(const ActivityAnalysis &activity, const CalleeFacts &factsOf)
      : activity(activity), pointsTo(activity.pointsTo), program(pointsTo.program), factsOf(factsOf) {}

  /// Binary output is seldom a log, so any binary input may be of the same file.
  void checkBinary() const {
    const bool readsFiles = callsAny(&ExternalFacts::readsBinary);
    const llvm::DenseSet<ObjectId> inMemory = streamsInMemory();
    if (!readsFiles && inMemory.empty()) return;
    const bool savesItems = callsAny(&ExternalFacts::startsBinary);
    for (const Operation *call : program.operations) {
      if (!call->callee() || !call->callee()->isDeclaration()) continue;
      const ExternalFacts &facts = factsOf(*call);
      const std::optional<unsigned> saved = savesItems && facts.savedItem ? facts.savedItem : facts.saved;
      if (!saved || *saved >= call->callArguments().size() || !activity.reachesVaried(call->callArguments()[*saved]))
        continue;
      const bool isToMemory = *saved != 0 && mayAddress(call->callArguments()[0], inMemory);
      if (readsFiles || isToMemory)
        program.refuse(*call,
                       std::string("this writes values that have derivatives to a ") +
                           (isToMemory ? "string" : "file") + ", from which they may be read back without them",
                       "keep them in an array, or do the reading or the writing outside the function");
    }
  }

  /// Text is mostly a log, so this takes a way from the writing to the reading.
  void checkText() const {
    if (!callsAny(&ExternalFacts::textTarget)) return;
    const PlaceFinder places(pointsTo, factsOf);
    Calls lossy = callsPassingBytes(places);
    if (callsAny(&ExternalFacts::parsed)) lossy.insert_range(followText(places, printers(), /*onlyRaw=*/false).parsers);
    for (const auto &[value, origin] : followText(places, lossy, /*onlyRaw=*/true).values) {
      if (!value->type.isFloat() || !activity.isUseful(value)) continue;
      if (factsOf(*origin).parsed)
        program.refuse(*origin, "this reads a number from text that was printed from values with derivatives",
                       "use the value itself; or, if the number is to be a constant, read it in a function that is "
                       "marked --inactive");
      program.refuse(*origin,
                     "this passes the bytes of a float through a stream or a string, from which they are read back "
                     "without their derivative",
                     "keep them in an array");
    }
  }

private:
  template <typename Fact> bool callsAny(Fact ExternalFacts::*fact) const {
    return llvm::any_of(program.operations,
                        [&](const Operation *call) { return factsOf(*call).*fact && call->callee()->isDeclaration(); });
  }

  bool mayAddress(const Value *pointer, const llvm::DenseSet<ObjectId> &objects) const {
    return !objects.empty() && llvm::any_of(pointsTo.of(pointer), [&](const Address &address) {
      return address.object == PointsTo::unknown || objects.contains(address.object);
    });
  }

  /// The strings and string streams, and the streams that write to those. A stream that only makes a file's name
  /// must not count against the file.
  llvm::DenseSet<ObjectId> streamsInMemory() const {
    llvm::DenseSet<ObjectId> streams;
    for (std::size_t known = -1; std::exchange(known, streams.size()) != streams.size();)
      for (const Operation *call : program.operations) {
        const ExternalFacts &facts = factsOf(*call);
        if (!facts.isInMemory && !(facts.joinsStreams && mayAddress(call->operands.back(), streams))) continue;
        for (const Value *argument : call->callArguments().take_front(2))
          for (const Address &address : pointsTo.of(argument)) streams.insert(address.object);
      }
    return streams;
  }

  /// The calls that may print a varied float.
  Calls printers() const {
    Calls found;
    for (const Operation *call : program.operations) {
      const ExternalFacts &facts = factsOf(*call);
      auto isPrinted = [&](Value *argument) {
        return (argument->type.isFloat() || facts.usesDescriptors) && leadsToVariedFloat(activity, argument);
      };
      if (facts.prints && llvm::any_of(call->callArguments(), isPrinted)) found.insert(call);
    }
    return found;
  }

  TextPlaces placesOfVariedFloats(const PlaceFinder &places) const {
    TextPlaces found;
    auto holdsFloat = [&](const Access &access) { return holdsVariedFloat(activity, access); };
    for (const Operation *write : program.operations)
      if (write->is(Opcode::Store) ? activity.carriesFloat(write->operands[0])
                                   : isCopy(*write) && llvm::any_of(pointsTo.readBy(*write), holdsFloat))
        found.append(places.accessed(*write, addressWritten(*write)));
    return found;
  }

  /// The calls that may take the bytes of a varied float for characters.
  Calls callsPassingBytes(const PlaceFinder &places) const {
    Calls found;
    if (!callsAny(&ExternalFacts::isRaw)) return found;
    const TextPlaces floats = placesOfVariedFloats(places);
    auto holdsFloat = [&](const TextPlace &text) {
      return llvm::any_of(floats, [&](const TextPlace &place) { return place.overlaps(text); });
    };
    for (const Operation *call : program.operations) {
      if (!factsOf(*call).isRaw) continue;
      for (auto [index, argument] : llvm::enumerate(call->callArguments()))
        if (factsOf(*call).textTarget != index &&
            (argument->type.isInteger() ? activity.carriesFloat(argument)
                                        : llvm::any_of(places.passed(*call, argument), holdsFloat)))
          found.insert(call);
    }
    return found;
  }

  const ActivityAnalysis &activity;
  const PointsTo &pointsTo;
  const Subprogram &program;
  const CalleeFacts &factsOf;
};

} // namespace

bool leadsToVariedFloat(const ActivityAnalysis &activity, Value *value) {
  if (!value->type.isPointer()) return activity.carriesFloat(value);
  return llvm::any_of(addressesBehind(activity.pointsTo, value), [&](const Address &address) {
    return address.object != PointsTo::unknown && holdsVariedFloat(activity, {address.object, Extent::everything()});
  });
}

void refuseRoundTrips(const ActivityAnalysis &activity, const CalleeFacts &factsOf) {
  const RoundTripChecker checker(activity, factsOf);
  checker.checkBinary();
  checker.checkText();
}

} // namespace irxc
