#include "ir/verifier/operation_rules.h"

#include "ir/text/spelling.h"

#include <llvm/ADT/DenseSet.h>

namespace irxc {
namespace {

using enum Opcode;

EnumSet<Flag> allowedFlags(Opcode opcode) {
  switch (opcode) {
  case Add:
  case Sub:
  case Mul:
  case Shl:
  case Trunc: return {Flag::NoSignedWrap, Flag::NoUnsignedWrap};
  case PtrAdd: return {Flag::NoSignedWrap, Flag::NoUnsignedWrap, Flag::InBounds};
  case SDiv:
  case UDiv:
  case LShr:
  case AShr: return {Flag::Exact};
  case Or: return {Flag::Disjoint};
  case ZExt:
  case UIToFP: return {Flag::NonNegative};
  case Load:
  case Store:
  case MemCopy:
  case MemMove:
  case MemSet: return {Flag::Volatile};
  case FCmp: return {Flag::Signalling};
  case Math: return {Flag::SetsErrno};
  case Call: return {Flag::Unwind, Flag::Unresolved};
  default: return {};
  }
}

class OperationRules {
public:
  explicit OperationRules(const Operation &operation)
      : operation(operation), attributes(operation.attributes), function(*operation.block->function),
        module(*function.module) {}

  void check() const {
    checkCounts();
    checkAttributes();
    if (operation.has(OnIntegers)) require(result().isInteger(), "must give an integer");
    if (operation.has(OnFloats)) require(result().isFloat(), "must give a float");
    if (operation.has(Uniform))
      for (std::size_t index = 0; index < operation.operands.size(); ++index) requireOperand(index, result());
    if (operation.has(Cast)) checkCast();
    if (operation.has(Terminator)) checkTerminator();
    checkValueOperation();
    checkMemoryOperation();
  }

private:
  [[noreturn]] void fail(const std::string &message) const {
    throw InvalidIr("'" + operation.spelling().str() + "' " + message, function, &operation);
  }

  void require(bool holds, const char *message) const {
    if (!holds) fail(message);
  }

  const Type &operand(std::size_t index) const { return operation.operands[index]->type; }
  const Type &result() const { return operation.result()->type; }

  void requireCount(std::size_t found, std::size_t wanted, const char *noun) const {
    if (found != wanted)
      fail("needs " + std::to_string(wanted) + " " + noun + (wanted == 1 ? "" : "s") + ", not " +
           std::to_string(found));
  }

  void requireOperand(std::size_t index, bool holds, llvm::StringRef wanted) const {
    if (!holds)
      fail("needs " + wanted.str() + " as operand " + std::to_string(index + 1) + ", not " + operand(index).str());
  }

  void requireOperand(std::size_t index, const Type &type) const {
    if (operand(index) != type) requireOperand(index, false, type.str());
  }

  void requireScalarInteger(std::size_t index) const {
    requireOperand(index, operand(index).isInteger() && !operand(index).isVector(), "an integer");
  }

  void requireResult(const Type &type) const {
    if (result() != type) fail("gives " + type.str() + " here, not " + result().str());
  }

  void requireTypes(llvm::ArrayRef<Value *> values, llvm::ArrayRef<Type> types, const char *what) const {
    if (!std::ranges::equal(values, types, {}, &Value::type))
      fail(std::string("needs ") + what + " " + describe(types) + ", not " + describe(typesOf(values)));
  }

  std::size_t successorCount() const {
    if (operation.is(Switch)) return operation.operands.size();
    if (operation.is(CondBr)) return 2;
    return operation.is(Br) ? 1 : 0;
  }

  void checkCounts() const {
    const OpcodeInfo &row = info(operation.opcode);
    if (row.operands != OpcodeInfo::anyCount) requireCount(operation.operands.size(), row.operands, "operand");
    if (row.results != OpcodeInfo::anyCount) requireCount(operation.results.size(), row.results, "result");
    if (llvm::is_contained({Call, Switch, For, Repeat, TapePush}, operation.opcode))
      require(!operation.operands.empty(), "needs an operand");
    requireCount(operation.successors.size(), successorCount(), "successor");
    requireCount(operation.regions.size(), operation.is(If) ? 2 : static_cast<int>(operation.isLoop()), "region");
  }

  void checkAttributes() const {
    const EnumSet<Flag> allowed = allowedFlags(operation.opcode);
    for (const auto [index, word] : llvm::enumerate(spelling::flags))
      if (const auto flag = static_cast<Flag>(index); operation.has(flag) && !allowed.has(flag))
        fail("cannot be '" + word.str() + "'");
    if (operation.has(Flag::Unwind))
      requireTypes(operation.results.all().take_back(3), {Type::boolean(), Type::pointer(), Type::integer(32)},
                   "as its last results");
    if (attributes.fastMath.any() && !operation.canCarryFastMath())
      fail(operation.has(CarriesFastMath) ? "carries fast-math flags only if it gives floats"
                                          : "cannot carry fast-math flags");
    require(!attributes.constraint || operation.has(Constrainable), "cannot be constrained");
    require(attributes.alignment == 0 || isAlignment(attributes.alignment),
            "needs an alignment that is a power of two, at most 2^32");
  }

