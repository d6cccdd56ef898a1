#include "bridge/import.h"
#include "bridge/vocabulary.h"
#include "frontend/derivatives_only.h"
#include "frontend/enzyme/enzyme.h"
#include "frontend/generator.h"
#include "frontend/lookup.h"
#include "frontend/rules.h"

#include <llvm/IR/Module.h>

namespace irxc {

static std::vector<std::string> inactiveByRule(const llvm::Module &input) {
  std::vector<std::string> names;
  for (const llvm::Function &function : input)
    if (function.hasFnAttribute(inactiveAttribute)) names.push_back(function.getName().str());
  return names;
}

std::vector<std::string> missingFunctions(const llvm::Module &input, const Requests &requests) {
  if (requests.derivatives.empty() && requests.rules.empty()) return {};
  std::vector<SourceFunction> functions = definedFunctions(input);
  std::vector<std::string> missing;
  auto lookFor = [&](const std::string &name) -> SourceFunction {
    try {
      return findFunction(functions, name, nullptr);
    } catch (const UnknownFunction &) {
      missing.push_back(name);
    } catch (const Error &) {
      // Importing reports it.
      return {};
    }
    return {};
  };
  for (const Request &request : requests.derivatives) {
    const std::string name = generatedName(request, lookFor(request.function));
    functions.push_back({.symbol = name, .name = name});
  }
  for (const Rule &rule : requests.rules)
    if (!rule.replacement.empty() && !input.getFunction(rule.replacement)) lookFor(rule.replacement);
  return missing;
}

std::unique_ptr<Module> importWithRequests(std::unique_ptr<llvm::Module> input, const Requests &requests,
                                           Warnings &warnings) {
  auto module = std::make_unique<Module>();
  SourceTypes types;
  types.pointerBytes = input->getDataLayout().getPointerSize();
  SignatureReader reader(types);
  if (requests.list) {
    for (const llvm::Function &function : *input)
      if (!function.isDeclarationForLinker()) requests.list(reader.read(function));
    return module;
  }

  std::vector<enzyme::Call> calls = enzyme::replaceCalls(*input, reader, types);
  if (requests.derivativesOnly && (requests.derivatives.empty() || !calls.empty()))
    throw Error(nullptr, "--derivatives-only needs a request such as --grad, and an input without Enzyme calls",
                ExitStatus::BadUsage);
  const std::vector<SourceFunction> functions = definedFunctions(*input);
  Rules rules(*input, requests.rules, reader);
  Generator generator(requests, [&](llvm::StringRef name, const Location &location) {
    return reader.read(*input->getFunction(findFunction(functions, name, location).symbol));
  });
  for (SourceFunction *primal : generator.primals()) rules.applyTo(*primal);
  for (enzyme::Call &call : calls) rules.applyTo(call.primal);
  rules.warn(warnings);

  std::vector<std::string> roots = rules.symbols();
  for (const SourceFunction *primal : generator.primals()) roots.push_back(primal->symbol);
  for (const enzyme::Call &call : calls) roots.push_back(call.primal.symbol);
  std::vector<SourceGlobal> globals = reader.globalsOf(*input);
  llvm::StringMap<std::uint64_t> returnedBytes = returnedStructBytes(*input);
  if (requests.derivativesOnly) keepOnlyWhatIsShared(*input, roots);
  const std::vector<std::string> setAside = inactiveByRule(*input);
  importModule(*input, roots, *module);
  if (roots.empty()) return module;
  // This tells the analyses that it is the user's word, to be taken.
  for (const std::string &name : setAside)
    if (Function *function = module->findFunction(name)) function->traits.set(Trait::NoInline);

  Program program(*module);
  program.globals = std::move(globals);
  program.returnedStructBytes = std::move(returnedBytes);
  for (const CustomDerivative &custom : rules.derivatives) define(program, custom);
  for (const enzyme::Call &call : calls) define(program, call);
  generator.generate(program);
  refuseHigherOrders(*module, rules.derivatives);
  program.finish();
  return module;
}

} // namespace irxc
