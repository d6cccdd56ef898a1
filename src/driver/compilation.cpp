#include "driver/compilation.h"

#include "bridge/export.h"
#include "bridge/library.h"
#include "driver/faults.h"
#include "driver/files.h"
#include "driver/input.h"
#include "driver/llvm_session.h"
#include "driver/messages.h"
#include "driver/process.h"
#include "driver/shared_library.h"
#include "driver/source_flags.h"
#include "driver/target_config.h"
#include "ir/text.h"
#include "ir/verifier.h"
#include "passes/fp_canonicalize/fp_canonicalize.h"
#include "targets/x86/emit.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Target/TargetMachine.h>

namespace irxc {
namespace {

const Stage &parseStage() { return stages().front(); }
const Stage &emitStage() { return stages().back(); }

void checkNothingIsPending(const Module &module) {
  for (const Function &function : module.functions)
    if (function.awaitsBody())
      throw Error(function.location, "a derivative is requested, but the pipeline has no stage 'differentiate'");
}

} // namespace

Compilation::Compilation(const Invocation &invocation) : invocation(invocation) {
  const std::string name = invocation.pipeline.empty() ? "default" : invocation.pipeline;
  pipeline = parsePipeline(loadConfig("pipeline", {name}, filesRead));
  pipeline.done = nullptr;
  chooseTarget({});
  checkFlagsAgainst(target, invocation.compilerFlags);

  bool keepsDebugInformation = invocation.debug || asksForDebugInformation(invocation.compilerFlags);
  bool usesVectorMath = asksForVectorMath(invocation.compilerFlags);
  runStage(parseStage(), [&] {
    Input input = readInputs(invocation, target, filesRead, warnings);
    current = std::move(input.module);
    keepsDebugInformation |= input.hasDebugInformation;
    usesVectorMath |= input.asksForVectorMath;
    if (input.isIrx) continueIrx();
  });

  if (Step *emit = pipeline.find(emitStage())) {
    if (keepsDebugInformation) emit->options["debug"] = "true";
    if (usesVectorMath) emit->options.try_emplace("vector-math", "always");
  }
  if (current->pointerBits == 64) checkHasBaseline(target);
  current->sections["target"] = toString(target);
  llvm::StringSet<> seen;
  std::erase_if(filesRead, [&](const std::string &path) { return !seen.insert(path).second; });
}

void Compilation::chooseTarget(x86::Target fallback) {
  const auto name = invocation.target.empty() ? pipeline.target : ConfigName{invocation.target};
  target = name ? parseTarget(loadConfig("target", *name, filesRead)) : std::move(fallback);
  if (!invocation.cpu.empty()) setCpu(target, invocation.cpu, nullptr);
  for (const std::string &features : invocation.features) addFeatures(target, features, nullptr);
}

/// A stage file brings its own pipeline and target, unless the command line names others.
void Compilation::continueIrx() {
  const std::string file = displayName(invocation.inputs.front());
  if (const auto section = current->sections.find("pipeline"); section != current->sections.end()) {
    const Pipeline stored = parsePipeline(parseYaml(section->second, file + " (section pipeline)"));
    if (invocation.pipeline.empty()) pipeline = stored;
    pipeline.done = stored.done;
    reproducer = file;
  }
  chooseTarget(targetOf(*current, file));
  const x86::Arch arch = current->pointerBits == 64 ? x86::Arch::Bits64 : x86::Arch::Bits32;
  if (target.arch.value_or(arch) != arch)
    throw Error(makeLocation(file), "the target is " + spelling(*target.arch).str() + ", but this file has " +
                                        std::to_string(current->pointerBits) + "-bit pointers");
  if (!target.cpu.empty()) x86::checkCpu(target.cpu, arch, makeLocation(file), ExitStatus::BadInput);

  if (pipeline.done && pipeline.done != &parseStage()) {
    try {
      verify(*current, Tuples::Forbidden);
    } catch (const InvalidIr &invalid) {
      throw Error(makeLocation(file), invalid.what());
    }
  }
  if (invocation.requests.derivatives.empty() && invocation.requests.rules.empty() && !invocation.requests.list) return;
  if (pipeline.done && pipeline.done >= &findStage("differentiate"))
    throw Error(makeLocation(file),
                "this file is already differentiated; give new requests to an earlier stage's file");
  addRequests(*current, invocation.requests);
  pipeline.done = nullptr;
}

void Compilation::keepStageFiles(const std::string &path, llvm::ArrayRef<std::string> outputs) {
  std::vector<std::string> protectedFiles;
  for (const std::string &file : llvm::concat<const std::string>(filesRead, outputs))
    protectedFiles.push_back(canonicalPath(file));
  folder.emplace(path, pipeline.done, protectedFiles);
}

void Compilation::runStage(const Stage &stage, llvm::function_ref<void()> work) {
  setRunningStage(stage.name, reproducer);
  const DistinctAddresses addresses;
  const double start = processorMilliseconds();
  work();
  setRunningStage("", "");
  if (invocation.timeStages)
    llvm::errs() << llvm::formatv("{0,-16}{1,10:f1} ms\n", stage.name, processorMilliseconds() - start).str();
  reportWarnings();
}

void Compilation::reportWarnings() {
  const Warnings pending = std::exchange(warnings, {});
  for (const Diagnostic &warning : pending)
    report(invocation.warningsAreErrors ? Severity::Error : Severity::Warning, warning);
  if (invocation.warningsAreErrors && !pending.empty()) throw Error(nullptr, "warnings are errors, because of -Werror");
}

void Compilation::finishStage(const Stage &stage) {
  verify(*current, &stage == &parseStage() ? Tuples::Allowed : Tuples::Forbidden);
  pipeline.done = &stage;
  current->sections["pipeline"] = toString(pipeline);
  // With or without files, the next stage sees the names that a resumed run would.
  assignNames(*current);
  if (folder) reproducer = folder->write(stage, ".irx", toString(*current));
}

void Compilation::runThrough(const Stage &last) {
  if (!pipeline.done) finishStage(parseStage());
  current->sections["pipeline"] = toString(pipeline);
  for (const Step &step : pipeline.steps) {
    if (!step.enabled || !step.stage->run || step.stage <= pipeline.done || step.stage > &last) continue;
    runStage(*step.stage, [&] {
      step.stage->run({*current, step, pipeline.steps, warnings});
      finishStage(*step.stage);
    });
  }
}

std::string Compilation::emit(OutputKind kind) {
  const Step *step = pipeline.find(emitStage());
  if (!step && kind != OutputKind::Irx)
    throw Error(pipeline.steps.back().location ? pipeline.steps.back().location : pipeline.steps.front().location,
                "expected the stage 'emit-x86' at the end of the pipeline; without it, use --emit irx");
  runThrough(emitStage());
  if (kind == OutputKind::Irx) return toString(*current);
  checkNothingIsPending(*current);

  std::string output;
  runStage(emitStage(), [&] {
    LlvmSession session(warnings, invocation.remarks);
    const bool debug = step->flag("debug");
    const bool needsLines = debug || !invocation.remarks.empty();
    defineUndefinedFloats(*current);
    const std::unique_ptr<llvm::Module> code = exportModule(*current, session.context, {.lineTables = needsLines});
    if (!needsLines) llvm::StripDebugInfo(*code);
    x86::adoptTarget(*code, target, makeLocation(displayName(invocation.inputs.front())));
    linkRuntime(*code);
    x86::applyTarget(*code, target);
    const std::unique_ptr<llvm::TargetMachine> machine = x86::makeTargetMachine(*code, step->flag("pic"));
    x86::optimize(*code, *machine, step->choice<x86::VectorMath>("vector-math"));
    if (!debug) llvm::StripDebugInfo(*code);
    session.check();

    code->setModuleIdentifier("");
    if (folder || kind == OutputKind::Llvm) llvm::raw_string_ostream(output) << *code;
    if (folder) folder->write(emitStage(), ".ll", output);
    if (!folder && kind == OutputKind::Llvm) return;

    const std::string assembly = x86::generateAssembly(*code, *machine);
    session.check();
    if (folder) folder->write(emitStage(), ".s", assembly);
    if (kind != OutputKind::Llvm) output = kind == OutputKind::Assembly ? assembly : x86::assemble(assembly, *machine);
  });
  return kind == OutputKind::Shared ? linkShared(output, current->pointerBits, invocation) : output;
}

} // namespace irxc