  bool isValidCast(const Type &from, const Type &to) const {
    if (operation.is(Bitcast))
      return from.isPointer() || to.isPointer() ? from == to : module.bitsOf(from) == module.bitsOf(to);
    if (from.lanes() != to.lanes()) return false;
    switch (operation.opcode) {
    case Trunc: return from.isInteger() && from.bits() > to.bits();
    case ZExt:
    case SExt: return from.isInteger() && from.bits() < to.bits();
    case FPTrunc: return from.isFloat() && from.bits() > to.bits();
    case FPExt: return from.isFloat() && from.bits() < to.bits();
    case FPToSI:
    case FPToUI: return from.isFloat();
    case PtrToInt: return from.isPointer();
    case IntToPtr: return from.isInteger() && to.isPointer();
    default: return from.isInteger();
    }
  }

  void checkCast() const {
    if (operand(0).isTuple() || result().isTuple() || !isValidCast(operand(0), result()))
      fail("cannot turn " + operand(0).str() + " into " + result().str());
  }

  void checkComparison() const {
    const bool onFloats = operation.is(FCmp);
    require(onFloats == (attributes.predicate < Predicate::Eq), "has a predicate of the wrong kind");
    requireOperand(0, onFloats ? operand(0).isFloat() : operand(0).isInteger() || operand(0).isPointer(),
                   onFloats ? "a float" : "an integer or a pointer");
    requireOperand(1, operand(0));
    requireResult(Type::boolean().withLanes(operand(0).lanes()));
  }

  void checkMath() const {
    const llvm::StringRef kinds = info(attributes.math).operands;
    requireCount(operation.operands.size(), kinds.size(), "operand");
    const bool scalarInteger = attributes.math == MathFunction::Powi;
    for (const auto [index, kind] : llvm::enumerate(kinds))
      requireOperand(index, kind == 'f' ? result() : Type::integer(32).withLanes(scalarInteger ? 0 : result().lanes()));
  }

  void checkLanes() const {
    requireOperand(0, operand(0).isVector(), "a vector");
    if (operation.is(ShuffleVector)) {
      requireOperand(1, operand(0));
      require(!attributes.integers.empty(), "needs a mask, such as [1, 0]");
      const auto lanes = static_cast<std::int64_t>(operand(0).lanes());
      for (const std::int64_t lane : attributes.integers)
        require(lane >= -1 && lane < 2 * lanes, "has a mask that names a lane that its operands lack");
      requireResult(operand(0).withLanes(attributes.integers.size()));
      return;
    }
    requireScalarInteger(operation.operands.size() - 1);
    if (operation.is(InsertElement)) requireOperand(1, operand(0).scalar());
    requireResult(operation.is(InsertElement) ? operand(0) : operand(0).scalar());
  }

  const Type &memberAtPath() const {
    require(!attributes.integers.empty(), "needs a path, such as [0]");
    const Type *type = &operand(0);
    for (const std::int64_t index : attributes.integers) {
      if (static_cast<std::uint64_t>(index) >= type->elements().size())
        fail("names member " + std::to_string(index) + ", which " + type->str() + " lacks");
      type = &type->elements()[index];
    }
    return *type;
  }

  void checkCall() const {
    requireOperand(0, Type::pointer());
    const Function *callee = operation.callee();
    if (!callee) return;
    llvm::ArrayRef<Value *> arguments = operation.callArguments();
    if (callee->has(Trait::Variadic)) arguments = arguments.take_front(callee->parameters.size());
    const std::string name = "for @" + callee->name;
    requireTypes(arguments, callee->parameterTypes(), (name + " the arguments").c_str());
    requireTypes(operation.returnedValues(), callee->results, (name + " the results").c_str());
  }

  void checkLoop() const {
    const Type index = Type::integer(64);
    if (operation.is(For)) requireOperand(0, index);
    Types types = typesOf(operation.operands);
    if (operation.is(Loop)) types.insert(types.begin(), index);
    requireTypes(operation.body().arguments, types, "the index and carried values");
    requireTypes(operation.results, llvm::ArrayRef(types).drop_front(operation.is(For) ? 1 : 0), "the results");
  }

