#include "passes/differentiate/shared_uses.h"

#include "ir/rewrite.h"

namespace irxc {
namespace {

bool isVariable(const MemoryObject &object) { return object.global && !object.isReadOnly(); }

const Value *movedBy(const Operation &access) {
  if (access.is(Opcode::Store)) return access.operands[0];
  return access.is(Opcode::Load) ? access.result() : nullptr;
}

Value *baseOf(Value *pointer) {
  constexpr unsigned mostSteps = 16;
  for (unsigned step = 0; step < mostSteps && pointer->definedBy(Opcode::PtrAdd); ++step)
    pointer = pointer->definer->operands[0];
  return pointer;
}

std::int64_t constantIn(const Polynomial &amount) {
  return !amount.isZero() && amount.begin()->first.empty() ? amount.begin()->second : 0;
}

} // namespace

SharedUses::SharedUses(const Analyses &known) : known(known), objects(known.pointsTo.objects) {
  if (llvm::none_of(objects, isVariable)) return;
  for (Operation *access : known.program.operations) {
    if (access->has(Reads)) note(*access, addressRead(*access), /*writes=*/false);
    if (access->has(Writes)) note(*access, addressWritten(*access), /*writes=*/true);
    followStoredParameters(*access);
  }
  traceToLoads();
}

std::vector<SharedUses::Use> SharedUses::runsOf(const Uses &uses) {
  std::vector<Use> runs;
  for (const Use &use : uses) {
    Use *last = runs.empty() ? nullptr : &runs.back();
    if (last && last->manner == use.manner && !last->isOpen && !use.isOpen && use.offset <= last->offset + last->bytes)
      last->bytes = std::max(last->bytes, use.offset + use.bytes - last->offset);
    else
      runs.push_back(use);
  }
  return runs;
}

std::optional<ObjectId> SharedUses::callersBlockAt(const Value *pointer) const {
  for (const Address &address : known.pointsTo.of(pointer))
    if (objects[address.object].kind == MemoryObject::Kind::Indirect) return address.object;
  return std::nullopt;
}

std::optional<ObjectId> SharedUses::globalLeadingTo(Value *pointer) const {
  while (const Operation *load = pointer->definedBy(Opcode::Load)) pointer = baseOf(load->operands[0]);
  if (pointer->kind != Value::Kind::Symbol) return std::nullopt;
  const ObjectId object = known.pointsTo.of(pointer).begin()->object;
  return isVariable(objects[object]) ? std::optional(object) : std::nullopt;
}

std::int64_t SharedUses::stepOf(const Visit &visit) {
  const Operation *loop = visit.access->block->parent;
  if (!loop || !loop->is(Opcode::For) || bytesAccessed(*visit.access) == Extent::unbounded) return 0;
  const auto parts = polynomials.of(visit.pointer).splitBy(loop->body().arguments[0]);
  auto varies = [&](const Value *atom) { return encloses(loop->body(), atom->block()); };
  return parts && !parts->second.mentions(varies) ? parts->first.asConstant().value_or(0) : 0;
}

SharedUses::Manner SharedUses::mannerOf(const Operation &access, const AddressSet &targets, bool writes) const {
  const bool isLinear = known.activity.isLinear(access);
  const Value *moved = movedBy(access);
  auto isNew = [&](const Address &target) { return objects[target.object].isAllocated(); };
  return {.mayBeFloats = !moved || moved->type.isFloat() || isLinear,
          .mayBeOthers = !moved || !moved->type.isFloat(),
          .writes = writes,
          .writesDerivatives = writes && isLinear,
          .mayBeInNewBlock = llvm::any_of(targets, isNew)};
}

bool SharedUses::copiesParameter(const Operation &write) const {
  const Operation *read = write.is(Opcode::Store) ? write.operands[0]->definer : &write;
  return read && llvm::any_of(known.pointsTo.readBy(*read), [&](const Access &part) {
           return objects[part.object].kind == MemoryObject::Kind::Parameter;
         });
}

void SharedUses::note(Operation &access, Value *pointer, bool writes) {
  const AddressSet &targets = known.pointsTo.of(pointer);
  if (llvm::all_of(targets, [&](const Address &target) { return objects[target.object].isAllocated(); })) return;
  const Manner manner = mannerOf(access, targets, writes);
  // A pointer from a global seems to address every global that others can name.
  if (targets.contains(PointsTo::unknown)) return noteHeld(access, pointer, manner);
  const std::int64_t bytes = bytesAccessed(access);
  auto useAt = [&](std::int64_t offset, bool isExact) {
    return isExact && bytes < Extent::unbounded ? Use{manner, false, offset, bytes} : Use{manner, true, offset};
  };
  Value *base = baseOf(pointer);
  const Polynomial distance = polynomials.of(pointer) - polynomials.of(base);
  std::int64_t offset = constantIn(distance);
  // As in `x[i - 1]`, which is not before `x`.
  if (llvm::any_of(distance, [](const auto &term) { return !term.first.empty() && term.second > 0; }))
    offset = std::max<std::int64_t>(offset, 0);
  if (manner.mayBeFloats && callersBlockAt(base))
    ofPointers[base].insert(useAt(offset, distance.asConstant().has_value()));
  for (const auto &[id, offsets] : targets) {
    const MemoryObject &object = objects[id];
    if (!isVariable(object) && (object.kind != MemoryObject::Kind::Parameter || object.role->isolated)) continue;
    const std::int64_t least = std::max<std::int64_t>(constantIn(polynomials.of(pointer)), 0);
    const Use use = useAt(offsets.isExact() ? offsets.base : least, offsets.isExact());
    ofObjects[id].insert(use);
    if (use.isOpen && targets.size() == 1) visits.push_back({&access, pointer, manner, id});
  }
}

void SharedUses::noteHeld(Operation &access, Value *pointer, const Manner &manner) {
  Value *held = baseOf(pointer);
  const std::optional<ObjectId> global = held->definedBy(Opcode::Load) ? globalLeadingTo(held) : std::nullopt;
  // A function that starts by copying its argument to a global's array may rightly be given that array.
  if (!global || !manner.mayBeFloats || (manner.writes && copiesParameter(access))) return;
  const std::optional<std::int64_t> offset = (polynomials.of(pointer) - polynomials.of(held)).asConstant();
  if (const std::int64_t bytes = bytesAccessed(access); offset && bytes < Extent::unbounded)
    ofHeld[held].insert({manner, false, *offset, bytes});
  else
    visits.push_back({&access, pointer, manner, *global, held});
}

/// Accesses come in the order of the program.
void SharedUses::followStoredParameters(const Operation &access) {
  const Value *moved = movedBy(access);
  if (!moved || moved->type != Type::pointer()) return;
  const AddressSet &places = known.pointsTo.of(access.operands.back());
  if (places.size() != 1) return;
  const auto &[object, offsets] = *places.begin();
  if (!offsets.isExact() || !isVariable(objects[object])) return;
  std::vector<const Operation *> &stores = storesOfParameters[{object, offsets.base}];
  if (access.is(Opcode::Load)) {
    for (const Operation *store : stores)
      if (encloses(*store->block, access.block)) storedBefore[moved] = store->operands[0];
    return;
  }
  const AddressSet &targets = known.pointsTo.of(moved);
  auto isParameter = [&](const Address &target) {
    return objects[target.object].kind == MemoryObject::Kind::Parameter;
  };
  if (llvm::any_of(targets, isParameter) && !targets.contains(PointsTo::unknown)) stores.push_back(&access);
}

/// Hands the uses of each pointer back to those that it may be made from.
void SharedUses::traceToLoads() {
  auto pending = llvm::to_vector(llvm::make_first_range(ofPointers));
  while (!pending.empty()) {
    Value *pointer = pending.pop_back_val();
    Values origins = known.program.sources.lookup(pointer);
    if (const Operation *definer = pointer->definer; definer && (definer->is(Opcode::PtrAdd) || movesBytes(*definer)))
      llvm::append_range(origins, dataOperands(*definer));
    Uses opened;
    for (const Use &use : ofPointers[pointer]) opened.insert({use.manner, true, std::min<std::int64_t>(use.offset, 0)});
    for (Value *origin : origins) {
      if (!callersBlockAt(origin)) continue;
      Uses &uses = ofPointers[origin];
      const std::size_t before = uses.size();
      uses.insert(opened.begin(), opened.end());
      if (uses.size() > before) pending.push_back(origin);
    }
  }
}

} // namespace irxc
