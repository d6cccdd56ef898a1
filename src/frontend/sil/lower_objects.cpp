// Instances of classes, boxes, weak references and existentials.
//
// An existential that is not bound to classes is a reference to a box, which is copied before it is changed if it is
// shared. A value of an opened type is that same reference; only a call looks inside.

#include "frontend/sil/lowering.h"

namespace irxc::sil {
namespace {

using llvm::StringRef;
using Kind = SwiftType::Kind;

Value *alignUp(Emitter &out, Value *bytes, std::uint64_t alignment) {
  if (const std::optional<std::int64_t> known = bytes->asInteger())
    return out.i64(static_cast<std::int64_t>(llvm::alignTo(*known, alignment)));
  const auto mask = static_cast<std::int64_t>(alignment - 1);
  return out.apply(Opcode::And, {out.add(bytes, out.i64(mask)), out.i64(~mask)});
}

Value *integerOf(const SilValue &value) {
  if (value.leaf()->type != Type::integer(64)) throw Refusal("cannot read this SIL: expected a word");
  return value.leaf();
}

/// `alloc_ref` and `alloc_ref_dynamic`
void allocRef(Lowering &lowering) {
  Emitter &out = lowering.out;
  std::vector<std::pair<Ty, Value *>> tails;
  while (lowering.in.accept("[")) {
    if (lowering.in.word() == "tail_elems") {
      const Ty element = lowering.type();
      lowering.in.expect("*");
      tails.emplace_back(element, integerOf(lowering.operand()));
    }
    lowering.in.expect("]");
  }
  Value *id = lowering.in.sees("$") ? nullptr : integerOf(lowering.operand());
  lowering.in.accept(",");
  const Ty type = lowering.type();
  if (!type->isClass()) throw Refusal("cannot read this SIL: '" + type->str() + "' is used as a class");
  lowering.knowledge.classes.insert(type);
  std::uint64_t fieldBytes = 0;
  for (const Ty possible : id ? subtypes(lowering.types, lowering.knowledge.classes, type) : std::vector{type})
    fieldBytes = std::max(fieldBytes, lowering.knowledge.layouts.ofObject(possible).bytes);
  Value *bytes = out.i64(static_cast<std::int64_t>(fieldBytes));
  for (const auto [element, count] : tails) {
    Value *start = alignUp(out, bytes, out.layoutOf(element).alignment);
    bytes = out.add(start, out.bytesOfElements(element, count));
  }
  Value *object = out.allocate(id && !type->isArrayStorage() ? id : out.i64(type->id), bytes);
  // Raw SIL assigns to fields that hold nothing yet.
  if (lowering.entity.file->isRaw)
    for (const Layout::Member &field : lowering.knowledge.layouts.ofObject(type).members)
      out.write(out.zero(field.type), addressOf(field.type, out.at(object, field.offset)));
  lowering.define(type, object);
}

void refElement(Lowering &lowering) {
  lowering.in.flags();
  const SilValue object = lowering.operand();
  lowering.in.expect(",");
  const Layout &layout = lowering.knowledge.layouts.ofObject(object.type);
  lowering.define(lowering.out.field(object, layout.at(lowering.member(layout))));
}

void refTail(Lowering &lowering) {
  lowering.in.flags();
  const SilValue object = lowering.operand();
  lowering.in.expect(",");
  const Ty element = lowering.type();
  const std::uint64_t fieldBytes = lowering.knowledge.layouts.ofObject(object.type).bytes;
  const std::uint64_t offset = llvm::alignTo(fieldBytes, lowering.out.layoutOf(element).alignment);
  lowering.define(addressOf(element, lowering.out.at(object.leaf(), offset)));
}

/// `tail_addr %first, %count, $Next`
void nextTail(Lowering &lowering) {
  Emitter &out = lowering.out;
  const SilValue first = lowering.address();
  Value *end = out.element(first.type, first.leaf(), integerOf(lowering.nextOperand()));
  lowering.in.expect(",");
  const Ty next = lowering.type();
  if (const std::uint64_t alignment = out.layoutOf(next).alignment; alignment > out.layoutOf(first.type).alignment) {
    Value *number = out.reinterpret(end, Type::integer(64));
    end = out.offset(end, out.sub(alignUp(out, number, alignment), number));
  }
  lowering.define(addressOf(next, end));
}

void deallocRef(Lowering &lowering) {
  if (!lowering.flag("stack")) lowering.out.deallocate(lowering.operand().leaf());
}

void freeBox(Lowering &lowering) {
  lowering.in.flags();
  lowering.out.free(lowering.out.valueOf(lowering.operand()).leaf());
}

/// `is_unique` takes an address, and `begin_cow_mutation` a reference, which it gives back.
void uniqueness(Lowering &lowering) {
  Emitter &out = lowering.out;
  lowering.in.flags();
  const SilValue subject = lowering.operand();
  Value *object = out.valueOf(subject).leaf();
  Value *isUnique = out.boolean(false);
  if (object->type.isPointer() && out.layoutOf(subject.type).isNonNull) {
    isUnique = out.isZero(out.strongCount(object));
  } else if (object->type.isPointer()) {
    Block &present = out.newBlock();
    Block &rest = out.newBlock({Type::boolean()});
    out.branch(out.isZero(object), {&rest, {isUnique}}, {&present});
    out.moveTo(present);
    out.branch(rest, out.isZero(out.strongCount(object)));
    out.moveTo(rest);
    isUnique = rest.arguments[0];
  }
  lowering.define(lowering.types.builtin("Int1"), isUnique);
  lowering.define(subject, 1);
}

Ty onlyArgument(Ty type, Kind kind) {
  if (!type->is(kind)) throw Refusal("cannot read this SIL: this instruction does not take '" + type->str() + "'");
  return type->arguments.front();
}

void allocBox(Lowering &lowering) {
  lowering.in.flags();
  const Ty type = lowering.type();
  Value *box = lowering.out.allocateBox(onlyArgument(type, Kind::Box), type);
  box->name = lowering.variableName().str();
  lowering.define(type, box);
}

void projectBox(Lowering &lowering) {
  const SilValue box = lowering.operand();
  lowering.define(lowering.out.boxContents(onlyArgument(box.type, Kind::Box), box.leaf()));
}

Value *isDestroyed(Emitter &out, Value *object) {
  Value *count = out.strongCount(object);
  return out.compare(Predicate::SLt, count, out.module().zero(count->type));
}

void loadWeak(Lowering &lowering) {
  Emitter &out = lowering.out;
  const bool takes = lowering.flag("take");
  const SilValue weak = out.read(lowering.address());
  const SilValue result = out.spill(out.zero(onlyArgument(weak.type, Kind::Weak)));
  out.when(out.isNonZero(weak.leaf()), [&] {
    out.when(out.isZero(isDestroyed(out, weak.leaf())),
             [&] { out.write(out.retain({result.type, weak.leaves}), result); });
  });
  if (takes) out.release(weak);
  lowering.define(out.read(result));
}

void storeWeak(Lowering &lowering) {
  Emitter &out = lowering.out;
  const Values object = lowering.operand().leaves;
  lowering.in.expect("to");
  const bool initializes = lowering.in.flags().starts_with("[init");
  const SilValue address = lowering.address();
  const SilValue weak = out.retain({address.type, object});
  if (!initializes) out.destroy(address);
  out.write(weak, address);
}

/// From an unowned or unmanaged reference.
void copyStrong(Lowering &lowering) {
  Emitter &out = lowering.out;
  lowering.in.flags();
  const SilValue value = lowering.operand();
  const bool isUnowned = value.type->is(Kind::Weak);
  if (isUnowned) out.when(out.isNonZero(value.leaf()), [&] { out.trapIf(isDestroyed(out, value.leaf())); });
  lowering.define(out.retain({onlyArgument(value.type, isUnowned ? Kind::Weak : Kind::Unmanaged), value.leaves}));
}

Value *allocateErased(Lowering &lowering, Ty type) {
  if (type->findOpened()) throw Refusal("turning one existential into another is not supported here");
  lowering.knowledge.erased.insert(type);
  return lowering.out.allocateBox(type, type);
}

void initExistential(Lowering &lowering) {
  const SilValue slot = lowering.address();
  lowering.in.expect(",");
  const Ty type = lowering.type();
  if (type->is(Kind::Opened) && !lowering.types.isReference(type)) {
    lowering.define(addressOf(type, slot.leaf()));
    return;
  }
  Value *box = allocateErased(lowering, type);
  lowering.out.write({slot.type, {box}}, slot);
  lowering.define(lowering.out.boxContents(type, box));
}

void allocErrorBox(Lowering &lowering) {
  const Ty existential = lowering.type();
  lowering.in.expect(",");
  lowering.define(existential, allocateErased(lowering, lowering.type()));
}

void projectErrorBox(Lowering &lowering) {
  const Ty type = lowering.type();
  lowering.in.expect("in");
  lowering.define(lowering.out.boxContents(type, lowering.operand().leaf()));
}

/// Types are compared as values of `any Any.Type`. The library compares them only to choose a faster way.
void requireComparable(const Lowering &lowering, Ty type) {
  if (lowering.entity.file->isUser() && lowering.types.isBlurred(type))
    throw Refusal("the type '" + type->str() +
                  "' cannot be compared or kept as a value, since irxc does not tell apart "
                  "function types, or tuples that differ only in their labels");
}

/// `init_existential_ref` and `init_existential_metatype`, whose last operand is the existential.
void eraseInPlace(Lowering &lowering) {
  const SilValue value = lowering.operand();
  if (lowering.in.accept(":")) lowering.type();
  lowering.in.expect(",");
  if (value.type->is(Kind::Metatype) && !value.type->findOpened()) {
    requireComparable(lowering, value.type->arguments.front());
    lowering.knowledge.erased.insert(value.type->arguments.front());
  }
  lowering.define({lowering.type(), value.leaves});
}

/// The id of the very type of a value.
Value *dynamicType(Lowering &lowering, const SilValue &value) {
  Emitter &out = lowering.out;
  const bool hasHeader = value.type->is(Kind::Existential) || value.type->is(Kind::Opened) || value.type->isClass();
  return hasHeader ? out.typeOf(out.valueOf(value).leaf()) : out.i64(value.type->id);
}

void openExistential(Lowering &lowering) {
  if (!lowering.in.acceptWord("mutable_access")) lowering.in.acceptWord("immutable_access");
  const SilValue existential = lowering.operand();
  lowering.in.expect("to");
  SilValue opened = lowering.silType();
  const Ty type = opened.type->findOpened();
  if (!type) lowering.in.fail("an opened type");
  lowering.openedIds[type] =
      existential.type->is(Kind::Metatype) ? existential.leaf() : dynamicType(lowering, existential);
  opened.leaves =
      opened.isAddress && !existential.isAddress ? lowering.out.spill(existential).leaves : existential.leaves;
  lowering.define(opened);
}

/// The very type of the value in a box, which may be of a subclass of what the header says, or in another existential.
Value *innermostType(Lowering &lowering, const SilValue &existential) {
  Emitter &out = lowering.out;
  std::vector<Ty> cases = subtypes(lowering.types, lowering.knowledge.erased, existential.type);
  if (llvm::any_of(cases, [](Ty type) { return type->is(Kind::Existential); }))
    cases = lowering.knowledge.erased.getArrayRef();
  for (const Ty type : cases) requireComparable(lowering, type);
  std::erase_if(cases, [](Ty type) { return !type->isClass() && !type->is(Kind::Existential); });
  Block &look = out.newBlock({Type::pointer()});
  Block &rest = out.newBlock({Type::integer(64)});
  out.branch(look, out.valueOf(existential).leaf());
  out.moveTo(look);
  Value *id = out.typeOf(look.arguments[0]);
  auto open = [&](Ty type) {
    Value *inner = out.read(out.boxContents(type, look.arguments[0])).leaf();
    if (lowering.types.isBoxed(type))
      out.branch(look, inner);
    else
      out.branch(rest, out.typeOf(inner));
  };
  out.switchOnType(id, cases, open, [&] { out.branch(rest, id); });
  out.moveTo(rest);
  return rest.arguments[0];
}

/// `value_metatype` and `existential_metatype`. Only the second looks inside an existential.
void valueMetatype(Lowering &lowering) {
  const Ty type = lowering.type();
  const SilValue value = lowering.nextOperand();
  if (lowering.instruction->opcode == "value_metatype" && value.type->is(Kind::Existential))
    lowering.define(type, lowering.out.i64(value.type->id));
  else
    lowering.define(type,
                    lowering.types.isBoxed(value.type) ? innermostType(lowering, value) : dynamicType(lowering, value));
}

} // namespace

void addObjectRules(Rules &rules) {
  rules["alloc_ref"] = rules["alloc_ref_dynamic"] = allocRef;
  rules["ref_element_addr"] = refElement;
  rules["ref_tail_addr"] = refTail;
  rules["tail_addr"] = nextTail;
  rules["dealloc_ref"] = rules["dealloc_partial_ref"] = deallocRef;
  rules["is_unique"] = rules["begin_cow_mutation"] = uniqueness;
  rules["alloc_box"] = allocBox;
  rules["project_box"] = projectBox;
  rules["dealloc_box"] = rules["dealloc_existential_box"] = rules["deinit_existential_addr"] = freeBox;
  rules["load_weak"] = loadWeak;
  rules["store_weak"] = storeWeak;
  rules["strong_copy_unowned_value"] = rules["strong_retain_unowned"] = rules["strong_copy_unmanaged_value"] =
      copyStrong;
  rules["init_existential_addr"] = initExistential;
  rules["alloc_existential_box"] = allocErrorBox;
  rules["project_existential_box"] = projectErrorBox;
  rules["init_existential_ref"] = rules["init_existential_metatype"] = eraseInPlace;
  for (const StringRef kind : {"addr", "box", "metatype", "ref"})
    rules[("open_existential_" + kind).str()] = openExistential;
  rules["value_metatype"] = rules["existential_metatype"] = valueMetatype;
}

} // namespace irxc::sil
