// Stack slots, loads and stores, and pointers.

#include "frontend/sil/lowering.h"

namespace irxc::sil {
namespace {

using llvm::StringRef;
using Kind = SwiftType::Kind;

void allocStack(Lowering &lowering) {
  lowering.in.flags();
  const SilValue slot = lowering.out.temporary(lowering.type());
  slot.leaf()->name = lowering.variableName().str();
  lowering.define(slot);
}

void load(Lowering &lowering) {
  const StringRef flags = lowering.in.flags();
  const SilValue address = lowering.address();
  const SilValue value = lowering.out.read(address);
  if (flags.contains("[copy]")) lowering.out.retain(value);
  // Raw SIL destroys `self` in a failed initializer, even after it was handed to the superclass.
  if (flags.contains("[take]") && lowering.entity.file->isRaw && address.type->isClass())
    lowering.out.write(lowering.out.zero(address.type), address);
  lowering.define(value);
}

void overwrite(Lowering &lowering, const SilValue &value, const SilValue &address, bool holdsValue) {
  Emitter &out = lowering.out;
  lowering.types.requireNoMixUp(value.type, address.type);
  const bool releases = holdsValue && !out.layoutOf(address.type).isTrivial();
  const SilValue old = releases ? out.read(address) : SilValue();
  out.write(value, address);
  if (releases) out.release(old);
  lowering.out.noteWrite(address);
}

/// `store`, `store_borrow` and `assign`
void store(Lowering &lowering) {
  const SilValue value = lowering.operand();
  lowering.in.expect("to");
  const bool holdsValue = lowering.flag("assign") || lowering.instruction->opcode == "assign";
  const SilValue address = lowering.address();
  overwrite(lowering, value, address, holdsValue);
  lowering.define(address);
}

void copyAddress(Lowering &lowering) {
  const bool takes = lowering.flag("take");
  const SilValue value = lowering.out.read(lowering.address());
  if (!takes) lowering.out.retain(value);
  lowering.in.expect("to");
  const bool initializes = lowering.in.flags().starts_with("[init");
  overwrite(lowering, value, lowering.address(), !initializes);
}

/// `tuple_addr_constructor [init] %tuple with (%elements)`, whose elements are its scalars in order.
void constructTuple(Lowering &lowering) {
  const bool initializes = lowering.flag("init");
  const SilValue address = lowering.address();
  lowering.in.expect("with");
  SilValue whole = {address.type};
  for (const SilValue &part : lowering.operandList()) whole.leaves.append(lowering.out.valueOf(part).leaves);
  overwrite(lowering, whole, address, !initializes);
}

/// Zeros can be assigned over and destroyed as any type, so they stand in for definite initialization. An instance is
/// zero already.
void markUninitialized(Lowering &lowering) {
  Emitter &out = lowering.out;
  lowering.in.flags();
  const SilValue value = lowering.operand();
  const bool isBox = value.type->is(Kind::Box) && !value.isAddress;
  const Ty type = isBox ? value.type->arguments.front() : value.type;
  if (isBox || value.isAddress) out.write(out.zero(type), isBox ? out.boxContents(type, value.leaf()) : value);
  const Signature &signature = lowering.call.signature;
  const bool mayFail = signature.canThrow() || (!signature.results.empty() && signature.results[0].type->isEnum());
  const bool isSelf = lowering.instruction->operands.contains("self");
  for (Ty owner = type; isSelf && mayFail && owner && owner->isClass(); owner = lowering.types.superclass(owner))
    if (lowering.knowledge.hasOwnDeinit(owner))
      throw Refusal("a class with a deinit and an initializer that can fail needs the output of swiftc -emit-sil");
  lowering.define(value);
}

void addressToPointer(Lowering &lowering) {
  lowering.in.flags();
  const SilValue address = lowering.address();
  if (address.frozenField) throw Refusal("a pointer to a @noDerivative property is not supported");
  // Whoever has the pointer may write through it.
  lowering.out.noteWrite(address);
  lowering.define(lowering.types.builtin("RawPointer"), address.leaf());
}

/// `pointer_to_address` and `unchecked_addr_cast`
void toAddress(Lowering &lowering) {
  const SilValue source = lowering.operand();
  lowering.in.expect("to");
  const bool isStrict = lowering.flag("strict");
  SilValue address = addressOf(lowering.type(), source.leaf());
  if (source.isAddress && source.type == address.type)
    address = source;
  else if (!isStrict)
    address.memory = Memory::Any;
  lowering.define(address);
}

void index(Lowering &lowering) {
  lowering.in.flags();
  SilValue base = lowering.operand();
  Value *steps = lowering.nextOperand().leaf();
  if (!steps->type.isInteger()) throw Refusal("cannot read this SIL: expected an integer");
  base.leaves = {base.isAddress ? lowering.out.element(base.type, base.leaf(), steps)
                                : lowering.out.offset(base.leaf(), steps)};
  lowering.define(base);
}

} // namespace

void addMemoryRules(Rules &rules) {
  rules["alloc_stack"] = allocStack;
  rules["load"] = rules["load_borrow"] = load;
  rules["store"] = rules["store_borrow"] = rules["assign"] = store;
  rules["copy_addr"] = rules["explicit_copy_addr"] = copyAddress;
  rules["tuple_addr_constructor"] = constructTuple;
  rules["destroy_addr"] = [](Lowering &lowering) { lowering.out.destroy(lowering.address()); };
  rules["mark_uninitialized"] = markUninitialized;
  rules["assign_or_init"] = rules["assign_by_wrapper"] = [](Lowering &) {
    throw Refusal("setting a wrapped property in an initializer needs the output of swiftc -emit-sil");
  };
  rules["address_to_pointer"] = addressToPointer;
  rules["pointer_to_address"] = rules["unchecked_addr_cast"] = toAddress;
  rules["index_addr"] = rules["index_raw_pointer"] = index;
  rules["bind_memory"] = rules["rebind_memory"] = [](Lowering &lowering) {
    lowering.knowledge.rebindsMemory |= lowering.entity.file->isUser();
    lowering.define(lowering.types.builtin("Word"), lowering.out.i64(0));
  };
  rules["global_addr"] = lowerGlobalAddress;
}

} // namespace irxc::sil
