// Applies every operation's rule in program order until nothing grows.

#include "analysis/points_to.h"
#include "analysis/stored_addresses.h"

#include <numeric>

namespace irxc {

class PointsTo::Solver {
public:
  Solver(PointsTo &result, IndirectCalls indirectCalls)
      : result(result), program(result.program), objects(result.objects), cells(result.cells),
        indirectCalls(indirectCalls) {}

  void run() {
    addObject({.kind = Kind::Unknown, .escapes = true});
    write({unknown, Extent::everything()}, anywhereIn(unknown));
    for (Value *parameter : program.root.entry().arguments) addParameter(parameter);
    for (Operation *operation : program.operations) prepare(*operation);
    for (const Operation *operation : program.operations) requireWriters(*operation);
    for (const Operation *operation : program.operations)
      if (operation->is(Opcode::IntToPtr)) traceAddress(operation->operands[0], /*isEncoded=*/false);
    do {
      solve();
      // An address made from a number that the program did not derive from a pointer.
      for (const Operation *operation : program.operations)
        if (operation->is(Opcode::IntToPtr) && mayBeAddress(operation->operands[0]) &&
            result.of(operation->result()).empty())
          flow(anywhereIn(unknown), operation->result());
    } while (changed);
    findKeptByInactive();
  }

private:
  using Kind = MemoryObject::Kind;
  /// Past this many cells in one object, copies stop adding exact ones, so that a shifting copy ends.
  static constexpr std::size_t cellLimit = 256;
  /// How many pointers deep the memory of a parameter with a derivative is told apart.
  static constexpr unsigned indirectLevels = 3;

  static AddressSet anywhereIn(ObjectId object) {
    AddressSet set;
    set.insert({object, Offsets::any()});
    return set;
  }

  /// An inner derivative sums adjoints in a pointer's type where a pointer and a float may share bytes.
  static bool mayBeAddress(const Value *integer) {
    const Operation *cast = integer->definedBy(Opcode::Bitcast);
    return !integer->isConstant() && !(cast && cast->operands[0]->definedBy(Opcode::FAdd));
  }

  ObjectId addObject(MemoryObject object) {
    objects.push_back(std::move(object));
    return objects.size() - 1;
  }

  CellId write(const Access &access, const AddressSet &contents, unsigned floatBits = 0) {
    const CellId id = objects[access.object].cells.insert(access.extent, cells.size());
    if (id == cells.size()) {
      cells.push_back({access.object, access.extent, {}, floatBits});
      changed = true;
    }
    Cell &cell = cells[id];
    if (cell.floatBits != floatBits && cell.floatBits != 0) {
      cell.floatBits = 0;
      changed = true;
    }
    if (&cell.contents != &contents) changed |= cell.contents.insert(contents);
    // Any two pointers into the caller's memory may be the same pointer.
    if (!objects[access.object].isAllocated() && isSolving) changed |= storedOutside.insert(contents);
    return id;
  }

  /// Takes a copy, since `to` may be new to the table that holds `from`.
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  void flow(AddressSet from, const Value *to, Offsets moved = {}) {
    const bool isFlag = to->type.isInteger() && to->type.bits() < 8;
    if (!from.empty() && !isFlag) changed |= result.addresses[to].insert(from, moved);
  }

  void addParameter(const Value *parameter) {
    if (!parameter->type.isPointer()) return;
    const Role &role = program.derivative.parameters[parameter->index];
    ObjectId object = addObject({.kind = Kind::Parameter, .parameter = parameter->index, .role = &role});
    result.addresses[parameter].insert({object, {}});
    if (role.flat) return static_cast<void>(write({object, Extent::everything()}, {}, objects[object].flatFloatBits()));
    for (unsigned level = 0; level < (role.hasDerivative() ? indirectLevels : 1); ++level) {
      const ObjectId next = addObject({.kind = Kind::Indirect, .parameter = parameter->index, .role = &role});
      write({std::exchange(object, next), Extent::everything()}, anywhereIn(next));
    }
    write({object, Extent::everything()}, anywhereIn(object));
  }

