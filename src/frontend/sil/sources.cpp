#include "frontend/sil/sources.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace irxc::sil {

using llvm::StringRef;

/// The position of the `@` of the symbol. Attributes may hold other symbols.
static std::size_t symbolPosition(const Entity &entity) {
  if (entity.memo.symbolPosition) return *entity.memo.symbolPosition;
  Scanner in(entity.header);
  while (!in.atEnd() && !in.sees("@")) {
    if (!in.flags().empty()) continue;
    if (in.sees("<"))
      parseGenerics(in);
    else if (in.until("").empty())
      break;
  }
  return entity.memo.symbolPosition.emplace(entity.header.size() - in.rest().size());
}

StringRef Entity::attributes() const { return header.take_front(symbolPosition(*this)); }

StringRef Entity::symbol() const { return Scanner(header.substr(symbolPosition(*this) + 1)).until("").trim('"'); }

StringRef Entity::cName() const {
  if (has("[asmname \"")) return attributes().split("[asmname \"").second.split('"').first;
  return symbol().contains('$') ? "" : symbol();
}

StringRef Entity::swiftName() const {
  return comment.take_front(findUnquoted(comment, ", loc ")).split(", scope ").first.trim();
}

std::string Entity::displayName() const {
  StringRef name = swiftName();
  name.consume_front("@objc ");
  return (name.empty() ? symbol() : name).str();
}

const TypeSyntax &Entity::type() const {
  if (memo.type) return *memo.type;
  Scanner in(header.substr(symbolPosition(*this)));
  in.until("");
  in.expect(":");
  in.expect("$");
  memo.type = std::make_unique<TypeSyntax>(parseType(in));
  return *memo.type;
}

bool Entity::isGeneric() const { return type().function && !type().function->generics.parameters.empty(); }

Location Entity::location() const {
  if (!file->isUser()) return nullptr;
  const Location written = findLocation(comment);
  return written ? written : file->locationOf(line);
}

Location findLocation(StringRef text) {
  const std::size_t start = findUnquoted(text, ", loc ");
  if (start == StringRef::npos) return nullptr;
  Scanner in(text.substr(start + StringRef(", loc ").size()));
  in.accept("*");
  if (!in.sees("\"")) return nullptr;
  std::string file = in.quoted();
  const unsigned line = in.accept(":") ? in.number() : 0;
  const unsigned column = in.accept(":") ? in.number() : 0;
  return line == 0 ? nullptr : makeLocation(std::move(file), line, column);
}

StringRef MethodName::owner() const {
  const StringRef path = key.split('"').first.rsplit('.').first;
  return path.substr(path.rfind('.') + 1);
}

MethodName parseMethodName(Scanner &in) {
  in.expectMemberSign();
  MethodName method = {.key = in.until(":,")};
  method.key.consume_back(".1"); // Older compilers print an uncurry level.
  if (method.key.ends_with("!1")) method.key = method.key.drop_back(2);
  if (in.accept(":") && !in.sees("@")) {
    const StringRef start = in.rest();
    parseType(in);
    method.formalType = start.drop_back(in.rest().size()).trim();
    in.accept(":");
  }
  return method;
}

std::vector<StringRef> findImplementations(const Entity &table, const MethodName &method) {
  std::vector<StringRef> sameName;
  std::vector<StringRef> sameType;
  for (const StringRef line : llvm::split(table.body, '\n')) {
    Scanner in(line.take_front(findUnquoted(line, "\t//")));
    in.acceptWord("method");
    if (!in.sees("#") || !line.contains(method.key)) continue;
    const MethodName entry = parseMethodName(in);
    if (entry.key != method.key) continue;
    in.accept("@");
    sameName.push_back(in.until("\t").trim('"'));
    if (entry.formalType == method.formalType) sameType.push_back(sameName.back());
  }
  return sameType.empty() ? sameName : sameType;
}

static std::deque<Entity> *entitiesFor(SilFile &file, StringRef keyword) {
  return llvm::StringSwitch<std::deque<Entity> *>(keyword)
      .Case("sil", &file.functions)
      .Case("sil_global", &file.globals)
      .Case("sil_vtable", &file.vtables)
      .Case("sil_witness_table", &file.witnessTables)
      .Case("sil_differentiability_witness", &file.differentiabilityWitnesses)
      .Default(nullptr);
}

