// The analyses take a global for other memory than a parameter's, which is tested when the derivative starts. A
// parameter's length is unknown, but it stays within one array: another field of a global struct may rightly be passed.

#include "passes/differentiate/shared_globals.h"

#include "analysis/polynomial.h"
#include "passes/differentiate/runtime.h"

#include <llvm/ADT/MapVector.h>

namespace irxc {
namespace {

/// An access that may be of floats, at a constant from the start of an object.
struct Use {
  std::int64_t offset = 0;
  /// Unbounded if a subscript or a length is added to the offset.
  std::int64_t bytes = Extent::unbounded;
  bool writes = false;
  bool writesDerivatives = false;
};

/// By object, for those that the caller can address.
llvm::MapVector<ObjectId, std::vector<Use>> usesOfFloats(const Analyses &known) {
  llvm::MapVector<ObjectId, std::vector<Use>> uses;
  Polynomials polynomials;
  auto add = [&](const Operation &access, Value *pointer, bool writes) {
    const AddressSet &targets = known.pointsTo.of(pointer);
    // A pointer from the caller's memory seems to address every global that others can name.
    if (targets.contains(PointsTo::unknown)) return;
    for (const Address &address : targets) {
      const MemoryObject &object = known.pointsTo.objects[address.object];
      if (!object.global && object.kind != MemoryObject::Kind::Parameter) continue;
      Use use = {.writes = writes, .writesDerivatives = writes && known.activity.isLinear(access)};
      if (address.offsets.isExact()) {
        use.offset = address.offsets.base;
        use.bytes = bytesAccessed(access);
      } else {
        for (const auto &[factors, coefficient] : polynomials.of(pointer))
          if (factors.empty()) use.offset = std::max<std::int64_t>(coefficient, 0);
      }
      uses[address.object].push_back(use);
    }
  };
  for (const Operation *access : known.program.operations) {
    const Value *moved = access->is(Opcode::Store)  ? access->operands[0]
                         : access->is(Opcode::Load) ? access->result()
                                                    : nullptr;
    if (moved && !moved->type.isFloat() && !known.activity.carriesFloat(moved)) continue;
    if (!moved && !known.activity.isLinear(*access)) continue;
    if (access->has(Reads)) add(*access, addressRead(*access), false);
    if (access->has(Writes)) add(*access, addressWritten(*access), true);
  }
  return uses;
}

/// From where in a global a pointer could reach what `use` does. Without a type, that is only its own start.
Span startsThatReach(const Use &use, const GlobalTypes &types, const Global &global) {
  const std::optional<Span> array = types.fieldAt(global, use.offset);
  const bool isBounded = use.bytes < Extent::unbounded;
  if (!array) return {use.offset, use.offset + (isBounded ? use.bytes : 1)};
  return {array->first, isBounded ? use.offset + use.bytes : array->second};
}

} // namespace

void guardSharedGlobals(const Derivation &derivation, Builder &start) {
  const auto &objects = derivation.known.pointsTo.objects;
  const auto uses = usesOfFloats(derivation.known);
  start.location = derivation.root.location;
  for (const auto &[parameterId, ofParameter] : uses) {
    const MemoryObject &parameter = objects[parameterId];
    if (!parameter.role || parameter.role->isolated) continue;
    const bool isWritten = std::ranges::any_of(ofParameter, &Use::writes);
    const bool takesDerivatives = std::ranges::any_of(ofParameter, &Use::writesDerivatives);
    const std::int64_t furthest = std::max<std::int64_t>(std::ranges::max(ofParameter, {}, &Use::offset).offset, 0);
    for (const auto &[globalId, ofGlobal] : uses) {
      const Global *global = objects[globalId].global;
      if (!global || global->constant) continue;
      // By their starts.
      std::map<std::int64_t, std::int64_t> spans;
      for (const Use &use : ofGlobal) {
        const bool conflicts =
            parameter.hasDerivative() ? isWritten || use.writes : takesDerivatives || use.writesDerivatives;
        if (!conflicts) continue;
        if (!derivation.layouts) derivation.layouts.emplace(derivation.module);
        const auto [first, end] = startsThatReach(use, *derivation.layouts, *global);
        std::int64_t &known = spans[std::max<std::int64_t>(first - furthest, 0)];
        known = std::max(known, end);
      }
      if (spans.empty()) continue;
      auto asInteger = [&](Value *pointer) { return start.reinterpret(pointer, start.size(0)->type); };
      Value *place = start.sub(asInteger(derivation.root.entry().arguments[parameter.parameter]),
                               asInteger(derivation.module.symbol(global->name)));
      Value *isShared = nullptr;
      for (auto [first, end] : spans) {
        Value *isInside = start.compare(Predicate::ULt, start.sub(place, start.size(first)), start.size(end - first));
        isShared = isShared ? start.apply(Opcode::Or, {isShared, isInside}) : isInside;
      }
      failIf(start, isShared,
             "'" + parameter.role->name + "' points into '" + global->name +
                 "', which the function also uses by name; pass a copy");
    }
  }
}

} // namespace irxc
