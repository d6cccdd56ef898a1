#include "driver/input.h"

#include "bridge/export.h"
#include "bridge/host.h"
#include "driver/cargo.h"
#include "driver/files.h"
#include "driver/ir_limits.h"
#include "driver/limits.h"
#include "driver/llvm_reader.h"
#include "driver/source_compiler.h"
#include "frontend/sil/sil.h"
#include "ir/text.h"
#include "targets/x86/emit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/IPO/Internalize.h>

namespace irxc {
namespace {

enum class Format : std::uint8_t { Llvm, Irx, Sil };

/// A file of IR, or what a source compiler made of a file.
struct Unit {
  std::string name;
  std::string contents;
  Format format = Format::Llvm;
  /// What it was compiled with; nothing for a file of IR.
  std::optional<SourceFlags> flags;
  std::vector<std::string> sources;
  SourceCompiler::Kept kept;
};

/// For standard input and compilers' output, by the first line that is not a comment.
Format formatOfContents(llvm::StringRef contents) {
  for (llvm::StringRef line : llvm::split(contents, '\n')) {
    line = line.trim();
    if (line.empty() || line.starts_with(";") || line.starts_with("//") || line.starts_with("#")) continue;
    return line.starts_with("irx ") ? Format::Irx : line.starts_with("sil") ? Format::Sil : Format::Llvm;
  }
  return Format::Llvm;
}

Unit readUnit(const std::string &path) {
  const std::map<std::string, Format> formats = {
      {".bc", Format::Llvm}, {".irx", Format::Irx}, {".ll", Format::Llvm}, {".sil", Format::Sil}};
  Unit unit{displayName(path), readFile(path, limits::inputBytes)};
  unit.contents.erase(0, unit.contents.size() - withoutByteOrderMark(unit.contents, path).size());
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (const auto known = formats.find(extension); known != formats.end()) {
    unit.format = known->second;
  } else if (isStream(path)) {
    unit.format = formatOfContents(unit.contents);
  } else {
    std::vector<std::string> known = SourceCompiler::extensions();
    llvm::append_range(known, llvm::make_first_range(formats));
    throw Error(makeLocation(path), "cannot tell this file's language; expected one of " + llvm::join(known, ", "));
  }
  if (unit.format != Format::Llvm && !llvm::StringRef(unit.contents).contains('\n'))
    std::ranges::replace(unit.contents, '\r', '\n');
  if (extension == ".bc" && !unit.contents.starts_with("BC\xC0\xDE") && !unit.contents.starts_with("\xDE\xC0\x17\x0B"))
    throw Error(makeLocation(path), "this file is not LLVM bitcode, or is truncated; LLVM's text goes in a .ll file");
  return unit;
}

/// LLVM would take an unknown processor for one that cannot run the code, and stop.
void adopt(llvm::Module &module, const x86::Target &target, const Location &location) {
  x86::adoptTarget(module, target, location);
  const x86::Arch arch = module.getTargetTriple().isArch64Bit() ? x86::Arch::Bits64 : x86::Arch::Bits32;
  for (llvm::Function &function : module) {
    const llvm::StringRef cpu = function.getFnAttribute("target-cpu").getValueAsString();
    if (function.isDeclaration() || cpu.empty() || cpu == "generic") continue;
    try {
      x86::checkCpu(cpu, arch, location, ExitStatus::BadInput);
    } catch (Error &unknown) {
      unknown.diagnostic.notes.push_back(
          {location, "'" + function.getName().str() + "' was compiled for it; --target or --cpu chooses another"});
      if (target.cpu.empty()) throw;
      function.removeFnAttr("target-cpu");
      function.removeFnAttr("tune-cpu");
    }
  }
}

class Reader {
public:
  Reader(const Invocation &invocation, const x86::Target &target, std::vector<std::string> &dependencies,
         Warnings &warnings)
      : invocation(invocation), target(target), dependencies(dependencies), warnings(warnings), session(warnings) {}

