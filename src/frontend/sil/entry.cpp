#include "frontend/sil/entry.h"

#include "frontend/sil/overloads.h"

#include <llvm/ADT/StringExtras.h>

namespace irxc::sil {
namespace {

using llvm::StringRef;

/// The function that a `@_cdecl` thunk calls, or else `entity` itself.
const Entity &nativeOf(const Sources &sources, const Entity *entity) {
  StringRef symbol = entity->symbol();
  const Entity *native = symbol.consume_back("To") ? sources.function(symbol) : nullptr;
  return native ? *native : *entity;
}

bool isWrittenByUser(const Entity &entity) {
  if (entity.body.empty() || entity.symbol() == "main" || entity.has(" shared ") || entity.has("_external "))
    return false;
  if (!entity.cName().empty()) return true;
  StringRef name = entity.comment;
  name.consume_front("static ");
  return !entity.has("[thunk]") && !name.split('(').first.split(", ").first.contains(' ');
}

/// The name of the parameter at `position`, which its first `debug_value` gives.
std::string parameterName(const Entity &entity, unsigned position) {
  const std::string suffix = "\", argno " + std::to_string(position + 1);
  for (StringRef rest = entity.body; rest.contains(suffix);) {
    const auto [before, after] = rest.split(suffix);
    if (after.empty() || !llvm::isDigit(after.front())) return before.rsplit('"').second.str();
    rest = after;
  }
  return {};
}

const SourceType *describeResult(Knowledge &knowledge, CViews &views, const Signature &signature) {
  const Ty type = knowledge.types.typeOf(signature.results);
  if (knowledge.layouts.of(type).leaves.empty()) return nullptr;
  if (!knowledge.layouts.of(type).isTrivial())
    throw Refusal("it returns '" + type->str() + "', which C cannot own; return it through an inout parameter");
  return views.byValue(views.of(type, /*isWritable=*/false));
}

} // namespace

std::vector<Entry> listEntries(const Sources &sources) {
  std::vector<Entry> entries;
  for (const SilFile &file : sources.files)
    for (const Entity &entity : file.functions) {
      if (!file.isUser() || !isWrittenByUser(entity) || sources.function(entity.symbol()) != &entity) continue;
      const std::string display = nativeOf(sources, &entity).displayName();
      StringRef name = display;
      name.consume_front("static ");
      const StringRef stem = name.take_front(name.find_first_of("(<"));
      // A C name that is the Swift name too stands for both.
      const Entity *twin = sources.function((entity.symbol() + "To").str());
      if (twin && twin->cName() == stem) continue;
      const StringRef cName = entity.cName();
      const bool isOwnName = cName.empty() || &nativeOf(sources, &entity) == &entity;
      entries.push_back({.entity = &entity,
                         .function = {.symbol = (cName.empty() ? entity.symbol() : cName).str(),
                                      .name = (isOwnName ? stem : cName).str(),
                                      .overload = name.substr(name.find('(')).str(),
                                      .language = Language::Swift,
                                      .location = nativeOf(sources, &entity).location()}});
    }
  return entries;
}

void describeEntry(Knowledge &knowledge, CViews &views, Entry &entry) {
  const Entity &native = nativeOf(knowledge.sources, entry.entity);
  if (entry.entity->isGeneric()) throw Refusal("it is generic; request a function that calls it with concrete types");
  const Signature &signature = entry.signature =
      knowledge.types.resolveSignature(entry.entity->type(), {entry.entity->file}, {});
  if (signature.canThrow()) throw Refusal("it throws; request a function that catches the error");
  if (signature.isCoroutine) throw Refusal("it is a coroutine");

  const auto count = static_cast<unsigned>(signature.parameters.size());
  const bool isMethod = entry.entity->header.contains(" : $@convention(method)") && count > 0;
  const std::vector<StringRef> labels = labelsOf(entry.function.overload);
  // SIL takes a tuple apart, and names nothing in a function that it knows by its symbol alone.
  if (!entry.function.overload.empty() && labels.size() != count - (isMethod ? 1 : 0))
    throw Refusal("a parameter is a tuple; pass a struct or its elements");
  entry.function.parameters.clear();
  entry.positions.clear();
  entry.labels.clear();
  for (unsigned index = 0; index < count; ++index) {
    const unsigned position = isMethod ? (index + count - 1) % count : index;
    const bool isReceiver = isMethod && index == 0;
    const Signature::Slot &slot = signature.parameters[position];
    if (isReceiver && (slot.type->is(SwiftType::Kind::Metatype) || knowledge.layouts.of(slot.type).leaves.empty()))
      continue;
    const std::string label = position < labels.size() && labels[position] != "_" ? labels[position].str() : "";
    std::string name = isReceiver ? "self" : parameterName(native, position);
    if (name.empty() || name == "_") name = label.empty() ? "parameter" + std::to_string(position) : label;
    const SourceType *view = views.of(slot.type, slot.convention.inout);
    if (slot.convention.inout && !slot.type->isArray()) view = views.pointerToOne(view);
    entry.function.parameters.push_back({.name = name, .type = views.byValue(view), .isReceiver = isReceiver});
    entry.positions.push_back(position);
    entry.labels.push_back(label);
  }
  entry.function.result = describeResult(knowledge, views, signature);
}

} // namespace irxc::sil