/// Takes the body that `entity`'s header opens from the front of `text`.
static void takeBody(Entity &entity, StringRef &text) {
  const std::size_t end = text.starts_with("}") ? 0 : text.find("\n}");
  if (end == StringRef::npos) throw Refusal("the file ends before the closing brace of this definition");
  entity.body = text.take_front(end);
  text = text.substr(end == 0 ? 0 : end + 1);
}

SilFile::SilFile(std::unique_ptr<llvm::MemoryBuffer> text, Origin origin) : buffer(std::move(text)), origin(origin) {
  StringRef comment;
  unsigned number = 0;
  try {
    for (StringRef rest = this->text(); !rest.empty();) {
      StringRef line;
      std::tie(line, rest) = rest.split('\n');
      ++number;
      if (line.starts_with("//") && comment.empty() && !line.starts_with("// Isolation"))
        comment = line.drop_front(2).trim();
      if (line.starts_with("//")) continue;
      const StringRef keyword = line.split(' ').first;
      if (keyword == "sil_stage") isRaw = isUser() && line.contains("raw");
      if (keyword == "sil" || keyword.starts_with("sil_")) {
        Entity entity = {.file = this, .header = line.rtrim(), .comment = comment, .line = isUser() ? number : 0};
        if (entity.header.ends_with("{")) takeBody(entity, rest);
        if (isUser() && !entity.body.empty()) number += entity.body.count('\n') + 1;
        // A declaration may list its effects between braces.
        if (entity.body.substr(entity.body.rfind('\n') + 1).starts_with("[")) entity.body = {};
        if (std::deque<Entity> *entities = entitiesFor(*this, keyword)) entities->push_back(std::move(entity));
      } else if (!line.trim().empty()) {
        declarations.readLine(line, *this);
      }
      comment = {};
    }
    if (isUser()) declareLocalTypes(*this);
  } catch (const Refusal &refusal) {
    throw Error(locationOf(number), refusal.what());
  }
}

Location SilFile::locationOf(unsigned line) const {
  return makeLocation(buffer->getBufferIdentifier().str(), isUser() ? line : 0);
}

/// A replacement has this in common with what it replaces.
static std::string replacementKey(const Entity &function) {
  return function.cName().empty() ? function.displayName() : function.cName().str();
}

static void index(llvm::StringMap<const Entity *> &bySymbol, const std::deque<Entity> &entities) {
  for (const Entity &entity : entities) {
    try {
      const Entity *&known = bySymbol[entity.symbol()];
      if (!known || (known->body.empty() && !entity.body.empty())) known = &entity;
    } catch (const Refusal &refusal) {
      throw Error(entity.file->locationOf(entity.line), refusal.what());
    }
  }
}

void Sources::add(std::unique_ptr<llvm::MemoryBuffer> text, SilFile::Origin origin) {
  const SilFile &file = files.emplace_back(std::move(text), origin);
  index(functions, file.functions);
  index(globals, file.globals);
  if (origin != SilFile::Origin::Prelude) return;
  for (const Entity &function : file.functions)
    if (!function.body.empty() && function.has("irxc.replacement")) replacements[replacementKey(function)] = &function;
}

const Entity *Sources::function(StringRef symbol) const {
  const Entity *found = functions.lookup(symbol);
  if (!found || (found->file->isUser() && !found->body.empty())) return found;
  const Entity *replacement = replacements.lookup(replacementKey(*found));
  return replacement ? replacement : found;
}

const Declaration *Sources::declaration(StringRef name, const SilFile *from) const {
  for (const bool own : {true, false}) {
    if (own && (!from || !from->isUser())) continue;
    for (const SilFile &file : files)
      if (const Declaration *found = file.isUser() == own ? file.declarations.find(name) : nullptr) return found;
  }
  return nullptr;
}

const Declaration *Sources::nested(const Declaration &parent, StringRef name) const {
  const std::string qualified = (parent.name + "." + name).str();
  for (const SilFile &file : files) {
    const Declaration *found = file.declarations.find(qualified);
    if (found && declaration(parent.name, &file) == &parent) return found;
  }
  return nullptr;
}

bool Sources::hasLibrary() const {
  return llvm::any_of(files, [](const SilFile &file) { return file.origin == SilFile::Origin::Library; });
}

} // namespace irxc::sil
