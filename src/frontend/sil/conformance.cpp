// How types relate: superclasses, conformances, associated types, and finding generic arguments by matching.

#include "frontend/sil/swift_type.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace irxc::sil {

using llvm::ArrayRef;
using llvm::StringRef;
using Kind = SwiftType::Kind;

/// Skips a table's keyword, linkage and flags.
static Scanner afterLinkage(const Entity &table) {
  Scanner in(table.header);
  in.word();
  for (const StringRef linkage : {"public", "public_external", "public_non_abi", "package", "hidden", "hidden_external",
                                  "shared", "shared_external", "private"})
    in.acceptWord(linkage);
  in.flags();
  return in;
}

TypeContext::TypeContext(const Sources &sources) : sources(sources) {
  for (const SilFile &file : sources.files)
    for (const Declaration &declaration : file.declarations.all())
      if (file.isUser() && declaration.is(Declaration::Kind::Protocol)) ++protocolNames[declaration.simpleName()];
  for (const SilFile &file : sources.files)
    for (const Entity &table : file.witnessTables) {
      if (!table.header.ends_with("{")) continue;
      try {
        Scanner in = afterLinkage(table);
        Conformance conformance = {.table = &table, .generics = parseGenerics(in), .type = parseType(in)};
        in.expect(":");
        conformance.protocol = in.until("");
        conformances[declarationOf(conformance.type, &file)].push_back(std::move(conformance));
      } catch (const Refusal &) {
        continue; // Whatever needs this table is refused for the want of it.
      }
    }
}

/// Null if `syntax` does not name a declaration outright.
const Declaration *TypeContext::declarationOf(const TypeSyntax &syntax, const SilFile *file) const {
  if (syntax.kind == TypeSyntax::Kind::Name) return sources.declaration(syntax.name, file);
  if (syntax.kind != TypeSyntax::Kind::Member) return nullptr;
  const TypeSyntax &left = syntax.arguments.front();
  if (const Declaration *parent = declarationOf(left, file)) return sources.nested(*parent, syntax.name);
  if (left.kind != TypeSyntax::Kind::Name) return nullptr;
  return sources.declaration(syntax.name, left.name == "Swift" ? nullptr : file);
}

static void collectArguments(const TypeSyntax &nominal, std::vector<const TypeSyntax *> &arguments) {
  const bool member = nominal.kind == TypeSyntax::Kind::Member;
  if (member) collectArguments(nominal.arguments.front(), arguments);
  for (const TypeSyntax &argument : llvm::drop_begin(nominal.arguments, member ? 1 : 0)) arguments.push_back(&argument);
}

static bool isDependent(const TypeSyntax &syntax, const Generics &generics) {
  if (syntax.kind == TypeSyntax::Kind::Member) return isDependent(syntax.arguments.front(), generics);
  return llvm::any_of(generics.parameters, [&](const auto &parameter) { return parameter.name == syntax.name; });
}

void TypeContext::match(const TypeSyntax &pattern, Ty type, const Generics &generics, Scope &scope) {
  if (pattern.kind == TypeSyntax::Kind::Member && pattern.name == "Type") {
    match(pattern.arguments.front(), type->is(Kind::Metatype) ? type->arguments.front() : type, generics, scope);
    return;
  }
  if (isDependent(pattern, generics)) {
    if (pattern.kind == TypeSyntax::Kind::Name && !scope.find(pattern.name))
      scope.bindings.emplace_back(pattern.name, type);
    return;
  }
  if (const Declaration *declaration = declarationOf(pattern, scope.file))
    while (type && type->declaration != declaration) type = superclass(type);
  if (!type) return;
  std::vector<const TypeSyntax *> arguments;
  collectArguments(pattern, arguments);
  for (const auto &[inner, argument] : llvm::zip(arguments, type->arguments)) match(*inner, argument, generics, scope);
}

