// Looking up the names in a type.

#include "frontend/sil/swift_type.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace irxc::sil {

using llvm::ArrayRef;
using llvm::StringRef;
using Kind = SwiftType::Kind;

static std::size_t depthOf(ArrayRef<Ty> arguments) {
  std::size_t deepest = 0;
  for (const Ty argument : arguments) deepest = std::max(deepest, depthOf(argument->arguments));
  return deepest + 1;
}

Ty SwiftType::find(Kind wanted) const {
  if (is(wanted)) return this;
  for (const Ty argument : arguments)
    if (const Ty found = argument->find(wanted)) return found;
  return nullptr;
}

std::string SwiftType::str() const {
  auto list = [&](StringRef separator) {
    return llvm::join(llvm::map_to_vector(arguments, [](Ty argument) { return argument->str(); }), separator);
  };
  switch (kind) {
  case Kind::Builtin: return "Builtin." + name;
  case Kind::Tuple: return "(" + list(", ") + ")";
  case Kind::Function: return "function";
  case Kind::Metatype: return list("") + ".Type";
  case Kind::Existential: return arguments.empty() ? "Any" : "any " + list(" & ");
  case Kind::Box: return "box of " + list("");
  case Kind::Weak:
  case Kind::Unmanaged:
  case Kind::Opened: return list("");
  default: return arguments.empty() ? name : name + "<" + list(", ") + ">";
  }
}

Ty Scope::find(StringRef name) const {
  for (const auto &[bound, type] : llvm::reverse(bindings))
    if (bound == name) return type;
  return nullptr;
}

void Scope::bind(const Generics &generics, ArrayRef<Ty> arguments) {
  if (generics.parameters.size() != arguments.size())
    throw Refusal("a generic function is used with " + llvm::Twine(arguments.size()) + " types in place of " +
                  llvm::Twine(generics.parameters.size()));
  for (const auto &[parameter, argument] : llvm::zip(generics.parameters, arguments)) {
    bindings.emplace_back(parameter.canonicalName, argument);
    bindings.emplace_back(parameter.name, argument);
  }
}

std::vector<Signature::Slot> Signature::operands() const {
  std::vector<Slot> slots;
  llvm::copy_if(results, std::back_inserter(slots), [](const Slot &slot) { return slot.convention.indirect; });
  llvm::append_range(slots, parameters);
  return slots;
}

std::vector<Signature::Slot> Signature::returned() const {
  std::vector<Slot> slots = yields;
  llvm::copy_if(results, std::back_inserter(slots), [](const Slot &slot) { return !slot.convention.indirect; });
  return slots;
}

Ty TypeContext::get(Kind kind, std::vector<Ty> arguments, StringRef name, const Declaration *declaration) {
  llvm::SmallString<64> key = name;
  key.push_back(declaration && declaration->file->isUser() ? '!' : ' ');
  key.push_back(static_cast<char>(kind));
  for (const Ty argument : arguments)
    key.append(StringRef(reinterpret_cast<const char *>(&argument->id), sizeof(unsigned)));
  if (const Ty known = unique.lookup(key)) return known;
  const auto id = static_cast<unsigned>(types.size() + 1);
  SwiftType type = {kind, declaration, name.str(), std::move(arguments), id, 1, lineage};
  for (const Ty argument : type.arguments) type.size += argument->size;
  auto refuse = [&](const llvm::Twine &excess) {
    throw Refusal("the type '" + type.str().substr(0, 40) + "...' has over " + excess);
  };
  if (type.size > limits::typeParts) refuse(llvm::Twine(limits::typeParts) + " parts");
  if (depthOf(type.arguments) > limits::typeDepth) refuse(llvm::Twine(limits::typeDepth) + " levels");
  return unique[key] = &types.emplace_back(std::move(type));
}

[[noreturn]] static void refuseUnknownType(StringRef name, const Sources &sources) {
  throw Refusal("the type '" + name + "' is not declared in the SIL" +
                (sources.hasLibrary() ? " or in Swift's standard library"
                                      : ", and irxc was built without Swift's standard library"));
}

