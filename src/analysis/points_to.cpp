#include "analysis/points_to.h"

namespace irxc {

static bool isArithmetic(const Operation &call) {
  auto isFloat = [](const Value *value) { return value->type.isFloat(); };
  if (!calls(call, Trait::Pure) || call.callArguments().empty() || llvm::any_of(call.operands, isFloat) ||
      llvm::any_of(call.results, isFloat))
    return false;
  // An instruction's pointer stays within its operand's object, but a function's may lead anywhere.
  const std::string &name = call.callee()->name;
  return name.starts_with("llvm.") || name.starts_with("irxc.") ||
         llvm::none_of(call.returnedValues(), [](const Value *value) { return value->type.isPointer(); });
}

CallKind kindOfCall(const Operation &call) {
  if (calls(call, Trait::Allocates)) return CallKind::Allocation;
  if (calls(call, Trait::Frees)) return CallKind::Free;
  if (Subprogram::bodyOf(call)) return CallKind::Followed;
  if (call.has(Flag::Unresolved)) return CallKind::Unresolved;
  if (calls(call, Trait::Inactive)) return CallKind::Inactive;
  return isArithmetic(call) ? CallKind::Arithmetic : CallKind::Opaque;
}

bool movesBytes(const Operation &operation) {
  using enum Opcode;
  switch (operation.opcode) {
  case Trunc:
  case ZExt:
  case SExt:
  case PtrToInt:
  case IntToPtr:
  case Bitcast:
  case Select:
  case Freeze:
  case ExtractElement:
  case InsertElement:
  case ShuffleVector: return true;
  case Shl:
  case LShr:
  case AShr: return operation.operands[1]->splat() && operation.operands[1]->splat()->bits.urem(8) == 0;
  default: return false;
  }
}

llvm::ArrayRef<Value *> dataOperands(const Operation &operation) {
  using enum Opcode;
  const llvm::ArrayRef<Value *> all = operation.operands;
  switch (operation.opcode) {
  case Call:
  case Graft:
  case Select: return all.drop_front();
  case Shl:
  case LShr:
  case AShr:
  case PtrAdd:
  case ExtractElement:
  case InsertElement: return all.drop_back();
  default: return all;
  }
}

std::int64_t bytesAccessed(const Operation &operation) {
  const Module &module = *operation.block->function->module;
  if (operation.is(Opcode::Load)) return static_cast<std::int64_t>(module.bytesOf(operation.result()->type));
  if (operation.is(Opcode::Store)) return static_cast<std::int64_t>(module.bytesOf(operation.operands[0]->type));
  const std::int64_t bytes = operation.operands[2]->asInteger().value_or(-1);
  return bytes < 0 ? Extent::unbounded : std::min(bytes, Extent::unbounded);
}

const AddressSet &PointsTo::of(const Value *value) const {
  static const AddressSet none;
  const auto found = addresses.find(value);
  return found == addresses.end() ? none : found->second;
}

static Extent extentOf(const Operation &access, const Address &address) {
  const unsigned aliasClass = access.attributes.aliasClass;
  return {address.offsets, bytesAccessed(access), aliasClass >= firstSourceAliasClass ? aliasClass : 0};
}

Accesses PointsTo::readBy(const Operation &operation) const {
  Accesses accesses;
  if (!operation.has(Reads)) return accesses;
  for (const Address &address : of(addressRead(operation)))
    accesses.push_back({address.object, extentOf(operation, address)});
  return accesses;
}

Accesses PointsTo::writtenBy(const Operation &operation) const {
  Accesses accesses;
  if (!operation.has(Writes)) return accesses;
  for (const Address &address : of(addressWritten(operation)))
    if (!objects[address.object].isReadOnly()) accesses.push_back({address.object, extentOf(operation, address)});
  return accesses;
}

void PointsTo::forEachCell(const Access &access, llvm::function_ref<void(CellId)> visit) const {
  objects[access.object].cells.forEachOverlapping(access.extent, visit);
}

CellId PointsTo::cellOf(const Access &access) const {
  CellId found = 0;
  forEachCell(access, [&](CellId cell) {
    if (cells[cell].extent == access.extent) found = cell;
  });
  return found;
}

std::vector<ObjectId> PointsTo::reachableFrom(llvm::ArrayRef<Value *> values) const {
  llvm::SetVector<ObjectId, std::vector<ObjectId>> reached;
  auto reach = [&](const AddressSet &targets) {
    for (const Address &address : targets) reached.insert(address.object);
  };
  for (const Value *value : values) reach(of(value));
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t index = 0; index < reached.size(); ++index)
    forEachCell({reached[index], Extent::everything()}, [&](CellId cell) { reach(cells[cell].contents); });
  return reached.takeVector();
}

std::vector<ObjectId> PointsTo::touchedBy(const Operation &call, bool writing) const {
  if (calls(call, Trait::Pure) || (writing && calls(call, Trait::ReadOnly))) return {};
  const Function *callee = call.callee();
  Values pointers;
  for (auto [index, argument] : llvm::enumerate(call.callArguments())) {
    if (!argument->type.isPointer() && (calls(call, Trait::Inactive) || !argument->definedBy(Opcode::PtrToInt)))
      continue;
    const bool isReadOnly =
        callee && index < callee->parameters.size() && callee->parameters[index].traits.has(ParameterTrait::ReadOnly);
    if (!writing || !isReadOnly) pointers.push_back(argument);
  }
  std::vector<ObjectId> touched = reachableFrom(pointers);
  if (writing) std::erase_if(touched, [&](ObjectId object) { return objects[object].isReadOnly(); });
  return touched;
}

} // namespace irxc
