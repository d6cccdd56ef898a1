#include "cli/command.h"
#include "driver/faults.h"
#include "driver/files.h"

#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>

#include <malloc.h>

namespace irxc::cli {
namespace {

/// Replaces each `@file` with the words in that file.
std::vector<std::string> expandArguments(llvm::ArrayRef<char *> arguments) {
  const BlameInput blame("irxc", "the words of an @file do not end, or are far too many", 0);
  llvm::BumpPtrAllocator allocator;
  llvm::SmallVector<const char *> words(arguments.begin(), arguments.end());
  if (llvm::Error problem =
          llvm::cl::ExpansionContext(allocator, llvm::cl::TokenizeGNUCommandLine).expandResponseFiles(words))
    throw Error(nullptr, llvm::toString(std::move(problem)));
  return {words.begin(), words.end()};
}

/// A first word that is no file, and looks like none, is a misspelt subcommand.
void checkIsNoSubcommand(llvm::StringRef word, llvm::ArrayRef<Command> commands) {
  if (word.empty() || word.find_first_of("-./") != llvm::StringRef::npos || llvm::sys::fs::exists(word)) return;
  std::vector<std::string> names;
  for (const Command &command : commands.drop_front()) names.push_back(command.name);
  badUsage("there is no file or subcommand '" + word.str() + "'" + suggestion(word, names));
}

ExitStatus dispatch(llvm::ArrayRef<std::string> words) {
  const std::vector<Command> commands = allCommands();
  const Command *chosen = &commands.front();
  for (const Command &command : llvm::drop_begin(commands))
    if (!words.empty() && words.front() == command.name) chosen = &command;
  if (chosen->name.empty() && !words.empty()) checkIsNoSubcommand(words.front(), commands);
  if (parse(*chosen, words.drop_front(chosen->name.empty() ? 0 : 1))) return chosen->run();
  writeFile(standardStream.str(), helpText(*chosen));
  return ExitStatus::Done;
}

} // namespace

std::vector<Command> allCommands() {
  return {compileCommand(),
          batchCommand(),
          checkCommand(),
          explainCommand(),
          reportCommand(),
          listCommand(),
          ccCommand(/*isCxx=*/false),
          ccCommand(/*isCxx=*/true),
          completionCommand()};
}

} // namespace irxc::cli

int main(int argc, char **argv) {
  // Small blocks that are freed but not merged scatter each stage's operations over the heap of the one before.
  ::mallopt(M_MXFAST, 0);
  return irxc::runGuarded([&] { return irxc::cli::dispatch(irxc::cli::expandArguments({argv + 1, argv + argc})); });
}
