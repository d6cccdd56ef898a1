// SIL does not declare the types that are local to a function. Their stored properties still show in their getters,
// which come in order, a superclass shows in the deinit, and the cases of an enum show where they are used.
//
// SIL also spells local types of one name alike, but the comment above each function says where that is.

#include "frontend/sil/sources.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <ranges>

namespace irxc::sil {
namespace {

using llvm::StringRef;
using Kind = Declaration::Kind;

/// The members of local types that `text` names, such as `Body.mass` or `Shape.circle!enumelt`.
std::vector<StringRef> localMembersIn(StringRef text) {
  std::vector<StringRef> members;
  for (std::size_t at = text.find("#<"); at != StringRef::npos; at = text.find("#<", at + 1)) {
    Scanner in(text.substr(at).split('\n').first);
    in.expectMemberSign();
    members.push_back(in.until(",:"));
  }
  return members;
}

/// The parts of a comment like `Inner.mass.getter in Body #1 in f(_:)`, if it is of a getter, an `init` or a `deinit`.
struct LocalMember {
  static std::optional<LocalMember> of(const Entity &function) {
    auto [path, place] = function.swiftName().split(" in ");
    const auto [name, rest] = place.split(' ');
    if (!rest.starts_with("#") || Scanner(name).word() != name || name == "closure" || path.contains(' '))
      return std::nullopt;
    llvm::SmallVector<StringRef> parts;
    path.take_front(path.find_first_of("(<")).split(parts, '.');
    const StringRef kind = parts.pop_back_val();
    if (kind != "init" && kind != "deinit" && (kind != "getter" || parts.empty())) return std::nullopt;
    const StringRef property = kind == "getter" ? parts.pop_back_val() : "";
    return LocalMember{place, parts, kind, property};
  }

  /// `Body #1 in f(_:)`
  StringRef place;
  llvm::SmallVector<StringRef> innerTypes;
  StringRef kind;
  StringRef property;
};

/// Whether the function of that name can name the type at `place`.
bool sees(StringRef function, StringRef place) {
  const StringRef context = place.split(" in").second;
  return function.contains(place) || function == context.trim() || function.ends_with((" in" + context).str());
}

/// With `from` replaced where it is a whole name, and not a member's or in a string.
std::string withName(StringRef text, StringRef from, StringRef to) {
  std::string result;
  for (Scanner in(text); !in.atEnd();) {
    in.accept("$");
    const std::size_t rest = in.rest().size();
    const bool isName = !in.sees("`") && !Scanner(in).word().empty();
    if (!isName) {
      in.sees("\"") ? static_cast<void>(in.quoted()) : in.expect(in.rest().take_front());
    } else if (in.word() == from && !text.drop_back(rest).ends_with(".")) {
      result.append(text.drop_back(rest)).append(to);
      text = text.take_back(rest - from.size());
    }
  }
  return result.append(text);
}

class LocalTypes {
public:
  explicit LocalTypes(SilFile &file) : file(file) {}

  void declare() {
    llvm::MapVector<StringRef, std::vector<StringRef>> placesByName;
    for (const Entity &function : file.functions)
      if (const std::optional<LocalMember> member = LocalMember::of(function)) {
        const StringRef name = member->place.split(' ').first;
        if (names.try_emplace(member->place, name).second) placesByName[name].push_back(member->place);
      }
    for (const auto &[name, places] : placesByName)
      if (places.size() > 1 || file.declarations.find(name)) tellApart(name, places);
    for (const Entity *function : inSourceOrder())
      if (const std::optional<LocalMember> member = LocalMember::of(*function)) addMember(*function, *member);
    for (const Entity &entity : llvm::concat<const Entity>(file.functions, file.globals)) addCases(entity.body);
    for (const Declaration &declaration : llvm::make_second_range(found)) file.declarations.add(declaration);
  }

private:
  StringRef keep(std::string text) { return file.rewritten.emplace_back(std::move(text)); }

  /// A getter that is called comes sooner in the SIL than in the source.
  std::vector<const Entity *> inSourceOrder() const {
    std::vector<std::tuple<unsigned, unsigned, unsigned, const Entity *>> places;
    for (const Entity &function : file.functions) {
      const Location location = findLocation(function.comment);
      places.emplace_back(location ? location->line : 0, location ? location->column : 0, function.line, &function);
    }
    std::ranges::sort(places);
    const auto functions = std::views::elements<3>(places);
    return {functions.begin(), functions.end()};
  }

  Declaration &declarationOf(const std::string &name) {
    return found.try_emplace(name, Declaration{.name = name, .file = &file, .isLocal = true}).first->second;
  }