  ObjectId objectNamed(const std::string &name) {
    if (const auto known = symbols.find(name); known != symbols.end()) return known->second;
    const Global *global = program.module.findGlobal(name);
    const ObjectId object = symbols[name] = addObject(
        {.kind = global ? Kind::Global : Kind::Code, .global = global, .function = program.module.findFunction(name)});
    if (!global) return object;
    const std::int64_t pointerBytes = program.module.pointerBits / 8;
    for (const Global::Reference &reference : global->references) {
      AddressSet target;
      target.insert({objectNamed(reference.symbol), {reference.addend, 0}});
      write({object, {{static_cast<std::int64_t>(reference.offset), 0}, pointerBytes}}, target);
    }
    if (global->constant) return object;
    objects[object].escapes = global->exported;
    objects[object].mayBeAddressed = global->exported || isAddressStored(name);
    if (objects[object].mayBeAddressed) leaked.insert({object, Offsets::any()});
    return object;
  }

  bool isAddressStored(const std::string &symbol) {
    if (!storedAddresses) storedAddresses = findStoredAddresses(program.module);
    return storedAddresses->contains(symbol);
  }

  void addConstant(const Value *constant) {
    if (constant->kind == Value::Kind::Symbol) {
      const ObjectId object = objectNamed(constant->name);
      result.addresses[constant].insert({object, {}});
    }
    for (const Value *element : constant->elements) {
      addConstant(element);
      flow(result.of(element), constant);
    }
  }

  /// See passes/differentiate/inner_runtime.cpp.
  static bool givesSlot(const Operation &operation) {
    return operation.callee() &&
           (operation.callee()->name == "irxc_rt_mirror_slot" || operation.callee()->name == "irxc_rt_global_slot");
  }

  void prepare(Operation &operation) {
    operation.forEachUse([&](const Value *use) { addConstant(use); });
    if (givesSlot(operation)) {
      if (!slots) slots = addObject({.kind = Kind::Slots, .site = &operation, .escapes = true});
      return flow(anywhereIn(*slots), operation.result());
    }
    if (operation.is(Opcode::TapePush) || operation.is(Opcode::TapeReserve))
      result.tapeWriters[operation.attributes.integers[0]].push_back(&operation);
    if (operation.is(Opcode::TapeReserve) && result.writersFor(operation).size() > 1)
      return flow(result.of(result.writersFor(operation)[0]->result()), operation.result());
    if (!operation.is(Opcode::Alloca) && !operation.is(Opcode::TapeReserve) && !calls(operation, Trait::Allocates))
      return;
    const ObjectId object =
        addObject({.kind = operation.is(Opcode::Alloca) ? Kind::Stack : Kind::Heap, .site = &operation});
    result.addresses[operation.results[0]].insert({object, {}});
  }

  void requireWriters(const Operation &reader) const {
    const bool isPop = reader.is(Opcode::TapePop);
    if (!isPop && !reader.is(Opcode::TapeRelease)) return;
    const Opcode wanted = isPop ? Opcode::TapePush : Opcode::TapeReserve;
    auto matches = [&](const Operation *writer) {
      return writer->is(wanted) &&
             (!isPop || typesOf(llvm::ArrayRef(writer->operands).drop_front()) == typesOf(reader.results));
    };
    if (!result.tapeWriters.contains(reader.attributes.integers[0]) ||
        !llvm::all_of(result.writersFor(reader), matches))
      program.refuse(reader, "this '" + reader.spelling().str() + "' has no '" + info(wanted).spelling.str() +
                                 "' of the same number and types in the differentiated code");
  }

  /// Notes the integers that `address` is computed from. One that is then shifted or added to, as a packed or a
  /// relative pointer is, may not look like an address where it is made, so it is followed through memory too.
  void traceAddress(const Value *address, bool isEncoded) {
    using enum Opcode;
    llvm::SmallVector<std::pair<const Value *, bool>> pending = {{address, isEncoded}};
    while (!pending.empty()) {
      const auto [value, encoded] = pending.pop_back_val();
      if (!value->type.isInteger() || !(encoded ? encodedAddresses : usedAsAddress).insert(value).second) continue;
      usedAsAddress.insert(value);
      changed = true;
      for (const Value *source : program.sources.lookup(value)) pending.emplace_back(source, encoded);
      const Operation *definer = value->definer;
      if (!definer || !definer->regions.empty()) continue;
      const bool decodes = llvm::is_contained({Shl, LShr, AShr, Add, Sub, Mul}, definer->opcode);
      for (const Value *operand : definer->operands) pending.emplace_back(operand, encoded || decodes);
    }
  }

