// A key path is a box that holds a function that reads through it, one that writes through it, and its subscripts'
// indices. Both functions take the addresses of the value and of the root, and the box.

#include "frontend/sil/intrinsics.h"
#include "frontend/sil/lowering.h"

#include <llvm/ADT/StringExtras.h>

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr std::size_t readerSlot = 0;
constexpr std::size_t writerSlot = 1;
constexpr std::size_t firstIndexSlot = 2;

struct Component {
  /// `stored_property`, `optional_chain` and so on.
  StringRef kind;
  /// Of what it gives.
  Ty type = nullptr;
  /// The position of a stored property or an element.
  std::size_t member = 0;
  std::optional<Target> getter;
  std::optional<Target> setter;
  /// Among the key path's operands.
  std::vector<unsigned> indices;
  /// A write through it leaves its base as it is.
  bool isReference = false;
};

Component readComponent(Lowering &lowering, Ty base, const std::vector<Ty> &typeArguments) {
  Scanner &in = lowering.in;
  Component component = {.kind = in.expectWord()};
  if (component.kind == "stored_property") {
    component.member = lowering.member(lowering.knowledge.layouts.ofFields(base));
    component.isReference = base->isClass();
  } else if (component.kind == "tuple_element") {
    in.expect("#");
    component.member = in.number();
  } else if (!component.kind.starts_with("optional_") && !component.kind.ends_with("ettable_property")) {
    throw Refusal("a key path with a '" + component.kind + "' is not supported");
  }
  in.accept(":");
  component.type = lowering.type();
  auto accessor = [&](StringRef opening) -> std::optional<Target> {
    const Entity *entity = lowering.knowledge.sources.function(in.rest().split(opening).second.split(' ').first);
    if (!entity) return std::nullopt;
    return Target{entity, entity->isGeneric() ? typeArguments : std::vector<Ty>()};
  };
  component.getter = accessor(" getter @");
  component.setter = accessor(" setter @");
  if (component.setter) {
    const Signature signature = lowering.out.translator.signatureOf(*component.setter);
    component.isReference = signature.parameters.size() > 1 && !signature.parameters[1].convention.inout;
  }
  for (StringRef rest = in.rest().split("%$").second; !rest.empty(); rest = rest.split("%$").second)
    component.indices.push_back(Scanner(rest).number());
  return component;
}

/// Writes the body of a key path's reader or writer.
class Walker {
public:
  Walker(Emitter &out, const SilValue &value, const SilValue &contents) : out(out), value(value), contents(contents) {}

  /// A chain that is cut short leaves the value as it is, which is nil.
  void read(ArrayRef<Component> path, const SilValue &base) {
    if (path.empty()) return out.write(out.retain(out.read(base)), value);
    descend(path.front(), base, /*writesBack=*/false, [&](const SilValue &part) { read(path.drop_front(), part); });
  }

  void write(ArrayRef<Component> path, const SilValue &base) {
    if (path.empty()) {
      const SilValue old = out.read(base);
      out.write(out.read(value), base);
      out.release(old);
      out.noteWrite(base);
      return;
    }
    // A property that is only set is not read first.
    if (const Component &last = path.front(); path.size() == 1 && last.setter) {
      callAccessor(last, *last.setter, value, base);
      out.destroy(value);
      out.noteWrite(base);
      return;
    }
    const ArrayRef<Component> rest = path.drop_front();
    descend(path.front(), base, llvm::none_of(rest, [](const Component &each) { return each.isReference; }),
            [&](const SilValue &part) { write(rest, part); });
  }

private:
  void descend(const Component &component, const SilValue &base, bool writesBack,
               llvm::function_ref<void(const SilValue &)> visit) {
    if (component.getter) {
      const SilValue part = out.temporary(component.type);
      callAccessor(component, *component.getter, part, base);
      visit(part);
      if (writesBack && component.setter) {
        callAccessor(component, *component.setter, part, base);
        out.noteWrite(base);
      }
      out.destroy(part);
    } else if (component.kind == "optional_wrap") {
      visit(out.spill(out.makeEnum(component.type, 1, out.read(base).leaves)));
    } else if (component.kind.starts_with("optional_")) {
      if (component.kind == "optional_force") out.trapIf(out.isZero(out.tagOf(base)));
      out.when(out.isNonZero(out.tagOf(base)), [&] { visit(out.project(base, out.layoutOf(base.type).at(1))); });
    } else {
      const Layout::Member &member = out.translator.layouts.ofFields(base.type).at(component.member);
      if (member.type != component.type)
        throw Refusal("a key path through the property '" + member.name + "' is not supported");
      visit(base.type->isClass() ? out.field(out.read(base), member) : out.project(base, member));
    }
  }

