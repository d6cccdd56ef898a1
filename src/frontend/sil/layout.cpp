#include "frontend/sil/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace irxc::sil {

using llvm::StringRef;
using Kind = SwiftType::Kind;

constexpr std::uint64_t largestAlignment = 16;

static void checkScalars(std::size_t count) {
  if (count > limits::scalarsInValue)
    throw Refusal("a value holds over " + llvm::Twine(limits::scalarsInValue) + " scalars");
}

std::uint64_t Layout::stride() const { return std::max<std::uint64_t>(1, llvm::alignTo(bytes, alignment)); }

bool Layout::isTrivial() const {
  return !runsDeinit && llvm::all_of(leaves, [](const Leaf &leaf) { return leaf.count == Leaf::Count::None; });
}

const Layout::Member &Layout::at(std::size_t index) const {
  if (index >= members.size()) throw Refusal("cannot read this SIL: there is no element " + llvm::Twine(index));
  return members[index];
}

std::size_t Layout::indexOf(StringRef member) const {
  for (const auto &[index, candidate] : llvm::enumerate(members))
    if (candidate.name == member) return index;
  throw Refusal("the field or case '" + member + "' is not one that irxc knows");
}

Types Layout::leafTypes() const {
  Types types;
  for (const Leaf &leaf : leaves) types.push_back(leaf.type);
  return types;
}

void Layout::append(Member member, const Layout &layout) {
  member.offset = llvm::alignTo(bytes, layout.alignment);
  member.firstLeaf = leaves.size();
  checkScalars(leaves.size() + layout.leaves.size());
  for (Leaf leaf : layout.leaves) {
    leaf.offset += member.offset;
    leaf.noDerivative |= member.noDerivative;
    leaves.push_back(std::move(leaf));
  }
  runsDeinit |= layout.runsDeinit;
  isNonNull = members.empty() && bytes == 0 && layout.isNonNull;
  bytes = member.offset + layout.bytes;
  alignment = std::max(alignment, layout.alignment);
  members.push_back(member);
}

std::optional<Type> builtinType(StringRef name) {
  unsigned number = 0;
  if (name.consume_front("Vec") && !name.consumeInteger(10, number) && name.consume_front("x")) {
    const std::optional<Type> lane = builtinType(name);
    return lane && number > 0 && number <= 64 ? std::optional(lane->withLanes(number)) : std::nullopt;
  }
  if (name == "RawPointer") return Type::pointer();
  if (name == "Word" || name == "BridgeObject") return Type::integer(64);
  if (name == "IntLiteral") return Type::integer(128);
  if (name.consume_front("Int") && !name.getAsInteger(10, number) && number > 0 && number <= 4096)
    return Type::integer(number);
  if (name.consume_front("FPIEEE") && !name.getAsInteger(10, number) &&
      llvm::is_contained({16U, 32U, 64U, 80U}, number))
    return Type::floating(number);
  return std::nullopt;
}

static Layout scalar(const Type &type) {
  const std::uint64_t bits = std::uint64_t{type.isPointer() ? 64 : type.bits()} * std::max(1U, type.lanes());
  Layout layout = {.bytes = llvm::PowerOf2Ceil((bits + 7) / 8)};
  layout.alignment = std::min(layout.bytes, largestAlignment);
  const Memory memory = type.isPointer() ? Memory::Pointers : type.isFloat() ? Memory::Floats : Memory::Integers;
  layout.leaves.push_back({.type = type, .alignment = layout.alignment, .memory = memory});
  layout.isNonNull = type.isPointer();
  return layout;
}

static Layout reference(Ty referent, Leaf::Count count = Leaf::Count::Strong) {
  Layout layout = scalar(Type::pointer());
  layout.leaves.front().count = count;
  layout.leaves.front().referent = referent;
  return layout;
}

void Layouts::appendFields(Ty type, Layout &layout) {
  const Scope scope = types.scopeOf(type);
  for (const Declaration::Member &field : type->declaration->members) {
    // This one is declared with generic parameters that have no names.
    Ty fieldType = type->isStandard("InlineArray") ? types.get(Kind::Builtin, type->arguments, "FixedArray")
                                                   : types.resolve(parseType(field.type), scope);
    // The library leaves out the type of the elements here, which saves a release from looking it up.
    if ((type->isStandard("_ContiguousArrayBuffer") || type->isStandard("_SliceBuffer")) &&
        types.isReference(fieldType))
      fieldType = types.standard("_ContiguousArrayStorage", type->arguments);
    // A dictionary and a set keep their storage as a string does, but it is always an ordinary reference.
    if (type->isStandard("_BridgeStorage") && !type->arguments.empty()) fieldType = type->arguments.front();
    layout.append({.name = field.name,
                   .type = fieldType,
                   .noDerivative = field.noDerivative,
                   .owner = type->declaration->simpleName()},
                  of(fieldType));
  }
}

