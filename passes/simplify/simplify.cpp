// Exports the module to LLVM, has it inlined and cleaned up there, and imports it again.

#include "passes/simplify/simplify.h"

#include "bridge/export.h"
#include "bridge/import.h"
#include "passes/differentiate/products.h"
#include "passes/passes.h"
#include "targets/x86/multiply_adds.h"

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace irxc {
namespace {

using namespace simplifying;

/// What LLVM cannot say of a function.
struct Description {
  std::string name;
  std::string sourceName;
  std::string like;
  std::vector<Function::Parameter> parameters;
  EnumSet<Trait> traits;
  std::optional<Derivative> derivative;
  Location location;
  bool isDeclaration = false;
};

std::vector<Description> describeFunctions(const Module &module, const llvm::Module &code) {
  std::vector<Description> descriptions;
  for (const Function &function : module.functions) {
    // The instructions that irx lacks are wrapped anew, under other numbers.
    if (function.isDeclaration() && !code.getFunction(function.name)) continue;
    descriptions.push_back({function.name, function.sourceName, function.like, function.parameters, function.traits,
                            function.derivative, function.location, function.isDeclaration()});
  }
  return descriptions;
}

void restore(const Description &description, Function &function) {
  if (function.isDeclaration() != description.isDeclaration) return;
  const bool isAddressTaken = function.has(Trait::AddressTaken);
  function.sourceName = description.sourceName;
  function.like = description.like;
  function.parameters = description.parameters;
  function.traits = description.traits;
  function.traits.set(Trait::AddressTaken, isAddressTaken);
  function.derivative = description.derivative;
  function.location = description.location;
}

bool hasStackSlots(Module &module) {
  bool found = false;
  for (Function &function : module.functions)
    walk(function, [&](const Operation &operation) { found |= operation.is(Opcode::Alloca); });
  return found;
}

/// A caller that knew the result to be an argument would bypass the function's own derivative.
void hideResult(llvm::Function &function) {
  for (llvm::Argument &parameter : function.args()) {
    parameter.removeAttr(llvm::Attribute::Returned);
    for (llvm::User *user : function.users())
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(user); call && call->getCalledFunction() == &function)
        call->removeParamAttr(parameter.getArgNo(), llvm::Attribute::Returned);
  }
}

/// Returns the names of the functions to import again.
std::vector<std::string> simplifyForDerivatives(const Module &module, llvm::Module &code, Functions &bodies) {
  Functions kept;
  Functions sealed;
  auto add = [&](Functions &set, const std::string &name) {
    if (llvm::Function *function = code.getFunction(name)) set.insert(function);
  };
  for (const Function &function : module.functions) {
    add(kept, function.like);
    if (function.has(Trait::Inactive) || function.has(Trait::NoInline) || isProduct(function))
      add(sealed, function.name);
    if (!function.derivative) continue;
    add(kept, function.name);
    add(kept, function.derivative->primal);
    // A derivative that has a body already is the user's rule for its primal.
    if (!function.isDeclaration()) add(sealed, function.derivative->primal);
  }
  for (llvm::Function *function : sealed) hideResult(*function);

  Cleaner cleaner(code);
  inlineAndOptimize(bodies, kept, sealed, cleaner);
  for (llvm::Function *function : bodies) defineAllLanes(*function);

  std::vector<std::string> roots;
  for (const llvm::Function *function : llvm::concat<llvm::Function *const>(kept, bodies))
    if (module.findFunction(function->getName())) roots.push_back(function->getName().str());
  return roots;
}

} // namespace

void simplify(Module &module, llvm::function_ref<bool()> fuses) {
  const bool hasRequests =
      llvm::any_of(module.functions, [](const Function &function) { return function.derivative.has_value(); });
  // With nothing to differentiate, it is enough that `fp-canonicalize` sees through variables.
  if (!hasRequests && !hasStackSlots(module)) return;

  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> code = exportModule(module, context, {.lineTables = true, .reversible = true});
  Functions bodies;
  for (const Function &function : module.functions) {
    llvm::Function *exported = code->getFunction(function.name);
    if (!function.isDeclaration() && !exported->isDeclaration()) bodies.insert(exported);
  }
  std::vector<std::string> roots;
  if (hasRequests) {
    const bool foldsFused = fuses();
    for (llvm::Function *function : bodies) x86::allowFusedFolding(*function, foldsFused);
    roots = simplifyForDerivatives(module, *code, bodies);
    for (llvm::Function &function : *code) x86::allowFusedFolding(function, true);
  } else {
    Cleaner cleaner(*code);
    for (llvm::Function *function : bodies) cleaner.promote(*function);
  }
  removeDisguises(*code);

  const std::vector<Description> descriptions = describeFunctions(module, *code);
  auto sections = std::move(module.sections);
  std::destroy_at(&module);
  std::construct_at(&module)->sections = std::move(sections);
  importModule(*code, roots, module);
  detuple(module);
  for (const Description &description : descriptions)
    if (Function *function = module.findFunction(description.name)) restore(description, *function);
}

} // namespace irxc
