// Heap objects and their reference counts. Counts are not atomic: objects belong to one call.

#include "frontend/sil/dispatch.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using Kind = SwiftType::Kind;

constexpr auto headerClass = static_cast<unsigned>(Memory::Header);
constexpr auto arrayHeaderClass = static_cast<unsigned>(Memory::ArrayHeader);

Value *loadCount(Emitter &out, Value *object, std::int64_t offset) {
  return out.load(Type::integer(32), out.at(object, offset), 4, headerClass);
}

void storeCount(Emitter &out, Value *count, Value *object, std::int64_t offset) {
  out.store(count, out.at(object, offset), 4, headerClass);
}

Value *i32(Emitter &out, std::int64_t value) { return out.module().integer(Type::integer(32), value); }

/// Calls a small function of one object, which does nothing for null.
void callOnObject(Emitter &out, const std::string &name, Value *object,
                  const std::function<void(Emitter &, Value *)> &action) {
  if (object->isZero()) return;
  Function &helper =
      out.translator.helper(name, {Type::pointer()}, {}, [&](Emitter &inside, ArrayRef<Value *> arguments) {
        inside.when(inside.isNonZero(arguments[0]), [&] { action(inside, arguments[0]); });
        inside.finish({});
      });
  helper.traits.set(Trait::Inline);
  out.invoke(helper, object);
}

void increment(Emitter &out, Value *object, std::int64_t offset) {
  Value *count = out.add(loadCount(out, object, offset), i32(out, 1), {Flag::NoUnsignedWrap});
  storeCount(out, count, object, offset);
}

void decrement(Emitter &out, Value *object, std::int64_t offset, Emitter::Action ifLast) {
  Value *count = loadCount(out, object, offset);
  Block &last = out.newBlock();
  Block &shared = out.newBlock();
  Block &rest = out.newBlock();
  out.branch(out.isZero(count), {&last}, {&shared});
  out.moveTo(last);
  ifLast();
  out.branch(rest);
  out.moveTo(shared);
  storeCount(out, out.sub(count, i32(out, 1)), object, offset);
  out.branch(rest);
  out.moveTo(rest);
}

void releaseWeak(Emitter &out, Value *object) {
  callOnObject(out, "swift.release.weak", object, [](Emitter &inside, Value *own) {
    decrement(inside, own, header::weakCount, [&] { inside.free(own); });
  });
}

bool ownsNothing(Emitter &out, Ty type) {
  return (type->is(Kind::Box) || type->isArrayStorage()) && out.layoutOf(type->arguments.front()).isTrivial();
}

/// `type` is the very type of the object.
void destroyExactly(Emitter &out, Ty type, Value *object) {
  if (type->is(Kind::Box)) {
    if (!ownsNothing(out, type)) out.destroy(out.boxContents(type->arguments.front(), object));
    out.free(object);
  } else if (type->isArrayStorage()) {
    if (!ownsNothing(out, type))
      out.repeat(out.arrayCount(object),
                 [&](Value *index) { out.destroy(out.arrayElement(type->arguments.front(), object, index)); });
    out.free(object);
  } else {
    // Weak references read nil from here on.
    if (out.translator.knowledge.usesWeakReferences) storeCount(out, i32(out, INT32_MIN), object, header::strongCount);
    out.callTarget(findDeallocator(out.types, type), {SilValue{type, {object}}});
  }
}

