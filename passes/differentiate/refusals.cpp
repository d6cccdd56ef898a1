// Everything that could make a derivative wrong without a sign, found before any code is made.

#include "analysis/pointer_places.h"
#include "analysis/redirects.h"
#include "bridge/export.h"
#include "passes/differentiate/address_floats.h"
#include "passes/differentiate/derivation.h"
#include "passes/differentiate/round_trips.h"
#include "passes/differentiate/runtime.h"

namespace irxc {
namespace {

constexpr const char *customRuleHint =
    "add its source to the inputs, give it a custom rule, or mark it --inactive if no derivative flows through it";

std::string nameOfCallee(const Operation &call) {
  return call.callee() ? "'" + call.callee()->displayName() + "'" : "a function called through a pointer";
}

class Checker {
public:
  explicit Checker(const Derivation &derivation)
      : derivation(derivation), known(derivation.known), program(known.program), pointsTo(known.pointsTo),
        activity(known.activity), factsOf(program) {}

  void run() const {
    checkResults();
    refuseRoundTrips(activity, factsOf);
    refuseAddressesInFloats(activity);
    for (const ValueFlow::NodeId node : activity.flow.opaqueCalls)
      if (activity.isActive(node)) refuseOpaque(*activity.flow.nodes[node].call);
    for (const Operation *operation : program.operations) {
      if (operation->is(Opcode::Call)) checkCall(*operation);
      if (!derivation.functions.contains(operation->block->function)) checkCaught(*operation);
      if (activity.isLinear(*operation)) checkAccess(*operation);
      if (operation->has(Writes)) checkWrittenPointers(*operation);
      checkBits(*operation);
    }
  }

private:
  void checkResults() const {
    for (auto [type, role] : llvm::zip(program.root.results, program.derivative.results))
      if (role.hasDerivative() && type.isPointer())
        program.refuse(program.root.entry().terminator(), "a returned pointer cannot be an output",
                       "write the values through a parameter, and name that in --of");
  }

  [[noreturn]] void refuseOpaque(const Operation &call) const {
    const ExternalFacts &facts = factsOf(call);
    if (facts.throws) refuseThrow(call);
    if (facts.isAtomic)
      program.refuse(call, "an atomic operation on a pointer or a float cannot be differentiated",
                     "keep the values in plain variables or containers, not in atomics or channels");
    if (facts.isOpenMP) program.refuse(call, "an OpenMP region cannot be differentiated", "compile without -fopenmp");
    if (facts.startsThread)
      program.refuse(call, "a thread that " + nameOfCallee(call) + " starts cannot be differentiated",
                     "start the threads outside the function");
    if (call.operands[0]->name.starts_with("irxc_rt_")) refuseRuntime(call);
    if (call.operands[0]->name.starts_with(readerPrefix))
      program.refuse(call, "the derivative of " + nameOfCallee(call) + " is unknown, since its rule does not give it",
                     "pass those floats to the function and its rule as parameters of their own, or use --substitute");
    if (call.operands[0]->name.starts_with("llvm."))
      program.refuse(call, "the derivative of the intrinsic " + nameOfCallee(call) + " is unknown",
                     "vector intrinsics need the stage simplify, so a pipeline must not turn it off; for another, give "
                     "the function that uses it a custom rule");
    if (calls(call, Trait::Exported))
      program.refuse(call, "the derivative of " + nameOfCallee(call) + " is unknown, since irxc cannot use its body",
                     "the body must not be weak, nor use setjmp, a coroutine, asm goto or a type such as __bf16");
    program.refuse(call, "the derivative of " + nameOfCallee(call) + " is unknown, since irxc does not have its body",
                   customRuleHint);
  }

  [[noreturn]] void refuseThrow(const Operation &call) const {
    program.refuse(call, "this throws an exception that holds values with derivatives, which its handler would not get",
                   "return those values, or leave them in a variable that the handler can read");
  }

