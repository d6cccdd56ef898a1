#include "frontend/sil/emitter.h"

#include "frontend/sil/constants.h"

namespace irxc::sil {

using llvm::ArrayRef;

Value *SilValue::leaf() const {
  if (leaves.size() != 1) throw Refusal("cannot read this SIL: expected one scalar, not '" + type->str() + "'");
  return leaves.front();
}

Types packed(const Types &results) {
  return results.size() > 1 ? Types{Type::tuple({results.begin(), results.end()})} : results;
}

Emitter::Emitter(Translator &translator, Function &function)
    : Builder(function.addEntry()), translator(translator), types(translator.types), function(function) {}

Value *Emitter::element(Ty type, Value *first, Value *index) {
  return offset(first, index, static_cast<std::int64_t>(layoutOf(type).stride()));
}

Value *Emitter::bytesOfElements(Ty type, Value *count) {
  const auto stride = static_cast<std::int64_t>(layoutOf(type).stride());
  if (!count->isConstant()) trapIf(compare(Predicate::UGt, count, i64(INT64_MAX / 4 / stride)));
  return mul(count, i64(stride));
}

Block &Emitter::newBlock(const Types &arguments) {
  Block &added = function.addBlock();
  for (const Type &type : arguments) added.addArgument(type);
  return added;
}

void Emitter::moveTo(Block &other) {
  block = &other;
  position = other.operations.end();
}

void Emitter::trap() {
  Function &stop = translator.external("llvm.trap", {}, {});
  stop.traits.set(Trait::NoReturn);
  call(stop, {});
  create(Opcode::Unreachable, {});
}

void Emitter::trapIf(Value *condition) {
  if (condition->isZero()) return;
  Block &failure = newBlock();
  Block &rest = newBlock();
  branch(condition, {&failure}, {&rest});
  moveTo(failure);
  trap();
  moveTo(rest);
}

void Emitter::when(Value *condition, Action then) {
  if (condition->isZero()) return;
  Block &taken = newBlock();
  Block &rest = newBlock();
  branch(condition, {&taken}, {&rest});
  moveTo(taken);
  then();
  branch(rest);
  moveTo(rest);
}

void Emitter::repeat(Value *count, llvm::function_ref<void(Value *)> body) {
  Block &test = newBlock({count->type});
  Block &trip = newBlock();
  Block &rest = newBlock();
  Value *index = test.arguments[0];
  branch(test, i64(0));
  moveTo(test);
  branch(compare(Predicate::SLt, index, count), {&trip}, {&rest});
  moveTo(trip);
  body(index);
  branch(test, add(index, i64(1), {Flag::NoSignedWrap}));
  moveTo(rest);
}

void Emitter::switchOnType(Value *id, ArrayRef<Ty> cases, llvm::function_ref<void(Ty)> visit, Action otherwise) {
  // The cases may be a list that grows as they are visited.
  const std::vector<Ty> fixed = cases;
  const auto known = llvm::find_if(fixed, [&](Ty type) { return id->asInteger() == type->id; });
  if (known != fixed.end() || (fixed.size() == 1 && !otherwise)) {
    visit(known != fixed.end() ? *known : fixed.front());
    return;
  }
  if (!fixed.empty() && !id->isConstant()) {
    Operation &choice = create(Opcode::Switch, id);
    choice.successors.push_back({&newBlock()});
    for (const Ty type : fixed) {
      choice.operands.push_back(i64(type->id));
      choice.successors.push_back({&newBlock()});
      moveTo(*choice.successors.back().block);
      visit(type);
    }
    moveTo(*choice.successors.front().block);
  }
  if (otherwise)
    otherwise();
  else
    trap();
}

void Emitter::whenType(Value *id, ArrayRef<Ty> cases, llvm::function_ref<void(Ty)> visit, Action otherwise) {
  Block &rest = newBlock();
  auto visitAndLeave = [&](Ty type) {
    visit(type);
    branch(rest);
  };
  auto otherwiseAndLeave = [&] {
    otherwise();
    branch(rest);
  };
  switchOnType(id, cases, visitAndLeave, otherwise ? Action(otherwiseAndLeave) : nullptr);
  moveTo(rest);
}

void Emitter::finish(ArrayRef<Value *> results) {
  if (packed(typesOf(results)) != function.results)
    throw Refusal("cannot read this SIL: the result has the wrong type");
  if (results.size() > 1)
    create(Opcode::Return, create(Opcode::Tuple, results, function.results).result());
  else
    create(Opcode::Return, results);
}

Value *Emitter::stackBytes(std::uint64_t bytes, std::uint64_t alignment) {
  Builder entry = Builder::atStart(function.entry());
  entry.location = location;
  return entry.stackSlot(size(static_cast<std::int64_t>(std::max<std::uint64_t>(bytes, 1))), alignment);
}

SilValue Emitter::temporary(Ty type) {
  const Layout &layout = layoutOf(type);
  return addressOf(type, stackBytes(layout.stride(), layout.alignment));
}

SilValue Emitter::spill(const SilValue &value) {
  const SilValue address = temporary(value.type);
  write(value, address);
  return address;
}

SilValue Emitter::zero(Ty type) const {
  SilValue value = {type};
  for (const Leaf &leaf : layoutOf(type).leaves) value.leaves.push_back(module().zero(leaf.type));
  return value;
}

static Value *pointerOf(const SilValue &address) {
  if (!address.leaf()->type.isPointer()) throw Refusal("cannot read this SIL: expected an address");
  return address.leaf();
}

unsigned Emitter::aliasClass(const SilValue &address, const Leaf &leaf) const {
  const Memory memory = address.memory.value_or(leaf.memory);
  const bool isMerged = translator.knowledge.rebindsMemory && (memory == Memory::Floats || memory == Memory::Pointers);
  return static_cast<unsigned>(isMerged ? Memory::Integers : memory);
}

/// Memory of no known kind may be unaligned too.
static std::uint64_t alignmentOf(const SilValue &address, const Leaf &leaf) {
  return address.memory == Memory::Any ? 1 : leaf.alignment;
}

SilValue Emitter::read(const SilValue &address) {
  SilValue value = {address.type};
  for (const Leaf &leaf : layoutOf(address.type).leaves)
    value.leaves.push_back(
        load(leaf.type, at(pointerOf(address), leaf.offset), alignmentOf(address, leaf), aliasClass(address, leaf)));
  return value;
}

void Emitter::write(const SilValue &value, const SilValue &address) {
  const Layout &layout = layoutOf(address.type);
  if (typesOf(value.leaves) != layout.leafTypes())
    throw Refusal("cannot read this SIL: '" + value.type->str() + "' is stored as '" + address.type->str() + "'");
  for (const auto [leaf, part] : llvm::zip_equal(layout.leaves, value.leaves))
    store(part, at(pointerOf(address), leaf.offset), alignmentOf(address, leaf), aliasClass(address, leaf));
}

SilValue Emitter::project(const SilValue &whole, const Layout::Member &member) {
  if (!whole.isAddress) {
    const std::size_t count = layoutOf(member.type).leaves.size();
    if (member.firstLeaf + count > whole.leaves.size()) throw Refusal("cannot read this SIL: expected an aggregate");
    return {member.type, Values(ArrayRef(whole.leaves).slice(member.firstLeaf, count))};
  }
  SilValue part = addressOf(member.type, at(pointerOf(whole), member.offset));
  part.memory = whole.type->isStandard("_SwiftArrayBodyStorage") ? Memory::ArrayHeader : whole.memory;
  part.field = whole.field;
  part.frozenField = whole.frozenField;
  if (member.noDerivative && !part.frozenField) part.frozenField = std::make_shared<SilValue>(part);
  return part;
}

SilValue Emitter::field(const SilValue &object, const Layout::Member &member) {
  SilValue address = project(addressOf(object.type, object.leaf()), member);
  if (object.type->declaration && object.type->declaration->file->isUser())
    address.field = (member.owner + "." + member.name).str();
  return address;
}

void Emitter::noteWrite(const SilValue &address) {
  if (!address.field.empty()) translator.knowledge.modifiedFields.insert(address.field);
  if (address.frozenField) applyNoDerivative(*this, *address.frozenField);
}

SilValue Emitter::makeEnum(Ty type, std::size_t index, ArrayRef<Value *> payload) {
  const Layout &layout = layoutOf(type);
  const Layout::Member &member = layout.at(index);
  if (typesOf(payload) != layoutOf(member.type).leafTypes())
    throw Refusal("cannot read this SIL: the case '" + member.name + "' has the wrong payload");
  SilValue value = zero(type);
  if (!layout.isNullable) value.leaves[0] = module().integer(value.leaves[0]->type, static_cast<std::int64_t>(index));
  llvm::copy(payload, value.leaves.begin() + member.firstLeaf);
  return value;
}

Value *Emitter::tagOf(const SilValue &value) {
  const Layout &layout = layoutOf(value.type);
  if (!value.type->isEnum() || layout.leaves.empty() || value.leaves.empty())
    throw Refusal("cannot read this SIL: '" + value.type->str() + "' is used as an enum");
  const Leaf &leaf = layout.leaves.front();
  Value *first = value.leaves.front();
  if (value.isAddress) first = load(leaf.type, first, alignmentOf(value, leaf), aliasClass(value, leaf));
  if (!layout.isNullable) return first;
  const Type tag = Type::integer(8);
  return first->isConstant() ? module().integer(tag, first->isZero() ? 0 : 1) : resize(isNonZero(first), tag);
}

Value *Emitter::isCase(const SilValue &value, std::size_t index) {
  Value *tag = tagOf(value);
  return compare(Predicate::Eq, tag, module().integer(tag->type, static_cast<std::int64_t>(index)));
}

} // namespace irxc::sil
