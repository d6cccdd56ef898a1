#include "frontend/lookup.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <functional>

namespace irxc {

namespace {

bool isWordCharacter(char character) {
  return llvm::isAlnum(character) || character == '_' || !llvm::isASCII(character);
}

/// C++ text without spaces, and with each `const` after its type, as the demangler has it.
std::string normalized(llvm::StringRef text) {
  std::string result;
  std::vector<bool> constPending = {false};
  auto flush = [&] {
    if (constPending.back()) result += "const";
    constPending.back() = false;
  };
  while (!(text = text.ltrim()).empty()) {
    const llvm::StringRef word = text.take_while(isWordCharacter);
    const llvm::StringRef token = word.empty() ? text.take_front() : word;
    text = text.drop_front(token.size());
    if (token == "const") {
      constPending.back() = true;
      continue;
    }
    if (token.find_first_of("*&,>)") == 0) flush();
    if (token == "<" || token == "(") constPending.push_back(false);
    if ((token == ">" || token == ")") && constPending.size() > 1) constPending.pop_back();
    result += token;
  }
  flush();
  return result;
}

/// Splits `M::loss(double) const` before its parameter list.
std::pair<llvm::StringRef, llvm::StringRef> splitOverload(llvm::StringRef text) {
  const std::size_t close = text.rfind(')');
  if (close == llvm::StringRef::npos || text.drop_front(close).contains(':')) return {text, ""};
  int depth = 0;
  for (std::size_t index = close + 1; index-- > 0;) {
    depth += static_cast<int>(text[index] == ')') - static_cast<int>(text[index] == '(');
    if (depth != 0) continue;
    const llvm::StringRef name = text.take_front(index).rtrim();
    if (!name.ends_with("operator")) return {name, text.drop_front(index)};
    break;
  }
  return {text, ""};
}

std::string withoutTemplateArguments(llvm::StringRef name) {
  std::string result;
  int depth = 0;
  for (const char character : name) {
    if (character == '<') ++depth;
    if (depth == 0) result += character;
    if (character == '>' && depth > 0) --depth;
  }
  return result;
}

bool matchesOverload(llvm::StringRef wanted, const SourceFunction &function, bool exactly) {
  const std::string own = normalized(function.overload);
  const std::string text = normalized(wanted);
  return wanted.empty() || own == text || (!exactly && own == text + "const");
}

} // namespace

bool isOfLibrary(llvm::StringRef file) {
  static const llvm::Regex library("^/usr/(include|lib|local/include|bin/\\.\\.)/|^/rustc/|^library/(core|alloc|std)/|"
                                   "/\\.cargo/registry/|/lib/(clang|gcc|rustlib|swift)/|/include/(c\\+\\+|eigen3)/");
  return library.match(file);
}

bool isOfLibrary(const SourceFunction &function) {
  return function.location && isOfLibrary(function.location->file) && function.location->file != function.unitPath;
}

bool namesScoped(llvm::StringRef name, llvm::StringRef qualified, Language language) {
  const std::string wanted = "::" + (language == Language::Fortran ? name.lower() : normalized(name));
  const std::string own = "::" + normalized(qualified);
  if (language == Language::Swift && own.ends_with("." + wanted.substr(2))) return true;
  return own.ends_with(wanted) || "::" + own == wanted;
}

const SourceFunction &findFunction(llvm::ArrayRef<SourceFunction> functions, llvm::StringRef name,
                                   const Location &location) {
  const auto [stem, overload] = splitOverload(name);
  using Test = std::function<bool(const SourceFunction &)>;
  const std::initializer_list<Test> fromBestToWorst = {
      [&](auto &own) { return own.symbol == name; },
      [&](auto &own) { return !overload.empty() && own.name + own.overload == name; },
      [&](auto &own) { return normalized(own.name) == normalized(stem) && matchesOverload(overload, own, true); },
      [&](auto &own) { return namesScoped(stem, own.name, own.language) && matchesOverload(overload, own, true); },
      [&](auto &own) {
        return namesScoped(stem, withoutTemplateArguments(own.name), own.language) &&
               matchesOverload(overload, own, false);
      },
      [&](auto &own) { return namesScoped(stem, own.name, own.language) && matchesOverload(overload, own, false); },
  };
  for (const Test &test : fromBestToWorst) {
    std::vector<const SourceFunction *> found;
    for (const SourceFunction &function : functions)
      if (test(function)) found.push_back(&function);
    // Which of a library's functions are in the IR is an accident of what the source includes and uses.
    auto isTheirs = [](const SourceFunction *function) { return isOfLibrary(*function); };
    if (!llvm::all_of(found, isTheirs)) std::erase_if(found, isTheirs);
    if (found.size() == 1) return *found[0];
    if (found.empty()) continue;
    Diagnostic diagnostic = {location, "'" + name.str() + "' is ambiguous; name one of these, or its symbol"};
    for (const SourceFunction *candidate : found)
      diagnostic.notes.push_back({candidate->location, "'" + candidate->name + candidate->overload +
                                                           "', whose symbol is " + candidate->symbol});
    throw Error(diagnostic);
  }

  std::vector<std::string> names;
  for (const SourceFunction &function : functions) {
    if (isOfLibrary(function)) continue;
    const llvm::StringRef own = function.name;
    const llvm::StringRef shown = stem.contains(':') || !own.contains("::") ? own : own.rsplit("::").second;
    names.push_back(shown.str() + (overload.empty() ? "" : function.overload));
  }
  throw UnknownFunction(location, "the input defines no function '" + name.str() + "'" + suggestion(name, names),
                        name.str());
}

std::string toIdentifier(llvm::StringRef text) {
  std::string result;
  bool pending = false;
  for (const char character : text) {
    if (isWordCharacter(character)) {
      if (pending && !result.empty()) result += '_';
      result += character;
    }
    pending = !isWordCharacter(character);
  }
  return result.empty() || llvm::isDigit(result[0]) ? "_" + result : result;
}

std::string generatedName(const Request &request, const SourceFunction &function) {
  if (!request.name.empty()) {
    if (toIdentifier(request.name) != request.name)
      throw Error(request.location, "--name '" + request.name + "' is not a C identifier", ExitStatus::BadUsage);
    return request.name;
  }
  const bool isMangled = request.function == function.symbol && llvm::Regex("^(_[ZRQ]|\\$s)").match(function.symbol);
  const llvm::StringRef stem = isMangled ? function.name : splitOverload(request.function).first;
  const bool foldsCase = function.language == Language::Fortran && request.function != function.symbol;
  return toIdentifier(foldsCase ? stem.lower() : stem.str()) + "_" + spelling(request.kind).str();
}

std::optional<unsigned> findParameter(const SourceFunction &function, llvm::StringRef name) {
  unsigned wanted = 0;
  const bool isNumber = !name.getAsInteger(10, wanted);
  unsigned position = function.firstPosition;
  const bool meansReceiver =
      (name == "this" || name == "self") &&
      llvm::none_of(function.parameters, [&](const SourceParameter &parameter) { return parameter.name == name; });
  for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
    const bool hasName =
        function.language == Language::Fortran ? name.equals_insensitive(parameter.name) : name == parameter.name;
    if (parameter.isReceiver ? hasName || meansReceiver
                             : (isNumber && position++ == wanted && !parameter.isPath) || hasName)
      return index;
  }
  return std::nullopt;
}

} // namespace irxc
