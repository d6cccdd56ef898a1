#include "frontend/sil/derivatives.h"

#include "frontend/program.h"
#include "frontend/sil/constants.h"
#include "frontend/sil/sil.h"
#include "ir/rewrite.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using Slot = Signature::Slot;

/// Swift wraps a user's derivative in a thunk; what it derives itself is no thunk.
const Entity *usersDerivative(const Sources &sources, const Entity &witness, StringRef kind) {
  const Entity *function = sources.function(witness.body.split(kind).second.split(' ').first);
  return function && function->has("[thunk]") ? function : nullptr;
}

std::vector<unsigned> positionsAfter(const Entity &witness, StringRef opening) {
  std::vector<unsigned> positions;
  for (Scanner in(witness.attributes().split(opening).second.split(']').first); !in.atEnd();)
    positions.push_back(in.number());
  return positions;
}

/// A derivative of a generic function is only for the types that meet its own requirements.
bool appliesTo(TypeContext &types, const Differentiability &custom, const Target &target) {
  Scanner in(custom.witness->attributes().split("[results").second.split(']').second);
  const Generics generics = parseGenerics(in);
  if (generics.parameters.empty()) return true;
  Scope scope = {custom.witness->file};
  scope.bind(generics, target.arguments);
  return types.meets(generics, scope);
}

std::vector<const Differentiability *> customsOf(Emitter &caller, const Target &target) {
  std::vector<const Differentiability *> customs;
  // A derivative's own call of its function is to the original, and so are the library's calls of the library.
  if (caller.translator.isInDerivativeOf(*target.entity) || (!caller.location && !target.entity->file->isUser()))
    return customs;
  for (const Differentiability &entry : caller.translator.knowledge.differentiability)
    if ((entry.vjp || entry.jvp) && entry.symbol == target.entity->symbol() && appliesTo(caller.types, entry, target))
      customs.push_back(&entry);
  std::ranges::sort(customs, std::greater(),
                    [](const auto *entry) { return std::pair(entry->parameters.size(), entry->witness->line); });
  return customs;
}

void emitNonVarying(Emitter &out, const Function &original, const Call &own, ArrayRef<Value *> arguments) {
  Values results = out.invoke(original, arguments);
  std::size_t first = 0;
  const SilValue *nextAddress = own.operands.data();
  auto unlessThrown = [&](Emitter::Action action) {
    own.signature.canThrow() ? out.when(out.isZero(results.back()), action) : action();
  };
  for (const Slot &slot : own.signature.results) {
    const std::size_t count = slot.convention.indirect ? 0 : out.layoutOf(slot.type).leaves.size();
    const SilValue place = slot.convention.indirect
                               ? *nextAddress++
                               : out.spill({slot.type, Values(ArrayRef(results).slice(first, count))});
    unlessThrown([&] { applyNoDerivative(out, place); });
    if (!slot.convention.indirect) llvm::copy(out.read(place).leaves, results.begin() + first);
    first += count;
  }
  out.finish(results);
}

llvm::SetVector<Function *> reachedFrom(Function &root) {
  llvm::SetVector<Function *> reached;
  reached.insert(&root);
  for (std::size_t next = 0; next < reached.size(); ++next)
    walk(*reached[next], [&](Operation &operation) {
      operation.forEachUse([&](const Value *used) {
        if (Function *named = used->kind == Value::Kind::Symbol ? root.module->findFunction(used->name) : nullptr)
          reached.insert(named);
      });
    });
  return reached;
}

} // namespace

std::vector<Differentiability> readDifferentiability(const Sources &sources) {
  std::vector<Differentiability> all;
  for (const SilFile &file : sources.files) {
    if (!file.isUser()) continue;
    for (const Entity &witness : file.differentiabilityWitnesses)
      all.push_back({
          .witness = &witness,
          .symbol = witness.symbol(),
          .parameters = positionsAfter(witness, "[parameters"),
          .results = positionsAfter(witness, "[results"),
          .vjp = usersDerivative(sources, witness, "vjp: @"),
          .jvp = usersDerivative(sources, witness, "jvp: @"),
      });
  }
  return all;
}

void requireNoneInlined(ArrayRef<Differentiability> all) {
  for (const Differentiability &entry : all) {
    const Entity *custom = entry.vjp ? entry.vjp : entry.jvp;
    if (!custom) continue;
    // The user's file declares a library's function too, as swiftc saw it.
    for (const Entity &original : entry.witness->file->functions)
      if (original.has("[transparent]") && original.symbol() == entry.symbol)
        throw CallsInlinedAway({custom->location(),
                                "this @derivative(of:) would be passed over, since swiftc has inlined the calls of '" +
                                    original.displayName() + "'",
                                {{nullptr, "give irxc the Swift source, or the output of swiftc -emit-silgen"}}});
  }
}

bool isLoweredAsWritten(const Knowledge &knowledge, const Entity &entity) {
  return !entity.body.empty() && llvm::none_of(knowledge.differentiability, [&](const Differentiability &entry) {
    return (entry.vjp || entry.jvp) && entry.symbol == entity.symbol();
  });
}

const Function *withDerivativeAttributes(Emitter &caller, const Target &target) {
  Translator &translator = caller.translator;
  const Entity &entity = *target.entity;
  const std::vector<const Differentiability *> customs = customsOf(caller, target);
  const bool isNonVarying = entity.file->isUser() && !entity.body.empty() && entity.has("autodiff.nonvarying");
  if (customs.empty() && !isNonVarying) return nullptr;
  const Signature signature = translator.signatureOf(target);
  auto fill = [&](Emitter &out, ArrayRef<Value *> arguments) {
    out.function.sourceName = entity.displayName();
    out.location = out.function.location = entity.location() ? entity.location() : caller.location;
    const Call own = out.incoming(signature, arguments);
    if (customs.empty())
      emitNonVarying(out, translator.instance(target, caller.location), own, arguments);
    else
      emitCustomDerivative(out, target, customs, own);
  };
  const Abi abi(translator.layouts, signature, Abi::Form::Direct);
  const std::string name = entity.displayName() + "#attributed " + Translator::nameOf(target);
  const Function *standIn = &translator.helper(name, abi.parameters, abi.results, fill);
  if (!customs.empty()) translator.customDerivatives.insert(standIn);
  return standIn;
}

void requireFirstOrder(Function &root, bool isSecondOrder, const llvm::DenseSet<const Function *> &customs) {
  const llvm::SetVector<Function *> reached = reachedFrom(root);
  isSecondOrder |= llvm::any_of(reached, [](const Function *function) { return function->derivative.has_value(); });
  for (const Function *function : reached)
    if (isSecondOrder && customs.contains(function))
      throw Error(function->location,
                  "'" + function->displayName() + "' has a @derivative(of:), which gives no second derivative");
}

void requireRepeatable(const Translator &translator) {
  for (Function *function : translator.repeated)
    if (llvm::any_of(reachedFrom(*function), [&](Function *each) { return translator.withSideEffects.contains(each); }))
      throw Error(function->location, "'" + function->displayName() +
                                          "' changes a global or an instance, so it needs one @derivative(of:) for all "
                                          "of its parameters that hold floats");
}

} // namespace irxc::sil
