#include "bridge/traits.h"

#include "bridge/externals.h"
#include "bridge/import.h"
#include "bridge/locations.h"
#include "bridge/vocabulary.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>

namespace irxc {
namespace {

using Attribute = llvm::Attribute;

ExternalFacts listedFacts(const llvm::Function &function) {
  // The list does not tell floats from the types that irx lacks.
  auto imported = [](llvm::Type *type) { return importType(type).value_or(Type::floating(64)); };
  llvm::Type *result = function.getReturnType();
  return factsForType(externalFacts(function.getName(), demangledName(function.getName())),
                      llvm::map_to_vector(function.getFunctionType()->params(), imported),
                      result->isVoidTy() ? Types() : Types{imported(result)}, function.isVarArg());
}

bool hasAllocKind(const llvm::Function &function, llvm::AllocFnKind kind) {
  const Attribute attribute = function.getFnAttribute(Attribute::AllocKind);
  return attribute.isValid() && (attribute.getAllocKind() & kind) != llvm::AllocFnKind::Unknown;
}

void importAllocation(const llvm::Function &source, Function &target) {
  const Attribute size = source.getFnAttribute(Attribute::AllocSize);
  if (hasAllocKind(source, llvm::AllocFnKind::Alloc) && size.isValid()) {
    target.traits.set(Trait::Allocates);
    const auto [first, second] = size.getAllocSizeArgs();
    target.parameters[first].traits.set(ParameterTrait::Size);
    if (second) target.parameters[*second].traits.set(ParameterTrait::Size);
  }
  if (hasAllocKind(source, llvm::AllocFnKind::Free) && source.hasParamAttribute(0, Attribute::AllocatedPointer))
    target.traits.set(Trait::Frees);
}

void importEffects(const llvm::Function &source, Function &target) {
  llvm::MemoryEffects effects = source.getMemoryEffects();
  const llvm::StringRef wrapped = source.getFnAttribute(wrapperAttribute).getValueAsString();
  if (!wrapped.empty())
    effects =
        llvm::MemoryEffects::inaccessibleMemOnly() |
        llvm::MemoryEffects::argMemOnly(wrapped == "arguments" ? llvm::ModRefInfo::ModRef : llvm::ModRefInfo::Ref);
  const bool returns = source.willReturn() && source.doesNotThrow();
  target.traits.set(Trait::Pure, effects.doesNotAccessMemory() && returns);
  target.traits.set(Trait::ReadOnly, effects.onlyReadsMemory());
  // errno holds an integer, which has no derivative.
  target.traits.set(Trait::ArgumentsOnly,
                    effects.getWithoutLoc(llvm::IRMemLocation::ErrnoMem).onlyAccessesInaccessibleOrArgMem());
  target.traits.set(Trait::Inactive, source.hasFnAttribute(inactiveAttribute));
  if (target.has(Trait::Inactive) && source.hasFnAttribute(wrapperAttribute)) {
    // A counter or a lock: neither a float nor a pointer.
    target.traits.set(Trait::NoInline);
    for (Function::Parameter &parameter : target.parameters)
      parameter.traits.set(ParameterTrait::NoCapture, parameter.type.isPointer());
  }
  if (llvm::isModSet(effects.getModRef(llvm::IRMemLocation::ArgMem))) return;
  for (Function::Parameter &parameter : target.parameters)
    if (parameter.type.isPointer()) parameter.traits.set(ParameterTrait::ReadOnly);
}

void applyListedFacts(const ExternalFacts &facts, Function &target) {
  target.traits = target.traits | facts.traits;
  if (facts.traits.has(Trait::Inactive) && !facts.writesFloats) target.traits.set(Trait::NoInline);
  for (auto [index, parameter] : llvm::enumerate(target.parameters))
    for (const ExternalFacts::Parameter &fact : facts.parameters) {
      const bool isMeant = fact.index ? *fact.index == index : parameter.type.isPointer();
      const bool suits = parameter.type.isPointer() != (fact.trait == ParameterTrait::Size);
      if (isMeant && suits) parameter.traits.set(fact.trait, fact.holds);
    }
}

void importParameterTraits(const llvm::Argument &source, EnumSet<ParameterTrait> &traits) {
  if (!source.getType()->isPointerTy()) return;
  // The callee works on a copy of what it takes by value.
  const bool isCopied = source.hasByValAttr();
  traits.set(ParameterTrait::NoAlias, source.hasNoAliasAttr() && !isCopied);
  traits.set(ParameterTrait::ReadOnly, source.onlyReadsMemory() || isCopied);
  traits.set(ParameterTrait::NoCapture, source.hasNoCaptureAttr() || isCopied);
  traits.set(ParameterTrait::Returned, source.hasReturnedAttr());
}

} // namespace

void inferLibraryAttributes(llvm::Module &module) {
  const llvm::TargetLibraryInfoImpl library(module.getTargetTriple());
  for (llvm::Function &function : module) {
    if (!function.isDeclaration()) continue;
    if (!function.hasFnAttribute(Attribute::NoBuiltin))
      llvm::inferNonMandatoryLibFuncAttrs(function, llvm::TargetLibraryInfo(library));
    if (!externalFacts(function.getName(), function.getName()).onlyInspects) continue;
    for (llvm::Argument &argument : function.args()) {
      if (!argument.getType()->isPointerTy()) continue;
      argument.addAttr(Attribute::getWithCaptureInfo(module.getContext(), llvm::CaptureInfo::none()));
      if (argument.getArgNo() != 0) argument.addAttr(Attribute::ReadOnly);
    }
  }
}

bool isListedInactive(const llvm::Function &function) {
  // A program may define a C function of a library's name, but its own function is not in `std` or `core`.
  const bool isMangled = function.getName().starts_with("_Z") || function.getName().starts_with("_R");
  if (!isMangled && !function.isDeclarationForLinker()) return false;
  const ExternalFacts facts = listedFacts(function);
  return facts.traits.has(Trait::Inactive) && (function.isDeclaration() || !facts.onlyIfUnseen);
}

void importTraits(const llvm::Function &source, Function &target, bool hasBody) {
  target.traits.set(Trait::Exported, !source.hasLocalLinkage() && !source.isDeclaration());
  target.traits.set(Trait::AddressTaken, source.hasAddressTaken(nullptr, false, true, /*IngoreLLVMUsed=*/true));
  target.traits.set(Trait::Variadic, source.isVarArg());
  target.traits.set(Trait::NoUnwind, source.doesNotThrow());
  target.traits.set(Trait::NoReturn, source.doesNotReturn());
  for (const llvm::Argument &argument : source.args())
    importParameterTraits(argument, target.parameters[argument.getArgNo()].traits);
  if (hasBody) {
    target.traits.set(Trait::StrictFP, source.hasFnAttribute(Attribute::StrictFP));
    target.traits.set(Trait::Inline, source.hasFnAttribute(Attribute::AlwaysInline));
    return;
  }
  importEffects(source, target);
  importAllocation(source, target);
  if (source.isDeclarationForLinker() || isListedInactive(source)) applyListedFacts(listedFacts(source), target);
}

void exportTraits(const Function &source, llvm::Function &target) {
  if (source.has(Trait::NoUnwind)) target.setDoesNotThrow();
  if (source.has(Trait::NoReturn)) target.setDoesNotReturn();
  if (source.has(Trait::Inline) && !source.isDeclaration()) target.addFnAttr(Attribute::AlwaysInline);
  // Alias classes hold only within one call.
  if (source.has(Trait::NoInline) && source.derivative) target.addFnAttr(Attribute::NoInline);
  for (llvm::Argument &argument : target.args()) {
    const EnumSet<ParameterTrait> traits = source.parameters[argument.getArgNo()].traits;
    if (!argument.getType()->isPointerTy()) continue;
    if (traits.has(ParameterTrait::NoAlias)) argument.addAttr(Attribute::NoAlias);
    // LLVM infers the rest from a body.
    if (!source.isDeclaration()) continue;
    if (traits.has(ParameterTrait::ReadOnly)) argument.addAttr(Attribute::ReadOnly);
    if (traits.has(ParameterTrait::NoCapture))
      argument.addAttr(Attribute::getWithCaptureInfo(target.getContext(), llvm::CaptureInfo::none()));
  }
  if (!source.isDeclaration() || source.derivative) return;
  if (source.has(Trait::ArgumentsOnly)) target.setOnlyAccessesInaccessibleMemOrArgMem();
  if (source.has(Trait::ReadOnly)) target.setOnlyReadsMemory();
  if (source.has(Trait::Pure)) {
    target.setDoesNotAccessMemory();
    target.setWillReturn();
  }
}

void inheritOptions(const llvm::Function &from, llvm::Function &to) {
  constexpr llvm::StringRef options[] = {"target-cpu",
                                         "target-features",
                                         "tune-cpu",
                                         "prefer-vector-width",
                                         "min-legal-vector-width",
                                         "frame-pointer",
                                         "probe-stack",
                                         "stack-protector-buffer-size",
                                         "denormal-fp-math",
                                         "denormal-fp-math-f32",
                                         "no-trapping-math",
                                         "no-builtins"};
  for (const llvm::StringRef option : options)
    if (from.hasFnAttribute(option)) to.addFnAttr(from.getFnAttribute(option));
  for (const auto kind : {Attribute::StackProtect, Attribute::StackProtectStrong, Attribute::StackProtectReq,
                          Attribute::NoRedZone, Attribute::NonLazyBind})
    if (from.hasFnAttribute(kind)) to.addFnAttr(kind);
}

} // namespace irxc
