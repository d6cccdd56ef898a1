#include "driver/batch/job_builder.h"

#include "driver/files.h"
#include "driver/limits.h"
#include "driver/messages.h"
#include "driver/process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace irxc::batch {
namespace {

/// A key that stands for an option of the command line, which has the same name unless `option` gives another.
struct Key {
  enum class Kind : std::uint8_t { Text, List, Pairs, Flag, Output };

  const char *name;
  Kind kind = Kind::Text;
  /// Whether `irxc check` gets it too. A check runs on this machine, whatever the target.
  bool isForCheck = true;
  const char *option = nullptr;
  std::vector<std::string> choices;
};

using enum Key::Kind;

const Key jobKeys[] = {
    {"header", Output, false},
    {"bindings", Output, false},
    {"emit", Text, false, nullptr, {"obj", "asm", "llvm", "irx", "shared"}},
    {"pipeline"},
    {"target", Text, false},
    {"cpu", Text, false},
    {"features", List, false},
    {"compiler"},
    {"compile-commands"},
    {"flags-for", Pairs},
    {"derivatives-only", Flag, false},
    {"debug", Flag, false, "-g"},
    {"werror", Flag, true, "-Werror"},
};
const Key requestKinds[] = {{"grad"}, {"vjp"}, {"jvp"}, {"hvp"}, {"jacobian"}, {"hessian"}};
const Key requestKeys[] = {{"wrt", List},
                           {"of", List},
                           {"len", Pairs},
                           {"name"},
                           {"width", Text, false},
                           {"sparse", Flag, false},
                           {"layout", Text, true, nullptr, {"row", "column"}}};
const Key ruleKinds[] = {{"inactive", List}, {"substitute", Pairs}, {"custom-jvp", Pairs}, {"custom-vjp", Pairs}};
const Key ruleKeys[] = {{"len", Pairs}};
const Key checkKeys[] = {{"at", Pairs}, {"size"}, {"seed"}, {"tolerance"}};

std::vector<std::string> namesOf(llvm::ArrayRef<Key> keys, std::vector<std::string> others = {}) {
  for (const Key &key : keys) others.emplace_back(key.name);
  return others;
}

class JobBuilder {
public:
  JobBuilder(const Yaml &written, const Settings &settings, Placeholders values, std::uint64_t &bytesOfJobs)
      : written(written), settings(settings), values(std::move(values)), bytesOfJobs(bytesOfJobs) {}

  Job build(const std::string &match) {
    job.location = written.location();
    for (const auto &[name, value] : values) charge(name.size() + value.size());
    readInputs(match);
    const Yaml *output = find("output");
    if (!output) written.fail("expected the key 'output' in this job or in the defaults");
    job.compile = {"-o", addOutput(*output)};
    job.check = {"check"};
    addToBoth(job.inputs);
    addItems(find("derivatives"), requestKinds, requestKeys);
    addItems(find("rules"), ruleKinds, ruleKeys);
    for (const Key &key : jobKeys) add(key, find(key.name));
    readStages();
    const bool isChecked = readCheck();
    if (const Yaml *flags = find("flags")) {
      addToBoth({"--"});
      addToBoth(texts(*flags));
    }
    if (!isChecked) job.check = std::vector<std::string>();
    if (const Yaml *timeout = find("timeout")) job.seconds = timeout->number();
    return std::move(job);
  }

private:
  const Yaml *find(const std::string &key) const { return lookUp(settings, key); }

  void charge(std::size_t letters) const {
    constexpr std::size_t bytesOfWord = 64;
    bytesOfJobs += bytesOfWord + letters;
    if (bytesOfJobs > limits::bytesOfAllJobs)
      written.fail("the commands of this file's jobs expand past the limit of " +
                   std::to_string(limits::bytesOfAllJobs / limits::mebibyte) + " MiB");
  }

  std::string expanded(const std::string &pattern, const Location &location) const {
    std::string word = expand(pattern, values, location);
    charge(std::max(word.size(), pattern.size()));
    return word;
  }

  std::string text(const Yaml &value) const { return expanded(value.text(), value.location()); }

  std::vector<std::string> texts(const Yaml &list) const {
    std::vector<std::string> result;
    for (const Yaml &item : list.list()) result.push_back(text(item));
    return result;
  }

  void addToBoth(llvm::ArrayRef<std::string> words) {
    llvm::append_range(job.compile, words);
    llvm::append_range(job.check, words);
  }

  void nameAfter(llvm::StringRef path) {
    const llvm::StringRef folder = llvm::sys::path::parent_path(path);
    values.insert({{"path", path.str()},
                   {"stem", llvm::sys::path::stem(path).str()},
                   {"dir", folder.empty() ? "." : folder.str()}});
  }