std::vector<Ty> TypeContext::complete(const Generics &generics, Scope &scope) {
  auto lacks = [&](const Generics::Parameter &parameter) { return !scope.find(parameter.name); };
  auto transfer = [&](const TypeSyntax &from, const TypeSyntax &to) {
    try {
      match(to, resolve(from, scope), generics, scope);
    } catch (const Refusal &) {
      return; // It depends on a parameter that is not bound yet.
    }
  };
  for (std::size_t round = 0; round < generics.parameters.size() && llvm::any_of(generics.parameters, lacks); ++round)
    for (const Generics::Requirement &requirement : generics.requirements) {
      transfer(requirement.subject, requirement.constraint);
      if (requirement.sameType) transfer(requirement.constraint, requirement.subject);
    }
  std::vector<Ty> arguments;
  for (const Generics::Parameter &parameter : generics.parameters) {
    if (lacks(parameter)) throw Refusal("cannot tell which type the generic parameter '" + parameter.name + "' is");
    arguments.push_back(scope.find(parameter.name));
  }
  return arguments;
}

Ty TypeContext::declaredSuperclass(Ty type) {
  if (!type->isClass() || type->declaration->inherited.empty()) return nullptr;
  const TypeSyntax first = parseType(type->declaration->inherited);
  const Declaration *named = declarationOf(first, type->declaration->file);
  if (!named || named->is(Declaration::Kind::Protocol)) return nullptr;
  Scope scope = scopeOf(type);
  scope.context = nullptr;
  const Ty parent = resolve(first, scope);
  return parent->isClass() && parent != type ? parent : nullptr;
}

Ty TypeContext::superclass(Ty type) {
  if (!type->isClass()) return nullptr;
  if (const auto known = superclasses.find(type); known != superclasses.end()) return known->second;
  const Ty parent = declaredSuperclass(type);
  // Every walk up the chain counts on its end.
  unsigned levels = 0;
  for (Ty ancestor = parent; ancestor; ancestor = declaredSuperclass(ancestor))
    if (++levels > limits::nesting)
      throw Refusal("the class '" + type->str() + "' has over " + llvm::Twine(limits::nesting) + " superclasses");
  return superclasses[type] = parent;
}

bool TypeContext::isSubclass(Ty type, Ty ancestor) {
  while (type && type != ancestor) type = superclass(type);
  return type != nullptr;
}

bool TypeContext::isClassProtocol(const Declaration &protocol) const {
  llvm::SmallSetVector<const Declaration *, 8> ancestors;
  ancestors.insert(&protocol);
  for (std::size_t next = 0; next < ancestors.size(); ++next)
    for (const TypeSyntax &inherited : ancestors[next]->inheritedTypes()) {
      const Declaration *parent = declarationOf(inherited, ancestors[next]->file);
      if (inherited.name == "AnyObject" || (parent && parent->is(Declaration::Kind::Class))) return true;
      if (parent) ancestors.insert(parent);
    }
  return false;
}

bool TypeContext::isReference(Ty type) {
  switch (type->kind) {
  case Kind::Opened: return isReference(type->arguments.front());
  case Kind::Existential: return llvm::any_of(type->arguments, [&](Ty part) { return isReference(part); });
  case Kind::Protocol: return !type->declaration || isClassProtocol(*type->declaration);
  case Kind::Builtin: return type->name == "NativeObject" || type->name == "AnyObject";
  default: return type->isClass();
  }
}

bool TypeContext::isBoxed(Ty type) {
  return (type->is(Kind::Existential) || type->is(Kind::Opened)) && !isReference(type);
}

ArrayRef<TypeContext::Conformance> TypeContext::conformancesOf(Ty type) const {
  const auto found = type->declaration ? conformances.find(type->declaration) : conformances.end();
  return found == conformances.end() ? ArrayRef<Conformance>() : ArrayRef(found->second);
}

Scope TypeContext::scopeOf(const Conformance &conformance, Ty type) {
  Scope scope = {conformance.table->file};
  match(conformance.type, type, conformance.generics, scope);
  scope.bind(conformance.generics, complete(conformance.generics, scope));
  return scope;
}