  void solve() {
    isSolving = true;
    do {
      changed = false;
      for (Operation *operation : program.operations) visit(*operation);
      spreadEscapes();
    } while (changed);
  }

  void visit(Operation &operation) {
    using enum Opcode;
    Subprogram::forEachTransfer(operation, [&](Value *from, Value *to) { flow(result.of(from), to); });
    switch (operation.opcode) {
    case Load: return load(operation);
    case Store:
    case MemSet: return store(operation);
    case MemCopy:
    case MemMove: return copy(operation);
    case Call: return call(operation);
    case PtrAdd:
      if (operation.operands[0]->isZero()) flow(result.of(operation.operands[1]), operation.result(), Offsets::any());
      return flow(result.of(operation.operands[0]), operation.result(),
                  Offsets::of(operation.operands[1]) * operation.attributes.integers[0]);
    case Detach: return flow(result.of(operation.operands[0]), operation.result());
    case TapeRelease: return flow(result.of(result.writersFor(operation)[0]->result()), operation.result());
    case TapePop:
      for (const Operation *push : result.writersFor(operation))
        for (auto [from, to] : llvm::zip(llvm::drop_begin(push->operands), operation.results))
          flow(result.of(from), to);
      return;
    default: break;
    }
    if (movesBytes(operation) &&
        (!operation.has(Uniform) || operation.is(Freeze) || operation.result()->type.bits() > 64))
      for (const Value *operand : dataOperands(operation)) flow(result.of(operand), operation.result());
    else if (operation.has(Uniform) && operation.has(OnIntegers))
      arithmetic(operation);
  }

  // Sizes and counts are made from pointers all the time; only what can still be an address is followed.
  void arithmetic(const Operation &operation) {
    using enum Opcode;
    const bool isDistance = operation.is(Sub) && operation.operands[1]->definedBy(PtrToInt);
    for (const Value *target : operation.results) {
      const bool isWide = target->type.isPointer() || target->type.bits() >= program.module.pointerBits;
      const bool keepsAddress = llvm::is_contained({And, Or, Xor}, operation.opcode) ||
                                (llvm::is_contained({Add, Sub, Call}, operation.opcode) && isWide && !isDistance);
      if (!keepsAddress && !usedAsAddress.contains(target)) continue;
      for (const Value *operand : dataOperands(operation)) flow(result.of(operand), target, Offsets::any());
    }
  }

  /// The pointers that may be in an object without the program having written them there.
  AddressSet foreignContents(ObjectId id) const {
    const MemoryObject &object = objects[id];
    AddressSet contents;
    if (object.isAllocated() || object.kind == Kind::Code || (object.kind == Kind::Parameter && object.role->flat))
      return contents;
    if (object.global && object.global->constant && !object.global->external) return contents;
    if (!object.global || object.escapes) contents.insert(storedOutside);
    if (object.role) return contents;
    contents.insert({unknown, Offsets::any()});
    contents.insert(leaked);
    return contents;
  }

  void load(const Operation &operation) {
    const Type &type = operation.result()->type;
    AddressSet loaded;
    for (const Access &access : result.readBy(operation)) {
      const MemoryObject &object = objects[access.object];
      // The caller's memory holds a pointer only where one could be.
      if (!object.isAllocated() && (type.isFloat() || program.module.bitsOf(type) < program.module.pointerBits))
        continue;
      result.forEachCell(access, [&](CellId cell) {
        loaded.insert(cells[cell].contents);
        if (encodedAddresses.contains(operation.result())) changed |= encodedCells.insert(cell).second;
      });
      loaded.insert(foreignContents(access.object));
    }
    flow(std::move(loaded), operation.result());
  }