  void checkValueOperation() const {
    switch (operation.opcode) {
    case ICmp:
    case FCmp: checkComparison(); break;
    case Math: checkMath(); break;
    case Select:
      requireOperand(0, Type::boolean().withLanes(operand(0).isVector() ? result().lanes() : 0));
      requireOperand(1, result());
      requireOperand(2, result());
      break;
    case ExtractElement:
    case InsertElement:
    case ShuffleVector: checkLanes(); break;
    case Tuple:
      require(result().isTuple(), "must give a tuple");
      requireTypes(operation.operands, result().elements(), "the operands");
      break;
    case TupleGet: requireResult(memberAtPath()); break;
    case TupleSet:
      requireOperand(1, memberAtPath());
      requireResult(operand(0));
      break;
    case Call: checkCall(); break;
    case If:
      requireOperand(0, Type::boolean());
      for (const Block &region : operation.regions)
        require(region.arguments.empty(), "has no arguments in its regions");
      break;
    case For:
    case Loop: checkLoop(); break;
    default: break;
    }
  }

  void checkPointerAddition() const {
    requireCount(attributes.integers.size(), 1, "scale in brackets");
    const unsigned lanes = std::max(operand(0).lanes(), operand(1).lanes());
    requireOperand(0, Type::pointer().withLanes(operand(0).isVector() ? lanes : 0));
    requireOperand(1, module.sizeType().withLanes(operand(1).isVector() ? lanes : 0));
    requireResult(Type::pointer().withLanes(lanes));
  }

  void checkMemoryOperation() const {
    const Type pointer = Type::pointer();
    switch (operation.opcode) {
    case Alloca:
      requireScalarInteger(0);
      requireResult(pointer);
      break;
    case PtrAdd: checkPointerAddition(); break;
    case Load:
      requireOperand(0, pointer);
      require(!result().isTuple(), "cannot give a tuple, which has no layout");
      break;
    case Store:
      require(!operand(0).isTuple(), "cannot take a tuple, which has no layout");
      requireOperand(1, pointer);
      break;
    case MemCopy:
    case MemMove:
    case MemSet:
      requireOperand(0, pointer);
      requireOperand(1, operation.is(MemSet) ? Type::integer(8) : pointer);
      requireScalarInteger(2);
      break;
    case TapeReserve:
    case TapeRelease:
      requireResult(pointer);
      requireScalarInteger(1);
      require(attributes.integers.size() == 1 || (attributes.integers.size() == 2 && attributes.integers[1] == 1),
              "needs one number in brackets, such as [0], or [0, 1] if its block is parked");
      requireOperand(0, pointer);
      break;
    case TapePush:
    case TapePop:
      require(attributes.integers.size() == 1, "needs one number in brackets, such as [0]");
      [[fallthrough]];
    case LifetimeStart:
    case LifetimeEnd: requireOperand(0, pointer); break;
    default: break;
    }
  }

  void checkSwitch() const {
    requireScalarInteger(0);
    llvm::DenseSet<const Value *> cases;
    for (std::size_t index = 1; index < operation.operands.size(); ++index) {
      requireOperand(index, operand(0));
      require(operation.operands[index]->kind == Value::Kind::Bits, "needs constants as its cases");
      require(cases.insert(operation.operands[index]).second, "has a case twice");
    }
  }

  void checkEndOfRegion(const Operation &parent) const {
    if (parent.is(If) && operation.is(Br)) return;
    if (parent.is(Loop))
      require(operation.is(Repeat), "cannot end the body of a 'loop'; 'repeat' does");
    else
      require(operation.is(Yield), "cannot end this region; 'yield' does");
    Types types = typesOf(parent.results);
    if (parent.is(Loop)) types.front() = Type::boolean();
    requireTypes(operation.operands, types, "the operands");
  }

  void checkTerminator() const {
    if (const Operation *parent = operation.block->parent)
      checkEndOfRegion(*parent);
    else
      require(!operation.is(Yield) && !operation.is(Repeat), "can only end a region");
    for (const Successor &successor : operation.successors)
      requireTypes(successor.arguments, typesOf(successor.block->arguments),
                   ("for ^" + successor.block->name + " the arguments").c_str());
    if (operation.is(CondBr)) requireOperand(0, Type::boolean());
    if (operation.is(Switch)) checkSwitch();
    if (operation.is(Return)) requireTypes(operation.operands, function.results, "the operands");
    if (operation.is(Resume)) requireTypes(operation.operands, {Type::pointer(), Type::integer(32)}, "the operands");
  }

  const Operation &operation;
  const Attributes &attributes;
  const Function &function;
  const Module &module;
};

} // namespace

bool isAlignment(std::uint64_t bytes) { return llvm::isPowerOf2_64(bytes) && bytes <= std::uint64_t{1} << 32; }

std::string describe(llvm::ArrayRef<Type> types) { return Type::tuple(types.vec()).str(); }

void verifyOperation(const Operation &operation) { OperationRules(operation).check(); }

} // namespace irxc
