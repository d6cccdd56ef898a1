// A matrix takes several sweeps, each of which runs the function. The generated code puts back the memory whose length
// it knows. Anything else that a run leaves behind must be out of the next run's sight.

#include "passes/differentiate/directions.h"

#include "bridge/externals.h"
#include "bridge/locations.h"
#include "ir/restored.h"
#include "passes/differentiate/runtime.h"

namespace irxc {
namespace {

/// C gives a function's static variable the symbol `function.name`.
std::string nameInSource(const Global &global) {
  const std::string name = demangledName(global.name);
  return name.substr(name.rfind('.') + 1);
}

/// The bridge's wrappers have no name in the source.
std::string nameOfCallee(const Operation &call) {
  const Function *callee = call.callee();
  return callee && !callee->name.starts_with("irxc.") ? "'" + callee->displayName() + "'" : "this call";
}

class RepeatChecker {
public:
  explicit RepeatChecker(const Analyses &known) : known(known), program(known.program) {
    for (const Operation *operation : program.operations)
      if (!Subprogram::bodyOf(*operation) && !isBookkeeping(*operation) && !operation->has(Flag::Unresolved))
        read.set_union(known.effects.readBy(*operation));
  }

  void run() const {
    for (Operation *operation : program.operations) {
      if (operation->has(Flag::Unresolved)) {
        forbidAtRunTime(*operation);
        continue;
      }
      if (operation->has(Writes))
        for (const Access &access : known.pointsTo.writtenBy(*operation)) checkWrite(*operation, access.object);
      if (operation->is(Opcode::Call) && !isBookkeeping(*operation)) checkCall(*operation);
    }
  }

private:
  /// An inner derivative's runtime leaves memory as the function does, and the stack pointer is put back.
  static bool isBookkeeping(const Operation &operation) {
    if (!operation.is(Opcode::Call)) return false;
    const std::string &name = operation.operands[0]->name;
    return name.starts_with("irxc_rt_") || name.starts_with("llvm.stacksave") || name.starts_with("llvm.stackrestore");
  }

  [[noreturn]] void refuse(const Operation &operation, const std::string &problem, const std::string &hint) const {
    program.refuse(operation, "the matrix takes several runs of '" + program.root.displayName() + "', but " + problem,
                   hint + "; --jvp and --vjp run it once");
  }

  /// Most indirect calls reach only functions that irxc has seen.
  void forbidAtRunTime(Operation &call) const {
    Builder builder = Builder::before(call);
    callRuntime(builder, Runtime::Fail,
                runtimeMessage(program.module, call.location,
                               "this call reaches a function that irxc did not see, so it cannot be run again"));
  }

  bool isRestored(const MemoryObject &object) const {
    if (object.role) return object.role->restored;
    return object.global && restoresGlobal(program.derivative, *object.global);
  }

  void checkWrite(const Operation &write, ObjectId id) const {
    const MemoryObject &object = known.pointsTo.objects[id];
    if (object.isAllocated() || object.isReadOnly() || isRestored(object) || !read.contains(known.effects.regionOf(id)))
      return;
    if (object.global && externalFacts(object.global->name, object.global->name).isConstant) return;
    const std::string name = object.kind == MemoryObject::Kind::Parameter ? object.role->name : "POINTER";
    refuse(write, "this writes " + object.describe() + ", which the next run may read",
           object.global
               ? "name it in --len, as in --len " + nameInSource(*object.global) + "=1, so that irxc restores it"
               : "give its length with --len " + name + "=N, so that irxc restores it");
  }

  void checkCall(const Operation &call) const {
    const CallKind kind = kindOfCall(call);
    if (kind == CallKind::Followed || kind == CallKind::Allocation || kind == CallKind::Arithmetic) return;
    if (kind == CallKind::Free) {
      for (const Address &address : known.pointsTo.of(call.operands[1]))
        if (known.pointsTo.objects[address.object].role)
          refuse(call, "this may free " + known.pointsTo.objects[address.object].describe(), "free it in the caller");
      return;
    }
    if (calls(call, Trait::Pure) || calls(call, Trait::ReadOnly) || calls(call, Trait::NoReturn)) return;
    const Function *callee = call.callee();
    if (!callee || !callee->has(Trait::ArgumentsOnly) || externalFacts(callee->name, callee->displayName()).interacts)
      refuse(call, nameOfCallee(call) + " may have effects that cannot be undone", "move the call out of the function");
    for (const ObjectId object : known.pointsTo.touchedBy(call, /*writing=*/true)) checkWrite(call, object);
  }

  const Analyses &known;
  const Subprogram &program;
  Regions read;
};

} // namespace

void refuseIfUnrepeatable(const Derivation &derivation) { RepeatChecker(derivation.known).run(); }

} // namespace irxc