  /// An inner derivative's runtime works out of the outer one's sight.
  [[noreturn]] void refuseRuntime(const Operation &call) const {
    using enum Runtime;
    const std::string problem = "the derivative of this operation cannot be differentiated again";
    if (callsRuntime(call, MirrorSetPiece) || callsRuntime(call, MirrorGetPiece))
      program.refuse(call, problem + ", since it may move a pointer in pieces", "copy pointers whole");
    if (llvm::any_of(std::array{KeyedRead, KeyedWrite, CopyTangents, ReverseCopy, Merge},
                     [&](Runtime function) { return callsRuntime(call, function); }))
      program.refuse(call, problem + ", since it moves floats of unknown width, or in memory that has no derivative",
                     "allocate that memory inside the function or pass it with --len, and copy floats by assignment");
    program.refuse(call, problem + ", since it keeps derivatives in irxc's runtime");
  }

  void checkCall(const Operation &call) const {
    const CallKind kind = kindOfCall(call);
    if (kind != CallKind::Opaque && kind != CallKind::Inactive) return;
    if (kind == CallKind::Opaque &&
        llvm::any_of(call.results, [&](const Value *result) { return known.needs.needsShadow(result); }))
      refuseOpaque(call);
    if (kind == CallKind::Inactive && factsOf(call).throws &&
        llvm::any_of(call.callArguments(), [&](Value *argument) { return leadsToVariedFloat(activity, argument); }))
      refuseThrow(call);
    // The user's word that a function is inactive is taken, and so is a library's that it writes no floats.
    if (calls(call, Trait::NoInline)) return;
    for (const ObjectId object : pointsTo.touchedBy(call, /*writing=*/true)) {
      if (!activity.isTracked({object, Extent::everything()})) continue;
      if (kind == CallKind::Opaque) refuseOpaque(call);
      if (factsOf(call).usesDescriptors ||
          llvm::any_of(call.callArguments(), [&](const Value *argument) { return mayWriteTracked(argument, object); }))
        program.refuse(call,
                       nameOfCallee(call) + " may overwrite " + pointsTo.objects[object].describe() +
                           ", which holds values that have derivatives",
                       "let it write to a variable of its own, and copy from that");
    }
  }

  bool mayWriteTracked(const Value *argument, ObjectId object) const {
    return llvm::any_of(pointsTo.of(argument), [&](const Address &address) {
      return address.object == object && activity.isTracked({object, {address.offsets}});
    });
  }

  /// Code beneath a call whose exception is caught is left as it is.
  void checkCaught(const Operation &operation) const {
    auto hasCompanion = [&](const Value *value) { return activity.isActive(value) || known.needs.needsShadow(value); };
    const bool isTouched = activity.isLinear(operation) || known.needs.writesMirror(operation) ||
                           llvm::any_of(operation.results, hasCompanion) ||
                           (operation.is(Opcode::Return) && llvm::any_of(operation.operands, hasCompanion));
    if (isTouched)
      program.refuse(operation,
                     "derivatives flow through '" + operation.block->function->displayName() +
                         "', whose exceptions are caught inside the differentiated function",
                     "catch them outside it, or keep the function from being recursive so that it can be inlined");
  }

  /// Where the analysis only fails to rule out a write, the runtime's table keeps the derivative right.
  bool isScratch(ObjectId parameter) const {
    auto isParameter = [&](const Access &part) {
      return pointsTo.objects[part.object].kind == MemoryObject::Kind::Parameter;
    };
    return llvm::any_of(program.operations, [&](const Operation *write) {
      const Accesses written = pointsTo.writtenBy(*write);
      return activity.isLinear(*write) && llvm::all_of(written, isParameter) &&
             llvm::any_of(written, [&](const Access &part) { return part.object == parameter; });
    });
  }

  bool mayHoldPointers(const Operation &write, const Access &part) const {
    if (!known.needs.holdsNeededPointer(part)) return false;
    if (pointsTo.objects[part.object].kind == MemoryObject::Kind::Parameter) return true;
    if (!pointerPlaces) pointerPlaces.emplace(pointsTo, known.needs);
    return pointerPlaces->mayHoldPointers(addressWritten(write));
  }