  void store(const Operation &operation) {
    const Value *stored = operation.operands[operation.is(Opcode::Store) ? 0 : 1];
    for (const Access &access : result.writtenBy(operation))
      if (encodedCells.contains(write(access, result.of(stored), stored->type.isFloat() ? stored->type.bits() : 0)))
        traceAddress(stored, /*isEncoded=*/true);
  }

  /// Where `cell`, read as part of `from`, lands in `to`.
  Extent landing(const Extent &cell, const Extent &from, const Access &to) const {
    const Offsets moved = cell.start + from.start * -1 + to.extent.start;
    if (moved.isExact() && objects[to.object].cells.size() < cellLimit) {
      const std::int64_t first = std::max(moved.base, to.extent.start.base);
      return {{first, 0},
              std::min({moved.base + cell.bytes, to.extent.start.base + to.extent.bytes, first + Extent::unbounded}) -
                  first};
    }
    if (cell.bytes >= (moved.isExact() ? Extent::unbounded : moved.stride)) return to.extent;
    return {moved.isExact() ? Offsets::every(std::gcd(cell.bytes, 8), moved.base) : moved, cell.bytes};
  }

  void copy(const Operation &operation) {
    for (const Access &to : result.writtenBy(operation)) {
      for (const Access &from : result.readBy(operation)) {
        if (const AddressSet foreign = foreignContents(from.object); !foreign.empty()) write(to, foreign);
        llvm::SmallVector<CellId> sources;
        result.forEachCell(from, [&](CellId cell) { sources.push_back(cell); });
        for (const CellId source : sources) {
          const Cell &cell = cells[source];
          const CellId target =
              write({to.object, landing(cell.extent, from.extent, to)}, cell.contents, cell.floatBits);
          result.copiedCells[&operation].insert({source, target});
          if (encodedCells.contains(target)) changed |= encodedCells.insert(source).second;
        }
      }
    }
  }

  void call(const Operation &operation) {
    if ((!operation.callee() && indirectCalls == IndirectCalls::Ignored) || givesSlot(operation)) return;
    if (operation.has(Flag::Unwind)) flow(anywhereIn(unknown), operation.results[operation.results.size() - 2]);
    switch (kindOfCall(operation)) {
    case CallKind::Arithmetic: return arithmetic(operation);
    case CallKind::Inactive: return inactiveCall(operation);
    case CallKind::Opaque: return opaqueCall(operation);
    case CallKind::Unresolved:
      if (result.of(operation.operands[0]).contains(unknown)) returnAddresses(operation, anywhereIn(unknown));
      return;
    default: return;
    }
  }

  void returnAddresses(const Operation &call, const AddressSet &targets) {
    for (const Value *value : call.returnedValues())
      if (value->type.isPointer()) flow(targets, value);
  }

  void inactiveCall(const Operation &call) {
    // A string or a stream may replace its buffer by one of its own.
    const std::int64_t handleBytes = 3 * program.module.pointerBits / 8;
    bool returnsArgument = false;
    for (auto [parameter, argument] : llvm::zip(call.callee()->parameters, call.callArguments())) {
      if (parameter.traits.has(ParameterTrait::Returned) && !call.returnedValues().empty()) {
        flow(result.of(argument), call.results[0], Offsets::any());
        returnsArgument = true;
      }
      // A string that is returned in memory is not captured either, but it is `noalias`.
      const bool isBorrowed =
          parameter.traits.has(ParameterTrait::NoCapture) && !parameter.traits.has(ParameterTrait::NoAlias);
      if (isBorrowed || parameter.traits.has(ParameterTrait::ReadOnly) || calls(call, Trait::ReadOnly) ||
          calls(call, Trait::Pure) || !argument->type.isPointer())
        continue;
      for (const Address &address : AddressSet(result.of(argument)))
        if (objects[address.object].isAllocated())
          write({address.object, {address.offsets, handleBytes}}, anywhereIn(unknown));
    }
    if (!returnsArgument) returnAddresses(call, anywhereIn(unknown));
  }

