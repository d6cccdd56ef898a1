#include "frontend/sil/application.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using Kind = SwiftType::Kind;

/// What to pass for the opened existential at `slot`, given that it holds a `type`.
SilValue unbox(Emitter &out, const SilValue &slot, Ty type, const Convention &convention, bool isResult) {
  if (isResult) {
    Value *box = out.allocateBox(type, type);
    out.translator.knowledge.erased.insert(type);
    out.write({slot.type, {box}}, slot);
    return out.boxContents(type, box);
  }
  const SilValue box = out.read(slot);
  if (convention.consumed) {
    const SilValue copy = out.spill(out.retain(out.read(out.boxContents(type, box.leaf()))));
    out.release(box);
    return copy;
  }
  if (convention.inout)
    out.when(out.isNonZero(out.strongCount(box.leaf())), [&] {
      out.write({slot.type, {out.erase(out.retain(out.read(out.boxContents(type, box.leaf()))))}}, slot);
      out.release(box);
    });
  return out.boxContents(type, out.read(slot).leaf());
}

Application withOpenedType(Lowering &lowering, const Application &original, Ty opened, Ty type) {
  Application concrete = original;
  for (Ty &argument : concrete.typeArguments) argument = lowering.types.replace(argument, opened, type);
  concrete.call.signature = lowering.types.resolveSignature(*concrete.syntax, lowering.scope, concrete.typeArguments);
  if (lowering.types.isReference(opened)) return concrete;
  const Signature &signature = original.call.signature;
  for (const Signature::Slot &slot :
       llvm::concat<const Signature::Slot>(signature.parameters, signature.results, signature.yields))
    if (slot.type != opened && !slot.type->is(Kind::Metatype) &&
        lowering.types.replace(slot.type, opened, type) != slot.type)
      throw Refusal("a call on '" + opened->str() + "' that takes or gives '" + slot.type->str() +
                    "' is not supported");
  const std::vector<Signature::Slot> slots = signature.operands();
  for (const auto [index, slot] : llvm::enumerate(slots))
    if (SilValue &operand = concrete.call.operands[index]; slot.type == opened)
      operand = unbox(lowering.out, operand, type, slot.convention, index < signature.indirectResults());
  return concrete;
}

/// An existential's own type may be among those that the program makes, but few existentials can hold themselves.
std::vector<Ty> typesInside(Lowering &lowering, Ty opened) {
  std::vector<Ty> types = possibleTypes(lowering.knowledge, opened);
  const Ty existential = opened->arguments.front();
  auto conforms = [&](Ty part) { return part->name == "Error" || lowering.types.isSubtype(existential, part); };
  if (!llvm::all_of(existential->arguments, conforms)) std::erase(types, existential);
  return types;
}

void noteCallOnOpened(Lowering &lowering, const Application &application, Ty opened) {
  const Callee &callee = *application.function.callee;
  if (callee.kind != Callee::Kind::Function && callee.kind != Callee::Kind::Requirement) return;
  auto targetOf = [&types = lowering.types, callee, opened, written = application.typeArguments](Ty type) {
    std::vector<Ty> arguments = written;
    for (Ty &argument : arguments) argument = types.replace(argument, opened, type);
    const bool isSettled =
        !type->is(Kind::Existential) && llvm::none_of(arguments, std::mem_fn(&SwiftType::findOpened));
    return isSettled ? findTarget(types, callee, arguments) : Target();
  };
  for (const llvm::SetVector<Ty> *candidates : {&lowering.knowledge.classes, &lowering.knowledge.erased})
    lowering.out.translator.noteDynamicCall(*candidates, opened, lowering.out.location, targetOf);
}

void dispatchMethod(Lowering &lowering, const Application &application, VisitTarget visit) {
  const Callee &callee = *application.function.callee;
  const ArrayRef<Signature::Slot> parameters = application.call.signature.parameters;
  if (parameters.empty()) throw Refusal("cannot read this SIL: a method has no receiver");
  const Ty declared =
      parameters.back().type->is(Kind::Metatype) ? parameters.back().type->arguments.front() : parameters.back().type;
  const ArrayRef<Ty> all = application.typeArguments;
  const ArrayRef<Ty> own = all.drop_front(std::min(all.size(), declared->arguments.size()));
  auto targetOf = [&types = lowering.types, callee, own = own.vec()](Ty type) {
    return findMethod(types, callee, type, own);
  };
  if (!callee.selfId->isConstant())
    lowering.out.translator.noteDynamicCall(lowering.knowledge.classes, callee.self, lowering.out.location, targetOf);
  std::vector<Ty> cases = subtypes(lowering.types, lowering.knowledge.classes, callee.self);
  if (!cases.empty() && llvm::all_equal(llvm::map_to_vector(cases, targetOf))) cases.resize(1);
  lowering.out.switchOnType(callee.selfId, cases, [&](Ty type) { visit(targetOf(type), application.call); });
}

/// The positions of a class's `Self` among the generic arguments that come next.
std::vector<std::size_t> positionsOfSelf(Scanner in) {
  std::vector<std::size_t> positions;
  if (!in.rest().contains("@dynamic_self")) return positions;
  for (std::size_t index = 0; in.accept(index == 0 ? "<" : ","); ++index) {
    const bool isSelf = in.sees("@dynamic_self");
    if (parseType(in).name != "Type" && isSelf) positions.push_back(index);
  }
  return positions;
}

