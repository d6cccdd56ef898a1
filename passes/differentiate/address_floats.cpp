#include "passes/differentiate/address_floats.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>

namespace irxc {
namespace {

bool makesFloatOfInteger(const Operation &cast) { return cast.is(Opcode::UIToFP) || cast.is(Opcode::SIToFP); }
bool makesIntegerOfFloat(const Operation &cast) { return cast.is(Opcode::FPToUI) || cast.is(Opcode::FPToSI); }

/// By a cast, or by a call such as `llround` or Rust's saturating conversion.
bool isMadeOfFloat(const Value *integer) {
  const Operation *definer = integer->definer;
  if (!definer || !definer->is(Opcode::Call)) return definer && makesIntegerOfFloat(*definer);
  return definer->callee() && definer->callee()->isDeclaration() && definer->callArguments().size() == 1 &&
         definer->callArguments()[0]->type.isFloat();
}

/// `values`, and the integers and pointers from which they are computed without a trip through memory.
llvm::SetVector<Value *> ingredientsOf(const Subprogram &program, llvm::ArrayRef<Value *> values) {
  llvm::SetVector<Value *> found(values.begin(), values.end());
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t index = 0; index < found.size(); ++index) {
    found.insert_range(program.sources.lookup(found[index]));
    const Operation *definer = found[index]->definer;
    if (!definer || definer->is(Opcode::Load) || !definer->regions.empty()) continue;
    for (Value *operand : definer->operands)
      if (!operand->type.isFloat()) found.insert(operand);
  }
  return found;
}

/// Whether one of these integers is computed from a float, perhaps through memory.
bool dependOnFloat(const PointsTo &pointsTo, Values integers) {
  auto stores = llvm::filter_to_vector(pointsTo.program.operations, [](const Operation *store) {
    return store->is(Opcode::Store) && store->operands[0]->type.isInteger();
  });
  llvm::DenseSet<CellId> read;
  while (!integers.empty()) {
    for (const Value *part : ingredientsOf(pointsTo.program, std::exchange(integers, {}))) {
      if (isMadeOfFloat(part)) return true;
      if (const Operation *load = part->definedBy(Opcode::Load); load && part->type.isInteger())
        for (const Access &access : pointsTo.readBy(*load))
          pointsTo.forEachCell(access, [&](CellId cell) { read.insert(cell); });
    }
    llvm::erase_if(stores, [&](const Operation *store) {
      const bool isRead = llvm::any_of(pointsTo.writtenBy(*store),
                                       [&](const Access &access) { return read.contains(pointsTo.cellOf(access)); });
      if (isRead) integers.push_back(store->operands[0]);
      return isRead;
    });
  }
  return false;
}

/// Whether an address may come back from a float, by any way.
bool mayMakeAddressOfFloat(const PointsTo &pointsTo) {
  const Subprogram &program = pointsTo.program;
  auto makesWideInteger = [&](const Operation *cast) {
    return makesIntegerOfFloat(*cast) && cast->result()->type.bits() >= program.module.pointerBits;
  };
  auto makesUnknownPointer = [&](const Operation *cast) {
    return cast->is(Opcode::IntToPtr) && pointsTo.of(cast->result()).contains(PointsTo::unknown);
  };
  return llvm::any_of(program.operations, makesWideInteger) && llvm::any_of(program.operations, makesUnknownPointer);
}

/// Whether memory is used at an address that is computed from a float, and from no pointer.
bool usesAddressOfFloat(const PointsTo &pointsTo) {
  const Subprogram &program = pointsTo.program;
  Values addresses;
  for (const Operation *access : program.operations) {
    if (access->has(Reads)) addresses.push_back(addressRead(*access));
    if (access->has(Writes)) addresses.push_back(addressWritten(*access));
  }
  llvm::erase_if(addresses, [&](const Value *address) { return !pointsTo.of(address).contains(PointsTo::unknown); });
  Values numbers;
  for (const Value *part : ingredientsOf(program, addresses))
    if (const Operation *cast = part->definedBy(Opcode::IntToPtr); cast && pointsTo.of(cast->operands[0]).empty())
      numbers.push_back(cast->operands[0]);
  return !numbers.empty() && dependOnFloat(pointsTo, numbers);
}

} // namespace

// Counts often share memory with pointers, and so look like addresses. One of the two conversions must be evident.
void refuseAddressesInFloats(const ActivityAnalysis &activity) {
  const PointsTo &pointsTo = activity.pointsTo;
  const Subprogram &program = pointsTo.program;
  const bool isUsed = usesAddressOfFloat(pointsTo);
  if (!isUsed && !mayMakeAddressOfFloat(pointsTo)) return;
  // The memory may get its derivatives only by way of the float.
  const bool isAnyVaried = activity.holdsVaried({PointsTo::unknown, Extent::everything()});
  auto addressesVaried = [&](Value *integer) {
    return integer->type.isInteger() && (isAnyVaried ? !pointsTo.of(integer).empty() : activity.reachesVaried(integer));
  };
  auto exposesVaried = [&](const Operation *cast) {
    return cast->is(Opcode::PtrToInt) && addressesVaried(cast->result());
  };
  if (llvm::none_of(program.operations, exposesVaried)) return;
  for (const Operation *cast : program.operations) {
    if (!makesFloatOfInteger(*cast)) continue;
    Value *integer = cast->operands[0];
    if (isUsed ? llvm::any_of(ingredientsOf(program, integer), addressesVaried)
               : integer->definedBy(Opcode::PtrToInt) && addressesVaried(integer))
      program.refuse(*cast, "this converts the address of values that have derivatives to a float",
                     "keep it in a pointer or an integer");
  }
}

} // namespace irxc
