#include "driver/stages.h"

#include "bridge/host.h"
#include "driver/target_config.h"
#include "driver/usage.h"
#include "passes/differentiate/differentiate.h"
#include "passes/fp_canonicalize/fp_canonicalize.h"
#include "passes/passes.h"
#include "passes/tune/tune.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

namespace irxc {

namespace {

using Kind = Stage::Kind;

StageOption flag(std::string name, bool byDefault) {
  return {.name = std::move(name), .byDefault = byDefault ? "true" : "false"};
}

/// The choices are in the order of their enumeration. The first is the default.
StageOption choice(std::string name, const std::vector<std::string> &choices) {
  return {.name = std::move(name), .kind = StageOption::Kind::Choice, .byDefault = choices.front(), .choices = choices};
}

bool targetHasFma(const Module &module) {
  llvm::LLVMContext context;
  return x86::hasFma(*readHost(module, context), targetOf(module));
}

void runSimplify(const StageRun &run) {
  const bool mayContract = llvm::none_of(run.steps, [](const Step &step) {
    return step.enabled && step.stage == &findStage("fp-canonicalize") && !step.flag("contract");
  });
  simplify(run.module, [&] { return mayContract && targetHasFma(run.module); });
}

void runDifferentiate(const StageRun &run) {
  const Step &step = run.step;
  differentiate(run.module,
                {.relaxed = step.flag("relaxed"),
                 .zeroGuards = step.flag("zero-guards"),
                 .recompute = step.flag("recompute"),
                 .reload = step.flag("reload"),
                 .restore = step.flag("restore"),
                 .holdMirrors = step.flag("hold-mirrors"),
                 .fuse = step.flag("fuse"),
                 .vectorize = step.flag("vectorize"),
                 .saveEverything = step.flag("save-everything"),
                 .tapeBudget = step.bytes("tape-budget")},
                run.warnings);
  if (!step.flag("save-everything"))
    tune(run.module, {.splitLoops = step.flag("vectorize"), .speculateGuards = step.flag("speculate")});
}

void runFpCanonicalize(const StageRun &run) {
  fpCanonicalize(run.module,
                 {.undef = run.step.choice<UndefPolicy>("undef"),
                  .contract = run.step.flag("contract"),
                  .targetHasFma = targetHasFma(run.module)},
                 run.warnings);
}

} // namespace

llvm::ArrayRef<Stage> stages() {
  static const Stage table[] = {
      {.name = "parse"},
      {.name = "detuple",
       .prerequisite = "parse",
       .reason = "it works on what was read",
       .run = [](const StageRun &run) { detuple(run.module); }},
      {.name = "simplify",
       .kind = Kind::OptionalHelper,
       .prerequisite = "detuple",
       .reason = "it knows no tuples",
       .neededBy = {"activity", "fp-canonicalize"},
       .run = runSimplify},
      {.name = "structurize",
       .kind = Kind::Helper,
       .prerequisite = "detuple",
       .reason = "it needs flat values, and simplifying would undo it",
       .neededBy = {"activity"},
       .run = [](const StageRun &run) { structurize(run.module); }},
      {.name = "activity",
       .prerequisite = "detuple",
       .reason = "it follows flat values through structured code",
       .run = [](const StageRun &run) { markActivity(run.module, run.warnings); }},
      {.name = "differentiate",
       .prerequisite = "activity",
       .reason = "it needs to know what is active",
       .options = {flag("relaxed", true),
                   flag("zero-guards", true),
                   flag("recompute", true),
                   flag("reload", true),
                   flag("restore", true),
                   flag("hold-mirrors", true),
                   flag("fuse", true),
                   flag("vectorize", true),
                   flag("speculate", true),
                   flag("save-everything", false),
                   {.name = "tape-budget", .kind = StageOption::Kind::Bytes, .byDefault = "0"}},
       .run = runDifferentiate},
      {.name = "lower-tape",
       .kind = Kind::Helper,
       .prerequisite = "differentiate",
       .reason = "differentiation makes the tape",
       .neededBy = {"differentiate"},
       .run = [](const StageRun &run) { lowerTape(run.module); }},
      {.name = "fp-canonicalize",
       .prerequisite = "detuple",
       .reason = "it keeps values, but not their derivatives",
       .options = {choice("undef", {"nan", "propagate", "poison", "keep"}), flag("contract", true)},
       .run = runFpCanonicalize},
      {.name = "emit-x86",
       .prerequisite = "detuple",
       .reason = "it leaves irx behind",
       .options = {{.name = "target", .kind = StageOption::Kind::Config},
                   flag("pic", true),
                   flag("debug", false),
                   choice("vector-math", {"approximate", "always", "never"})}},
  };
  return table;
}

std::vector<std::string> stageNames() {
  std::vector<std::string> names;
  for (const Stage &stage : stages()) names.push_back(stage.name);
  return names;
}

const Stage &findStage(llvm::StringRef name, const Location &location) {
  for (const Stage &stage : stages())
    if (stage.name == name) return stage;
  throw Error(location, "unknown stage '" + name.str() + "'" + suggestion(name, stageNames()), statusAt(location));
}

std::string fileStem(const Stage &stage) {
  const auto number = std::count_if(stages().begin(), &stage + 1, [](const Stage &row) { return !row.isHelper(); });
  return (number < 10 ? "0" : "") + std::to_string(number) + "-" + stage.name;
}

const StageOption &Step::declaration(llvm::StringRef option) const {
  for (const StageOption &known : stage->options)
    if (known.name == option) return known;
  throw std::logic_error("the stage " + stage->name + " has no option " + option.str());
}

const std::string &Step::text(llvm::StringRef option) const {
  const auto given = options.find(option.str());
  return given != options.end() ? given->second : declaration(option).byDefault;
}

} // namespace irxc