/// The user's generic code is specialized for each class that `Self` may be. The library's only holds such values.
bool dependsOnSelf(const Application &application) {
  const Callee &callee = *application.function.callee;
  return !application.selfPositions.empty() && (callee.kind != Callee::Kind::Function || callee.entity->file->isUser());
}

Application withSelf(Lowering &lowering, const Application &original, Ty self) {
  Application concrete = original;
  for (const std::size_t position : std::exchange(concrete.selfPositions, {})) concrete.typeArguments[position] = self;
  Signature &signature = concrete.call.signature;
  signature = lowering.types.resolveSignature(*concrete.syntax, lowering.scope, concrete.typeArguments);
  for (const Signature::Slot &slot : llvm::concat<const Signature::Slot>(signature.parameters, signature.results))
    if (slot.type->isClass() && slot.type != self && llvm::is_contained(slot.type->arguments, self) &&
        concrete.typeArguments != original.typeArguments)
      throw Refusal("a class's 'Self' as an argument of the class '" + slot.type->name + "' is not supported");
  return concrete;
}

} // namespace

Application::Application(Lowering &lowering)
    : flags(lowering.in.flags()), function(lowering.rawOperand()), selfPositions(positionsOfSelf(lowering.in)),
      typeArguments(lowering.typeArguments()), call({.operands = lowering.operandList()}) {
  lowering.in.expect(":");
  lowering.in.expect("$");
  syntax = &lowering.knowledge.readType(lowering.in);
  // A function that is known by name has generic parameters of its own, and none of its caller's.
  call.signature = lowering.types.resolveSignature(
      *syntax, function.callee ? lowering.scope.withoutNamesakes() : lowering.scope, typeArguments);
}

void separateError(Emitter &out, Call &call) {
  const std::optional<Signature::Slot> &error = call.signature.error;
  const std::size_t position = call.signature.indirectResults();
  if (error && error->convention.indirect && position < call.operands.size()) {
    call.errorSlot = call.operands[position].leaf();
    call.operands.erase(call.operands.begin() + static_cast<std::ptrdiff_t>(position));
  } else if (call.signature.canThrow()) {
    call.errorSlot = out.temporary(error->type).leaf();
  }
  if (call.operands.size() != call.signature.operands().size())
    throw Refusal("cannot read this SIL: a call has the wrong number of operands");
}

Target findTarget(TypeContext &types, const Callee &callee, const std::vector<Ty> &typeArguments) {
  return callee.kind == Callee::Kind::Function ? findFunction(types, *callee.entity, typeArguments)
                                               : findWitness(types, callee, typeArguments);
}

void dispatch(Lowering &lowering, const Application &application, VisitTarget visit) {
  if (dependsOnSelf(application)) {
    const Ty declared = application.typeArguments[application.selfPositions.front()];
    lowering.out.switchOnType(lowering.dynamicSelf(), subtypes(lowering.types, lowering.knowledge.classes, declared),
                              [&](Ty self) { dispatch(lowering, withSelf(lowering, application, self), visit); });
    return;
  }
  for (const Ty argument : application.typeArguments) {
    const Ty opened = argument->findOpened();
    if (!opened) continue;
    Value *id = lowering.openedIds.lookup(opened);
    if (!id) throw Refusal("cannot read this SIL: an existential is used before it is opened");
    if (!id->isConstant()) noteCallOnOpened(lowering, application, opened);
    lowering.out.switchOnType(id, typesInside(lowering, opened), [&](Ty type) {
      dispatch(lowering, withOpenedType(lowering, application, opened, type), visit);
    });
    return;
  }
  const Callee &callee = *application.function.callee;
  switch (callee.kind) {
  case Callee::Kind::Function:
  case Callee::Kind::Requirement:
    visit(findTarget(lowering.types, callee, application.typeArguments), application.call);
    break;
  case Callee::Kind::Method: dispatchMethod(lowering, application, visit); break;
  case Callee::Kind::SwiftDerivative:
    throw Refusal("this use of a derivative function is not supported; docs/swift.md lists those that are");
  }
}

void noteWrites(Lowering &lowering, const Call &call) {
  const std::vector<Signature::Slot> slots = call.signature.operands();
  for (const auto [index, slot] : llvm::enumerate(slots))
    if (slot.convention.inout || index < call.signature.indirectResults()) lowering.out.noteWrite(call.operands[index]);
}

Values Join::finish(const Types &types) {
  for (const Values &values : llvm::make_second_range(paths))
    if (typesOf(values) != types)
      throw Refusal("cannot read this SIL: a function gives other types than its caller expects");
  if (paths.size() == 1) {
    out.moveTo(*paths.front().first);
    return paths.front().second;
  }
  Block &rest = out.newBlock(types);
  for (const auto &[block, values] : paths) {
    out.moveTo(*block);
    out.branch(rest, values);
  }
  out.moveTo(rest);
  return Values(rest.arguments.all());
}

} // namespace irxc::sil
