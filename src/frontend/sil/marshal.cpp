#include "frontend/sil/marshal.h"

#include "frontend/sil/constants.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;

/// An instance that was made from a view. Each class has a list of these, so that aliases stay aliases.
namespace node {
constexpr std::uint64_t next = 0;
constexpr std::uint64_t view = 8;
constexpr std::uint64_t object = 16;
constexpr std::int64_t bytes = 24;
} // namespace node

Ty classOf(Ty type) { return type->isClass() ? type : classOf(type->arguments.front()); }

} // namespace

SilValue viewAt(Ty type, Value *pointer) {
  SilValue address = addressOf(type, pointer);
  address.memory = Memory::Any;
  return address;
}

SilValue Marshaller::copyIn(Ty type, const SourceType &view, Value *from) {
  const Layout &layout = out.layoutOf(type);
  if (layout.isTrivial()) {
    SilValue value = out.read(viewAt(type, from));
    for (const auto [leaf, part] : llvm::zip_equal(layout.leaves, value.leaves))
      if (leaf.noDerivative && leaf.type.isFloat()) part = out.apply(Opcode::Detach, part);
    return value;
  }
  if (type->isStandard("String")) return {type, callOnText("irxc.text.import", pointerAt(from), {})};
  if (type->isArray()) return arrayFrom(type, *pointeeOf(view), pointerAt(from), countOf(from));
  if (view.is(SourceType::Kind::Pointer)) return out.retain({type, {instanceFor(classOf(type), pointerAt(from))}});
  const SilValue value = out.temporary(type);
  copyFieldsIn(layout, view, from, value);
  return out.read(value);
}

SilValue Marshaller::arrayFrom(Ty type, const SourceType &view, Value *data, Value *count) {
  const Ty element = type->arguments.front();
  Value *object = out.allocateArray(element, count);
  out.repeat(count, [&](Value *index) {
    out.write(copyIn(element, view, elementOf(view, data, index)), out.arrayElement(element, object, index));
  });
  return {type, {object}};
}

void Marshaller::copyOut(const SilValue &value, const SourceType &view, Value *to) {
  const Layout &layout = out.layoutOf(value.type);
  if (layout.isTrivial()) {
    out.write(value, viewAt(value.type, to));
  } else if (value.type->isStandard("String")) {
    callOnText("irxc.text.requireEqual", pointerAt(to), {value});
  } else if (value.type->isArray()) {
    arrayTo(value, *pointeeOf(view), pointerAt(to), countOf(to));
  } else if (view.is(SourceType::Kind::Pointer)) {
    out.trapIf(out.compare(Predicate::Ne, value.leaf(), instanceFor(classOf(value.type), pointerAt(to))));
  } else {
    for (const Layout::Member &member : layout.members)
      if (const SourceType::Field *field = fieldFor(view, layout, member))
        copyOut(out.project(value, member), *field->type, out.at(to, field->offset));
  }
}

void Marshaller::arrayTo(const SilValue &array, const SourceType &view, Value *data, Value *count) {
  out.trapIf(out.compare(Predicate::Ne, out.arrayCount(array.leaf()), count));
  out.repeat(count, [&](Value *index) {
    copyOut(out.read(out.arrayElement(array.type->arguments.front(), array.leaf(), index)), view,
            elementOf(view, data, index));
  });
}

void Marshaller::finishInstances() {
  const Knowledge &knowledge = out.translator.knowledge;
  forEachField([&](const Layout::Member &member, const SilValue &address, const SourceType::Field &field, Value *view) {
    if (knowledge.modifiedFields.contains((member.owner + "." + member.name).str()))
      copyOut(out.read(address), *field.type, out.at(view, field.offset));
  });
  forEachField([&](const Layout::Member &, const SilValue &address, const SourceType::Field &, Value *) {
    out.destroy(address);
  });
  for (const Ty type : views.classes)
    forEachNode(type, [&](Value *each) {
      Value *object = pointerAt(each, node::object);
      // One that a global now holds would outlive its fields.
      out.trapIf(out.isNonZero(out.strongCount(object)));
      out.deallocate(object);
      out.free(each);
    });
}

