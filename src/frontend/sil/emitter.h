#pragma once

// Writes irx for what Swift does to values: moving, copying and destroying them, and calling with them.

#include "frontend/sil/translator.h"

namespace irxc::sil {

struct Callee;
struct Coroutine;

/// A value of SIL: the leaves of an object, or one address.
struct SilValue {
  Value *leaf() const;

  Ty type = nullptr;
  Values leaves;
  bool isAddress = false;
  /// The kind of memory that it addresses, where the type does not say.
  std::optional<Memory> memory;
  /// The `@noDerivative` field that it addresses, or addresses a part of.
  std::shared_ptr<const SilValue> frozenField;
  /// The field of a class that it addresses: `Class.field`.
  std::string field;
  /// It has been through `drop_deinit`, so that destroying it destroys only its members.
  bool skipsDeinit = false;
  /// A function that is known by name, and has no leaves.
  std::shared_ptr<const Callee> callee;
  /// For the token of a `begin_apply`.
  std::shared_ptr<const Coroutine> coroutine;
};

inline SilValue addressOf(Ty type, Value *pointer) { return {.type = type, .leaves = {pointer}, .isAddress = true}; }

/// The operands of a call, as its own signature has them.
struct Call {
  Signature signature;
  std::vector<SilValue> operands;
  /// Where an error goes; null if there can be none.
  Value *errorSlot = nullptr;
};

struct Outcome {
  Values results;
  Value *threw = nullptr;
};

/// One tuple in place of several results.
Types packed(const Types &results);

class Emitter : public Builder {
public:
  using Action = llvm::function_ref<void()>;

  /// Starts the body of `function`.
  Emitter(Translator &translator, Function &function);

  const Layout &layoutOf(Ty type) const { return translator.layouts.of(type); }
  Value *boolean(bool value) const { return module().integer(Type::boolean(), value ? -1 : 0); }
  Value *null() const { return module().zero(Type::pointer()); }
  Value *isZero(Value *value) { return compare(Predicate::Eq, value, module().zero(value->type)); }
  Value *isNonZero(Value *value) { return compare(Predicate::Ne, value, module().zero(value->type)); }
  Value *at(Value *pointer, std::uint64_t bytes) { return offset(pointer, size(static_cast<std::int64_t>(bytes))); }
  Value *element(Ty type, Value *first, Value *index);
  /// Traps where that many would overflow a size.
  Value *bytesOfElements(Ty type, Value *count);

  // Control flow

  Block &newBlock(const Types &arguments = {});
  void moveTo(Block &other);
  void trap();
  void trapIf(Value *condition);
  void when(Value *condition, Action then);
  /// `count` is an i64, and may be zero.
  void repeat(Value *count, llvm::function_ref<void(Value *index)> body);
  /// Runs the case whose type has the id. Each case must end its block; so must `otherwise`, which traps if it is null.
  void switchOnType(Value *id, llvm::ArrayRef<Ty> cases, llvm::function_ref<void(Ty)> visit,
                    Action otherwise = nullptr);
  /// Likewise, but all the cases go on to what follows.
  void whenType(Value *id, llvm::ArrayRef<Ty> cases, llvm::function_ref<void(Ty)> visit, Action otherwise = nullptr);
  void finish(llvm::ArrayRef<Value *> results);

  // Values and memory

  /// Room that lasts for the call of this function.
  Value *stackBytes(std::uint64_t bytes, std::uint64_t alignment);
  SilValue temporary(Ty type);
  SilValue spill(const SilValue &value);
  SilValue zero(Ty type) const;
  unsigned aliasClass(const SilValue &address, const Leaf &leaf) const;
  SilValue read(const SilValue &address);
  /// An object itself, or what an address holds.
  SilValue valueOf(const SilValue &operand) { return operand.isAddress ? read(operand) : operand; }
  void write(const SilValue &value, const SilValue &address);
  /// A field, an element or a payload of an object or an address.
  SilValue project(const SilValue &whole, const Layout::Member &member);
  /// The address of a field of an instance.
  SilValue field(const SilValue &object, const Layout::Member &member);
  /// Says that `address` may have been written, once that is so.
  void noteWrite(const SilValue &address);
  SilValue makeEnum(Ty type, std::size_t index, llvm::ArrayRef<Value *> payload);
  /// The index of an enum's case, from the object or its address.
  Value *tagOf(const SilValue &value);
  Value *isCase(const SilValue &value, std::size_t index);

  // Heap objects: see ownership.cpp

  Value *allocate(Value *id, Value *bytes);
  /// A box for one value. The header says `identity`.
  Value *allocateBox(Ty contents, Ty identity);
  SilValue boxContents(Ty contents, Value *box);
  /// Storage that is full with `count` elements, which are not set.
  Value *allocateArray(Ty element, Value *count);
  /// Takes over `value`.
  Value *erase(const SilValue &value);
  Value *allocateBytes(Value *bytes);
  void free(Value *object);
  /// Frees an instance whose fields are destroyed, unless weak references to it remain.
  void deallocate(Value *object);
  Value *typeOf(Value *object);
  Value *strongCount(Value *object);
  Value *arrayCount(Value *storage);
  SilValue arrayElement(Ty element, Value *storage, Value *index);
  /// Returns `value`, with one more reference to all that it holds.
  const SilValue &retain(const SilValue &value);
  void release(const SilValue &value);
  void destroy(const SilValue &address);

  // Calls: see calling.cpp

  Values invoke(Value *callee, llvm::ArrayRef<Value *> arguments, const Types &results);
  Values invoke(const Function &callee, llvm::ArrayRef<Value *> arguments);
  /// Bridges what the two signatures pass differently.
  Outcome callTarget(const Target &target, const Call &call);
  /// The operands as a function with that signature takes them.
  Call adaptOperands(const Call &call, Signature signature);
  /// With the target's own signature; the error of one that throws is ignored.
  Values callTarget(const Target &target, std::vector<SilValue> operands);
  Outcome callClosure(const SilValue &closure, const Call &call);
  /// The operands of this function, which has that signature.
  Call incoming(const Signature &signature, llvm::ArrayRef<Value *> arguments);

  Translator &translator;
  TypeContext &types;
  Function &function;
};

} // namespace irxc::sil
