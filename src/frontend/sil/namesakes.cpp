// SIL spells a generic parameter and a user's type of its name alike, such as `Element` in an extension of `Array`.
// The name is read as the parameter wherever it can be that, and the types of values then show if it was not.

#include "frontend/sil/swift_type.h"

#include <llvm/ADT/STLExtras.h>

namespace irxc::sil {

using llvm::StringRef;

static const Declaration *namesakeOf(StringRef parameter, const Scope &scope) {
  const Declaration *found = scope.file && scope.file->isUser() ? scope.file->declarations.find(parameter) : nullptr;
  return found && !found->is(Declaration::Kind::Alias) && !found->is(Declaration::Kind::Protocol) ? found : nullptr;
}

Scope Scope::withoutNamesakes() const {
  Scope rest = *this;
  llvm::erase_if(rest.bindings, [&](const auto &binding) { return namesakeOf(binding.first, *this); });
  return rest;
}

void TypeContext::noteNamesake(StringRef parameter, Ty bound, const Scope &scope) {
  if (const Declaration *namesake = namesakeOf(parameter, scope); namesake && namesake != bound->declaration)
    hiddenTypes.insert(namesake);
}

Ty TypeContext::resolveObject(const TypeSyntax &syntax, const Scope &scope) {
  const bool isHidden = syntax.kind == TypeSyntax::Kind::Name && namesakeOf(syntax.name, scope);
  const Ty bound = isHidden ? scope.find(syntax.name) : nullptr;
  return bound && !isReference(bound) ? resolve(syntax, scope.withoutNamesakes()) : resolve(syntax, scope);
}

void TypeContext::requireNoMixUp(Ty given, Ty wanted) {
  if (hiddenTypes.empty() || given == wanted) return;
  if (given->kind == wanted->kind && given->declaration == wanted->declaration) {
    // Nothing reads the metatype that a struct's initializer is given.
    if (given->is(SwiftType::Kind::Metatype) && !wanted->arguments.front()->isClass()) return;
    for (const auto [left, right] : llvm::zip(given->arguments, wanted->arguments)) requireNoMixUp(left, right);
    return;
  }
  for (const auto [type, other] : {std::pair(given, wanted), std::pair(wanted, given)})
    if (hiddenTypes.contains(type->declaration) && !isSubtype(type, other) && !isSubtype(other, type))
      throw Refusal("a type and a generic parameter are both named '" + type->name +
                    "', and SIL does not tell them apart here; rename the type");
}

} // namespace irxc::sil
