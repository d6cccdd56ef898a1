#include "frontend/llvm_signature.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <cstdlib>

namespace irxc {

namespace {

Language languageOf(const llvm::DICompileUnit *unit) {
  if (!unit || unit->getEmissionKind() != llvm::DICompileUnit::FullDebug) return Language::Ir;
  const llvm::DISourceLanguageName name = unit->getSourceLanguage();
  const auto code = static_cast<llvm::dwarf::SourceLanguage>(
      name.hasVersionedName()
          ? llvm::dwarf::toDW_LANG(static_cast<llvm::dwarf::SourceLanguageName>(name.getName()), name.getVersion())
                .value_or(llvm::dwarf::DW_LANG_lo_user)
          : name.getName());
  if (llvm::dwarf::isCPlusPlus(code)) return Language::Cxx;
  if (llvm::dwarf::isFortran(code)) return Language::Fortran;
  if (llvm::dwarf::isC(code)) return Language::C;
  return code == llvm::dwarf::DW_LANG_Rust ? Language::Rust : Language::Ir;
}

/// Takes a string that the demangler allocated.
std::string take(char *text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
  return text ? text : "";
}

void demangle(SourceFunction &function) {
  llvm::ItaniumPartialDemangler demangler;
  if (!function.symbol.starts_with("_Z") || demangler.partialDemangle(function.symbol.c_str()) ||
      !demangler.isFunction())
    return;
  function.name = take(demangler.getFunctionName(nullptr, nullptr));
  for (std::size_t tag = 0; (tag = function.name.find("[abi:")) != std::string::npos;)
    function.name.erase(tag, function.name.find(']', tag) + 1 - tag);
  function.overload = take(demangler.getFunctionParameters(nullptr, nullptr));
  if (demangler.hasFunctionQualifiers()) {
    const std::string whole = take(demangler.finishDemangle(nullptr, nullptr));
    function.overload += whole.substr(whole.rfind(')') + 1);
  }
}

/// Rust's older mangling has escapes for what a symbol cannot hold.
std::string unescapeRust(llvm::StringRef name) {
  static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> escapes[] = {
      {"_$LT$", "<"}, {"$LT$", "<"}, {"$GT$", ">"},   {"$u20$", " "}, {"..", "::"},   {"$C$", ","},   {"$RF$", "&"},
      {"$LP$", "("},  {"$RP$", ")"}, {"_$u7b$", "{"}, {"$u7b$", "{"}, {"$u7d$", "}"}, {"$u5b$", "["}, {"$u5d$", "]"}};
  std::string result;
  while (!name.empty()) {
    const auto *escape = llvm::find_if(escapes, [&](const auto &one) { return name.starts_with(one.first); });
    const bool isEscape = escape != std::end(escapes);
    result += isEscape ? llvm::StringRef(escape->second) : name.take_front();
    name = name.drop_front(isEscape ? escape->first.size() : 1);
  }
  return result;
}

/// By their positions from 1.
std::map<unsigned, const llvm::DILocalVariable *> parameterVariables(const llvm::Function &function) {
  std::map<unsigned, const llvm::DILocalVariable *> variables;
  auto consider = [&](const llvm::DINode *node) {
    const auto *variable = llvm::dyn_cast<llvm::DILocalVariable>(node);
    if (variable && variable->isParameter() && variable->getScope()->getSubprogram() == function.getSubprogram())
      variables.emplace(variable->getArg(), variable);
  };
  for (const llvm::DINode *node : function.getSubprogram()->getRetainedNodes()) consider(node);
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    for (const llvm::DbgVariableRecord &record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
      consider(record.getVariable());
  return variables;
}

} // namespace

SourceFunction namesOf(const llvm::Function &function) {
  SourceFunction result = {.symbol = function.getName().str(), .name = function.getName().str()};
  const llvm::DISubprogram *info = function.getSubprogram();
  if (info) {
    result.language = languageOf(info->getUnit());
    result.location = makeLocation(info->getFilename().str(), info->getLine());
    if (result.language != Language::Ir) result.unitPath = pathOf(*info->getUnit()->getFile());
    if (result.language != Language::Ir) result.name = qualifiedName(info->getScope(), info->getName());
  } else {
    result.location = makeLocation(function.getParent()->getModuleIdentifier());
  }
  if (result.language == Language::Rust) {
    // Debug information puts a trait's method in a scope "{impl#0}".
    if (result.name.find("{impl#") != std::string::npos)
      result.name = unescapeRust(llvm::Regex("::h[0-9a-f]{16}$").sub("", llvm::demangle(result.symbol)));
  } else {
    demangle(result);
  }
  return result;
}

std::vector<SourceFunction> definedFunctions(const llvm::Module &module) {
  std::vector<SourceFunction> functions;
  for (const llvm::Function &function : module)
    if (!function.isDeclaration()) functions.push_back(namesOf(function));
  return functions;
}

llvm::StringMap<std::uint64_t> returnedStructBytes(const llvm::Module &module) {
  llvm::StringMap<std::uint64_t> sizes;
  for (const llvm::Function &function : module) {
    const llvm::DISubprogram *info = function.getSubprogram();
    if (!function.getReturnType()->isPointerTy() || !info || !info->getType()) continue;
    const auto declared = info->getType()->getTypeArray();
    const llvm::DIType *type = declared.size() == 0 ? nullptr : declared[0];
    while (const auto *derived = llvm::dyn_cast_if_present<llvm::DIDerivedType>(type)) type = derived->getBaseType();
    if (llvm::isa_and_present<llvm::DICompositeType>(type)) sizes[function.getName()] = type->getSizeInBits() / 8;
  }
  return sizes;
}

DebugTypes &SignatureReader::typesOf(const llvm::DICompileUnit &unit) {
  return units.try_emplace(&unit, types, languageOf(&unit), unit.getFile()).first->second;
}

SourceFunction SignatureReader::read(const llvm::Function &function) {
  SourceFunction signature = namesOf(function);
  if (signature.language == Language::Ir || !function.getSubprogram()->getType()) {
    signature.language = Language::Ir;
    readIrSignature(function, types, signature);
    return signature;
  }

  const llvm::DISubprogram &info = *function.getSubprogram();
  DebugTypes &reader = typesOf(*info.getUnit());
  auto variables = parameterVariables(function);
  for (const auto [position, type] : llvm::enumerate(info.getType()->getTypeArray())) {
    if (position == 0) {
      if (type) signature.result = reader.read(type);
      continue;
    }
    if (!type) continue;
    const llvm::DILocalVariable *variable = variables[position];
    SourceParameter parameter = {.name = variable ? variable->getName().str() : "", .type = reader.read(type)};
    parameter.isReceiver =
        position == 1 && (signature.language == Language::Rust ? parameter.name == "self" : type->isObjectPointer());
    const unsigned receivers = position > 1 && signature.parameters[0].isReceiver ? 1 : 0;
    if (parameter.name.empty())
      parameter.name = parameter.isReceiver ? "this" : "arg" + std::to_string(position - 1 - receivers);
    if (parameter.type->isSlice) parameter.length = parameter.name + ".length";
    if (signature.language == Language::Rust && parameter.type->addressesOne) parameter.length = "1";
    signature.parameters.push_back(parameter);
  }
  if (signature.language == Language::Fortran)
    matchFortran(function, variables, types, signature);
  else
    matchWithIr(function, signature);
  if (info.getType()->getCC() == llvm::dwarf::DW_CC_nocall)
    signature.problem = "an optimizer has changed its parameters";
  return signature;
}

std::vector<SourceGlobal> SignatureReader::globalsOf(const llvm::Module &module) {
  std::map<const llvm::DIGlobalVariableExpression *, const llvm::DICompileUnit *> unitOf;
  for (const llvm::DICompileUnit *unit : module.debug_compile_units())
    for (const llvm::DIGlobalVariableExpression *variable : unit->getGlobalVariables()) unitOf[variable] = unit;

  std::vector<SourceGlobal> globals;
  for (const llvm::GlobalVariable &global : module.globals()) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression *, 1> found;
    global.getDebugInfo(found);
    if (found.size() != 1 || found[0]->getExpression()->getNumElements() != 0 || !unitOf[found[0]]) continue;
    const llvm::DIGlobalVariable &variable = *found[0]->getVariable();
    if (!variable.getName().empty())
      globals.push_back({global.getName().str(), qualifiedName(variable.getScope(), variable.getName()),
                         typesOf(*unitOf[found[0]]).read(variable.getType(), global.isConstant())});
  }
  return globals;
}

} // namespace irxc
