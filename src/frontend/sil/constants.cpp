#include "frontend/sil/constants.h"

#include "frontend/sil/dispatch.h"
#include "frontend/sil/tangents.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using Kind = SwiftType::Kind;

bool isCollection(Ty type) {
  return type->isArray() || type->isStandard("ArraySlice") || type->isStandard("Set") || type->isStandard("Dictionary");
}

/// The ids that the box of an existential, of a closure or of an indirect case may have.
std::vector<Ty> boxesOf(Knowledge &knowledge, Ty type) {
  if (type->is(Kind::Box)) return {type};
  if (type == knowledge.types.function()) return knowledge.contexts.getArrayRef();
  return knowledge.types.isBoxed(type) ? subtypes(knowledge.types, knowledge.erased, type) : std::vector<Ty>();
}

Ty contentsOf(Ty id) { return id->is(Kind::Box) ? id->arguments.front() : id; }

/// A box is an indirect case in an enum, and a captured variable anywhere else.
bool isCapturedVariable(Ty owner, const Layout::Member &member) {
  return member.type->is(Kind::Box) && !owner->isEnum();
}

/// Whether floats are part of a value, or of something that its copies refer to as well.
enum class Holding : std::uint8_t { Own, Shared };

class FloatSearch {
public:
  explicit FloatSearch(Knowledge &knowledge) : knowledge(knowledge) {}

  bool finds(Ty type, Holding wanted) {
    reached.insert({type, Holding::Own});
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const auto [part, holding] = reached[next];
      if (holding == wanted && part->is(Kind::Builtin) && StringRef(part->name).contains("FPIEEE")) return true;
      addParts(part, holding);
    }
    return false;
  }

private:
  void addMembers(Ty owner, const Layout &layout, Holding holding) {
    for (const Layout::Member &member : layout.members)
      if (!member.noDerivative)
        reached.insert({member.type, isCapturedVariable(owner, member) ? Holding::Shared : holding});
  }

  void addParts(Ty type, Holding holding) {
    const bool isPointer = type->name.starts_with("Unsafe") && type->isStandard(type->name);
    const bool refers = isPointer || type->is(Kind::Weak) || type->is(Kind::Unmanaged);
    if (refers || isCollection(type) || type->is(Kind::Builtin)) {
      for (const Ty argument : type->arguments) reached.insert({argument, refers ? Holding::Shared : holding});
    } else if (knowledge.types.isReference(type)) {
      for (const Ty instance : subtypes(knowledge.types, knowledge.classes, type))
        if (instance->declaration->file->isUser())
          addMembers(instance, knowledge.layouts.ofObject(instance), Holding::Shared);
    } else {
      for (const Ty id : boxesOf(knowledge, type)) reached.insert({contentsOf(id), holding});
      addMembers(type, knowledge.layouts.of(type), holding);
    }
  }

  Knowledge &knowledge;
  llvm::SetVector<std::pair<Ty, Holding>> reached;
};

bool holdsFloats(const Emitter &out, Ty type, Holding holding) {
  return FloatSearch(out.translator.knowledge).finds(type, holding);
}

/// Other values may have the same box, so this one gets a copy.
void replaceBox(Emitter &out, const SilValue &address, Ty id) {
  const SilValue original = out.read(address);
  SilValue own = original;
  own.leaves.back() = out.allocateBox(contentsOf(id), id);
  const SilValue contents = out.boxContents(contentsOf(id), own.leaves.back());
  out.write(out.retain(out.read(out.boxContents(contents.type, original.leaves.back()))), contents);
  detachInPlace(out, contents);
  out.write(own, address);
  out.release(original);
}

void detachBox(Emitter &out, const SilValue &address) {
  std::vector<Ty> ids = boxesOf(out.translator.knowledge, address.type);
  std::erase_if(ids, [&](Ty id) {
    return !holdsFloats(out, contentsOf(id), Holding::Own) || out.layoutOf(contentsOf(id)).runsDeinit;
  });
  if (ids.empty()) return;
  auto fill = [&](Emitter &inside, ArrayRef<Value *> arguments) {
    const SilValue slot = addressOf(address.type, arguments[0]);
    Value *box = inside.read(slot).leaves.back();
    inside.when(inside.isNonZero(box),
                [&] { inside.whenType(inside.typeOf(box), ids, [&](Ty id) { replaceBox(inside, slot, id); }, [] {}); });
    inside.finish({});
  };
  out.invoke(out.translator.helper("swift.detach." + uniqueName(address.type), {Type::pointer()}, {}, fill),
             address.leaf());
}

void detachCollection(Emitter &out, const SilValue &address) {
  const Ty type = address.type;
  auto detach = [&](StringRef function, Ty part) {
    if (!holdsFloats(out, part, Holding::Own)) return;
    // The storage is null in the payload of an enum's other cases, and while a dictionary lends it out.
    out.when(out.isNonZero(out.read(address).leaves.front()),
             [&] { out.callTarget(out.translator.prelude(function, type->arguments), {address}); });
  };
  if (type->isStandard("ArraySlice")) detach("irxc.detach.slice", type->arguments.front());
  if (type->isStandard("Set")) detach("irxc.detach.set", type->arguments.front());
  if (!type->isStandard("Dictionary")) return;
  detach("irxc.detach.keys", type->arguments.front());
  detach("irxc.detach.dictionary", type->arguments.back());
}

/// All that `updateFloats` does not reach.
void detachHeld(Emitter &out, const SilValue &address) {
  const Layout &layout = out.layoutOf(address.type);
  if (layout.isTrivial()) return;
  if (isCollection(address.type)) return detachCollection(out, address);
  detachBox(out, address);
  for (const Layout::Member &member : layout.members)
    if (!member.noDerivative && !isCapturedVariable(address.type, member))
      detachHeld(out, out.project(address, member));
}

} // namespace

void detachInPlace(Emitter &out, const SilValue &address) {
  updateFloats(out, address, [&](Value *value) { return out.apply(Opcode::Detach, value); }, "irxc.detach.array", {});
  detachHeld(out, address);
}

void applyNoDerivative(Emitter &out, const SilValue &address) {
  detachInPlace(out, address);
  if (out.translator.warnings.contains(address.type) || !holdsFloats(out, address.type, Holding::Shared)) return;
  out.translator.warnings[address.type] = {
      out.location,
      "this @noDerivative '" + address.type->str() +
          "' may refer to numbers in an instance, a captured variable or unsafe memory, which keep their derivatives",
      {{nullptr, "mark the class's properties @noDerivative, or use withoutDerivative(at:) on the numbers"}}};
}

} // namespace irxc::sil
