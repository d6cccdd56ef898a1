#include "driver/source_compiler.h"

#include "driver/compiler_line.h"
#include "driver/configs.h"
#include "driver/depfile.h"
#include "driver/files.h"
#include "driver/limits.h"
#include "driver/placeholders.h"
#include "driver/process.h"
#include "driver/temporary.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

namespace irxc {
namespace {

/// An identifier, for languages that name a crate or module after its file.
std::string moduleName(llvm::StringRef source) {
  std::string name = llvm::sys::path::stem(source).str();
  std::ranges::replace_if(name, [](char letter) { return !llvm::isAlnum(letter); }, '_');
  return name.empty() || llvm::isDigit(name.front()) ? "_" + name : name;
}

class CommandBuilder {
public:
  explicit CommandBuilder(llvm::ArrayRef<std::string> sources) : sources(sources) {}

  void add(const Yaml *templates) {
    if (!templates) return;
    for (const Yaml &word : templates->list()) {
      if (word.text() != "{input}") {
        words.push_back(expand(word.text(), values, word.location()));
        continue;
      }
      llvm::append_range(words, llvm::map_range(sources, asOperand));
    }
  }

  void addTarget(const Yaml &config, const x86::Target &target) {
    if (const Yaml *arch = config.find("arch"); arch && target.arch) add(arch->find(spelling(*target.arch)));
    values["cpu"] = target.cpu;
    if (!target.cpu.empty()) add(config.find("cpu"));
    for (const std::string &feature : target.features) {
      values["feature"] = feature;
      add(config.find("feature"));
    }
  }

  /// Has the compiler read a copy of the source, which ends with a line for each of `functions`.
  void addUses(const Yaml &recipe, llvm::ArrayRef<std::string> functions) {
    std::string text = readFile(sources.front(), limits::inputBytes);
    const Yaml &line = recipe.at("line");
    for (const auto [index, function] : llvm::enumerate(functions))
      text += "\n\n" + expand(line.text(), {{"index", std::to_string(index)}, {"function", function}}, line.location());
    writeFile(copy.emplace("in").path(), text + "\n");
    values.insert({{"source", canonicalPath(sources.front())}, {"copy", copy->path()}});
    add(&recipe.at("arguments"));
  }