  void opaqueCall(const Operation &call) {
    AddressSet seen;
    for (const ObjectId object : result.touchedBy(call, /*writing=*/false)) seen.insert({object, Offsets::any()});
    // A function that touches no memory may still return an address in what it is given.
    if (calls(call, Trait::Pure))
      for (const Value *argument : call.callArguments()) seen.insert(result.of(argument), Offsets::any());
    for (const Value *value : call.returnedValues())
      if (usedAsAddress.contains(value) && value->type.bits() >= program.module.pointerBits) flow(seen, value);
    seen.insert({unknown, Offsets::any()});
    // Taking a global's address is no access, so even a function that is `const` may hand one out.
    seen.insert(leaked);
    returnAddresses(call, seen);
    for (const ObjectId object : result.touchedBy(call, /*writing=*/true)) write({object, Extent::everything()}, seen);
    if (calls(call, Trait::Pure) || calls(call, Trait::ReadOnly) || calls(call, Trait::ArgumentsOnly)) return;
    const Function *callee = call.callee();
    for (auto [index, argument] : llvm::enumerate(call.callArguments())) {
      if (callee && index < callee->parameters.size() &&
          callee->parameters[index].traits.has(ParameterTrait::NoCapture))
        continue;
      if (argument->type.isPointer())
        for (const Address &address : result.of(argument)) escape(address.object);
    }
    // It may call back into a function that it is given, and that may touch any global.
    if (llvm::any_of(seen, [&](const Address &address) {
          return objects[address.object].function && !objects[address.object].function->isDeclaration();
        }))
      for (ObjectId object = 0; object < objects.size(); ++object)
        if (objects[object].global) escape(object);
    hasOpaqueWriter = true;
  }

  /// An inactive function may keep what it is given, as a plan of a transform does, and write it in a later call. It
  /// may also follow the pointers that it finds in globals.
  void findKeptByInactive() {
    Values kept;
    bool hasWriter = false;
    for (const Operation *call : program.operations) {
      if (!call->is(Opcode::Call) || kindOfCall(*call) != CallKind::Inactive || calls(*call, Trait::Pure) ||
          calls(*call, Trait::ArgumentsOnly) || calls(*call, Trait::NoReturn) ||
          call->callee()->name.starts_with("irxc_rt_"))
        continue;
      hasWriter |= !calls(*call, Trait::ReadOnly);
      for (auto [parameter, argument] : llvm::zip(call->callee()->parameters, call->callArguments()))
        if (argument->type.isPointer() && !parameter.traits.has(ParameterTrait::NoCapture)) kept.push_back(argument);
    }
    if (!hasWriter) return;
    for (const MemoryObject &object : objects)
      if (object.global && object.escapes) kept.push_back(program.module.symbol(object.global->name));
    for (const ObjectId object : result.reachableFrom(kept)) objects[object].mayBeAddressed = true;
  }

  void escape(ObjectId object) { changed |= !std::exchange(objects[object].escapes, true); }

  void spreadEscapes() {
    for (ObjectId object = 0; hasOpaqueWriter && object < objects.size(); ++object) {
      if (!objects[object].escapes || objects[object].isReadOnly()) continue;
      write({object, Extent::everything()}, anywhereIn(unknown));
      result.forEachCell({object, Extent::everything()}, [&](CellId cell) {
        for (const Address &address : cells[cell].contents) escape(address.object);
      });
    }
  }

  PointsTo &result;
  const Subprogram &program;
  std::deque<MemoryObject> &objects;
  std::deque<Cell> &cells;
  IndirectCalls indirectCalls;
  llvm::StringMap<ObjectId> symbols;
  std::optional<llvm::StringSet<>> storedAddresses;
  std::optional<ObjectId> slots;
  llvm::DenseSet<const Value *> usedAsAddress;
  llvm::DenseSet<const Value *> encodedAddresses;
  llvm::DenseSet<CellId> encodedCells;
  /// Globals whose addresses may have been stored before the call.
  AddressSet leaked;
  AddressSet storedOutside;
  bool hasOpaqueWriter = false;
  bool isSolving = false;
  bool changed = false;
};

PointsTo::PointsTo(const Subprogram &program, IndirectCalls indirectCalls) : program(program) {
  Solver(*this, indirectCalls).run();
}

} // namespace irxc
