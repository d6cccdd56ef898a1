// Turns each Enzyme call into the call of a function that irxc generates, and its result into Enzyme's.

#include "frontend/enzyme/binding.h"

#include "bridge/vocabulary.h"
#include "frontend/containers.h"
#include "frontend/enzyme/pointees.h"
#include "frontend/enzyme/vocabulary.h"
#include "frontend/trampoline.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

namespace irxc::enzyme {

using Kind = SourceType::Kind;
using Activity = Bound::Activity;

namespace {

struct Float {
  llvm::Type *type = nullptr;
  std::uint64_t offset = 0;
};

void addFloats(llvm::Type *type, std::uint64_t offset, const llvm::DataLayout &layout, std::vector<Float> &floats) {
  if (type->isFloatingPointTy()) {
    floats.push_back({type, offset});
  } else if (auto *record = llvm::dyn_cast<llvm::StructType>(type)) {
    for (const auto [index, field] : llvm::enumerate(record->elements()))
      addFloats(field, offset + layout.getStructLayout(record)->getElementOffset(index), layout, floats);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    llvm::Type *element = type->getContainedType(0);
    const std::uint64_t count =
        type->isArrayTy() ? type->getArrayNumElements() : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
    for (std::uint64_t index = 0; index < count; ++index)
      addFloats(element, offset + index * layout.getTypeAllocSize(element), layout, floats);
  }
}

/// Whether each pointer that it reaches is that of a container, which a copy duplicates.
bool sharesNothingWithCopies(const SourceType &type) {
  llvm::SmallSetVector<const SourceType *, 8> parts;
  parts.insert(&type);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const SourceType &part = *parts[next];
    if (part.is(Kind::Pointer) || part.is(Kind::Opaque)) return false;
    if (const std::optional<Container> container = containerOf(part); container && !container->isView)
      parts.insert(container->element);
    else if (part.element)
      parts.insert(part.element);
    else
      for (const SourceType::Field &field : part.fields) parts.insert(field.type);
  }
  return true;
}

/// Clang gives this name to the copy that it makes of an argument, which no other code can read.
bool isLostCopy(const SourceType &type, const Given &derivative) {
  return derivative.indirect != type.is(Kind::Pointer) &&
         derivative.pieces[0].value->getName().starts_with("agg.tmp") &&
         llvm::isa<llvm::AllocaInst>(derivative.pieces[0].value) && sharesNothingWithCopies(differentiatedType(type));
}

class Replacer {
public:
  Replacer(llvm::CallBase &call, const Binding &binding)
      : call(call), binding(binding), primal(binding.primal), context(call.getContext()), builder(&call),
        isReverse(modeOf(call) == Derivative::Mode::Vjp) {}

  /// Calls that ask for the same derivative share one of `calls`.
  void run(std::vector<Call> &calls) {
    Call wanted = {"", *modeOf(call), binding.width, primal, {.location = locationOf(call)}};
    wanted.selection.choices.resize(primal.parameters.size());
    for (unsigned index = 0; index < primal.parameters.size(); ++index) passParameter(index, wanted.selection);
    wanted.hasRuntimeActivity = binding.hasRuntimeActivity;
    for (const auto &[parameter, bound] : llvm::zip_equal(primal.parameters, binding.parameters)) {
      const bool isUntyped = parameter.type->is(Kind::Pointer) && parameter.type->element->isVoid() &&
                             bound.activity == Activity::Duplicated;
      wanted.floatBits.push_back(isUntyped && !bound.value.indirect ? floatBitsBehind(*bound.value.pieces[0].value)
                                                                    : 0);
    }
    passResult(wanted.selection);
    emitCall(declare(std::move(wanted), calls));
    returnDerivatives();
    llvm::SmallVector<llvm::WeakTrackingVH> operands(call.args());
    call.eraseFromParent();
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(operands);
  }

private:
  llvm::Value *slot(std::uint64_t bytes, std::uint64_t alignment) {
    // The register that holds the last bytes of a value may reach past its end.
    constexpr std::uint64_t widestPiece = 16;
    llvm::IRBuilder<> start(&*call.getFunction()->getEntryBlock().getFirstInsertionPt());
    llvm::AllocaInst *address =
        start.CreateAlloca(llvm::ArrayType::get(start.getInt8Ty(), llvm::alignTo(bytes + 1, widestPiece)));
    address->setAlignment(llvm::Align(std::max(alignment, widestPiece)));
    builder.CreateMemSet(address, builder.getInt8(0), bytes, address->getAlign());
    return address;
  }

  llvm::Value *slot(const SourceType &type) { return slot(type.bytes, type.alignment); }

