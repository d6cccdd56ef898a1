#include "frontend/sil/sil.h"

#include "frontend/frame.h"
#include "frontend/lookup.h"
#include "frontend/sil/derivatives.h"
#include "frontend/sil/entry.h"
#include "frontend/sil/library.h"
#include "ir/addresses.h"
#include "ir/rewrite.h"
#include "ir/verifier.h"

namespace irxc {
namespace sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

/// A function to translate.
struct Root {
  Entry entry;
  /// Whether C can call it. Any other is translated only to be looked at.
  bool isDescribed = false;
  /// Whether it may be left out if it cannot be translated.
  bool isOptional = false;
  std::vector<Request> requests;
};

class Importer {
public:
  Importer(const Sources &sources, const Requests &requests, Warnings &warnings)
      : knowledge(sources), views(knowledge), entries(listEntries(sources)), requests(requests), warnings(warnings) {
    knowledge.differentiability = readDifferentiability(sources);
    for (const Entry &entry : entries) functions.push_back(entry.function);
  }

  void list() {
    for (Entry &entry : entries) {
      try {
        describeEntry(knowledge, views, entry);
        requests.list(entry.function);
      } catch (const Refusal &) {
        continue; // It cannot be requested.
      }
    }
  }

  std::unique_ptr<Module> run(bool keepsCalls) {
    if (!keepsCalls) requireNoneInlined(knowledge.differentiability);
    if (!requests.rules.empty())
      throw Error(requests.rules.front().location,
                  "for Swift, give rules in the source, with @derivative(of:) or @noDerivative");
    for (const Request &request : requests.derivatives) addRequest(request);
    for (const Differentiability &witness : knowledge.differentiability) addAttribute(witness);
    const bool takesAll = roots.empty();
    for (const Entry &entry : entries)
      if (requests.derivatives.empty() && entry.entity->header.contains(" : $@convention(c)"))
        describedRoot(entry);
      else if (takesAll)
        addUnrequested(entry);
    std::unique_ptr<Module> module = translateWhatCanBe();
    llvm::append_range(warnings, latestWarnings);
    finish(*module);
    return module;
  }

private:
  Root &describedRoot(const Entry &entry) {
    if (const auto known = llvm::find_if(roots, [&](const Root &root) { return root.entry.entity == entry.entity; });
        known != roots.end())
      return *known;
    Root root = {entry, true};
    try {
      describeEntry(knowledge, views, root.entry);
    } catch (const Refusal &refusal) {
      throw Error(entry.function.location, "cannot call '" + entry.function.name + "' from C: " + refusal.what());
    }
    return roots.emplace_back(std::move(root));
  }

  void addRequest(Request request) {
    if (llvm::is_contained(names, request.function)) {
      names.push_back(request.name.empty() ? request.function + "_" + spelling(request.kind).str() : request.name);
      chained.push_back(request);
      return;
    }
    const SourceFunction &found = findFunction(functions, request.function, request.location);
    Root &root = describedRoot(entries[&found - functions.data()]);
    names.push_back(request.name = generatedName(request, found));
    for (std::string &name : llvm::concat<std::string>(request.wrt, request.of))
      if (!findParameter(root.entry.function, name) && llvm::count(root.entry.labels, name) == 1)
        name = root.entry.function.parameters[llvm::find(root.entry.labels, name) - root.entry.labels.begin()].name;
    root.requests.push_back(std::move(request));
  }

  void addAttribute(const Differentiability &witness) {
    const auto entry = llvm::find_if(entries, [&](const Entry &each) {
      return each.entity->symbol() == witness.symbol || each.entity->symbol() == (witness.symbol + "To").str();
    });
    if (entry == entries.end() || !entry->entity->file->declarations.isMarkedDifferentiable(entry->function.name))
      return;
    try {
      Root &root = describedRoot(*entry);
      if (!root.requests.empty()) return;
      const SourceFunction &function = root.entry.function;
      const bool isScalar = function.result && function.result->is(SourceType::Kind::Float);
      Request request = {.kind = isScalar ? Request::Kind::Grad : Request::Kind::Vjp, .function = function.name};
      for (const auto [parameter, position] : llvm::zip_equal(function.parameters, root.entry.positions)) {
        if (!llvm::is_contained(witness.parameters, position)) continue;
        request.wrt.push_back(parameter.name);
        if (!function.result && root.entry.signature.parameters[position].convention.inout)
          request.of.push_back(parameter.name);
      }
      request.name = generatedName(request, function);
      while (llvm::is_contained(names, request.name)) request.name += "_";
      names.push_back(request.name);
      root.requests.push_back(std::move(request));
      root.isOptional = !requests.derivatives.empty();
    } catch (const Error &error) {
      if (requests.derivatives.empty()) warnings.push_back(error.diagnostic);
    }
  }

  void addUnrequested(const Entry &entry) {
    const std::shared_ptr<const FunctionSyntax> syntax = entry.entity->type().function;
    if (syntax && syntax->generics.parameters.empty() && !syntax->isCoroutine)
      roots.push_back({.entry = entry, .isOptional = true});
  }

  std::unique_ptr<Module> translate(llvm::MutableArrayRef<Root> chosen) {
    while (true) {
      try {
        return translateUntilSettled(chosen);
      } catch (const LayoutChanged &) {
        knowledge.layouts.clear();
      }
    }
  }

