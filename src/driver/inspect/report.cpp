#include "driver/inspect/report.h"

#include "driver/files.h"
#include "driver/inspect/decisions.h"
#include "driver/inspect/source_lines.h"
#include "driver/limits.h"
#include "driver/messages.h"
#include "driver/stage_folder.h"
#include "frontend/lookup.h"
#include "ir/text.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <set>

namespace irxc::inspect {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr std::pair<const char *, const char *> pages[] = {
#include "report_page.inc"
};

class Reporter {
public:
  explicit Reporter(const std::string &folder) : folder(folder) {}

  Object run() {
    for (const Stage &stage : stages())
      for (const std::string &extension : StageFolder::extensionsOf(stage)) addFile(stage, fileStem(stage) + extension);
    if (files.empty())
      throw Error(nullptr, "there are no stage files in '" + folder + "'; irxc leaves them in OUTPUT.stages");
    return Object{{"title", asUtf8(folder)},
                  {"stages", std::move(files)},
                  {"sources", sources()},
                  {"decisions", std::move(decisions)}};
  }

  std::vector<std::string> filesRead;

private:
  void addFile(const Stage &stage, const std::string &name) {
    const std::string path = folder + "/" + name;
    if (!llvm::sys::fs::exists(path)) return;
    const std::string text = readFile(path, limits::inputBytes);
    filesRead.push_back(path);
    files.push_back(Object{{"name", name}, {"text", asUtf8(withoutByteOrderMark(text, path))}});
    if (!name.ends_with(".irx")) return;

    const std::unique_ptr<Module> module = parseIrx(text, path);
    for (Function &function : module->functions) {
      mention(function.location);
      walk(function, [&](const Operation &operation) { mention(operation.location); });
    }
    if (stage.name != "differentiate") return;
    for (const Decision &decision : decisionsIn(*module))
      if (const Location &at = decision.location)
        decisions.push_back(Object{{"file", asUtf8(at->file)}, {"line", at->line}, {"text", asUtf8(decision.text)}});
  }

  void mention(const Location &anywhere) {
    const Location location = inOwnCode(anywhere);
    if (location && !location->file.ends_with(".irx")) mentioned[location->file].insert(location->line);
  }

  /// The lines around those that the code came from. Libraries' code counts for the lines that call it.
  Array sources() {
    constexpr unsigned context = 6;
    SourceLines texts(folder);
    Array result;
    auto isTheirs = [](const auto &entry) { return isOfLibrary(entry.first); };
    const bool hasOwn = !llvm::all_of(mentioned, isTheirs);
    for (const auto &[file, numbers] : mentioned) {
      if (hasOwn && isOfLibrary(file)) continue;
      const std::vector<std::string> &text = texts.of(file);
      Array lines;
      if (text.empty())
        for (const unsigned number : numbers) lines.push_back(Array{number, ""});
      for (unsigned number = 1; number <= text.size(); ++number)
        if (const auto near = numbers.lower_bound(number - std::min(number, context));
            near != numbers.end() && *near <= number + context)
          lines.push_back(Array{number, asUtf8(text[number - 1])});
      result.push_back(Object{{"file", asUtf8(file)}, {"missing", text.empty()}, {"lines", std::move(lines)}});
    }
    llvm::append_range(filesRead, texts.filesRead);
    return result;
  }

  const std::string &folder;
  Array files;
  Array decisions;
  llvm::MapVector<std::string, std::set<unsigned>, std::map<std::string, unsigned>> mentioned;
};

} // namespace

void writeReport(const std::string &folder, const std::string &output) {
  Reporter reporter(folder);
  const std::string data = llvm::formatv("{0}", llvm::json::Value(reporter.run()));
  checkIsNoInput(output, reporter.filesRead);
  const auto [before, after] = llvm::StringRef(pages[0].second).split("@DATA@");
  // With no `<` in it, the data cannot end its element.
  writeFile(output, before.str() + llvm::join(llvm::split(data, '<'), "\\u003c") + after.str());
}

} // namespace irxc::inspect
