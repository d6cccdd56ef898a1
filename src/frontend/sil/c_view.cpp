#include "frontend/sil/c_view.h"

namespace irxc::sil {

using llvm::StringRef;
using Kind = SourceType::Kind;

static std::string fieldName(const Layout &layout, const Layout::Member &member) {
  return member.name.empty() ? "_" + std::to_string(&member - layout.members.data()) : member.name.str();
}

const SourceType::Field *fieldFor(const SourceType &view, const Layout &layout, const Layout::Member &member) {
  const auto found = std::ranges::find(view.fields, fieldName(layout, member), &SourceType::Field::name);
  return found == view.fields.end() ? nullptr : &*found;
}

const SourceType *CViews::pointerToOne(const SourceType *element) {
  SourceType pointer = *types.pointerTo(element);
  pointer.addressesOne = true;
  return types.add(pointer);
}

const SourceType *CViews::byValue(const SourceType *view) {
  if (!view->is(Kind::Array)) return view;
  const SourceType *&wrapper = wrappers[view->name];
  if (!wrapper) {
    SourceType record = {
        .kind = Kind::Record, .bytes = view->bytes, .alignment = view->element->alignment, .name = view->name};
    record.fields.push_back({"lanes", view, 0});
    wrapper = types.add(std::move(record));
  }
  return wrapper;
}

void CViews::addFields(SourceType &record, const Layout &layout, bool isSwiftLayout) {
  for (const Layout::Member &member : layout.members) {
    if (knowledge.layouts.of(member.type).leaves.empty()) continue;
    if (fieldFor(record, layout, member))
      throw Refusal("'" + record.name + "' has two fields named '" + member.name + "'");
    const SourceType *type = of(member.type, /*isWritable=*/true);
    const std::uint64_t offset = isSwiftLayout ? member.offset : llvm::alignTo(record.bytes, type->alignment);
    record.fields.push_back({fieldName(layout, member), type, offset});
    record.bytes = offset + type->bytes;
    record.alignment = std::max(record.alignment, type->alignment);
  }
  record.bytes = isSwiftLayout ? layout.stride() : llvm::alignTo(record.bytes, record.alignment);
}

SourceType CViews::slice(Ty element, bool isWritable) {
  const SourceType *pointer = types.pointerTo(types.withConst(of(element, /*isWritable=*/true), !isWritable));
  return {.kind = Kind::Record,
          .bytes = 16,
          .alignment = 8,
          .fields = {{"data", pointer, 0}, {"count", types.integer(8), 8}},
          .isSlice = true};
}

static bool isAnyOf(Ty type, std::initializer_list<StringRef> names) {
  return llvm::any_of(names, [&](StringRef name) { return type->isStandard(name); });
}

SourceType CViews::describe(Ty type, bool isWritable) {
  const Layout &layout = knowledge.layouts.of(type);
  if (layout.runsDeinit) throw Refusal("C cannot own a value of type '" + type->str() + "', which runs a deinit");
  const bool isPointer = isAnyOf(type, {"UnsafePointer", "UnsafeMutablePointer"});
  if (isPointer || isAnyOf(type, {"UnsafeBufferPointer", "UnsafeMutableBufferPointer"})) {
    const Ty element = type->arguments.front();
    const bool isMutable = type->name.starts_with("UnsafeMutable");
    if (!knowledge.layouts.of(element).isTrivial()) throw Refusal("C cannot make what '" + type->str() + "' addresses");
    return isPointer ? *types.pointerTo(types.withConst(of(element, isMutable), !isMutable))
                     : slice(element, isMutable);
  }
  if (isAnyOf(type, {"UnsafeRawPointer", "UnsafeMutableRawPointer", "OpaquePointer"}))
    return *types.pointerTo(types.voidType());
  if (type->isStandard("String"))
    return *types.pointerTo(types.add({.kind = Kind::Signed, .bytes = 1, .name = "char", .isConst = true}));
  if (type->isArray()) return slice(type->arguments.front(), isWritable);
  if (type->isClass() && type->declaration->file->isUser()) return *pointerToOne(ofInstance(type));
  if (layout.isNullable && (layout.isTrivial() || type->arguments.front()->isClass()))
    return *of(type->arguments.front(), isWritable);
  if (type->isStandard("Bool")) return {.kind = Kind::Boolean, .bytes = 1, .name = "Bool"};

  const bool isAggregate =
      type->isStruct() || type->is(SwiftType::Kind::Tuple) || (type->isEnum() && layout.isTrivial());
  const bool isOwn = !type->declaration || type->declaration->file->isUser();
  if (isAggregate && !isOwn && layout.leaves.size() == 1 && !layout.leaves[0].type.isPointer() && !type->isEnum()) {
    const Type &leaf = layout.leaves[0].type;
    const SourceType *lane =
        leaf.isFloat() ? types.floating(leaf.bits()) : types.integer(leaf.bits() / 8, !type->str().starts_with("UInt"));
    if (!leaf.isVector()) return *lane;
    return {.kind = Kind::Array,
            .bytes = layout.stride(),
            .alignment = layout.alignment,
            .name = type->str(),
            .element = lane,
            .count = leaf.lanes()};
  }
  if (!isAggregate || (!isOwn && !isAnyOf(type, {"Optional", "Range", "ClosedRange"})))
    throw Refusal("a value of type '" + type->str() + "' has no form in C");
  SourceType record = {.kind = Kind::Record, .name = type->str()};
  if (type->isEnum() && !layout.leaves.empty()) {
    const SourceType *tag = types.integer(layout.leaves[0].type.bits() / 8, /*isSigned=*/false);
    if (layout.leaves.size() == 1) return *tag;
    record.fields.push_back({"case", tag, 0});
  }
  addFields(record, layout, layout.isTrivial());
  return record;
}

const SourceType *CViews::of(Ty type, bool isWritable) {
  const std::pair key(type, isWritable);
  if (const auto known = views.find(key); known != views.end()) {
    // Only an instance may be in a cycle, since the elements of an array need their size.
    if (!known->second && !type->isClass() && !knowledge.layouts.of(type).isNullable && !type->isArray())
      throw Refusal("'" + type->str() + "' holds itself, so it has no form in C");
    if (known->second) return known->second;
  }
  views[key] = nullptr;
  try {
    SourceType view = describe(type, isWritable);
    view.name = type->declaration ? type->str() : "";
    return views[key] = types.add(std::move(view));
  } catch (const Refusal &) {
    views.erase(key);
    throw;
  }
}

const SourceType *CViews::ofInstance(Ty type) {
  if (const auto known = instances.find(type); known != instances.end()) return known->second;
  SourceType *record = types.add({.kind = Kind::Record, .name = type->str(), .tag = "class"});
  instances[type] = record;
  try {
    addFields(*record, knowledge.layouts.ofObject(type), /*isSwiftLayout=*/false);
  } catch (const Refusal &) {
    instances.erase(type);
    throw;
  }
  classes.insert(type);
  return record;
}

} // namespace irxc::sil