  llvm::ArrayRef<std::string> sources;
  std::optional<TemporaryFile> copy;
  Placeholders values;
  std::vector<std::string> words;
};

/// Each entry of `retries` is a message of the compiler, and the arguments to leave out if it fails with that.
Ending runWithRetries(std::vector<std::string> command, const std::string &folder, bool quietly, const Yaml &retries) {
  Process first(command, Process::Output::Captured, folder);
  const Ending ending = first.wait();
  for (const Yaml &retry : retries.entries()) {
    if (ending.succeeded() || !llvm::StringRef(first.text()).contains(retry.key)) continue;
    std::erase_if(command, [&](const std::string &word) { return llvm::is_contained(retry.texts(), word); });
    return Process(command, quietly ? Process::Output::Captured : Process::Output::Inherited, folder).wait();
  }
  if (!quietly) llvm::errs() << first.text();
  return ending;
}

void run(llvm::ArrayRef<std::string> command, const std::string &folder, const std::string &source, bool quietly,
         const Yaml *retries) {
  const Ending ending =
      retries ? runWithRetries(command, folder, quietly, *retries)
              : Process(command, quietly ? Process::Output::Captured : Process::Output::Inherited, folder).wait();
  if (ending.succeeded()) return;
  throw Error(makeLocation(source), llvm::sys::path::filename(command.front()).str() + " could not compile this file" +
                                        (ending.signal != 0 ? ": " + ending.describe() : ""));
}

} // namespace

const std::vector<SourceCompiler> &SourceCompiler::all() {
  static const std::vector<SourceCompiler> compilers = [] {
    std::vector<SourceCompiler> result;
    std::vector<std::string> noFiles;
    for (const std::string &name : builtinNames("frontend")) {
      Yaml config = loadConfig("frontend", {name}, noFiles);
      config.expectFile({"extensions", "programs", "arguments", "defaults", "arch", "cpu", "feature", "dependencies",
                         "keep-unused", "keep-named", "keep-calls", "all-files", "links", "implied", "retry-without"});
      result.push_back(SourceCompiler(std::move(config)));
    }
    return result;
  }();
  return compilers;
}

std::optional<SourceCompiler> SourceCompiler::forFile(llvm::StringRef path) {
  for (const SourceCompiler &compiler : all())
    if (compiler.handles(path)) return compiler;
  return std::nullopt;
}

std::vector<std::string> SourceCompiler::extensions() {
  std::vector<std::string> result;
  for (const SourceCompiler &compiler : all()) result.push_back(compiler.config.at("extensions").texts().front());
  return result;
}

bool SourceCompiler::handles(llvm::StringRef path) const {
  return llvm::is_contained(config.at("extensions").texts(), llvm::sys::path::extension(path));
}

bool SourceCompiler::takesAllFiles() const { return config.find("all-files") && config.at("all-files").flag(); }

std::string SourceCompiler::findProgram(const std::string &replacement, const std::string &source) const {
  const std::vector<std::string> names = replacement.empty() ? config.at("programs").texts() : std::vector{replacement};
  // A compiler tells its language from the name that it is run by, so links are not followed.
  for (const std::string &name : names)
    if (const auto path = llvm::sys::findProgramByName(name); path && llvm::sys::fs::can_execute(*path))
      return std::filesystem::absolute(*path);
  throw Error(source.empty() ? nullptr : makeLocation(source),
              "cannot find " + llvm::join(names, " or ") + "; install it, or name a compiler with --compiler");
}

std::string SourceCompiler::compile(llvm::ArrayRef<std::string> sources, const SourceFlags &flags,
                                    const Invocation &invocation, const x86::Target &target, const Kept &kept,
                                    std::vector<std::string> &dependencies) const {
  checkFlagsAgainst(target, flags.words);
  const TemporaryFile output("out");
  const TemporaryFile depfile("d");
  std::vector<std::string> paths = sources;
  if (!flags.folder.empty()) llvm::transform(sources, paths.begin(), canonicalPath);
  CommandBuilder command(paths);
  command.values = {{"output", output.path()}, {"depfile", depfile.path()}, {"name", moduleName(sources.front())}};
  command.words = {findProgram(invocation.compiler, sources.front())};
  if (const Yaml *defaults = config.find("defaults"))
    for (const Yaml &flag : defaults->entries())
      if (!lastValue(flags.words, flag.texts()))
        command.words.push_back(expand(flag.key, command.values, flag.location()));
  if (const Yaml *implied = config.find("implied"))
    for (const Yaml &cause : implied->entries())
      if (const auto [name, value] = llvm::StringRef(cause.key).split('=');
          lastValue(flags.words, {name.str() + "="}) == value)
        command.add(&cause);
  command.addTarget(config, target);
  for (const CompilerArgument &flag : splitCompilerLine(flags.words))
    if (!links() || (flag.role != CompilerArgument::Role::Linker && flag.role != CompilerArgument::Role::Dependency))
      llvm::append_range(command.words, flag.words);
  if (kept.unused) command.add(config.find("keep-unused"));
  if (kept.calls) command.add(config.find("keep-calls"));
  if (!kept.named.empty()) command.addUses(config.at("keep-named"), kept.named);
  command.add(config.find("dependencies"));
  command.add(&config.at("arguments"));

  if (invocation.verbose) echo(command.words);
  // The run that dropped them has already shown the compiler's warnings.
  run(command.words, flags.folder, sources.front(), kept.unused || kept.calls || !kept.named.empty(),
      config.find("retry-without"));
  for (const std::string &path : parsePrerequisites(readFile(depfile.path(), limits::inputBytes)))
    dependencies.push_back(std::filesystem::path(flags.folder) / path);
  std::string code = readFile(output.path(), limits::inputBytes);
  if (code.empty())
    throw Error(makeLocation(sources.front()), "the compiler wrote no code for this file; check the flags after '--'");
  return code;
}

} // namespace irxc