  void checkAccess(const Operation &access) const {
    for (const Access &part : pointsTo.readBy(access)) {
      const MemoryObject &object = pointsTo.objects[part.object];
      if (object.kind == MemoryObject::Kind::Parameter &&
          activity.shadowOf(part.object) == ActivityAnalysis::Shadow::Keyed && activity.holdsVaried(part) &&
          !object.role->unmeasured && isScratch(part.object)) {
        const std::string &name = object.role->name;
        program.refuse(access, "derivatives flow through '" + name + "', which is in neither --wrt nor --of",
                       "give its length with --len " + name +
                           "=N so that irxc allocates its derivative, or add it to --of");
      }
    }
    for (const Access &part : pointsTo.writtenBy(access))
      if (!access.is(Opcode::Store) && pointsTo.objects[part.object].hasDerivative() && mayHoldPointers(access, part))
        program.refuse(access,
                       "this may overwrite pointers in " + pointsTo.objects[part.object].describe() +
                           ", and so those in its derivative",
                       "assign the floats one member at a time");
  }

  /// The caller's derivative keeps its own blocks. What may not happen is left to the runtime.
  void checkWrittenPointers(const Operation &write) const {
    if (!mayGrowOutput(activity, write) || (redirectsOutput(activity, write) && !alwaysStoresNewBlock(write))) return;
    program.refuse(write,
                   "the output '" + outputWrittenBy(pointsTo, write)->name +
                       "' may come to hold a new block or a global, for which the caller has no derivative",
                   "give the output its final size before the call, and assign its elements");
  }

  /// And that is what the output ends with, since no other store goes there.
  bool alwaysStoresNewBlock(const Operation &store) const {
    auto isNew = [&](const Address &target) { return pointsTo.objects[target.object].isAllocated(); };
    auto isUndoneBy = [&](const Operation *other) {
      return other != &store && other->is(Opcode::Store) && other->operands[1] == store.operands[1];
    };
    return store.block == &program.root.entry() && llvm::all_of(pointsTo.of(store.operands[0]), isNew) &&
           llvm::none_of(program.operations, isUndoneBy);
  }

  void checkBits(const Operation &operation) const {
    const bool converts = operation.is(Opcode::SIToFP) || operation.is(Opcode::UIToFP);
    if (operation.is(Opcode::MemSet) && activity.isActive(operation.operands[1]) &&
        activity.floatBits.mantissaOf(operation.operands[1]).isCertain)
      refuseScramble(operation);
    if ((!converts && !scramblesBits(operation)) || operation.results.empty() ||
        !activity.isUseful(operation.results[0]))
      return;
    for (const Value *operand : dataOperands(operation)) {
      const Mantissa mantissa = activity.floatBits.mantissaOf(operand);
      if (!activity.carriesFloat(operand)) {
        // The caller's bytes, of a type that is not known, are taken for a float if they become one.
        const Value *result = operation.results[0];
        if (activity.isActive(operand) && activity.isActive(result) && activity.floatBits.becomesFloat(result) &&
            !mantissa.bits.isZero())
          refuseScramble(operation);
        continue;
      }
      if (mantissa.isCertain && !mantissa.bits.isZero() && (converts || activity.isActive(operation.results[0])))
        refuseScramble(operation);
    }
  }

  [[noreturn]] void refuseScramble(const Operation &operation) const {
    program.refuse(operation, "integer arithmetic on the bits of a float has no derivative",
                   "use the function of libm that it imitates, or give this function a custom rule");
  }

  const Derivation &derivation;
  const Analyses &known;
  const Subprogram &program;
  const PointsTo &pointsTo;
  const ActivityAnalysis &activity;
  const CalleeFacts factsOf;
  mutable std::optional<PointerPlaces> pointerPlaces;
};

} // namespace

void refuseUnsupported(const Derivation &derivation) { Checker(derivation).run(); }

} // namespace irxc
