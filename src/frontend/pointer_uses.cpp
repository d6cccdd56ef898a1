#include "frontend/pointer_uses.h"

#include "frontend/containers.h"
#include "frontend/pointer_copies.h"

#include <llvm/ADT/DenseSet.h>

namespace irxc {

namespace {

class Tracker {
public:
  explicit Tracker(const Module &module) : module(module) {}

  void follow(Function &function, const Value *pointer) {
    if (!derived.insert(pointer).second) return;
    for (std::size_t known = 0; known != derived.size() + slots.size();) {
      known = derived.size() + slots.size();
      walk(function, [&](Operation &operation) { visit(operation); });
    }
  }

  PointerUses uses;

private:
  void visit(Operation &operation) {
    for (const Successor &successor : operation.successors)
      for (const auto [passed, argument] : llvm::zip(successor.arguments, successor.block->arguments)) {
        if (derived.contains(passed)) derived.insert(argument);
        uses.escapes |= slots.contains(passed);
      }
    for (const auto [index, operand] : llvm::enumerate(operation.operands)) {
      if (derived.contains(operand)) usePointer(operation, index);
      if (slots.contains(operand)) useSlot(operation, index);
    }
  }

  void access(const Type &type) {
    std::uint64_t bytes = 0;
    for (const Type &leaf : flattened(type)) bytes += module.bytesOf(leaf);
    uses.widest = std::max(uses.widest, bytes);
    if (!llvm::is_contained(uses.accessed, type)) uses.accessed.push_back(type);
  }

  void usePointer(Operation &operation, unsigned index) {
    switch (operation.opcode) {
    case Opcode::PtrAdd:
      uses.indexed |= !operation.operands[1]->isZero();
      if (!operation.operands[1]->isConstant())
        uses.widestStride = std::max<std::uint64_t>(uses.widestStride, std::abs(operation.attributes.integers[0]));
      [[fallthrough]];
    case Opcode::Select:
    case Opcode::Freeze: derived.insert(operation.result()); break;
    case Opcode::ICmp: break;
    case Opcode::Load:
      uses.read = true;
      access(operation.result()->type);
      break;
    case Opcode::Store:
      if (index == 1) {
        uses.written = true;
        access(operation.operands[0]->type);
      } else if (operation.operands[1]->definedBy(Opcode::Alloca)) {
        slots.insert(operation.operands[1]);
      } else {
        uses.escapes = true;
      }
      break;
    case Opcode::MemCopy:
    case Opcode::MemMove:
    case Opcode::MemSet:
      if (const std::optional<std::int64_t> bytes = operation.operands[2]->asInteger())
        uses.widest = std::max<std::uint64_t>(uses.widest, *bytes);
      else
        uses.indexed = true;
      uses.written |= index == 0;
      uses.escapes = true;
      break;
    case Opcode::Call:
      if (Function *callee = operation.callee();
          callee && !callee->isDeclaration() && index != 0 && index <= callee->parameters.size())
        follow(*callee, callee->entry().arguments[index - 1]);
      else
        uses.escapes = true;
      break;
    default: uses.escapes = true;
    }
  }

  /// Unoptimized code keeps each variable in a stack slot.
  void useSlot(Operation &operation, unsigned index) {
    if (operation.is(Opcode::Load))
      derived.insert(operation.result());
    else if ((!operation.is(Opcode::Store) || index != 1) && !operation.is(Opcode::LifetimeStart) &&
             !operation.is(Opcode::LifetimeEnd))
      uses.escapes = true;
  }

  const Module &module;
  llvm::DenseSet<const Value *> derived;
  llvm::DenseSet<const Value *> slots;
};

PointerUses track(const Program &program, const SourceFunction &function, unsigned parameter, bool followsCopies) {
  Function &code = program.functionOf(function);
  const SourceParameter &source = function.parameters[parameter];
  if (code.isDeclaration() || source.isPath || source.passing.indirect ||
      flattened(code.parameterTypes()) != code.parameterTypes())
    return {.escapes = true};
  Tracker tracker(program.module);
  const unsigned position = source.passing.pieces[0].index;
  tracker.follow(code, code.entry().arguments[position]);
  if (followsCopies && tracker.uses.escapes)
    for (const Value *copy : copiesOf(code, position)) tracker.follow(*copy->block()->function, copy);
  // What is written through a descriptor or a container is behind the pointer that it holds.
  tracker.uses.escapes |=
      differentiatedType(*source.type).isDescriptor || containerOf(differentiatedType(*source.type));
  return tracker.uses;
}

} // namespace

PointerUses usesOf(const Program &program, const SourceFunction &function, unsigned parameter) {
  return track(program, function, parameter, /*followsCopies=*/false);
}

PointerUses usesOfCopies(const Program &program, const SourceFunction &function, unsigned parameter) {
  return track(program, function, parameter, /*followsCopies=*/true);
}

void inferPointees(Program &program, SourceFunction &function) {
  if (function.language != Language::Ir) return;
  for (const auto [index, parameter] : llvm::enumerate(function.parameters)) {
    const SourceType *pointee = pointeeOf(*parameter.type);
    if (!pointee || !pointee->isVoid()) continue;
    const PointerUses uses = usesOf(program, function, index);
    auto isLikeFirst = [&](const Type &type) { return type.isFloat() && type.bits() == uses.accessed[0].bits(); };
    if (uses.escapes || uses.accessed.empty() || !llvm::all_of(uses.accessed, isLikeFirst)) continue;
    SourceTypes &types = program.types;
    parameter.type = types.pointerTo(types.withConst(types.floating(uses.accessed[0].bits()), !uses.written));
  }
}

} // namespace irxc