Value *Marshaller::pointerAt(Value *address, std::uint64_t offset) {
  return out.load(Type::pointer(), out.at(address, offset), 8);
}

Values Marshaller::callOnText(llvm::StringRef function, Value *text, std::vector<SilValue> operands) {
  operands.push_back({out.types.standard("UInt"), {out.reinterpret(text, Type::integer(64))}});
  return out.callTarget(out.translator.prelude(function, {}), std::move(operands));
}

Value *Marshaller::countOf(Value *slice) { return out.load(Type::integer(64), out.at(slice, 8), 8); }

Value *Marshaller::elementOf(const SourceType &view, Value *data, Value *index) {
  return out.offset(data, index, static_cast<std::int64_t>(view.bytes));
}

Value *Marshaller::listOf(Ty type) {
  return out.at(lists, 8 * (llvm::find(views.classes, type) - views.classes.begin()));
}

void Marshaller::copyFieldsIn(const Layout &layout, const SourceType &view, Value *from, const SilValue &to) {
  for (const Layout::Member &member : layout.members) {
    const SourceType::Field *field = fieldFor(view, layout, member);
    if (!field) continue;
    out.write(copyIn(member.type, *field->type, out.at(from, field->offset)), out.project(to, member));
    if (member.noDerivative) applyNoDerivative(out, out.project(to, member));
  }
}

void Marshaller::forEachNode(Ty type, llvm::function_ref<void(Value *)> visit) {
  Block &test = out.newBlock({Type::pointer()});
  Block &trip = out.newBlock();
  Block &rest = out.newBlock();
  out.branch(test, pointerAt(listOf(type)));
  out.moveTo(test);
  out.branch(out.isZero(test.arguments[0]), {&rest}, {&trip});
  out.moveTo(trip);
  Value *next = pointerAt(test.arguments[0], node::next);
  visit(test.arguments[0]);
  out.branch(test, next);
  out.moveTo(rest);
}

void Marshaller::forEachField(
    llvm::function_ref<void(const Layout::Member &, const SilValue &, const SourceType::Field &, Value *)> visit) {
  for (const Ty type : views.classes)
    forEachNode(type, [&](Value *each) {
      const Layout &layout = out.translator.layouts.ofObject(type);
      for (const Layout::Member &member : layout.members)
        if (const SourceType::Field *field = fieldFor(*views.ofInstance(type), layout, member))
          visit(member, out.project(addressOf(type, pointerAt(each, node::object)), member), *field,
                pointerAt(each, node::view));
    });
}

void Marshaller::findOrMake(Ty type, Value *view) {
  auto returnIf = [&](Value *condition, Value *object) {
    out.when(condition, [&] {
      out.finish(object);
      out.moveTo(out.newBlock());
    });
  };
  returnIf(out.isZero(view), out.null());
  forEachNode(type, [&](Value *each) {
    returnIf(out.compare(Predicate::Eq, pointerAt(each, node::view), view), pointerAt(each, node::object));
  });
  const Layout &layout = out.translator.layouts.ofObject(type);
  Value *object = out.allocate(out.i64(type->id), out.i64(static_cast<std::int64_t>(layout.bytes)));
  Value *added = out.allocateBytes(out.i64(node::bytes));
  out.trapIf(out.isZero(added));
  out.store(pointerAt(listOf(type)), out.at(added, node::next), 8);
  out.store(view, out.at(added, node::view), 8);
  out.store(object, out.at(added, node::object), 8);
  out.store(added, listOf(type), 8);
  copyFieldsIn(layout, *views.ofInstance(type), view, addressOf(type, object));
  out.finish(object);
}

Value *Marshaller::instanceFor(Ty type, Value *view) {
  out.translator.knowledge.classes.insert(type);
  const Types pointers(2, Type::pointer());
  auto fill = [&](Emitter &inside, ArrayRef<Value *> arguments) {
    Marshaller(inside, views, arguments[1]).findOrMake(type, arguments[0]);
  };
  return out
      .invoke(out.translator.helper("swift.import." + uniqueName(type), pointers, {Type::pointer()}, fill),
              {view, lists})
      .front();
}

} // namespace irxc::sil