  llvm::Value *at(llvm::Value *address, std::uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), address, offset);
  }

  void store(llvm::Value *value, llvm::Value *address, std::uint64_t offset) {
    builder.CreateAlignedStore(value, at(address, offset), llvm::Align(1));
  }

  std::vector<Float> floatsOf(const SourceType &type) {
    std::vector<Float> floats;
    for (const Leaf &leaf : leavesOf(type))
      if (leaf.type->is(Kind::Float) || leaf.type->is(Kind::Vector))
        addFloats(exportType(irTypeOf(*leaf.type), context), leaf.offset, call.getDataLayout(), floats);
    return floats;
  }

  llvm::Value *scalar(const SourceType &type, const Given &given) {
    llvm::Type *wanted = exportType(irTypeOf(type), context);
    llvm::Value *value = given.pieces[0].value;
    if (given.indirect) return builder.CreateAlignedLoad(wanted, value, llvm::Align(1));
    if (type.is(Kind::Pointer)) return builder.CreateBitOrPointerCast(value, wanted);
    if (type.is(Kind::Boolean)) return builder.CreateIsNotNull(value);
    const bool isSigned = !value->getType()->isIntegerTy(1) && llvm::none_of(call.args(), [&](const llvm::Use &use) {
      return use == value && call.paramHasAttr(use.getOperandNo(), llvm::Attribute::ZExt);
    });
    return builder.CreateCast(llvm::CastInst::getCastOpcode(value, isSigned, wanted, isSigned), value, wanted);
  }

  llvm::Value *addressOf(const SourceType &type, const Given &given) {
    if (given.indirect) return given.pieces[0].value;
    llvm::Value *address = slot(type);
    for (const Given::Piece &piece : given.pieces)
      store(type.isScalar() ? scalar(type, given) : piece.value, address, piece.offset);
    return address;
  }

  llvm::Value *derivativeAddress(const SourceType &type, const Given &given) {
    if (type.is(Kind::Pointer)) return scalar(type, given);
    llvm::Value *address = addressOf(type, given);
    return type.isSlice ? builder.CreateLoad(builder.getPtrTy(), address) : address;
  }

  /// Adds a zeroed derivative, which the call will return.
  void passReturned(const SourceType &type) {
    arguments.push_back(slot(type));
    for (const Float &part : floatsOf(type)) returned.emplace_back(arguments.back(), part);
  }

  void passParameter(unsigned index, Selection &selection) {
    const SourceType &type = *primal.parameters[index].type;
    const Bound &bound = binding.parameters[index];
    arguments.push_back(type.isScalar() ? scalar(type, bound.value) : addressOf(type, bound.value));
    if (bound.activity == Activity::Constant) return;
    if (isReverse && llvm::any_of(bound.derivatives, [&](const Given &given) { return isLostCopy(type, given); }))
      throw Error(selection.location, "this call passes a copy of the derivative of '" + primal.parameters[index].name +
                                          "', which would be lost; pass its address");
    selection.addInput(index);
    // A container that is passed by value is the function's to resize.
    if (contentsOf(type).pointers && !type.isNonTrivial) selection.addOutput(index);
    for (unsigned lane = 0; lane < binding.width; ++lane) {
      if (bound.activity == Activity::Returned)
        passReturned(type);
      else
        arguments.push_back(derivativeAddress(type, bound.derivatives[lane]));
    }
  }

  void passResult(Selection &selection) {
    if (!primal.result) return;
    const SourceType &type = *primal.result;
    if (!type.isScalar())
      arguments.push_back(binding.result.value.indirect ? binding.result.value.pieces[0].value : slot(type));
    if (!reachesFloats(type) || (type.is(Kind::Pointer) && (isReverse || call.use_empty()))) return;
    if (contentsOf(type).pointers)
      throw Error(selection.location, "the result of '" + primal.name +
                                          "' holds pointers, so it has no derivative here; pass the output as a "
                                          "parameter, with enzyme_dup");
    selection.addOutput(Selection::resultIndex);
    for (unsigned lane = 0; lane < binding.width; ++lane) {
      if (!isReverse) {
        passReturned(type);
      } else if (binding.result.activity == Activity::Duplicated) {
        arguments.push_back(binding.result.derivatives[lane].pieces[0].value);
      } else {
        arguments.push_back(slot(type));
        for (const Float &part : floatsOf(type))
          store(binding.seed ? builder.CreateFPCast(binding.seed, part.type) : llvm::ConstantFP::get(part.type, 1),
                arguments.back(), part.offset);
      }
    }
  }

  llvm::Function *declare(Call wanted, std::vector<Call> &calls) {
    llvm::Module &module = *call.getModule();
    auto isSplitAlike = [](const SourceParameter &left, const SourceParameter &right) {
      return left.passing.pieces.size() == right.passing.pieces.size();
    };
    for (const Call &other : calls)
      if (other.primal.symbol == primal.symbol && other.primal.language == primal.language &&
          llvm::equal(other.primal.parameters, primal.parameters, isSplitAlike) && other.mode == wanted.mode &&
          other.width == wanted.width && other.floatBits == wanted.floatBits &&
          other.hasRuntimeActivity == wanted.hasRuntimeActivity && other.selection.inputs == wanted.selection.inputs &&
          other.selection.outputs == wanted.selection.outputs)
        return module.getFunction(other.symbol);
    const auto types = llvm::to_vector(llvm::map_range(arguments, [](llvm::Value *each) { return each->getType(); }));
    llvm::Function *function = llvm::Function::Create(
        llvm::FunctionType::get(builder.getVoidTy(), types, /*isVarArg=*/false), llvm::GlobalValue::ExternalLinkage,
        primal.symbol + (isReverse ? ".autodiff" : ".fwddiff"), module);
    wanted.symbol = function->getName();
    calls.push_back(std::move(wanted));
    return function;
  }

  /// Leaves the builder where the call has returned.
  void emitCall(llvm::Function *function) {
    auto *invoke = llvm::dyn_cast<llvm::InvokeInst>(&call);
    if (!invoke) {
      builder.CreateCall(function, arguments);
      return;
    }
    llvm::BasicBlock *next = invoke->getNormalDest();
    llvm::BasicBlock *done = llvm::BasicBlock::Create(context, "", call.getFunction(), next);
    builder.CreateInvoke(function, done, invoke->getUnwindDest(), arguments);
    next->replacePhiUsesWith(call.getParent(), done);
    builder.SetInsertPoint(done);
    builder.SetInsertPoint(builder.CreateBr(next));
  }

  /// Enzyme returns a struct of the derivatives, or the first of them, as whatever type the call declares.
  void returnDerivatives() {
    const bool isInMemory = call.hasStructRetAttr();
    if (!isInMemory && call.use_empty()) return;
    const llvm::DataLayout &layout = call.getDataLayout();
    llvm::Type *type = isInMemory ? call.getParamStructRetType(0) : call.getType();
    std::vector<Float> places;
    addFloats(type, 0, layout, places);
    if (!returned.empty() && places.size() != returned.size() && !type->isFloatingPointTy())
      throw Error(locationOf(call), "this call returns " + std::to_string(returned.size()) +
                                        (returned.size() == 1 ? " derivative" : " derivatives") +
                                        ", but its type has room for " + std::to_string(places.size()));
    const std::uint64_t bytes = layout.getTypeAllocSize(type);
    llvm::Value *address = isInMemory ? call.getArgOperand(0) : slot(bytes, layout.getABITypeAlign(type).value());
    if (isInMemory) builder.CreateMemSet(address, builder.getInt8(0), bytes, llvm::Align(1));
    for (const auto &[place, source] : llvm::zip(places, returned)) {
      llvm::Value *value =
          builder.CreateAlignedLoad(source.second.type, at(source.first, source.second.offset), llvm::Align(1));
      store(builder.CreateFPCast(value, place.type), address, place.offset);
    }
    if (!isInMemory) call.replaceAllUsesWith(builder.CreateLoad(type, address));
  }

  llvm::CallBase &call;
  const Binding &binding;
  const SourceFunction &primal;
  llvm::LLVMContext &context;
  llvm::IRBuilder<> builder;
  bool isReverse;
  std::vector<llvm::Value *> arguments;
  std::vector<std::pair<llvm::Value *, Float>> returned;
};

} // namespace

std::vector<Call> replaceCalls(llvm::Module &input, SignatureReader &reader, SourceTypes &types) {
  if (!isMentionedIn(input)) return {};
  readDeclarations(input);
  exposeOperands(input);
  for (llvm::CallBase *call : callsIn(input))
    if (!functionOf(*call))
      dispatch(*call, [&](const llvm::Function &candidate) {
        try {
          bind(*call, candidate, reader, types);
          return true;
        } catch (const Error &) {
          return false;
        }
      });
  std::vector<Call> calls;
  for (llvm::CallBase *call : callsIn(input)) {
    const Location location = locationOf(*call);
    llvm::Function *function = functionOf(*call);
    if (!function)
      throw Error(
          {location,
           "cannot tell which function this call differentiates",
           {{nullptr, "its first argument must be one of the input's functions, and these arguments must suit it"}}});
    Binding binding = bind(*call, *function, reader, types);
    // It may be libm's, or have a model; if not, the call of it is refused like any other.
    if (function->isDeclaration()) {
      binding.primal.symbol = addTrampoline(*function, ".called").getName();
      binding.primal.location = location;
    }
    Replacer(*call, binding).run(calls);
  }
  eraseLeftovers(input);
  return calls;
}

} // namespace irxc::enzyme