void destroyObject(Emitter &out, Ty referent, Value *object) {
  if (referent->isStandard("__EmptyArrayStorage")) {
    out.free(object);
    return;
  }
  if (referent->is(Kind::Box) || referent->isArrayStorage()) {
    destroyExactly(out, referent, object);
    return;
  }
  const Knowledge &knowledge = out.translator.knowledge;
  const bool isBoxed = out.types.isBoxed(referent);
  auto objectType = [&](Ty type) { return isBoxed ? out.types.get(Kind::Box, {type}) : type; };
  std::vector<Ty> cases = referent->is(Kind::Function) || referent->isKeyPath()
                              ? knowledge.contexts.getArrayRef().vec()
                              : subtypes(out.types, isBoxed ? knowledge.erased : knowledge.classes, referent);
  if (out.types.isReference(referent) && !referent->isKeyPath())
    out.translator.noteDynamicCall(knowledge.classes, referent, nullptr, [&types = out.types](Ty type) {
      return type->isArrayStorage() ? Target() : findDeallocator(types, type);
    });
  const bool someOwnNothing = std::erase_if(cases, [&](Ty type) { return ownsNothing(out, objectType(type)); }) > 0;
  auto visit = [&](Ty type) { destroyExactly(out, objectType(type), object); };
  auto justFree = [&] { out.free(object); };
  out.whenType(out.typeOf(object), cases, visit, someOwnNothing ? Emitter::Action(justFree) : nullptr);
}

void releaseStrong(Emitter &out, Ty referent, Value *object) {
  callOnObject(out, "swift.release." + uniqueName(referent), object, [referent](Emitter &inside, Value *own) {
    decrement(inside, own, header::strongCount, [&] {
      auto fill = [referent](Emitter &last, ArrayRef<Value *> arguments) {
        destroyObject(last, referent, arguments[0]);
        last.finish({});
      };
      Function &destroy =
          inside.translator.helper("swift.destroy." + uniqueName(referent), {Type::pointer()}, {}, fill);
      // For an instance that holds references, copies at every release would be most of the code.
      destroy.traits.set(Trait::NoInline, referent->isClass() && referent->declaration->file->isUser() &&
                                              !inside.translator.layouts.ofObject(referent).isTrivial());
      inside.invoke(destroy, own);
    });
  });
}

void countText(Emitter &out, llvm::StringRef function, Value *word) {
  if (!out.translator.knowledge.makesStrings || word->isConstant()) return;
  auto fill = [&](Emitter &inside, ArrayRef<Value *> arguments) {
    inside.when(inside.compare(Predicate::SGt, arguments[0], inside.i64(0)), [&] {
      inside.callTarget(inside.translator.prelude(function, {}),
                        {SilValue{inside.types.standard("UInt"), {arguments[0]}}});
    });
    inside.finish({});
  };
  Function &helper = out.translator.helper(function.str() + ".ifCounted", {word->type}, {}, fill);
  helper.traits.set(Trait::Inline);
  out.invoke(helper, word);
}

ArrayRef<Leaf> checkedLeaves(const Emitter &out, const SilValue &value) {
  if (value.callee) return {};
  const Layout &layout = out.layoutOf(value.type);
  if (typesOf(value.leaves) != layout.leafTypes())
    throw Refusal("cannot read this SIL: expected a value of type '" + value.type->str() + "'");
  return layout.leaves;
}

/// A value that runs a `deinit` is not just its leaves.
void releaseNoncopyable(Emitter &out, const SilValue &value) {
  if (value.type->declaration && value.type->declaration->hasDeinit && !value.skipsDeinit) {
    const Signature signature = {.parameters = {{value.type, {.consumed = true}}}};
    out.callTarget(findDeinit(out.types, value.type), Call{signature, {value}});
    return;
  }
  for (const auto [index, member] : llvm::enumerate(out.layoutOf(value.type).members)) {
    auto releaseMember = [&] { out.release(out.project(value, member)); };
    value.type->isEnum() ? out.when(out.isCase(value, index), releaseMember) : releaseMember();
  }
}

} // namespace

Value *Emitter::allocateBytes(Value *bytes) {
  return invoke(translator.external("malloc", {module().sizeType()}, {Type::pointer()}), bytes).front();
}

void Emitter::free(Value *object) { invoke(translator.external("free", {Type::pointer()}, {}), object); }

