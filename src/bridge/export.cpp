#include "bridge/export.h"

#include "bridge/export_function.h"
#include "bridge/host.h"
#include "bridge/traits.h"
#include "bridge/vocabulary.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <stdexcept>

namespace irxc {
namespace {

using Linkage = llvm::GlobalValue::LinkageTypes;

Linkage linkageFor(bool isVisible) { return isVisible ? Linkage::ExternalLinkage : Linkage::InternalLinkage; }

llvm::FunctionType *plainTypeOf(const Function &function, llvm::LLVMContext &context) {
  return plainFunctionType(exportTypes(function.parameterTypes(), context), exportTypes(function.results, context),
                           context, function.has(Trait::Variadic));
}

bool haveSameLeaves(const llvm::FunctionType &left, const llvm::FunctionType &right) {
  return leafTypes(left.params()) == leafTypes(right.params()) &&
         leafTypes(left.getReturnType()) == leafTypes(right.getReturnType());
}

/// A host function of this name that `function` is, or null.
llvm::Function *findInHost(const Function &function, llvm::Module &host) {
  llvm::GlobalValue *namesake = host.getNamedValue(function.name);
  if (!namesake) return nullptr;
  auto *found = llvm::dyn_cast<llvm::Function>(namesake);
  if (!found || !haveSameLeaves(*found->getFunctionType(), *plainTypeOf(function, host.getContext())))
    throw Error(function.location, "'" + function.name + "' is already declared with another type");
  if (!function.isDeclaration() && !found->isDeclaration() && !found->hasFnAttribute(stubAttribute))
    throw Error(function.location, "'" + function.name + "' is already defined");
  return found;
}

void declareFunction(const Function &function, ExportContext &context) {
  llvm::Function *target = findInHost(function, context.host);
  const bool isNew = !target || (target->isDeclaration() && !function.isDeclaration());
  if (!target) {
    target = llvm::Function::Create(plainTypeOf(function, context.host.getContext()), Linkage::ExternalLinkage,
                                    function.name, context.host);
  }
  context.symbols[function.name] = target;
  if (!isNew || target->isIntrinsic()) return;
  context.generated.insert(target);
  exportTraits(function, *target);
  if (function.isDeclaration()) return;
  target->setLinkage(linkageFor(function.has(Trait::Exported)));
  target->setUWTableKind(llvm::UWTableKind::Default);
  if (const llvm::Function *like = context.host.getFunction(function.like)) inheritOptions(*like, *target);
}

/// Runs of bytes between the references.
llvm::Constant *initializerOf(const Global &global, ExportContext &context) {
  llvm::LLVMContext &llvmContext = context.host.getContext();
  llvm::Type *byte = llvm::Type::getInt8Ty(llvmContext);
  llvm::SmallVector<llvm::Constant *> parts;
  std::uint64_t done = 0;
  auto fillTo = [&](std::uint64_t end) {
    const llvm::StringRef given = llvm::StringRef(global.contents).slice(done, end);
    if (!given.empty()) parts.push_back(llvm::ConstantDataArray::getString(llvmContext, given, /*AddNull=*/false));
    done += given.size();
    if (done < end) parts.push_back(llvm::ConstantAggregateZero::get(llvm::ArrayType::get(byte, end - done)));
    done = end;
  };
  std::vector<Global::Reference> references = global.references;
  std::ranges::sort(references, {}, &Global::Reference::offset);
  for (const Global::Reference &reference : references) {
    const std::string place = "the reference of '" + global.name + "' at " + std::to_string(reference.offset);
    if (!context.symbols.contains(reference.symbol))
      throw Error(nullptr, place + " names '" + reference.symbol + "', which is not declared");
    if (reference.offset < done || reference.offset > global.bytes ||
        global.bytes - reference.offset < context.module.pointerBits / 8)
      throw Error(nullptr, place + " overlaps another, or lies outside the global");
    fillTo(reference.offset);
    llvm::Constant *addend = llvm::ConstantInt::getSigned(llvm::Type::getInt64Ty(llvmContext), reference.addend);
    parts.push_back(llvm::ConstantExpr::getGetElementPtr(byte, context.symbols.at(reference.symbol), addend));
    done += context.module.pointerBits / 8;
  }
  fillTo(std::max<std::uint64_t>(global.bytes, global.contents.size()));
  return parts.size() == 1 ? parts[0] : llvm::ConstantStruct::getAnon(llvmContext, parts, /*Packed=*/true);
}

void defineGlobals(ExportContext &context) {
  std::vector<std::pair<const Global *, llvm::GlobalVariable *>> defined;
  for (const Global &global : context.module.globals) {
    llvm::GlobalValue *&symbol = context.symbols[global.name];
    symbol = context.host.getNamedValue(global.name);
    if (symbol) continue;
    auto *type = llvm::ArrayType::get(llvm::Type::getInt8Ty(context.host.getContext()), global.bytes);
    auto *variable = new llvm::GlobalVariable(context.host, type, global.constant,
                                              linkageFor(global.exported || global.external), nullptr, global.name);
    variable->setAlignment(llvm::MaybeAlign(global.alignment));
    variable->setThreadLocal(global.threadLocal);
    symbol = variable;
    if (!global.external) defined.emplace_back(&global, variable);
  }
  for (auto [global, variable] : defined) variable->replaceInitializer(initializerOf(*global, context));
}

void defineFunction(Function &function, ExportContext &context) {
  auto &target = llvm::cast<llvm::Function>(*context.symbols.at(function.name));
  while (!target.empty()) target.begin()->eraseFromParent();
  target.removeFnAttr(stubAttribute);
  if (context.options.lineTables) context.locations.describe(function, target);
  exportBody(function, target, context);
}

/// Removes the stubs of the functions that a pass has erased.
void eraseStubs(llvm::Module &host) {
  for (llvm::Function &function : llvm::make_early_inc_range(host)) {
    if (!function.hasFnAttribute(stubAttribute)) continue;
    function.removeDeadConstantUsers();
    if (!function.use_empty() || !function.isDiscardableIfUnused())
      throw Error(nullptr, "'" + function.getName().str() + "' has a stub in the host section, but no body");
    function.eraseFromParent();
  }
}

/// Puts each wrapped instruction back in the place of the calls of its wrapper.
void unwrapInstructions(llvm::Module &host) {
  for (llvm::Function &wrapper : llvm::make_early_inc_range(host)) {
    if (!wrapper.hasFnAttribute(wrapperAttribute)) continue;
    for (llvm::User *user : llvm::make_early_inc_range(wrapper.users())) {
      auto *call = llvm::dyn_cast<llvm::CallInst>(user);
      if (!call) continue;
      llvm::Instruction *copy = wrapper.front().front().clone();
      for (llvm::Use &operand : copy->operands())
        if (const auto *parameter = llvm::dyn_cast<llvm::Argument>(operand))
          operand.set(call->getArgOperand(parameter->getArgNo()));
      copy->insertBefore(call->getIterator());
      copy->setDebugLoc(call->getDebugLoc());
      copy->takeName(call);
      call->replaceAllUsesWith(copy);
      call->eraseFromParent();
    }
    if (wrapper.use_empty()) wrapper.eraseFromParent();
  }
}

/// Lowers what only the analyses needed to tell apart, also where a model's code stayed in the host.
void resolveModelSymbols(llvm::Module &host) {
  for (llvm::Function &function : llvm::make_early_inc_range(host)) {
    const std::optional<Opcode> opcode = opaqueOpcode(function.getName());
    if (llvm::StringRef name = function.getName(); name.consume_front(valuePrefix)) {
      function.replaceAllUsesWith(host.getOrInsertFunction(name, function.getFunctionType()).getCallee());
    } else if (opcode == Opcode::Detach || opcode == Opcode::Graft || name.starts_with(readerPrefix)) {
      for (llvm::User *user : llvm::make_early_inc_range(function.users())) {
        user->replaceAllUsesWith(opcode ? user->getOperand(0) : llvm::Constant::getNullValue(user->getType()));
        llvm::cast<llvm::Instruction>(user)->eraseFromParent();
      }
    } else {
      continue;
    }
    function.eraseFromParent();
  }
}

} // namespace

llvm::SmallVector<llvm::Type *> exportTypes(llvm::ArrayRef<Type> types, llvm::LLVMContext &context) {
  return llvm::SmallVector<llvm::Type *>(
      llvm::map_range(types, [&](const Type &type) { return exportType(type, context); }));
}

llvm::FunctionType *plainFunctionType(llvm::ArrayRef<llvm::Type *> parameters, llvm::ArrayRef<llvm::Type *> results,
                                      llvm::LLVMContext &context, bool isVariadic) {
  llvm::Type *result = results.empty() ? llvm::Type::getVoidTy(context) : results[0];
  if (results.size() > 1) result = llvm::StructType::get(context, results);
  return llvm::FunctionType::get(result, parameters, isVariadic);
}

llvm::Constant *exportConstant(const Value &constant, ExportContext &context) {
  llvm::Type *type = exportType(constant.type, context.host.getContext());
  if (constant.kind == Value::Kind::Symbol) return context.symbols.at(constant.name);
  if (constant.kind == Value::Kind::Undef) return llvm::UndefValue::get(type);
  if (constant.kind == Value::Kind::Poison) return llvm::PoisonValue::get(type);
  if (constant.isZero()) return llvm::Constant::getNullValue(type);
  if (constant.kind == Value::Kind::Bits) {
    if (!constant.type.isFloat()) return llvm::Constant::getIntegerValue(type, constant.bits);
    return llvm::ConstantFP::get(type, llvm::APFloat(constant.type.floatSemantics(), constant.bits));
  }
  llvm::SmallVector<llvm::Constant *> elements;
  for (const Value *element : constant.elements) elements.push_back(exportConstant(*element, context));
  if (constant.type.isVector()) return llvm::ConstantVector::get(elements);
  return llvm::ConstantStruct::get(llvm::cast<llvm::StructType>(type), elements);
}

std::unique_ptr<llvm::Module> exportModule(Module &module, llvm::LLVMContext &llvmContext,
                                           const ExportOptions &options) {
  std::unique_ptr<llvm::Module> host = readHost(module, llvmContext);
  ExportContext context = {module, *host, options, NoteReader(*host), LocationExporter(*host)};
  for (const Function &function : module.functions) declareFunction(function, context);
  defineGlobals(context);
  for (Function &function : module.functions)
    if (!function.isDeclaration()) defineFunction(function, context);
  context.locations.finish();
  context.notes.erase();
  eraseStubs(*host);
  unwrapInstructions(*host);
  if (!options.reversible) resolveModelSymbols(*host);

  std::string complaints;
  llvm::raw_string_ostream stream(complaints);
  if (llvm::verifyModule(*host, &stream)) throw std::logic_error("the exported module is invalid: " + complaints);
  return host;
}

} // namespace irxc