  /// Numbers the types at `places`. Where more than one type of that name is in sight, it is given the number 0.
  void tellApart(StringRef name, llvm::ArrayRef<StringRef> places) {
    const std::string unknown = name.str() + "$0";
    const bool isAlsoGlobal = file.declarations.find(name) != nullptr;
    declarationOf(unknown).isAmbiguous = true;
    for (const auto [index, place] : llvm::enumerate(places))
      names[place] = name.str() + "$" + std::to_string(index + 1);
    for (Entity &entity : llvm::concat<Entity>(file.functions, file.globals, file.vtables, file.witnessTables,
                                               file.differentiabilityWitnesses)) {
      if (!entity.header.contains(name) && !entity.body.contains(name)) continue;
      // A table has the names of its functions after a tab.
      llvm::SmallVector<StringRef> functions = {entity.swiftName()};
      if (entity.header.starts_with("sil_"))
        for (const StringRef line : llvm::split(entity.body, '\n'))
          functions.push_back(line.split("\t// ").second.trim());
      std::vector<StringRef> inSight;
      llvm::copy_if(places, std::back_inserter(inSight), [&](StringRef place) {
        return llvm::any_of(functions, [&](StringRef function) { return !function.empty() && sees(function, place); });
      });
      if (inSight.empty() && isAlsoGlobal) continue;
      const StringRef meant = inSight.size() == 1 && !isAlsoGlobal ? names[inSight.front()] : unknown;
      entity.header = keep(withName(entity.header, name, meant));
      entity.memo = {};
      entity.body = keep(withName(entity.body, name, meant));
    }
  }

  void addMember(const Entity &function, const LocalMember &member) {
    std::string name = names[member.place];
    for (const StringRef inner : member.innerTypes) name = declarationOf(name).name + "." + inner.str();
    Declaration &owner = declarationOf(name);
    readParameters(function, owner);
    if (member.kind == "deinit") {
      owner.kind = Kind::Class;
      for (const StringRef line : llvm::split(function.body, '\n'))
        if (line.contains(" = upcast %0 ") && function.body.contains("fd : $@convention(method)"))
          owner.inherited = line.split(" to $").second;
    }
    if (member.kind == "getter") addProperty(function, member.property, owner);
  }

  /// They are the arguments of the receiver's type.
  static void readParameters(const Entity &function, Declaration &owner) {
    if (!function.header.contains(") <") || !owner.parameters.empty()) return;
    try {
      const std::shared_ptr<const FunctionSyntax> syntax = function.type().function;
      if (!syntax || syntax->parameters.empty()) return;
      const TypeSyntax *receiver = &syntax->parameters.back();
      if (receiver->name == "Type" && !receiver->arguments.empty()) receiver = &receiver->arguments.front();
      const bool isNested = receiver->kind == TypeSyntax::Kind::Member;
      for (const TypeSyntax &argument : llvm::drop_begin(receiver->arguments, isNested ? 1 : 0))
        owner.parameters.push_back(argument.name);
    } catch (const Refusal &) {
      return; // Whatever reaches this function is refused.
    }
  }

  void addProperty(const Entity &getter, StringRef name, Declaration &owner) {
    const bool isLazy = getter.has("[lazy_getter]");
    if (isLazy) name = keep("$__lazy_storage_$_" + name.str());
    const bool isStored = llvm::is_contained(localMembersIn(getter.body), owner.name + "." + name.str());
    if (!isStored || (!isLazy && !getter.has("[transparent]"))) return;
    StringRef type = resultOf(getter);
    if (isLazy)
      type = keep("Swift.Optional<" + type.str() + ">");
    else if (getter.body.contains(" = load_weak "))
      type = keep("@sil_weak " + type.str());
    else if (getter.body.contains(" = strong_copy_unowned_value "))
      type = keep("@sil_unowned " + type.str());
    owner.members.push_back({.name = name, .type = type, .noDerivative = getter.has("autodiff.nonvarying")});
  }

  static StringRef resultOf(const Entity &getter) {
    const StringRef type = getter.header.split("@convention(method)").second;
    Scanner in(type.substr(type.find('(')));
    in.bracketed();
    in.expect("->");
    return in.rest().rtrim(" {");
  }

  void addCases(StringRef body) {
    for (StringRef member : localMembersIn(body)) {
      if (!member.consume_back("!enumelt")) continue;
      const auto [type, name] = member.rsplit('.');
      Declaration &owner = declarationOf(type.str());
      owner.kind = Kind::Enum;
      if (std::ranges::count(owner.members, name.trim('`'), &Declaration::Member::name) == 0)
        owner.members.push_back({name.trim('`')});
    }
  }

  SilFile &file;
  /// What the type at each place is called.
  llvm::StringMap<std::string> names;
  std::map<std::string, Declaration> found;
};

} // namespace

void declareLocalTypes(SilFile &file) { LocalTypes(file).declare(); }

} // namespace irxc::sil