  std::unique_ptr<Module> translateUntilSettled(llvm::MutableArrayRef<Root> chosen) {
    for (unsigned round = 0; round < limits::rounds; ++round) {
      // Without this, the memory of every round would be kept until the stage ends.
      const DistinctAddresses addresses;
      auto module = std::make_unique<Module>();
      const std::size_t known = knowledge.size();
      Translator translator(knowledge, *module);
      for (Root &root : chosen) {
        try {
          if (root.isDescribed)
            defineEntry(translator, views, root.entry);
          else
            translator.instance({root.entry.entity}, root.entry.function.location).traits.set(Trait::Exported);
        } catch (const Refusal &refusal) {
          throw Error(root.entry.function.location, refusal.what());
        }
      }
      if (!translator.finish()) break;
      requireRepeatable(translator);
      customDerivatives = translator.customDerivatives;
      latestWarnings = llvm::to_vector(llvm::make_second_range(translator.warnings));
      if (knowledge.size() == known) return module;
    }
    throw Error(chosen.front().entry.function.location, "this reaches a chain of over " +
                                                            std::to_string(limits::rounds) +
                                                            " types, each made only in a method of the one before");
  }

  std::unique_ptr<Module> translateWhatCanBe() {
    try {
      return translate(roots);
    } catch (const Error &) {
      if (llvm::none_of(roots, [](const Root &root) { return root.isOptional; })) throw;
    }
    std::erase_if(roots, [&](Root root) {
      try {
        translate(root);
        return false;
      } catch (const Error &error) {
        if (!root.isOptional) throw;
        if (requests.derivatives.empty())
          warnings.push_back({root.entry.function.location,
                              "'" + root.entry.function.name + "' is left out",
                              {{error.diagnostic.location, error.diagnostic.message}}});
        return true;
      }
    });
    return translate(roots);
  }

  /// Gives C the function itself, unless its name is taken.
  void exportPrimal(Program &program, const Entry &entry) const {
    SourceFunction exported = entry.function;
    const StringRef cName = entry.entity->cName();
    exported.symbol = cName.empty() ? toIdentifier(exported.name) : cName.str();
    const bool isLibm =
        llvm::any_of(allMathFunctions(), [&](const MathInfo &math) { return math.libm == exported.symbol; });
    if (requests.derivativesOnly || program.module.findFunction(exported.symbol) || (isLibm && cName.empty())) return;
    Frame frame(program, exported, irxc::Convention::C, program.functionOf(entry.function));
    frame.finish(frame.call(frame.builder, entry.function, frame.arguments, frame.resultAddress()));
  }

  void checkOrders(Module &module) const {
    for (const Root &root : roots)
      for (const Request &request : root.requests)
        requireFirstOrder(*module.findFunction(root.entry.function.symbol),
                          request.kind == Request::Kind::Hvp || request.kind == Request::Kind::Hessian ||
                              std::ranges::count(chained, request.name, &Request::function) > 0,
                          customDerivatives);
  }

  void finish(Module &module) {
    try {
      for (Function &function : module.functions)
        if (!function.isDeclaration()) removeDeadCode(function);
      verify(module, Tuples::Allowed);
    } catch (const InvalidIr &fault) {
      throw Error(fault.operation ? fault.operation->location : fault.function->location,
                  std::string("cannot read this SIL: ") + fault.what());
    }
    checkOrders(module);
    Requests all = requests;
    all.derivatives.clear();
    all.derivativesOnly = false; // exportPrimal sees to that.
    std::vector<SourceFunction> described;
    Program program(module);
    for (const Root &root : roots) {
      if (!root.isDescribed) continue;
      exportPrimal(program, root.entry);
      described.push_back(root.entry.function);
      for (const Request &request : root.requests)
        all.derivatives.emplace_back(request).function = root.entry.function.symbol;
    }
    program.finish();
    llvm::append_range(all.derivatives, chained);
    addRequests(module, described, all);
  }

  Knowledge knowledge;
  CViews views;
  std::vector<Entry> entries;
  /// One for each entry.
  std::vector<SourceFunction> functions;
  const Requests &requests;
  Warnings &warnings;
  std::vector<Root> roots;
  /// Of the generated functions.
  std::vector<std::string> names;
  /// The requests for derivatives of those.
  std::vector<Request> chained;
  llvm::DenseSet<const Function *> customDerivatives;
  /// Of the last translation.
  llvm::SmallVector<Diagnostic, 0> latestWarnings;
};

/// The prelude replaces CGFloat's functions that work on bits, but swiftc inlines them unless it is told not to.
void requireReplaceable(const Sources &sources, const SilFile &file) {
  for (const Entity &function : file.functions)
    if (function.swiftName().starts_with("CGFloat.") &&
        sources.function(function.symbol())->file->origin == SilFile::Origin::Prelude)
      throw CallsInlinedAway(function.location(), "swiftc has inlined the calls of '" + function.displayName() + "'");
}

} // namespace
} // namespace sil

std::unique_ptr<Module> importSil(llvm::ArrayRef<SilInput> inputs, const Requests &requests, Warnings &warnings) {
  sil::Sources sources;
  sil::addLibraries(sources);
  bool keepsCalls = true;
  for (const SilInput &input : inputs) {
    std::string text = input.text;
    std::erase(text, '\r');
    sources.add(llvm::MemoryBuffer::getMemBufferCopy(text, input.fileName), sil::SilFile::Origin::User);
    keepsCalls &= input.keepsCalls || sources.files.back().isRaw;
    // Only a source can be compiled again. In other SIL, such bits are refused if a derivative reaches them.
    if (!keepsCalls && input.fileName.ends_with(".swift")) sil::requireReplaceable(sources, sources.files.back());
  }
  try {
    sil::Importer importer(sources, requests, warnings);
    if (!requests.list) return importer.run(keepsCalls);
    importer.list();
    return std::make_unique<Module>();
  } catch (const sil::Refusal &refusal) {
    throw Error(makeLocation(inputs.front().fileName), refusal.what());
  }
}

} // namespace irxc