  Input read() {
    checkFlagsForInputs(invocation);
    gather();
    if (units.size() == 1 && units.front().format == Format::Irx)
      return {.module = readIrx(units.front()), .isIrx = true};
    if (llvm::any_of(units, [](const Unit &unit) { return unit.format == Format::Sil; })) return readSil();

    std::unique_ptr<llvm::Module> linked = link();
    Requests requests = invocation.requests;
    if (compileAgainKeeping(missingFunctions(*linked, requests))) linked = link();
    if ((requests.list || !missingFunctions(*linked, requests).empty()) && compileAgainKeepingUnused()) linked = link();
    if (invocation.keepsWholeInput) {
      requests.derivativesOnly = false;
    } else if (llvm::any_of(invocation.inputs, isCargoManifest)) {
      // The crates' symbols have other hashes in the user's own build.
      llvm::internalizeModule(*linked, [](const llvm::GlobalValue &) { return false; });
      requests.derivativesOnly = true;
    }
    x86::forgetOptimizationLevel(*linked);
    return {.module = importWithRequests(std::move(linked), requests, warnings),
            .hasDebugInformation = hasDebugInformation,
            .asksForVectorMath = hasVectorMath};
  }

private:
  Input readSil() {
    std::vector<SilInput> inputs;
    for (Unit &unit : units) {
      if (unit.format != Format::Sil)
        throw Error(makeLocation(unit.name), "this file cannot be linked with Swift; compile it by itself");
      inputs.push_back({unit.name, std::move(unit.contents), unit.kept.calls});
    }
    if (target.arch == x86::Arch::Bits32) throw Error(makeLocation(units.front().name), "Swift needs a 64-bit target");
    try {
      return {.module = importSil(inputs, invocation.requests, warnings), .hasDebugInformation = hasDebugInformation};
    } catch (const CallsInlinedAway &) {
      if (!llvm::all_of(units, [&](Unit &unit) { return unit.flags && compileAgain(unit, {.calls = true}); })) throw;
      return readSil();
    }
  }

  void gather() {
    std::vector<std::string> taken;
    for (const std::string &path : invocation.inputs) {
      if (path != standardStream) dependencies.push_back(path);
      const std::optional<SourceCompiler> compiler = SourceCompiler::forFile(path);
      if (!compiler && !isCargoManifest(path)) {
        units.push_back(readUnit(path));
        continue;
      }
      // Gives the same message for a missing or oversized file, whatever its language.
      readFile(path, limits::inputBytes);
      if (!compiler) {
        const SourceFlags flags = flagsFor(path, invocation, dependencies);
        for (std::string &code : compileCrates(path, flags, invocation, target, dependencies))
          units.push_back({path, std::move(code), Format::Llvm, flags});
        continue;
      }
      if (llvm::is_contained(taken, path)) continue;
      std::vector<std::string> sources = {path};
      if (compiler->takesAllFiles()) {
        sources = invocation.inputs;
        std::erase_if(sources, [&](const std::string &other) { return !compiler->handles(other); });
        llvm::append_range(taken, sources);
      }
      const SourceFlags flags = flagsFor(path, invocation, dependencies);
      hasDebugInformation |= asksForDebugInformation(flags.words);
      hasVectorMath |= asksForVectorMath(flags.words);
      std::string code = compiler->compile(sources, flags, invocation, target, {}, dependencies);
      const Format format = formatOfContents(code);
      units.push_back({path, std::move(code), format, flags, sources});
    }
  }

  /// Keeping everything is slow, and instantiates templates that may not compile, so it is only a second try.
  bool compileAgainKeepingUnused() {
    bool changed = false;
    for (Unit &unit : units) {
      const std::optional<SourceCompiler> compiler = SourceCompiler::forFile(unit.name);
      if (compiler && compiler->canKeepUnused()) changed |= compileAgain(unit, {unit.kept.named, /*unused=*/true});
    }
    return changed;
  }