Ty TypeContext::standard(StringRef name, std::vector<Ty> arguments) {
  const Declaration *declaration = sources.declaration(name, nullptr);
  if (!declaration) refuseUnknownType(name, sources);
  return instantiate(*declaration, std::move(arguments));
}

Ty TypeContext::typeOf(ArrayRef<Signature::Slot> slots) {
  std::vector<Ty> parts;
  for (const Signature::Slot &slot : slots) parts.push_back(slot.type);
  return parts.size() == 1 ? parts.front() : tuple(std::move(parts));
}

Ty TypeContext::replace(Ty type, Ty from, Ty to) {
  if (type == from) return to;
  std::vector<Ty> arguments = type->arguments;
  for (Ty &argument : arguments) argument = replace(argument, from, to);
  return get(type->kind, std::move(arguments), type->name, type->declaration);
}

/// From the outermost type to `declaration` itself.
std::vector<const Declaration *> TypeContext::nesting(const Declaration &declaration) const {
  const Declaration *parent =
      declaration.parentName().empty() ? nullptr : sources.declaration(declaration.parentName(), declaration.file);
  std::vector<const Declaration *> chain = parent ? nesting(*parent) : std::vector<const Declaration *>();
  chain.push_back(&declaration);
  return chain;
}

Scope TypeContext::scopeOf(Ty nominal) {
  Scope scope = {.file = nominal->declaration->file, .context = nominal};
  for (const Declaration *level : nesting(*nominal->declaration))
    for (const StringRef parameter : level->parameters) {
      if (scope.bindings.size() == nominal->arguments.size())
        throw Refusal("the type '" + nominal->name + "' lacks generic arguments");
      scope.bindings.emplace_back(parameter, nominal->arguments[scope.bindings.size()]);
    }
  return scope;
}

Ty TypeContext::instantiate(const Declaration &declaration, std::vector<Ty> arguments) {
  if (declaration.isAmbiguous && declaration.file->isUser())
    throw Refusal("two types are named '" + StringRef(declaration.name).split('$').first +
                  "', and SIL does not tell them apart; rename one");
  if (declaration.is(Declaration::Kind::Protocol))
    return get(Kind::Existential, {get(Kind::Protocol, std::move(arguments), declaration.name, &declaration)});
  const Ty type = get(Kind::Nominal, std::move(arguments), declaration.name, &declaration);
  const Scope scope = scopeOf(type);
  return declaration.is(Declaration::Kind::Alias) ? resolve(parseType(declaration.inherited), scope) : type;
}

std::vector<Ty> TypeContext::resolveAll(ArrayRef<TypeSyntax> list, const Scope &scope) {
  std::vector<Ty> resolved;
  for (const TypeSyntax &syntax : list) resolved.push_back(resolve(syntax, scope));
  return resolved;
}

/// A type or an alias that is declared in `base` or a superclass.
Ty TypeContext::findMember(Ty base, StringRef name, const std::vector<Ty> &arguments) {
  for (Ty owner = base; owner && owner->is(Kind::Nominal); owner = superclass(owner)) {
    const Declaration *member = sources.nested(*owner->declaration, name);
    if (!member) continue;
    std::vector<Ty> all = owner->arguments;
    llvm::append_range(all, arguments);
    return instantiate(*member, std::move(all));
  }
  return nullptr;
}