Value *Emitter::allocate(Value *id, Value *bytes) {
  Value *object = allocateBytes(bytes);
  trapIf(isZero(object));
  storeCount(*this, i32(*this, 0), object, header::strongCount);
  if (translator.knowledge.usesWeakReferences) storeCount(*this, i32(*this, 0), object, header::weakCount);
  store(id, at(object, header::type), 8, headerClass);
  return object;
}

Value *Emitter::allocateBox(Ty contents, Ty identity) {
  const Layout &layout = translator.layouts.ofObject(types.get(Kind::Box, {contents}));
  return allocate(i64(identity->id), size(static_cast<std::int64_t>(layout.stride())));
}

Value *Emitter::allocateArray(Ty element, Value *count) {
  const Ty type = types.standard("_ContiguousArrayStorage", {element});
  translator.knowledge.classes.insert(type);
  Value *storage = allocate(i64(type->id), add(bytesOfElements(element, count), i64(header::arrayElements)));
  store(count, at(storage, header::arrayCount), 8, arrayHeaderClass);
  store(mul(count, i64(2)), at(storage, header::arrayCapacityAndFlag), 8, arrayHeaderClass);
  return storage;
}

SilValue Emitter::boxContents(Ty contents, Value *box) {
  return addressOf(contents, at(box, translator.layouts.ofObject(types.get(Kind::Box, {contents})).at(0).offset));
}

Value *Emitter::erase(const SilValue &value) {
  translator.knowledge.erased.insert(value.type);
  Value *box = allocateBox(value.type, value.type);
  write(value, boxContents(value.type, box));
  return box;
}

void Emitter::deallocate(Value *object) {
  if (translator.knowledge.usesWeakReferences)
    releaseWeak(*this, object);
  else
    free(object);
}

Value *Emitter::typeOf(Value *object) { return load(Type::integer(64), at(object, header::type), 8, headerClass); }

Value *Emitter::strongCount(Value *object) { return loadCount(*this, object, header::strongCount); }

Value *Emitter::arrayCount(Value *storage) {
  return load(Type::integer(64), at(storage, header::arrayCount), 8, arrayHeaderClass);
}

SilValue Emitter::arrayElement(Ty element, Value *storage, Value *index) {
  return addressOf(element, this->element(element, at(storage, header::arrayElements), index));
}

const SilValue &Emitter::retain(const SilValue &value) {
  if (!value.callee && layoutOf(value.type).runsDeinit)
    throw Refusal("this use of the noncopyable '" + value.type->str() + "' is not supported");
  for (const auto [leaf, object] : llvm::zip(checkedLeaves(*this, value), value.leaves)) {
    if (leaf.count == Leaf::Count::Text) countText(*this, "irxc.text.retain", object);
    if (leaf.count != Leaf::Count::Strong && leaf.count != Leaf::Count::Weak) continue;
    const bool isWeak = leaf.count == Leaf::Count::Weak;
    translator.knowledge.usesWeakReferences |= isWeak;
    callOnObject(*this, isWeak ? "swift.retain.weak" : "swift.retain", object, [isWeak](Emitter &inside, Value *own) {
      increment(inside, own, isWeak ? header::weakCount : header::strongCount);
    });
  }
  return value; // NOLINT(bugprone-return-const-ref-from-parameter): callers use it within the expression.
}

void Emitter::destroy(const SilValue &address) {
  SilValue value = read(address);
  value.skipsDeinit = address.skipsDeinit;
  release(value);
}

void Emitter::release(const SilValue &value) {
  const ArrayRef<Leaf> leaves = checkedLeaves(*this, value);
  if (!value.callee && layoutOf(value.type).runsDeinit) {
    releaseNoncopyable(*this, value);
    return;
  }
  for (const auto [leaf, object] : llvm::zip(leaves, value.leaves)) {
    if (leaf.count == Leaf::Count::Strong) releaseStrong(*this, leaf.referent, object);
    if (leaf.count == Leaf::Count::Weak) releaseWeak(*this, object);
    if (leaf.count == Leaf::Count::Text) countText(*this, "irxc.text.release", object);
  }
}

} // namespace irxc::sil