const Entity *TypeContext::witnessTable(Ty type, StringRef protocol) {
  for (; type; type = superclass(type))
    for (const Conformance &conformance : conformancesOf(type))
      if (conformance.protocol == protocol) return conformance.table;
  return nullptr;
}

bool TypeContext::meets(const Generics &generics, const Scope &scope) {
  return llvm::all_of(generics.requirements, [&](const Generics::Requirement &requirement) {
    const Ty subject = resolve(requirement.subject, scope);
    const Ty constraint = resolve(requirement.constraint, scope);
    return requirement.sameType ? subject == constraint : isSubtype(subject, constraint);
  });
}

/// A table's header names its protocol without the module or the types around it. Its methods have those types.
bool TypeContext::isFor(const Conformance &conformance, const Declaration &protocol) const {
  if (conformance.protocol != protocol.simpleName()) return false;
  if (!protocol.file->isUser()) return true;
  const Entity &table = *conformance.table;
  if (!table.file->isUser() || table.header.contains(" module Swift ")) return false;
  if (protocolNames.lookup(conformance.protocol) < 2) return true;
  if (!table.body.contains("method #"))
    throw Refusal("two protocols are named '" + conformance.protocol +
                  "', and SIL does not tell them apart; rename one");
  return table.body.contains("method #" + protocol.name + ".");
}

bool TypeContext::conforms(Ty type, Ty protocol) {
  if (!protocol->declaration) return type->isClass();
  if (!protocol->declaration->file->isUser() &&
      llvm::is_contained({"Sendable", "SendableMetatype", "Copyable", "Escapable", "BitwiseCopyable"}, protocol->name))
    return true;
  for (const auto [name, argument] : llvm::zip(protocol->declaration->parameters, protocol->arguments))
    if (associatedType(type, name) != argument) return false;
  for (; type; type = superclass(type))
    for (const Conformance &conformance : conformancesOf(type))
      if (isFor(conformance, *protocol->declaration)) return meets(conformance.generics, scopeOf(conformance, type));
  return false;
}

bool TypeContext::isSubtype(Ty type, Ty target) {
  if (type == target) return true;
  switch (target->kind) {
  case Kind::Opened: return isSubtype(type, target->arguments.front());
  case Kind::Existential: return llvm::all_of(target->arguments, [&](Ty part) { return isSubtype(type, part); });
  case Kind::Protocol: return conforms(type, target);
  case Kind::Builtin: return isReference(target) && type->isClass();
  default: return isSubclass(type, target);
  }
}

Ty TypeContext::associatedType(Ty type, StringRef name) {
  const std::string key = std::to_string(type->id) + name.str();
  if (const Ty known = associatedTypes.lookup(key)) return known;
  const std::string entry = ("  associated_type " + name + ": ").str();
  for (Ty owner = type; owner; owner = superclass(owner))
    for (const Conformance &conformance : conformancesOf(owner)) {
      const StringRef text = conformance.table->body.split(entry).second.split('\n').first;
      if (text.empty()) continue;
      const Ty found = resolve(parseType(text), scopeOf(conformance, owner));
      return associatedTypes[key] = found;
    }
  return nullptr;
}

/// A vtable is named without the types around its class, so the owner of its deallocator decides.
const Entity &TypeContext::vtable(Ty type) {
  if (const Entity *known = vtables.lookup(type->declaration)) return *known;
  const std::string deallocator = type->name + ".deinit!deallocator";
  for (const SilFile &file : sources.files)
    for (const Entity &table : file.vtables) {
      if (afterLinkage(table).word() != type->declaration->simpleName()) continue;
      for (const StringRef symbol : findImplementations(table, {deallocator})) {
        const Entity *function = sources.function(symbol);
        const std::shared_ptr<const FunctionSyntax> syntax = function ? function->type().function : nullptr;
        if (syntax && !syntax->parameters.empty() &&
            declarationOf(syntax->parameters.back(), &file) == type->declaration)
          return *(vtables[type->declaration] = &table);
      }
    }
  throw Refusal("the class '" + type->str() + "' has no vtable in the SIL");
}

} // namespace irxc::sil
