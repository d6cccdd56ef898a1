#include "frontend/pointer_uses.h"

#include "frontend/containers.h"
#include "frontend/pointer_copies.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

namespace irxc {

namespace {

class Tracker {
public:
  explicit Tracker(const Module &module) : module(module) {}

  void follow(Function &function, const Value *pointer) {
    if (derived.insert(pointer).second) settle(function);
  }

  /// Follows the pointer that `route` leads to from `start`, as far as its copies can be found.
  void followCopies(Function &function, Value *start, const Route &route) {
    if (route.empty()) follow(function, start);
    if (route.empty() && !uses.escapes) return;
    llvm::SetVector<Function *> holders;
    for (const Value *copy : copiesOf(function, start, route))
      if (derived.insert(copy).second) holders.insert(copy->block()->function);
    for (Function *holder : holders) settle(*holder);
  }

  /// If `callee` returns the pointer, follows it from each call.
  void followResults(const Function &callee) {
    if (!returning.contains(&callee) || !left.insert(&callee).second) return;
    for (Function &caller : callee.module->functions)
      walk(caller, [&](Operation &call) {
        if (!call.is(Opcode::Call) || call.callee() != &callee || call.returnedValues().empty()) return;
        followCopies(caller, call.returnedValues().front(), {});
        followResults(caller);
      });
  }

  PointerUses uses;
  /// The operations that add to it.
  llvm::SetVector<const Operation *> steps;

private:
  void settle(Function &function) {
    for (std::size_t known = 0; known != derived.size() + slots.size();) {
      known = derived.size() + slots.size();
      walk(function, [&](Operation &operation) { visit(operation); });
    }
  }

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
      steps.insert(&operation);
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
    case Opcode::Return: returning.insert(operation.block->function); [[fallthrough]];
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
  llvm::DenseSet<const Function *> returning;
  llvm::DenseSet<const Function *> left;
};

bool isFollowable(const Function &code) {
  return !code.isDeclaration() && flattened(code.parameterTypes()) == code.parameterTypes();
}

/// `route` starts at the parameter or the global that `root` does: at what it addresses, or else at its own bytes.
Tracker trackFrom(const Program &program, const SourceFunction &function, const Place &root, Route route) {
  Tracker tracker(program.module);
  Function &code = program.functionOf(function);
  if (!isFollowable(code)) return tracker;
  if (root.global) {
    tracker.followCopies(code, program.module.symbol(root.global->symbol), route);
    return tracker;
  }
  const SourceParameter &parameter = function.parameters[*root.root];
  std::int64_t offset = 0;
  if (!pointeeOf(*parameter.type) && !parameter.passing.indirect) {
    offset = route.front();
    route.erase(route.begin());
  }
  for (const Passing::Piece &piece : parameter.passing.pieces)
    if (std::cmp_equal(piece.offset, offset)) tracker.followCopies(code, code.entry().arguments[piece.index], route);
  return tracker;
}

Route routeThrough(llvm::ArrayRef<Place::Hop> hops) {
  Route route;
  for (const Place::Hop &hop : hops) route.push_back(static_cast<std::int64_t>(hop.offset));
  return route;
}

/// Where a descriptor or a container holds the address of its elements.
std::optional<std::int64_t> offsetOfData(const SourceType &type) {
  if (type.isDescriptor) return 0;
  if (const std::optional<Container> container = containerOf(type)) return container->data;
  return std::nullopt;
}

bool isOneArray(const SourceType &type) {
  return type.is(SourceType::Kind::Array) || (type.fields.size() == 1 && isOneArray(*type.fields[0].type));
}

/// The end of an array that ends a struct is as far away as the struct's neighbour. But nothing is read there, and no
/// iterator takes the step again.
bool leadsToNeighbour(const Program &program, const Operation &step, const SourceType &object) {
  Tracker beyond(program.module);
  beyond.followCopies(*step.block->function, step.result(), {});
  if (beyond.uses.widest != 0) return true;
  beyond.followResults(*step.block->function);
  // What `std::array::end` returns may seem to be read, as by `back` or after `find`.
  const bool mayBeEnd =
      isOneArray(object) && program.returnedStructBytes.lookup(step.block->function->name) != object.bytes;
  return beyond.steps.contains(&step) || (beyond.uses.widest != 0 && !mayBeEnd);
}

} // namespace

PointerUses usesOf(const Program &program, const SourceFunction &function, unsigned parameter) {
  Function &code = program.functionOf(function);
  const SourceParameter &source = function.parameters[parameter];
  if (!isFollowable(code) || source.isPath || source.passing.indirect) return {.escapes = true};
  Tracker tracker(program.module);
  tracker.follow(code, code.entry().arguments[source.passing.pieces[0].index]);
  // What is written through a descriptor or a container is behind the pointer that it holds.
  tracker.uses.escapes |= offsetOfData(differentiatedType(*source.type)).has_value();
  return tracker.uses;
}

PointerUses usesOfElements(Program &program, const SourceFunction &function, unsigned parameter) {
  const SourceParameter &source = function.parameters[parameter];
  const Place place = source.isPath ? checkPath(program, function, source.name, function.location)
                                    : Place{.type = source.type, .root = parameter};
  const std::optional<std::int64_t> data = offsetOfData(differentiatedType(*source.type));
  Route route = routeThrough(place.hops);
  if (source.isPath && !place.type->is(SourceType::Kind::Pointer)) {
    // No pointer addresses just the floats that are inside a struct.
    if (!data) return {.escapes = true};
    route.back() += *data;
  } else if (data) {
    route.push_back(*data);
  }
  return trackFrom(program, function, place, route).uses;
}

bool isUsedAsArray(const Program &program, const SourceFunction &function, const Place &place, unsigned hop) {
  const std::uint64_t bytes = place.hops[hop].object->bytes;
  const Tracker tracker = trackFrom(program, function, place, routeThrough(llvm::ArrayRef(place.hops).take_front(hop)));
  return tracker.uses.widest > bytes || llvm::any_of(tracker.steps, [&](const Operation *step) {
           const std::optional<std::int64_t> index = step->operands[1]->asInteger();
           if (std::cmp_less(std::abs(index.value_or(1) * step->attributes.integers[0]), bytes)) return false;
           return !index || leadsToNeighbour(program, *step, *place.hops[hop].object);
         });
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
