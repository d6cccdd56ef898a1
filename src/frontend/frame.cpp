#include "frontend/frame.h"

namespace irxc {

namespace {

/// More than this goes on the heap.
constexpr std::uint64_t largestStackBuffer = 4096;
/// The same, where only the run knows the size.
constexpr std::uint64_t smallBuffer = 128;
/// The widest register that may hold the last bytes of a value, and so reach past its end.
constexpr std::uint64_t widestPiece = 16;

void appendLeaves(Builder &builder, Value *value, Values &leaves) {
  if (!value->type.isTuple()) {
    leaves.push_back(value);
    return;
  }
  for (const auto [index, type] : llvm::enumerate(value->type.elements())) {
    const Attributes path = {.integers = {static_cast<std::int64_t>(index)}};
    appendLeaves(builder, builder.create(Opcode::TupleGet, value, type, path).result(), leaves);
  }
}

Values unpack(Builder &builder, llvm::ArrayRef<Value *> values) {
  Values leaves;
  for (Value *value : values) appendLeaves(builder, value, leaves);
  return leaves;
}

/// Values of `types`, made of the first of `leaves`, which are then dropped.
Values pack(Builder &builder, llvm::ArrayRef<Type> types, llvm::ArrayRef<Value *> &leaves) {
  Values values;
  for (const Type &type : types)
    values.push_back(type.isTuple()
                         ? builder.create(Opcode::Tuple, pack(builder, type.elements(), leaves), type).result()
                         : leaves.consume_front());
  return values;
}

Value *convert(Builder &builder, Value *value, const Type &type) {
  return value->type.isInteger() && type.isInteger() ? builder.resize(value, type) : builder.reinterpret(value, type);
}

/// A flag takes a whole byte in memory.
Type storedType(const Type &type) { return type == Type::boolean() ? Type::integer(8) : type; }

Function &startFunction(Program &program, SourceFunction &signature, Convention convention, const Function &like) {
  const AbiSignature abi = assignPassing(signature, convention, program.types.pointerBytes);
  const bool isExported = convention == Convention::C;
  Function &function = program.addFunction(signature.symbol, abi, like, isExported);
  if (!isExported) function.sourceName = like.displayName();
  return function;
}

} // namespace

Frame::Frame(Program &program, SourceFunction &signature, Convention convention, const Function &like)
    : Frame(program, signature, startFunction(program, signature, convention, like)) {}

Frame::Frame(Program &program, const SourceFunction &signature, Function &function)
    : program(program), function(function), builder(function.addEntry()), signature(signature) {
  builder.location = function.location;
  if (function.has(Trait::StrictFP)) builder.constraint = Constraint{.exceptions = Exceptions::Ignore};
  parameterLeaves = unpack(builder, function.entry().arguments);
  for (const SourceParameter &parameter : signature.parameters) {
    for (const Passing::Piece &piece : parameter.passing.pieces) parameterLeaves[piece.index]->name = parameter.name;
    const bool needsRoom = !parameter.type->isScalar() && !parameter.passing.indirect;
    arguments.push_back(gather(builder, *parameter.type, parameter.passing, parameterLeaves,
                               needsRoom ? slot(*parameter.type) : nullptr));
  }
}

Value *Frame::stackBytes(std::uint64_t bytes, std::uint64_t alignment) {
  Builder start = Builder::atStart(function.entry());
  start.location = function.location;
  return start.stackSlot(start.size(static_cast<std::int64_t>(std::max<std::uint64_t>(bytes, 1))), alignment);
}

Value *Frame::slot(const SourceType &type) { return stackBytes(type.bytes, type.alignment); }

Value *Frame::zeroedSlot(const SourceType &type) {
  Value *address = slot(type);
  builder.clear(address, builder.size(static_cast<std::int64_t>(type.bytes)));
  return address;
}

Value *Frame::spill(Builder &at, const SourceType &type, Value *value) {
  Value *address = slot(type);
  storeValue(at, type, value, address);
  return address;
}

Value *Frame::allocate(Value *count, const SourceType &element) {
  const std::uint64_t bytes = std::max<std::uint64_t>(element.bytes, 1);
  if (const auto known = count->asInteger(); known && std::cmp_less_equal(*known, largestStackBuffer / bytes))
    return zeroedSlot({.bytes = *known * bytes, .alignment = std::max(element.alignment, widestPiece)});

  // The source may count on its memory being aligned for any vector, and calloc's is not.
  const auto alignment = static_cast<std::int64_t>(std::max<std::uint64_t>(element.alignment, 64));
  const Type size = program.module.sizeType();
  if (workspace) {
    const Values arguments = {workspace, builder.resize(count, size), builder.size(static_cast<std::int64_t>(bytes))};
    return builder.call(program.library("irxc_rt_workspace", typesOf(arguments), {Type::pointer()}, {}), arguments)
        .result();
  }
  const Function &calloc =
      program.library("calloc", {size, size}, {Type::pointer()}, {Trait::Allocates, Trait::ArgumentsOnly});
  Value *padded =
      builder.add(builder.resize(count, size), builder.size(1 + (alignment - 1) / static_cast<std::int64_t>(bytes)));
  Value *fits = builder.compare(Predicate::ULe, count, builder.i64(static_cast<std::int64_t>(smallBuffer / bytes)));
  auto onStack = [&](Builder &at) {
    Value *room = stackBytes(smallBuffer, alignment);
    at.clear(room, at.size(smallBuffer));
    return Values{program.module.zero(room->type), room};
  };
  auto onHeap = [&](Builder &at) {
    Value *block = at.call(calloc, {padded, at.size(static_cast<std::int64_t>(bytes))}).result();
    Value *negated = at.sub(at.size(0), at.cast(Opcode::PtrToInt, block, size));
    return Values{block, at.offset(block, at.apply(Opcode::And, {negated, at.size(alignment - 1)}))};
  };
  const Operation &choice = builder.ifThen(fits, onStack, onHeap);
  Value *room = choice.results[1];
  failIf(builder.compare(Predicate::Eq, room, program.module.zero(room->type)), "out of memory");
  heapBlocks.push_back(choice.results[0]);
  return room;
}

void Frame::useWorkspace() {
  workspace = builder.call(program.library("irxc_rt_workspace_begin", {}, {Type::pointer()}, {}), {}).result();
  heapBlocks.push_back(workspace);
}

Value *Frame::resultAddress() {
  if (!signature.result || signature.result->isScalar()) return nullptr;
  if (signature.resultPassing.indirect) return parameterLeaves[signature.resultPassing.pieces[0].index];
  if (!ownResult) ownResult = slot(*signature.result);
  return ownResult;
}

static bool overruns(const Module &module, const SourceType &type, const Passing &passing, const Types &types) {
  return llvm::any_of(passing.pieces,
                      [&](auto piece) { return piece.offset + module.bytesOf(types[piece.index]) > type.bytes; });
}

Value *Frame::gather(Builder &at, const SourceType &type, const Passing &passing, llvm::ArrayRef<Value *> leaves,
                     Value *to) {
  if (passing.indirect) return loadValue(at, type, leaves[passing.pieces[0].index]);
  if (type.isScalar()) return convert(at, leaves[passing.pieces[0].index], irTypeOf(type));
  Value *room = overruns(program.module, type, passing, typesOf(leaves)) ? stackBytes(type.bytes + widestPiece, 1) : to;
  for (const Passing::Piece &piece : passing.pieces) {
    Value *leaf = leaves[piece.index];
    at.store(at.cast(Opcode::ZExt, leaf, storedType(leaf->type)),
             at.offset(room, at.size(static_cast<std::int64_t>(piece.offset))), 1);
  }
  if (room != to) storeValue(at, type, room, to);
  return to;
}

void Frame::scatter(Builder &at, const SourceType &type, const Passing &passing, Value *value, const Types &types,
                    Values &leaves) {
  if (passing.pieces.empty()) return;
  const unsigned first = passing.pieces[0].index;
  if (passing.indirect) {
    leaves[first] = type.isNonTrivial ? value : spill(at, type, value);
  } else if (type.isScalar()) {
    leaves[first] = convert(at, value, types[first]);
  } else {
    Value *room = overruns(program.module, type, passing, types) ? stackBytes(type.bytes + widestPiece, 1) : value;
    if (room != value) storeValue(at, type, value, room);
    for (const Passing::Piece &piece : passing.pieces) {
      Value *address = at.offset(room, at.size(static_cast<std::int64_t>(piece.offset)));
      leaves[piece.index] =
          at.cast(Opcode::Trunc, at.load(storedType(types[piece.index]), address, 1), types[piece.index]);
    }
  }
}

Values Frame::call(Builder &at, const Function &callee, llvm::ArrayRef<Value *> leaves) {
  Operation &call = at.call(callee, pack(at, callee.parameterTypes(), leaves));
  if (!heapBlocks.empty() && !callee.has(Trait::NoUnwind)) {
    call.attributes.flags.set(Flag::Unwind);
    Value *unwound = call.addResult(Type::boolean(), "unwound");
    Values passed = {call.addResult(Type::pointer(), "exception"), call.addResult(Type::integer(32), "selector")};
    passed.append(heapBlocks);
    Block &cleanUp = function.addBlock("clean_up");
    for (const Value *value : passed) cleanUp.addArgument(value->type, value->name);
    Builder leaving = at.into(cleanUp);
    freeAll(leaving, cleanUp.arguments.all().drop_front(2));
    leaving.create(Opcode::Resume, cleanUp.arguments.all().take_front(2));

    Operation &test = at.create(Opcode::If, unwound);
    at.into(test.addRegion()).branch(cleanUp, passed);
    at.into(test.addRegion()).create(Opcode::Yield, {});
  }
  return unpack(at, call.returnedValues());
}

Value *Frame::call(Builder &at, const SourceFunction &callee, llvm::ArrayRef<Value *> values, Value *resultAt) {
  const Function &target = program.functionOf(callee);
  const Types types = flattened(target.parameterTypes());
  Values leaves(types.size());
  for (const auto [parameter, value] : llvm::zip_equal(callee.parameters, values))
    scatter(at, *parameter.type, parameter.passing, value, types, leaves);
  const Passing &passing = callee.resultPassing;
  if (passing.indirect) leaves[passing.pieces[0].index] = resultAt ? resultAt : slot(*callee.result);
  const Values results = call(at, target, leaves);
  if (!callee.result) return nullptr;
  return gather(at, *callee.result, passing, passing.indirect ? leaves : results, resultAt);
}

void Frame::failIf(Value *condition, const std::string &message) {
  const std::string text = function.displayName() + ": " + message + "\n";
  const Global &global = program.module.addGlobal(
      {.name = program.freeName(function.name + ".message"), .bytes = text.size(), .constant = true, .contents = text});
  const Type size = program.module.sizeType();
  const Type descriptor = Type::integer(32);
  constexpr int standardError = 2;

  Block &failure = function.addBlock("fail");
  Builder failing = builder.into(failure);
  failing.call(
      program.library("write", {descriptor, Type::pointer(), size}, {size}, {Trait::Inactive, Trait::ArgumentsOnly}),
      {program.module.integer(descriptor, standardError), program.module.symbol(global.name),
       failing.size(static_cast<std::int64_t>(text.size()))});
  failing.call(program.library("abort", {}, {}, {Trait::NoReturn, Trait::Inactive}), {});
  failing.create(Opcode::Unreachable, {});

  Operation &test = builder.create(Opcode::If, condition);
  builder.into(test.addRegion()).branch(failure);
  builder.into(test.addRegion()).create(Opcode::Yield, {});
}

void Frame::freeAll(Builder &at, llvm::ArrayRef<Value *> blocks) {
  for (const auto [block, own] : llvm::zip_equal(blocks, heapBlocks))
    at.call(own == workspace ? program.library("irxc_rt_workspace_end", {Type::pointer()}, {}, {})
                             : program.library("free", {Type::pointer()}, {}, {Trait::Frees, Trait::ArgumentsOnly}),
            block);
}

void Frame::finish(Value *result) {
  freeAll(builder, heapBlocks);
  const Types types = flattened(function.results);
  Values leaves(types.size());
  if (result && !signature.resultPassing.indirect)
    scatter(builder, *signature.result, signature.resultPassing, result, types, leaves);
  llvm::ArrayRef<Value *> rest = leaves;
  builder.create(Opcode::Return, pack(builder, function.results, rest));
}

Value *loadValue(Builder &builder, const SourceType &type, Value *address) {
  if (!type.isScalar()) return address;
  return builder.cast(Opcode::Trunc, builder.load(storedType(irTypeOf(type)), address, 1), irTypeOf(type));
}

void storeValue(Builder &builder, const SourceType &type, Value *value, Value *address) {
  if (type.isScalar())
    builder.store(builder.cast(Opcode::ZExt, value, storedType(value->type)), address, 1);
  else
    builder.copy(address, value, builder.size(static_cast<std::int64_t>(type.bytes)));
}

Value *addressIn(Builder &builder, const SourceType &type, Value *value) {
  return type.isSlice ? builder.load(Type::pointer(), value, 1) : value;
}

} // namespace irxc