Ty TypeContext::resolveName(const TypeSyntax &syntax, const Scope &scope) {
  if (const Ty bound = scope.find(syntax.name)) {
    noteNamesake(syntax.name, bound, scope);
    return bound;
  }
  // A value as a generic argument.
  if (!syntax.name.empty() && llvm::isDigit(syntax.name.front())) return builtin(syntax.name);
  if (syntax.name == "Any") return get(Kind::Existential);
  if (syntax.name == "AnyObject") return get(Kind::Existential, {get(Kind::Protocol, {}, "AnyObject")});
  if (syntax.name == "Self" && scope.context) return scope.context;
  const std::vector<Ty> arguments = resolveAll(syntax.arguments, scope);
  if (scope.context) {
    const std::vector<const Declaration *> levels = nesting(*scope.context->declaration);
    for (const Declaration *level : llvm::reverse(levels)) {
      const Declaration *member = sources.nested(*level, syntax.name);
      if (!member || member == scope.context->declaration) continue;
      std::vector<Ty> all;
      for (const Declaration *outer : nesting(*level))
        for (const StringRef parameter : outer->parameters) all.push_back(scope.find(parameter));
      llvm::append_range(all, arguments);
      return instantiate(*member, std::move(all));
    }
  }
  if (const Declaration *declaration = sources.declaration(syntax.name, scope.file))
    return instantiate(*declaration, arguments);
  if (const Ty associated = scope.context ? associatedType(scope.context, syntax.name) : nullptr) return associated;
  refuseUnknownType(syntax.name, sources);
}

static StringRef rootOf(const TypeSyntax &syntax) {
  return syntax.kind == TypeSyntax::Kind::Member ? rootOf(syntax.arguments.front()) : syntax.name;
}

/// `any Distribution<Double>` says what its `Sample` is.
static Ty primaryAssociatedType(Ty existential, StringRef name) {
  for (const Ty part : existential->arguments)
    if (part->is(Kind::Protocol) && part->declaration)
      for (const auto [parameter, argument] : llvm::zip(part->declaration->parameters, part->arguments))
        if (parameter == name) return argument;
  throw Refusal("the associated type '" + name + "' of a value of type '" + existential->str() + "' is not supported");
}

Ty TypeContext::resolveMember(const TypeSyntax &syntax, const Scope &scope) {
  const TypeSyntax &left = syntax.arguments.front();
  const std::vector<Ty> arguments = resolveAll(ArrayRef(syntax.arguments).drop_front(), scope);
  if (left.kind == TypeSyntax::Kind::Name && !scope.find(left.name)) {
    if (left.name == "Builtin") return get(Kind::Builtin, arguments, syntax.name);
    if (left.name == "Swift") return standard(syntax.name, arguments);
    const bool isModule = !scope.context && !sources.declaration(left.name, scope.file) && syntax.name != "Type";
    if (const Declaration *declaration = isModule ? sources.declaration(syntax.name, scope.file) : nullptr)
      return instantiate(*declaration, arguments);
  }
  const Ty base = resolve(left, scope);
  if (syntax.name == "Type" || syntax.name == "Protocol") return get(Kind::Metatype, {base});
  if (base->is(Kind::Opened)) return primaryAssociatedType(base->arguments.front(), syntax.name);
  const bool dependent = scope.find(rootOf(syntax)) != nullptr;
  Ty member = dependent ? associatedType(base, syntax.name) : nullptr;
  if (!member) member = findMember(base, syntax.name, arguments);
  if (!member) member = associatedType(base, syntax.name);
  if (!member) refuseUnknownType(base->str() + "." + syntax.name.str(), sources);
  return member;
}

Ty TypeContext::resolveTuple(const TypeSyntax &syntax, const Scope &scope) {
  const Ty type = tuple(resolveAll(syntax.arguments, scope));
  std::string labels;
  for (const auto [index, element] : llvm::enumerate(syntax.arguments))
    if (!element.label.empty()) labels += std::to_string(index) + element.label.str() + ":";
  std::set<std::string> &known = labellings[type];
  if (known.insert(labels).second && known.size() > 1) ++relabellings;
  return type;
}

bool TypeContext::isBlurred(Ty type) const {
  return type->is(Kind::Function) || labellings.lookup(type).size() > 1 ||
         llvm::any_of(type->arguments, [&](Ty argument) { return isBlurred(argument); });
}