  void callAccessor(const Component &component, const Target &accessor, const SilValue &part, const SilValue &base) {
    std::vector<SilValue> operands = {part, base};
    if (!component.indices.empty()) {
      SilValue indices = {out.translator.signatureOf(accessor).parameters.back().type};
      for (const unsigned index : component.indices)
        indices.leaves.append(
            out.read(out.project(contents, out.layoutOf(contents.type).at(firstIndexSlot + index))).leaves);
      operands.push_back(out.spill(indices));
    }
    out.callTarget(accessor, operands);
  }

  Emitter &out;
  SilValue value;
  SilValue contents;
};

Value *defineWalker(Lowering &lowering, Ty type, Ty contents, ArrayRef<Component> path, bool writes) {
  Emitter &out = lowering.out;
  auto fill = [&](Emitter &inside, ArrayRef<Value *> arguments) {
    inside.function.sourceName = "key path";
    inside.location = inside.function.location = out.location;
    const SilValue value = addressOf(type->arguments[1], arguments[0]);
    const SilValue root = addressOf(type->arguments[0], arguments[1]);
    Walker walker(inside, value, inside.boxContents(contents, arguments[2]));
    if (!writes) inside.write(inside.zero(value.type), value);
    writes ? walker.write(path, root) : walker.read(path, root);
    inside.finish({});
  };
  const std::string name = out.translator.freshKey("keyPath");
  return out.module().symbol(out.translator.helper(name, Types(3, Type::pointer()), {}, fill).name);
}

} // namespace

/// `keypath $Type, <generics> (root $Root; component; ...) <types> (indices)`
void lowerKeyPath(Lowering &lowering) {
  Emitter &out = lowering.out;
  const Ty type = lowering.type();
  if (type->arguments.size() != 2) lowering.in.fail("the type of a key path");
  lowering.in.expect(",");
  const Generics generics = parseGenerics(lowering.in);
  const StringRef pattern = lowering.in.bracketed();
  const std::vector<Ty> typeArguments = lowering.typeArguments();
  const std::vector<SilValue> indices = lowering.in.sees("(") ? lowering.operandList() : std::vector<SilValue>();

  std::vector<Component> path;
  const Scope outer = lowering.scope;
  lowering.scope.bind(generics, typeArguments);
  for (const StringRef text : llvm::drop_begin(llvm::split(pattern, "; "))) {
    lowering.in = Scanner(text);
    path.push_back(readComponent(lowering, path.empty() ? type->arguments[0] : path.back().type, typeArguments));
  }
  lowering.scope = outer;

  std::vector<Ty> parts(firstIndexSlot, lowering.types.builtin("RawPointer"));
  Values leaves(firstIndexSlot, out.null());
  for (const SilValue &index : indices) {
    parts.push_back(index.type);
    leaves.append(out.valueOf(index).leaves);
  }
  const Ty contents = lowering.types.tuple(parts);
  leaves[readerSlot] = defineWalker(lowering, type, contents, path, /*writes=*/false);
  if (!type->isStandard("KeyPath")) leaves[writerSlot] = defineWalker(lowering, type, contents, path, /*writes=*/true);
  const Ty boxType = lowering.types.get(SwiftType::Kind::Box, {contents});
  lowering.knowledge.contexts.insert(boxType);
  Value *box = out.allocateBox(contents, boxType);
  out.write({contents, leaves}, out.boxContents(contents, box));
  lowering.define(type, box);
}

void useKeyPath(Emitter &out, const SilValue &path, const SilValue &root, const SilValue &value, bool writes) {
  const Ty pointer = out.types.builtin("RawPointer");
  const SilValue functions = out.read(out.boxContents(out.types.tuple({pointer, pointer}), path.leaf()));
  out.invoke(functions.leaves[writes ? writerSlot : readerSlot], {value.leaf(), root.leaf(), path.leaf()}, {});
}

} // namespace irxc::sil
