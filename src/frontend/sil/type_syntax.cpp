#include "frontend/sil/type_syntax.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <optional>

namespace irxc::sil {
namespace {

using llvm::StringRef;
using Kind = TypeSyntax::Kind;

TypeSyntax make(Kind kind, std::vector<TypeSyntax> arguments, StringRef name = {}) {
  return {.kind = kind, .name = name, .arguments = std::move(arguments)};
}

TypeSyntax standardType(StringRef name, std::vector<TypeSyntax> arguments) {
  arguments.insert(arguments.begin(), make(Kind::Name, {}, "Swift"));
  return make(Kind::Member, std::move(arguments), name);
}

void checkNesting(unsigned depth) {
  if (depth > limits::nesting) throw Refusal("this type is nested over " + llvm::Twine(limits::nesting) + " deep");
}

std::size_t partsOf(const TypeSyntax &type) {
  std::size_t parts = 1;
  for (const TypeSyntax &argument : type.arguments) parts += partsOf(argument);
  return parts;
}

void substitute(TypeSyntax &type, const Generics &pattern, const std::vector<TypeSyntax> &replacements) {
  for (TypeSyntax &argument : type.arguments) substitute(argument, pattern, replacements);
  if (type.kind != Kind::Name) return;
  for (const auto &[parameter, replacement] : llvm::zip(pattern.parameters, replacements)) {
    if (parameter.name != type.name) continue;
    // Boxes in boxes could double it at each level.
    if (partsOf(replacement) > 2 * limits::typeParts)
      throw Refusal("this type has over " + llvm::Twine(limits::typeParts) + " parts");
    const Convention convention = type.convention;
    const StringRef label = type.label;
    type = replacement;
    type.label = label;
    type.convention = convention;
    return;
  }
}

/// What stands before a type.
struct Prefix {
  Convention convention;
  FunctionSyntax function;
  /// The parameters that `@substituted ... for <...>` replaces.
  std::optional<Generics> pattern;
  std::optional<Kind> storage;
};

void noteConvention(Convention &convention, StringRef name) {
  const bool inout = name == "inout" || name == "inout_aliasable";
  const bool indirect = inout || llvm::is_contained({"in", "in_guaranteed", "out", "error_indirect"}, name);
  convention.inout |= inout;
  convention.indirect |= indirect;
  convention.consumed |= name == "in" || name == "owned";
  if (name == "yields") convention.part = Convention::Part::Yield;
  if (name.starts_with("error")) convention.part = Convention::Part::Error;
  convention.stated |= indirect || llvm::is_contained({"owned", "guaranteed", "yields", "error"}, name);
}

void parseAttribute(Scanner &in, Prefix &prefix) {
  const StringRef name = in.expectWord();
  if (in.touches("(")) in.bracketed();
  noteConvention(prefix.convention, name);
  prefix.function.isCoroutine |= name.starts_with("yield_once");
  prefix.function.isAsync |= name == "async";
  prefix.function.isNoEscape |= name == "noescape";
  if (name == "substituted") prefix.pattern = parseGenerics(in);
  if (name == "sil_weak" || name == "sil_unowned") prefix.storage = Kind::Weak;
  if (name == "sil_unmanaged") prefix.storage = Kind::Unmanaged;
}

bool acceptSpecifier(Scanner &in) {
  for (const StringRef specifier :
       {"any ", "inout ", "__owned ", "__shared ", "borrowing ", "consuming ", "sending ", "isolated "})
    if (in.accept(specifier)) return true;
  return false;
}

Prefix parsePrefix(Scanner &in) {
  Prefix prefix;
  while (!in.sees("@opened") && !in.sees("@_opaqueReturnTypeOf")) {
    if (in.accept("@"))
      parseAttribute(in, prefix);
    else if (in.sees("<"))
      prefix.function.generics = parseGenerics(in);
    else if (!acceptSpecifier(in))
      break;
  }
  return prefix;
}

/// Empty if there is none.
StringRef acceptLabel(Scanner &in) {
  Scanner ahead = in;
  const StringRef label = ahead.word();
  if (label.empty()) return {};
  if (!ahead.touches(":")) ahead.word();
  if (!ahead.touches(":")) return {};
  ahead.accept(":");
  in = ahead;
  return label;
}

TypeSyntax parseFunction(Scanner &in, Prefix &prefix, std::vector<TypeSyntax> parameters) {
  FunctionSyntax &function = prefix.function;
  function.parameters = std::move(parameters);
  TypeSyntax result = parseType(in);
  if (result.kind == Kind::Tuple && !result.convention.stated)
    function.results = std::move(result.arguments);
  else
    function.results = {std::move(result)};
  if (prefix.pattern && in.acceptWord("for")) {
    const std::vector<TypeSyntax> replacements = parseTypeArguments(in);
    for (TypeSyntax &part : llvm::concat<TypeSyntax>(function.parameters, function.results))
      substitute(part, *prefix.pattern, replacements);
  }
  return {.kind = Kind::Function, .function = std::make_shared<FunctionSyntax>(std::move(function))};
}

TypeSyntax parseParenthesized(Scanner &in, Prefix &prefix) {
  std::vector<TypeSyntax> elements;
  while (!in.accept(")")) {
    if (!elements.empty()) in.expect(",");
    const StringRef label = acceptLabel(in);
    elements.emplace_back(parseType(in)).label = label;
    in.accept("...");
    if (in.accept("= ")) in.until(",)"); // An enum case's default value.
  }
  while (in.acceptWord("async") || in.acceptWord("throws") || in.acceptWord("rethrows"))
    if (in.touches("(")) in.bracketed();
  if (in.accept("->")) return parseFunction(in, prefix, std::move(elements));
  if (elements.size() == 1 && elements.front().label.empty()) return std::move(elements.front());
  return make(Kind::Tuple, std::move(elements));
}

TypeSyntax parseBox(Scanner &in, const Generics &generics) {
  in.expectWord(); // `var` or `let`
  TypeSyntax field = parseType(in);
  in.expect("}");
  if (!generics.parameters.empty()) substitute(field, generics, parseTypeArguments(in));
  return make(Kind::Box, {std::move(field)});
}

/// `@opened("ID", any P) Self`, or `@opened("ID") P`.
TypeSyntax parseOpened(Scanner &in) {
  Scanner inside(in.bracketed());
  inside.depth = in.depth;
  const StringRef identity = inside.until(",");
  if (!inside.accept(",")) return make(Kind::Opened, {parseType(in)}, identity);
  in.expectWord();
  return make(Kind::Opened, {parseType(inside)}, identity);
}

TypeSyntax parsePrimary(Scanner &in, Prefix &prefix) {
  if (in.accept("(")) return parseParenthesized(in, prefix);
  if (in.accept("{")) return parseBox(in, prefix.function.generics);
  if (in.accept("@opened")) return parseOpened(in);
  if (in.accept("@_opaqueReturnTypeOf")) {
    const StringRef function = in.bracketed().split(',').first.trim('"');
    in.expectWord();
    return make(Kind::Opaque, parseTypeArguments(in), function);
  }
  if (in.accept("[")) {
    std::vector<TypeSyntax> arguments = {parseType(in)};
    const bool keyed = in.accept(":");
    const bool counted = in.acceptWord("of");
    if (keyed || counted) arguments.push_back(parseType(in));
    in.expect("]");
    return standardType(keyed ? "Dictionary" : counted ? "InlineArray" : "Array", std::move(arguments));
  }
  if (in.accept("~")) { // Suppresses a requirement.
    parseType(in);
    return make(Kind::Composition, {});
  }
  if (in.sees("repeat ") || in.sees("each ") || in.sees("Pack{")) throw Refusal("parameter packs are not supported");
  const StringRef name = in.word();
  if (name.empty()) in.fail("a type");
  return make(Kind::Name, in.touches("<") ? parseTypeArguments(in) : std::vector<TypeSyntax>(), name);
}

TypeSyntax parsePostfix(Scanner &in, Prefix &prefix) {
  TypeSyntax type = parsePrimary(in, prefix);
  for (unsigned depth = in.depth;; ++depth) {
    checkNesting(depth);
    if ((in.touches("?") && in.accept("?")) || (in.touches("!") && in.accept("!"))) {
      type = standardType("Optional", {std::move(type)});
    } else if (in.touches(".") && !in.touches("..") && in.accept(".")) {
      const StringRef name = in.expectWord();
      type = make(Kind::Member, {std::move(type)}, name);
      if (in.touches("<")) llvm::append_range(type.arguments, parseTypeArguments(in));
    } else {
      return type;
    }
  }
}

void parseRequirement(Scanner &in, Generics &generics) {
  TypeSyntax subject = parseType(in);
  const bool sameType = in.accept("==");
  if (!sameType) in.expect(":");
  generics.requirements.push_back({std::move(subject), parseType(in), sameType});
}

} // namespace

TypeSyntax parseType(Scanner &in) {
  const llvm::SaveAndRestore deeper(in.depth, in.depth + 1);
  checkNesting(in.depth);
  Prefix prefix = parsePrefix(in);
  TypeSyntax type = parsePostfix(in, prefix);
  if (in.accept("& ")) type = make(Kind::Composition, {std::move(type), parseType(in)});
  if (prefix.storage) type = make(*prefix.storage, {std::move(type)});
  if (prefix.convention.stated) type.convention = prefix.convention;
  return type;
}

TypeSyntax parseType(StringRef text) {
  Scanner in(text);
  return parseType(in);
}

Generics parseGenerics(Scanner &in) {
  Generics generics;
  for (unsigned depth = 0; in.accept("<"); ++depth) {
    unsigned index = 0;
    while (index == 0 || in.accept(",")) {
      if (!in.accept("each ")) in.accept("let ");
      generics.parameters.push_back({in.expectWord(), ("τ_" + llvm::Twine(depth) + "_" + llvm::Twine(index++)).str()});
      if (in.accept(":")) parseType(in);
    }
    for (bool more = in.acceptWord("where"); more; more = in.accept(",")) parseRequirement(in, generics);
    in.expect(">");
  }
  return generics;
}

std::vector<TypeSyntax> parseTypeArguments(Scanner &in) {
  std::vector<TypeSyntax> arguments;
  if (!in.accept("<")) return arguments;
  while (arguments.empty() || in.accept(",")) arguments.push_back(parseType(in));
  in.expect(">");
  return arguments;
}

} // namespace irxc::sil