bool TypeContext::isBlurredInCast(Ty type) const {
  if (!type->is(Kind::Tuple)) return isBlurred(type);
  const std::set<std::string> known = labellings.lookup(type);
  return known.size() - known.count("") > 1 ||
         llvm::any_of(type->arguments, [&](Ty element) { return isBlurredInCast(element); });
}

/// The first block of a function that returns `some P` takes the address of what it really returns.
Ty TypeContext::resolveOpaque(const TypeSyntax &syntax, const Scope &scope) {
  const Entity *function = sources.function(syntax.name);
  const StringRef actual = function ? function->body.split("bb0(%0 : $*").second.split('\n').first : "";
  const std::shared_ptr<const FunctionSyntax> type = actual.empty() ? nullptr : function->type().function;
  if (!type || type->results.size() != 1 || type->results[0].kind != TypeSyntax::Kind::Opaque)
    throw Refusal("the type behind this 'some' is not in the SIL");
  Scope inside = {function->file};
  inside.bind(type->generics, resolveAll(syntax.arguments, scope));
  return resolve(parseType(actual), inside);
}

Ty TypeContext::resolve(const TypeSyntax &syntax, const Scope &scope) {
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > limits::nesting)
    throw Refusal("the type '" + syntax.name + "' is defined in terms of itself, or is under more than " +
                  llvm::Twine(limits::nesting) + " levels of aliases");
  switch (syntax.kind) {
  case TypeSyntax::Kind::Name: return resolveName(syntax, scope);
  case TypeSyntax::Kind::Member: return resolveMember(syntax, scope);
  case TypeSyntax::Kind::Opaque: return resolveOpaque(syntax, scope);
  case TypeSyntax::Kind::Function: return function(syntax.function->isNoEscape);
  case TypeSyntax::Kind::Tuple: return resolveTuple(syntax, scope);
  case TypeSyntax::Kind::Box: return get(Kind::Box, resolveAll(syntax.arguments, scope));
  case TypeSyntax::Kind::Weak: return get(Kind::Weak, resolveAll(syntax.arguments, scope));
  case TypeSyntax::Kind::Unmanaged: return get(Kind::Unmanaged, resolveAll(syntax.arguments, scope));
  case TypeSyntax::Kind::Opened: return get(Kind::Opened, resolveAll(syntax.arguments, scope), syntax.name);
  case TypeSyntax::Kind::Composition: break;
  }
  std::vector<Ty> parts;
  for (const Ty part : resolveAll(syntax.arguments, scope))
    llvm::append_range(parts, part->is(Kind::Existential) ? ArrayRef(part->arguments) : ArrayRef(part));
  return get(Kind::Existential, std::move(parts));
}

Signature TypeContext::resolveSignature(const TypeSyntax &syntax, Scope scope, ArrayRef<Ty> arguments) {
  if (!syntax.function) throw Refusal("cannot read this SIL: expected a function type");
  const FunctionSyntax &function = *syntax.function;
  if (function.isAsync) throw Refusal("async functions are not supported");
  scope.bind(function.generics, arguments);
  Signature signature = {.isCoroutine = function.isCoroutine};
  auto slotFor = [&](const TypeSyntax &slot) {
    return Signature::Slot{slot.convention.indirect ? resolve(slot, scope) : resolveObject(slot, scope),
                           slot.convention};
  };
  for (const TypeSyntax &parameter : function.parameters) signature.parameters.push_back(slotFor(parameter));
  for (const TypeSyntax &result : function.results) {
    const Signature::Slot slot = slotFor(result);
    switch (slot.convention.part) {
    case Convention::Part::Ordinary: signature.results.push_back(slot); break;
    case Convention::Part::Yield: signature.yields.push_back(slot); break;
    case Convention::Part::Error: signature.error = slot; break;
    }
  }
  if (signature.isCoroutine && (signature.error || !signature.results.empty()))
    throw Refusal("coroutines that throw or return a value are not supported");
  return signature;
}

} // namespace irxc::sil
