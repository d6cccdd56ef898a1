#include "driver/check/check.h"
#include "driver/check/variables.h"

#include "cli/input_options.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace irxc::cli {
namespace {

double finiteNumber(const std::string &option, llvm::StringRef text) {
  double number = 0;
  if (text.trim().empty() || !llvm::to_float(text.trim(), number) || !std::isfinite(number))
    badUsage("expected a number after " + option + ", found '" + text.str() + "'");
  return number;
}

void addValues(check::CheckOptions &options, const std::string &given) {
  const auto [name, list] = llvm::StringRef(given).split('=');
  if (name.trim().empty() || list.empty()) badUsage("expected NAME=VALUE,... after --at, found '" + given + "'");
  const auto [entry, isNew] = options.values.try_emplace(check::withDots(name));
  if (!isNew) badUsage("--at names '" + entry->first + "' twice");
  for (const llvm::StringRef value : llvm::split(list, ','))
    entry->second.push_back(finiteNumber("--at " + entry->first + "=", value));
}

} // namespace

Command checkCommand() {
  struct State {
    Invocation invocation;
    check::CheckOptions options;
  };
  const auto state = std::make_shared<State>();
  check::CheckOptions &options = state->options;
  Command command{
      .name = "check",
      .usage = "irxc check INPUT... REQUEST... [OPTION...] [-- COMPILER FLAG...]",
      .summary = "Compare derivatives with finite differences.",
      .options = {{{"--at"},
                   "NAME=VALUES",
                   "The numbers in a parameter or field, with commas between them",
                   [&options](const std::string &given) { addValues(options, given); }},
                  {{"--size"},
                   "N",
                   "The value of the other integers; by default a length from --at, or 4",
                   [&options](const std::string &size) { options.size = wholeNumber("--size", size); }},
                  {{"--seed"},
                   "N",
                   "Chooses the other floats",
                   [&options](const std::string &seed) { options.seed = wholeNumber("--seed", seed); }},
                  {{"--tolerance"}, "NUMBER", "The relative error that passes", [&options](const std::string &error) {
                     options.tolerance = finiteNumber("--tolerance", error);
                     if (*options.tolerance < 0) badUsage("expected 0 or more after --tolerance, found " + error);
                   }}}};
  addInputOptions(command, state->invocation);
  command.run = [state] {
    checkInputs(state->invocation);
    return runChecks(state->invocation, state->options) ? ExitStatus::Done : ExitStatus::BadInput;
  };
  return command;
}

} // namespace irxc::cli