  bool compileAgainKeeping(llvm::ArrayRef<std::string> names) {
    // These go into source code.
    static const llvm::Regex plainName("^[A-Za-z_:][A-Za-z0-9_:<>,*& -]*$");
    std::vector<std::string> all;
    std::vector<std::string> templates;
    for (const llvm::StringRef name : names) {
      const llvm::StringRef stem = name.split('(').first;
      if (!plainName.match(stem)) continue;
      all.push_back(stem.str());
      if (stem.contains('<')) templates.push_back(stem.str());
    }
    bool changed = false;
    for (Unit &unit : units) {
      const std::optional<SourceCompiler> compiler = SourceCompiler::forFile(unit.name);
      if (all.empty() || !compiler || !compiler->canKeepNamed()) continue;
      // An overloaded or unqualified name does not compile there, but keeping all that is unused finds it.
      changed |=
          compileAgain(unit, {all}) || (!templates.empty() && templates != all && compileAgain(unit, {templates}));
    }
    return changed;
  }

  bool compileAgain(Unit &unit, const SourceCompiler::Kept &kept) {
    std::vector<std::string> sameFiles;
    try {
      unit.contents =
          SourceCompiler::forFile(unit.name)->compile(unit.sources, *unit.flags, invocation, target, kept, sameFiles);
      unit.kept = kept;
      return true;
    } catch (const Error &) {
      // The earlier try stands, and the request is refused by name.
      return false;
    }
  }

  /// The stages trust the host section, which may have been edited.
  std::unique_ptr<Module> readIrx(const Unit &unit) {
    std::unique_ptr<Module> module = parseIrx(unit.contents, unit.name);
    checkForcedInlining(*module, unit.name);
    const auto section = module->sections.find("host");
    if (section == module->sections.end()) return module;
    const std::string name = unit.name + " (section host)";
    const std::unique_ptr<llvm::Module> host = readLlvm(section->second, name, Origin::User, session);
    const bool lacksTarget = host->getTargetTriple().empty();
    adopt(*host, {.arch = module->pointerBits == 64 ? x86::Arch::Bits64 : x86::Arch::Bits32}, makeLocation(name));
    if (lacksTarget) writeHost(*module, *host);
    return module;
  }

  std::unique_ptr<llvm::Module> toLlvm(const Unit &unit) {
    if (unit.format == Format::Llvm)
      return readLlvm(unit.contents, unit.name, unit.flags ? Origin::SourceCompiler : Origin::User, session);
    const std::unique_ptr<Module> module = readIrx(unit);
    if (llvm::any_of(module->functions, [](const Function &function) { return function.derivative.has_value(); }))
      throw Error(makeLocation(unit.name), "an irx file that holds requests must be the only input");
    return exportModule(*module, session.context);
  }

  std::unique_ptr<llvm::Module> link() {
    std::unique_ptr<llvm::Module> linked;
    x86::Target shared = target;
    for (const Unit &unit : units) {
      std::unique_ptr<llvm::Module> module = toLlvm(unit);
      adopt(*module, shared, makeLocation(unit.name));
      shared.arch = module->getTargetTriple().isArch64Bit() ? x86::Arch::Bits64 : x86::Arch::Bits32;
      hasDebugInformation |= !unit.flags && !module->debug_compile_units().empty();
      if (!linked) {
        linked = std::move(module);
        continue;
      }
      // Compilers differ in the vendor that they name, which means nothing here.
      module->setTargetTriple(linked->getTargetTriple());
      llvm::Linker::linkModules(*linked, std::move(module));
      session.check(makeLocation(unit.name));
    }
    if (units.size() > 1) checkForcedInlining(*linked, units.back().name);
    return linked;
  }

  const Invocation &invocation;
  const x86::Target &target;
  std::vector<std::string> &dependencies;
  Warnings &warnings;
  LlvmSession session;
  std::vector<Unit> units;
  bool hasDebugInformation = false;
  bool hasVectorMath = false;
};

} // namespace

Input readInputs(const Invocation &invocation, const x86::Target &target, std::vector<std::string> &dependencies,
                 Warnings &warnings) {
  return Reader(invocation, target, dependencies, warnings).read();
}

} // namespace irxc