  void readInputs(const std::string &match) {
    llvm::StringSet<> seen;
    auto add = [&](const std::string &path) {
      if (seen.empty()) nameAfter(path);
      if (seen.insert(asOperand(path)).second) job.inputs.push_back(asOperand(path));
    };
    if (!match.empty()) add(match);
    if (const Yaml *inputs = find("input"))
      for (const Yaml &input : inputs->list()) add(text(input));
    if (job.inputs.empty()) written.fail("expected the key 'input' or 'for-each' in this job or in the defaults");
  }

  std::string addOutput(const Yaml &value) {
    if (isStream(text(value))) value.expected("the name of a file");
    return job.outputs.emplace_back(asOperand(text(value)));
  }

  /// `NAME=VALUE` for each entry of a map, or each item of a list as it stands.
  std::vector<std::string> pairs(const Yaml &value) const {
    if (!value.is(Yaml::Kind::Map)) return texts(value);
    std::vector<std::string> result;
    const bool isFlags = value.key == "flags-for";
    for (const Yaml &entry : value.entries())
      result.push_back(expanded(entry.key, entry.keyLocation()) + "=" +
                       (isFlags ? shellCommand(texts(entry)) : llvm::join(texts(entry), ",")));
    return result;
  }

  std::vector<std::string> arguments(const Key &key, const Yaml *value) {
    if (!value) return {};
    const std::string option = key.option ? key.option : std::string("--") + key.name;
    std::vector<std::string> given;
    switch (key.kind) {
    case Flag: return value->flag() ? std::vector{option} : given;
    case Text: given = {text(*value)}; break;
    case List: given = texts(*value); break;
    case Pairs: given = pairs(*value); break;
    case Output: given = {addOutput(*value)}; break;
    }
    for (std::string &word : given) {
      if (!key.choices.empty() && !llvm::is_contained(key.choices, word))
        value->fail("unknown value '" + word + "' for '" + key.name + "'" + suggestion(word, key.choices));
      word = option + "=" + word;
    }
    return given;
  }

  void add(const Key &key, const Yaml *value) {
    const std::vector<std::string> words = arguments(key, value);
    llvm::append_range(job.compile, words);
    if (key.isForCheck) llvm::append_range(job.check, words);
  }

  /// Each item of `list` has one of `kinds`, which its `details` follow.
  void addItems(const Yaml *list, llvm::ArrayRef<Key> kinds, llvm::ArrayRef<Key> details) {
    for (const Yaml &item : list ? list->list() : llvm::ArrayRef<Yaml>()) {
      constexpr std::size_t bytesOfItem = 256;
      charge(bytesOfItem);
      item.expectKeys(namesOf(details, namesOf(kinds)));
      if (llvm::count_if(kinds, [&](const Key &kind) { return item.find(kind.name); }) != 1)
        item.fail("expected exactly one of " + llvm::join(namesOf(kinds), ", ") + " in each item of '" + list->key +
                  "'");
      for (const Key &key : llvm::concat<const Key>(kinds, details)) add(key, item.find(key.name));
    }
  }

  void readStages() {
    const Yaml *stages = find("stages");
    if (stages && !stages->asFlag()) {
      job.stageFolder = text(*stages);
      job.compile.push_back("--stages=" + job.stageFolder);
    } else if (stages && !stages->flag()) {
      job.compile.emplace_back("--no-stages");
    } else {
      job.stageFolder = job.name() + ".stages";
    }
  }

  bool readCheck() {
    const Yaml *check = find("check");
    if (!check || check->is(Yaml::Kind::Scalar)) return check && check->flag();
    check->expectKeys(namesOf(checkKeys));
    for (const Key &key : checkKeys) llvm::append_range(job.check, arguments(key, check->find(key.name)));
    return true;
  }

  const Yaml &written;
  const Settings &settings;
  Placeholders values;
  std::uint64_t &bytesOfJobs;
  Job job;
};

} // namespace

const std::vector<std::string> &jobKeyNames() {
  static const std::vector<std::string> names =
      namesOf(jobKeys,
              {"input", "for-each", "matrix", "output", "derivatives", "rules", "flags", "stages", "check", "timeout"});
  return names;
}

const Yaml *lookUp(const Settings &settings, const std::string &key) {
  const auto found = settings.find(key);
  return found == settings.end() || found->second->is(Yaml::Kind::Null) ? nullptr : found->second;
}

Job buildJob(const Yaml &written, const Settings &settings, const Placeholders &values, const std::string &match,
             std::uint64_t &bytesOfJobs) {
  return JobBuilder(written, settings, values, bytesOfJobs).build(match);
}

} // namespace irxc::batch