Layout Layouts::ofEnum(Ty type) {
  const std::vector<Declaration::Member> &cases = type->declaration->members;
  if (cases.empty()) return {};
  const bool nullable = type->isStandard("Optional") && type->arguments.size() == 1 && of(type->arguments[0]).isNonNull;
  Layout layout = nullable ? Layout() : scalar(Type::integer(cases.size() <= 256 ? 8 : 32));
  const Scope scope = types.scopeOf(type);
  for (const Declaration::Member &member : cases) {
    Ty payload = member.type.empty() ? types.tuple({}) : types.resolve(parseType(member.type), scope);
    if (member.indirect && !member.type.empty()) payload = types.get(Kind::Box, {payload});
    if (const auto learnt = payloads.find({type, layout.members.size()}); learnt != payloads.end())
      payload = learnt->second;
    layout.append({.name = member.name, .type = payload}, of(payload));
  }
  layout.isNonNull = false;
  layout.isNullable = nullable;
  return layout;
}

Layout Layouts::compute(Ty type) {
  Layout layout;
  switch (type->kind) {
  case Kind::Builtin:
    if (const std::optional<Type> simple = builtinType(type->name)) {
      layout = scalar(*simple);
      if (type->name == "BridgeObject") layout.leaves.front().count = Leaf::Count::Text;
      return layout;
    }
    if (types.isReference(type)) return reference(type);
    if (type->name == "SILToken") return layout;
    if (std::size_t count = 0; type->name == "FixedArray" && type->arguments.size() == 2 &&
                               !StringRef(type->arguments[0]->name).getAsInteger(10, count)) {
      checkScalars(count);
      for (; count > 0; --count) layout.append({.type = type->arguments[1]}, of(type->arguments[1]));
      layout.bytes = llvm::alignTo(layout.bytes, layout.alignment);
      return layout;
    }
    throw Refusal("the type '" + type->str() + "' is not supported");
  case Kind::Metatype:
    layout = scalar(Type::integer(64));
    layout.isNonNull = true;
    return layout;
  case Kind::Unmanaged:
  case Kind::Weak:
    layout = type->is(Kind::Weak) ? reference(type, Leaf::Count::Weak) : scalar(Type::pointer());
    layout.isNonNull = !type->arguments.front()->isStandard("Optional");
    return layout;
  case Kind::Opened: return reference(type->arguments.front());
  case Kind::Function:
    layout.append({.name = "code"}, scalar(Type::pointer()));
    layout.append({.name = "context"}, reference(type, type->name.empty() ? Leaf::Count::Strong : Leaf::Count::None));
    layout.members.clear();
    layout.isNonNull = true;
    return layout;
  case Kind::Tuple:
    for (const Ty element : type->arguments) layout.append({.type = element}, of(element));
    return layout;
  default: break;
  }
  if (!type->is(Kind::Nominal) || type->isClass()) return reference(type);
  if (type->declaration->hasDeinit && type->declaration->file->isRaw)
    throw Refusal("the deinit of the noncopyable '" + type->str() + "' needs the output of swiftc -emit-sil");
  if (type->isEnum())
    layout = ofEnum(type);
  else
    appendFields(type, layout);
  layout.runsDeinit |= type->declaration->hasDeinit;
  for (Leaf &leaf : layout.leaves) {
    if (type->isStandard("_SwiftArrayBodyStorage")) leaf.memory = Memory::ArrayHeader;
    if (type->isArray()) leaf.array = type;
  }
  return layout;
}

const Layout &Layouts::of(Ty type) {
  const auto [entry, isNew] = values.try_emplace(type);
  std::optional<Layout> &layout = entry->second;
  if (isNew) {
    llvm::scope_exit forget([&] { values.erase(type); });
    const llvm::SaveAndRestore deeper(depth, depth + 1);
    if (depth > limits::nesting)
      throw Refusal("a value's fields are nested over " + llvm::Twine(limits::nesting) + " deep");
    layout = compute(type);
    forget.release();
  }
  if (!layout) throw Refusal("the type '" + type->str() + "' holds itself");
  return *layout;
}

void Layouts::learnPayload(Ty type, std::size_t index, Ty payload) {
  const auto [known, isNew] = payloads.try_emplace({type, index}, payload);
  if (isNew) throw LayoutChanged();
  if (known->second != payload)
    throw Refusal("two types are named '" + type->str() + "', and SIL does not tell them apart; rename one");
}

void Layouts::clear() {
  values.clear();
  objects.clear();
}

const Layout &Layouts::ofObject(Ty type) {
  if (const auto known = objects.find(type); known != objects.end()) return known->second;
  Layout layout = {.bytes = header::bytes, .alignment = largestAlignment};
  if (type->is(Kind::Box)) {
    layout.append({.type = type->arguments.front()}, of(type->arguments.front()));
  } else if (type->isClass()) {
    if (const Ty parent = types.superclass(type)) layout = ofObject(parent);
    appendFields(type, layout);
  } else {
    throw Refusal("cannot read this SIL: '" + type->str() + "' is used as a class");
  }
  return objects[type] = std::move(layout);
}

} // namespace irxc::sil
