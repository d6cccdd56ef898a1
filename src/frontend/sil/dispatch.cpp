#include "frontend/sil/dispatch.h"

#include "frontend/sil/overloads.h"

#include <llvm/ADT/StringExtras.h>

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

std::shared_ptr<const FunctionSyntax> syntaxOf(const Entity &entity) {
  std::shared_ptr<const FunctionSyntax> syntax = entity.type().function;
  if (!syntax) throw Refusal("cannot read this SIL: '" + entity.displayName() + "' is not a function");
  return syntax;
}

/// A method's last parameter is its receiver, and its last generic parameters are its own.
Target specializeMethod(TypeContext &types, const Entity &entity, Ty self, ArrayRef<Ty> ownArguments) {
  const std::shared_ptr<const FunctionSyntax> syntax = syntaxOf(entity);
  const ArrayRef<Generics::Parameter> parameters = syntax->generics.parameters;
  if (parameters.size() < ownArguments.size() || syntax->parameters.empty())
    throw Refusal("cannot read this SIL: '" + entity.displayName() + "' does not fit the method that it implements");
  Scope scope = {entity.file};
  for (const auto [parameter, argument] : llvm::zip_equal(parameters.take_back(ownArguments.size()), ownArguments))
    scope.bindings.emplace_back(parameter.name, argument);
  types.match(syntax->parameters.back(), self, syntax->generics, scope);
  return {&entity, types.complete(syntax->generics, scope)};
}

const Entity &findInTable(const Sources &sources, const Entity &table, const Callee &callee, Ty type,
                          ArrayRef<MethodName> names) {
  std::vector<const Entity *> candidates;
  for (const MethodName &name : names)
    for (const StringRef symbol : findImplementations(table, name))
      if (const Entity *entity = sources.function(symbol); entity && !llvm::is_contained(candidates, entity))
        candidates.push_back(entity);
  if (candidates.empty())
    throw Refusal("the SIL does not say how '" + type->str() + "' implements '" + callee.method.key + "'");
  return chooseOverload(candidates, callee);
}

StringRef withoutReceiver(const MethodName &method) { return method.formalType.split(") -> ").second; }
StringRef parametersOf(const MethodName &method) { return withoutReceiver(method).split(" -> ").first; }

/// The entries of `type`'s vtable that a call of `method` may mean. An override of another type than what it overrides,
/// as for a narrower result, is called by its own name, but listed by the other's.
std::vector<MethodName> entriesFor(TypeContext &types, Ty type, const MethodName &method) {
  const auto [ownerName, member] = method.key.rsplit('.');
  while (type && type->name != ownerName) type = types.superclass(type);
  if (!type || !types.superclass(type) || method.formalType.empty()) return {method};
  std::vector<MethodName> alike;
  std::vector<MethodName> others;
  for (const StringRef line : llvm::split(types.vtable(type).body, '\n')) {
    if (!line.contains(("." + member + ":").str())) continue;
    Scanner in(line);
    const MethodName entry = parseMethodName(in);
    if (entry.key == method.key ? entry.formalType == method.formalType
                                : line.contains("[override]") && withoutReceiver(entry) != withoutReceiver(method))
      (parametersOf(entry) == parametersOf(method) ? alike : others).push_back(entry);
  }
  if (alike.empty() && others.empty()) return {method};
  return alike.empty() ? others : alike;
}

/// The symbol of a specialization is that of the generic function, with the types after it.
const Entity *findGeneric(const Sources &sources, StringRef symbol) {
  for (symbol = symbol.drop_back(); !symbol.empty(); symbol = symbol.drop_back())
    if (const Entity *generic = sources.function(symbol); generic && !generic->body.empty()) return generic;
  return nullptr;
}

} // namespace

std::vector<Ty> subtypes(TypeContext &types, const llvm::SetVector<Ty> &candidates, Ty target) {
  std::vector<Ty> found;
  llvm::copy_if(candidates, std::back_inserter(found), [&](Ty type) { return types.isSubtype(type, target); });
  return found;
}

std::vector<Ty> possibleTypes(Knowledge &knowledge, Ty type) {
  llvm::SetVector<Ty> candidates = knowledge.classes;
  candidates.set_union(knowledge.erased);
  return subtypes(knowledge.types, candidates, type);
}

Target findFunction(TypeContext &types, const Entity &entity, std::vector<Ty> arguments) {
  const bool isSpecialization =
      entity.body.empty() && arguments.empty() && entity.symbol().starts_with("$") && entity.symbol().ends_with("5");
  const Entity *generic = isSpecialization ? findGeneric(types.sources, entity.symbol()) : nullptr;
  if (!generic) return {&entity, std::move(arguments)};
  const Signature special = types.resolveSignature(entity.type(), {entity.file}, {});
  const std::shared_ptr<const FunctionSyntax> syntax = syntaxOf(*generic);
  Scope scope = {generic->file};
  for (const auto [pattern, slot] : llvm::zip(syntax->parameters, special.parameters))
    types.match(pattern, slot.type, syntax->generics, scope);
  for (const auto [pattern, slot] : llvm::zip(syntax->results, special.results))
    types.match(pattern, slot.type, syntax->generics, scope);
  return {generic, types.complete(syntax->generics, scope)};
}

Target findWitness(TypeContext &types, const Callee &callee, ArrayRef<Ty> arguments) {
  if (arguments.empty()) throw Refusal("cannot read this SIL: a requirement is called with no type");
  const Ty self = arguments.front();
  const Entity *table = types.witnessTable(self, callee.method.owner());
  if (!table)
    throw Refusal("the SIL does not say how '" + self->str() + "' conforms to '" + callee.method.owner() + "'");
  return specializeMethod(types, findInTable(types.sources, *table, callee, self, callee.method), self,
                          arguments.drop_front());
}

Target findMethod(TypeContext &types, const Callee &callee, Ty type, ArrayRef<Ty> ownArguments) {
  const Entity &table = types.vtable(type);
  std::vector<MethodName> names = entriesFor(types, type, callee.method);
  // Raw SIL may name an accessor by the class that overrides it, and the vtable by the one that brought it in.
  std::string key;
  const StringRef member = callee.method.key.rsplit('.').second;
  for (Ty owner = types.superclass(type);
       owner && (member.ends_with("!getter") || member.ends_with("!setter") || member.ends_with("!modify")) &&
       findImplementations(table, names.front()).empty();
       owner = types.superclass(owner))
    names.front().key = key = owner->name + "." + member.str();
  return specializeMethod(types, findInTable(types.sources, table, callee, type, names), type, ownArguments);
}

Target findDeallocator(TypeContext &types, Ty type) {
  const std::string key = type->name + ".deinit!deallocator";
  return findMethod(types, {.method = {key}}, type, {});
}

Target findDeinit(TypeContext &types, Ty type) {
  for (const Entity &function : type->declaration->file->functions)
    if (StringRef name = function.comment; name.consume_front(type->name) && !function.body.empty() &&
                                           (name.starts_with(".deinit") || name.starts_with("<>.deinit")))
      return specializeMethod(types, function, type, {});
  throw Refusal("the deinit of '" + type->str() + "' is not in the SIL");
}

void refuseMissingBody(StringRef name) {
  if (name.contains("_swift_stdlib_strto"))
    throw Refusal("reading a float from a string is not supported, since text would lose a derivative; "
                  "read it outside this function, and pass the number");
  throw Refusal("'" + name + "' has no body that irxc can read");
}

} // namespace irxc::sil
