// Literals, aggregates, enums, and the instructions that change nothing but a type or an ownership.

#include "frontend/sil/constants.h"
#include "frontend/sil/lowering.h"

#include <llvm/ADT/StringExtras.h>

namespace irxc::sil {
namespace {

using llvm::StringRef;
using Kind = SwiftType::Kind;

void nothing(Lowering &lowering) { lowering.define({lowering.types.tuple({})}); }

void identity(Lowering &lowering) {
  lowering.in.flags();
  lowering.define(lowering.rawOperand());
}

/// An access is checked dynamically if other code may reach the same memory.
void beginAccess(Lowering &lowering) {
  if (lowering.entity.file->isUser() && lowering.in.sees("[modify] [dynamic]"))
    lowering.out.translator.withSideEffects.insert(&lowering.out.function);
  identity(lowering);
}

void dropDeinit(Lowering &lowering) {
  SilValue value = lowering.operand();
  value.skipsDeinit = true;
  lowering.define(value);
}

void nameLeaves(const SilValue &value, StringRef name) {
  for (Value *leaf : value.leaves)
    if (!leaf->isConstant() && leaf->name.empty()) leaf->name = name.str();
}

void debugValue(Lowering &lowering) {
  lowering.in.flags();
  if (lowering.in.sees("%")) nameLeaves(lowering.rawOperand(), lowering.variableName());
}

Type scalarOf(Lowering &lowering, Ty type) {
  const Layout &layout = lowering.out.layoutOf(type);
  if (layout.leaves.size() != 1 || layout.leaves[0].type.isPointer() || layout.leaves[0].type.isVector())
    throw Refusal("cannot read this SIL: a literal has the type '" + type->str() + "'");
  return layout.leaves[0].type;
}

void numberLiteral(Lowering &lowering) {
  const Ty type = lowering.type();
  const Type scalar = scalarOf(lowering, type);
  lowering.in.expect(",");
  const bool isNegative = lowering.in.accept("-");
  llvm::APInt bits;
  if (lowering.in.word().getAsInteger(0, bits)) lowering.in.fail("a number");
  if (bits.getActiveBits() + (type->name == "IntLiteral" ? 1 : 0) > scalar.bits())
    throw Refusal("this integer literal is too large; write it as a floating-point one");
  bits = bits.zextOrTrunc(scalar.bits());
  lowering.define(type, lowering.out.module().constant(scalar, isNegative ? -bits : bits));
}

void stringLiteral(Lowering &lowering) {
  if (lowering.in.word() == "objc_selector") throw Refusal("Objective-C is not supported");
  lowering.define(lowering.types.builtin("RawPointer"), lowering.out.translator.stringConstant(lowering.in.quoted()));
}

void aggregate(Lowering &lowering) {
  SilValue whole = {lowering.in.sees("$") ? lowering.valueType().type : nullptr};
  std::vector<Ty> elements;
  for (const SilValue &part : lowering.operandList()) {
    whole.leaves.append(part.leaves);
    elements.push_back(part.type);
  }
  if (!whole.type) whole.type = lowering.types.tuple(elements);
  // A dictionary whose storage is lent out holds a tagged constant, which owns nothing.
  if (whole.type->isStandard("_BridgeStorage") && whole.leaf()->kind == Value::Kind::Bits)
    whole = lowering.out.zero(whole.type);
  const Layout &layout = lowering.out.layoutOf(whole.type);
  if (typesOf(whole.leaves) != layout.leafTypes())
    throw Refusal("cannot read this SIL: these are not the fields of '" + whole.type->str() + "'");
  for (const Layout::Member &member : layout.members) {
    if (!member.noDerivative) continue;
    const SilValue field = lowering.out.spill(lowering.out.project(whole, member));
    applyNoDerivative(lowering.out, field);
    llvm::copy(lowering.out.read(field).leaves, whole.leaves.begin() + member.firstLeaf);
  }
  lowering.define(whole);
}

/// A field, an element or a payload, of an object or an address.
void projection(Lowering &lowering) {
  lowering.in.flags();
  const SilValue whole = lowering.operand();
  const Layout &layout = lowering.out.layoutOf(whole.type);
  lowering.in.expect(",");
  lowering.define(
      lowering.out.project(whole, layout.at(lowering.in.sees("#") ? lowering.member(layout) : lowering.in.number())));
}

void destructure(Lowering &lowering) {
  const SilValue whole = lowering.operand();
  for (const auto [index, member] : llvm::enumerate(lowering.out.layoutOf(whole.type).members))
    lowering.define(lowering.out.project(whole, member), index);
}

const Layout &enumLayout(Lowering &lowering, Ty type) {
  if (!type->isEnum()) throw Refusal("cannot read this SIL: '" + type->str() + "' is used as an enum");
  lowering.in.expect(",");
  return lowering.out.layoutOf(type);
}

void enumCase(Lowering &lowering) {
  const Ty type = lowering.valueType().type;
  const std::size_t index = lowering.member(enumLayout(lowering, type));
  const bool hasPayload = lowering.in.accept(",") && (lowering.in.sees("%") || lowering.in.sees("undef"));
  const SilValue payload = hasPayload ? lowering.operand() : SilValue();
  if (hasPayload && type->declaration->isLocal) lowering.knowledge.layouts.learnPayload(type, index, payload.type);
  lowering.define(lowering.out.makeEnum(type, index, payload.leaves));
}

void injectEnum(Lowering &lowering) {
  Emitter &out = lowering.out;
  const SilValue address = lowering.address();
  const Layout &layout = enumLayout(lowering, address.type);
  const std::size_t index = lowering.member(layout);
  out.write(out.makeEnum(address.type, index, out.read(out.project(address, layout.at(index))).leaves), address);
}

void selectEnum(Lowering &lowering) {
  Emitter &out = lowering.out;
  const SilValue subject = lowering.operand();
  std::vector<std::pair<std::size_t, SilValue>> cases;
  while (lowering.in.accept(",")) {
    std::size_t index = 0;
    if (lowering.in.acceptWord("case")) {
      index = lowering.member(out.layoutOf(subject.type));
      lowering.in.expect(":");
    } else if (!lowering.in.acceptWord("default")) {
      break;
    }
    cases.emplace_back(index, lowering.operand());
  }
  if (cases.empty()) lowering.in.fail("a case");
  SilValue chosen = cases.back().second;
  for (const auto &[index, value] : llvm::drop_end(cases)) {
    Value *isCase = out.isCase(subject, index);
    for (const auto [result, leaf] : llvm::zip(chosen.leaves, value.leaves)) result = out.select(isCase, leaf, result);
  }
  lowering.define(chosen);
}

SilValue reinterpret(Emitter &out, const SilValue &value, Ty type) {
  const Layout &from = out.layoutOf(value.type);
  const Layout &to = out.layoutOf(type);
  auto coincide = [&](const Leaf &one, const Leaf &other) {
    return one.offset == other.offset && out.module().bitsOf(one.type) == out.module().bitsOf(other.type);
  };
  if (value.leaves.size() == to.leaves.size() && llvm::equal(from.leaves, to.leaves, coincide)) {
    SilValue result = {type};
    for (const auto [leaf, part] : llvm::zip_equal(to.leaves, value.leaves))
      result.leaves.push_back(out.reinterpret(part, leaf.type));
    return result;
  }
  auto hasOwnLayout = [&](Ty side) { return side->isEnum() && out.layoutOf(side).leaves.size() > 1; };
  if (hasOwnLayout(value.type) || hasOwnLayout(type)) throw Refusal("the bits of an enum with payloads cannot be cast");
  SilValue place = addressOf(value.type, out.stackBytes(std::max(from.stride(), to.stride()), 16));
  place.memory = Memory::Any;
  out.write(value, place);
  place.type = type;
  return out.read(place);
}

/// `operand to $Type`
void conversion(Lowering &lowering) {
  lowering.in.flags();
  const SilValue value = lowering.operand();
  lowering.in.expect("to");
  lowering.in.flags();
  const Ty type = lowering.type();
  lowering.knowledge.usesWeakReferences |= type->is(Kind::Weak);
  // Array storage keeps its element type, which a release needs.
  const bool forgets = value.type->isArrayStorage() && type->isStandard("__ContiguousArrayStorageBase");
  const bool isBridged = type->name == "BridgeObject" && lowering.types.isReference(value.type);
  lowering.define(forgets || isBridged ? value : reinterpret(lowering.out, value, type));
}

void convertFunction(Lowering &lowering) {
  lowering.in.flags();
  SilValue value = lowering.rawOperand();
  lowering.in.expect("to");
  lowering.in.flags();
  value.type = lowering.type();
  lowering.define(value);
}

void metatype(Lowering &lowering) {
  // The metatype of `[Self]` and the like is not that of `Self`.
  if (lowering.in.rest().starts_with("$@thick @dynamic_self")) {
    lowering.define(lowering.type(), lowering.dynamicSelf());
    return;
  }
  const bool isThin = lowering.in.sees("$@thin");
  const Ty type = lowering.type();
  if (!type->is(Kind::Metatype)) throw Refusal("cannot read this SIL: expected a metatype");
  const Ty instance = type->arguments.front();
  if (instance->isClass() && !instance->isKeyPath() && !isThin && !instance->findOpened())
    lowering.knowledge.classes.insert(instance);
  lowering.define(type, lowering.openedIds.lookup_or(instance, lowering.out.i64(instance->id)));
}

/// `type_value $Int for count`
void typeValue(Lowering &lowering) {
  const Ty type = lowering.type();
  lowering.in.expect("for");
  lowering.define(type, lowering.out.i64(Scanner(lowering.formalType()->name).number()));
}

void vectorBase(Lowering &lowering) {
  SilValue address = lowering.address();
  if (address.type->name != "FixedArray" || address.type->arguments.empty()) lowering.in.fail("an inline array");
  address.type = address.type->arguments.back();
  lowering.define(address);
}

void swiftDerivative(Lowering &lowering) {
  lowering.define(
      {.type = lowering.types.function(), .callee = std::make_shared<Callee>(Callee::Kind::SwiftDerivative)});
}

/// A `@differentiable` function value is only the original function.
void extractFunction(Lowering &lowering) {
  if (lowering.flag("original"))
    identity(lowering);
  else
    swiftDerivative(lowering);
}

/// If empty arrays shared their storage, as they do in Swift, the analyses would take all arrays for aliases.
void copyValue(Lowering &lowering) {
  lowering.in.flags();
  const SilValue value = lowering.rawOperand();
  const bool isEmptyStorage = value.leaves.size() == 1 && value.leaf()->kind == Value::Kind::Symbol &&
                              value.leaf()->name == "swift.global._swiftEmptyArrayStorage";
  if (isEmptyStorage && lowering.instruction->opcode == "copy_value")
    lowering.define(value.type, lowering.out.allocateArray(lowering.types.tuple({}), lowering.out.i64(0)));
  else
    lowering.define(lowering.out.retain(value));
}

void releaseValue(Lowering &lowering) {
  lowering.in.flags();
  lowering.out.release(lowering.rawOperand());
}

void bridgeObject(Lowering &lowering) {
  lowering.define(lowering.types.builtin("BridgeObject"), lowering.operand().leaf());
}

void toBridgeObject(Lowering &lowering) {
  const SilValue object = lowering.operand();
  if (StringRef(object.type->name).contains("String") || !object.type->isClass())
    throw Refusal("this operation on strings is not supported");
  lowering.define(object);
}

void fromBridgeObject(Lowering &lowering) {
  const SilValue object = lowering.operand();
  lowering.in.expect("to");
  if (object.type->isClass()) {
    lowering.define({lowering.type(), object.leaves});
    return;
  }
  // No string has the library's own storage, since making that is refused, so this is never reached.
  lowering.out.trap();
  lowering.out.moveTo(lowering.out.newBlock());
  lowering.define(lowering.out.zero(lowering.type()));
}

} // namespace

void addValueRules(Rules &rules) {
  auto add = [&](Rule rule, std::initializer_list<StringRef> opcodes) {
    for (const StringRef opcode : opcodes) rules[opcode] = rule;
  };
  add(nothing, {"alloc_global", "dealloc_stack", "dealloc_stack_ref", "debug_step", "end_access", "end_borrow",
                "end_cow_mutation_addr", "end_lifetime", "extend_lifetime", "fix_lifetime", "ignored_use",
                "mark_dependence_addr", "mark_function_escape", "set_deallocating"});
  add(identity,
      {"begin_borrow", "begin_dealloc_ref", "borrowed", "copyable_to_moveonlywrapper",
       "copyable_to_moveonlywrapper_addr", "differentiable_function", "end_cow_mutation", "end_init_let_ref",
       "mark_dependence", "mark_unresolved_non_copyable_value", "move_value", "moveonlywrapper_to_copyable",
       "moveonlywrapper_to_copyable_addr", "moveonlywrapper_to_copyable_box", "unchecked_ownership_conversion"});
  add(beginAccess, {"begin_access"});
  add(dropDeinit, {"drop_deinit"});
  add(debugValue, {"debug_value", "debug_value_addr"});
  add(numberLiteral, {"integer_literal", "float_literal"});
  add(lowerBuiltin, {"builtin"});
  add(stringLiteral, {"string_literal"});
  add(aggregate, {"struct", "tuple", "vector"});
  add(projection, {"init_enum_data_addr", "struct_element_addr", "struct_extract", "tuple_element_addr",
                   "tuple_extract", "unchecked_enum_data", "unchecked_take_enum_data_addr"});
  add(destructure, {"destructure_struct", "destructure_tuple"});
  add(enumCase, {"enum"});
  add(injectEnum, {"inject_enum_addr"});
  add(selectEnum, {"select_enum", "select_enum_addr"});
  add(conversion,
      {"bridge_object_to_word", "convert_escape_to_noescape", "raw_pointer_to_ref", "ref_to_raw_pointer",
       "ref_to_unmanaged", "ref_to_unowned", "thin_to_thick_function", "unchecked_bitwise_cast", "unchecked_ref_cast",
       "unchecked_trivial_bit_cast", "unchecked_value_cast", "unmanaged_to_ref", "unowned_to_ref", "upcast"});
  add(convertFunction, {"convert_function"});
  add(metatype, {"metatype"});
  add(typeValue, {"type_value"});
  add(vectorBase, {"vector_base_addr"});
  add(swiftDerivative, {"differentiability_witness_function"});
  add(extractFunction, {"differentiable_function_extract"});
  add(copyValue, {"copy_value", "explicit_copy_value", "retain_value", "strong_retain", "unmanaged_retain_value",
                  "unowned_retain"});
  add(releaseValue, {"destroy_value", "release_value", "strong_release", "unmanaged_release_value", "unowned_release"});
  add(bridgeObject, {"value_to_bridge_object"});
  add(fromBridgeObject, {"bridge_object_to_ref"});
  add(toBridgeObject, {"ref_to_bridge_object"});
  add(lowerKeyPath, {"keypath"});
  rules["objc_method"] = [](Lowering &) { throw Refusal("Objective-C is not supported"); };
}

} // namespace irxc::sil
