#include "driver/source_flags.h"

#include "driver/compiler_line.h"
#include "driver/faults.h"
#include "driver/files.h"
#include "driver/limits.h"
#include "driver/usage.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <filesystem>
#include <fnmatch.h>

namespace irxc {
namespace {

/// With rustc's `-C NAME` written as `-CNAME`.
std::vector<std::string> joinedFlags(llvm::ArrayRef<std::string> flags) {
  std::vector<std::string> joined;
  for (const std::string &flag : flags)
    if (!joined.empty() && joined.back() == "-C" && !flag.starts_with("-"))
      joined.back() += flag;
    else
      joined.push_back(flag);
  return joined;
}

/// One entry of a compilation database.
struct RecordedCommand {
  std::string directory;
  std::string file;
  std::string command;
  std::vector<std::string> arguments;
};

bool fromJSON(const llvm::json::Value &value, RecordedCommand &entry, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("directory", entry.directory) && fields.map("file", entry.file) &&
         fields.mapOptional("command", entry.command) && fields.mapOptional("arguments", entry.arguments);
}

std::vector<RecordedCommand> readCommands(const std::string &database) {
  const std::string text = readFile(database, limits::inputBytes);
  const BlameInput blame(database, "malformed compile commands: too deeply nested", text.size());
  auto entries = llvm::json::parse<std::vector<RecordedCommand>>(withoutByteOrderMark(text, database), "commands");
  if (!entries) throw Error(makeLocation(database), "malformed compile commands: " + toString(entries.takeError()));
  return std::move(*entries);
}

SourceFlags recordedFlags(const std::string &source, const std::string &database) {
  std::optional<SourceFlags> found;
  for (const RecordedCommand &entry : readCommands(database)) {
    const std::string folder = besideFile(database, entry.directory);
    if (!llvm::sys::fs::equivalent((std::filesystem::path(folder) / entry.file).string(), source)) continue;
    std::vector<std::string> words = entry.arguments.empty() ? splitWords(entry.command) : entry.arguments;
    // The program, and any launcher before it, are operands.
    SourceFlags flags = {wordsOf(splitCompilerLine(words), {CompilerArgument::Role::Flag}), canonicalPath(folder)};
    std::erase(flags.words, "--");
    if (found && found->words != flags.words)
      throw Error(makeLocation(database),
                  "this file compiles '" + source + "' in more than one way; give its flags after '--' instead");
    found = flags;
  }
  if (!found) throw Error(makeLocation(database), "this file has no command for '" + source + "'");
  return *found;
}

bool names(const Invocation::InputFlags &flags, const std::string &input) {
  return ::fnmatch(flags.pattern.c_str(), input.c_str(), 0) == 0 || llvm::sys::fs::equivalent(flags.pattern, input);
}

} // namespace

SourceFlags flagsFor(const std::string &source, const Invocation &invocation, std::vector<std::string> &dependencies) {
  SourceFlags flags;
  if (std::filesystem::path database = invocation.compileCommands; !database.empty()) {
    if (llvm::sys::fs::is_directory(database.string())) database /= "compile_commands.json";
    flags = recordedFlags(source, database);
    dependencies.push_back(database);
  }
  llvm::append_range(flags.words, invocation.compilerFlags);
  for (const Invocation::InputFlags &own : invocation.inputFlags)
    if (names(own, source)) llvm::append_range(flags.words, own.flags);
  return flags;
}

void checkFlagsForInputs(const Invocation &invocation) {
  for (const Invocation::InputFlags &own : invocation.inputFlags)
    if (llvm::none_of(invocation.inputs, [&](const std::string &input) { return names(own, input); }))
      badUsage("--flags-for names '" + own.pattern + "', which is no input" +
               suggestion(own.pattern, invocation.inputs));
}

std::optional<std::string> lastValue(llvm::ArrayRef<std::string> flags, llvm::ArrayRef<std::string> prefixes) {
  std::optional<std::string> value;
  for (const std::string &flag : joinedFlags(flags))
    for (const std::string &prefix : prefixes)
      if (flag.starts_with(prefix)) value = flag.substr(prefix.size());
  return value;
}

bool asksForDebugInformation(llvm::ArrayRef<std::string> flags) {
  bool asks = false;
  for (const llvm::StringRef flag : joinedFlags(flags)) {
    const bool isOff = llvm::is_contained({"-g0", "-ggdb0", "-gnone", "-Cdebuginfo=0", "-Cdebuginfo=none"}, flag);
    if (isOff || flag.starts_with("-Cdebuginfo=") ||
        (flag.starts_with("-g") && !flag.starts_with("-gno-") && !flag.starts_with("-gcc")))
      asks = !isOff;
  }
  return asks;
}

bool asksForVectorMath(llvm::ArrayRef<std::string> flags) { return lastValue(flags, {"-fveclib="}) == "libmvec"; }

void checkFlagsAgainst(const x86::Target &target, llvm::ArrayRef<std::string> flags) {
  auto contradiction = [](const std::string &flag, const std::string &own) {
    return Error(nullptr, "the compiler flag " + flag + " contradicts the target, which is " + own + "; leave one out",
                 ExitStatus::BadUsage);
  };
  for (const std::string prefix : {"-march=", "-Ctarget-cpu="}) {
    const std::optional<std::string> cpu = lastValue(flags, {prefix});
    if (cpu && !target.cpu.empty() && (*cpu == "native" ? x86::nativeTarget().cpu : *cpu) != target.cpu)
      throw contradiction(prefix + *cpu, target.cpu);
  }
  if (!target.arch) return;
  const std::string other = target.arch == x86::Arch::Bits64 ? "-m32" : "-m64";
  if (llvm::is_contained(flags, other)) throw contradiction(other, spelling(*target.arch).str());
}

} // namespace irxc
