#include "driver/batch/jobs.h"

#include "driver/batch/job_builder.h"
#include "driver/files.h"
#include "driver/limits.h"
#include "driver/process.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/MathExtras.h>

#include <glob.h>
#include <set>

namespace irxc::batch {
namespace {

/// Makes a job for each file of `for-each` and each cell of the matrix.
class Expander {
public:
  void add(const Yaml &written, const Yaml *defaults) {
    written.expectKeys(jobKeyNames());
    settings.clear();
    values.clear();
    for (const Yaml *source : {defaults, &written})
      if (source)
        for (const Yaml &entry : source->entries()) settings[entry.key] = &entry;

    llvm::ArrayRef<Yaml> axes;
    if (const Yaml *matrix = lookUp(settings, "matrix")) axes = matrix->entries();
    if (axes.size() > limits::matrixKeys)
      axes.back().fail("this matrix has more than the limit of " + std::to_string(limits::matrixKeys) + " keys");
    std::uint64_t cells = 1;
    for (const Yaml &axis : axes) {
      if (const Yaml *own = written.find(axis.key); own && own->scalar != "{" + axis.key + "}")
        throw Error({own->keyLocation(),
                     "the matrix already gives '" + axis.key + "'; keep one of them",
                     {{axis.keyLocation(), "it does so here"}}});
      if (axis.list().empty()) axis.expected("at least one value");
      cells = llvm::SaturatingMultiply<std::uint64_t>(cells, axis.list().size());
    }
    checkRoomFor(cells, written);
    addCells(written, axes);
  }

  std::vector<Job> jobs;

private:
  void checkRoomFor(std::uint64_t count, const Yaml &written) const {
    if (count > limits::batchJobs - jobs.size())
      written.fail("this file expands past the limit of " + std::to_string(limits::batchJobs) + " jobs");
  }

  /// For each choice of one value from each of `axes`.
  void addCells(const Yaml &written, llvm::ArrayRef<Yaml> axes) {
    if (axes.empty()) {
      const Yaml *patterns = lookUp(settings, "for-each");
      const std::vector<std::string> files = patterns ? matches(*patterns) : std::vector<std::string>{""};
      checkRoomFor(files.size(), written);
      for (const std::string &file : files) jobs.push_back(buildJob(written, settings, values, file, bytesOfJobs));
      return;
    }
    const Yaml &axis = axes.front();
    for (const Yaml &value : axis.list()) {
      values[axis.key] = value.text();
      if (llvm::is_contained(jobKeyNames(), axis.key)) settings[axis.key] = &value;
      addCells(written, axes.drop_front());
    }
  }

  std::vector<std::string> matches(const Yaml &patterns) {
    std::set<std::string> paths;
    for (const Yaml &item : patterns.list()) {
      const std::string pattern = expand(item.text(), values, item.location());
      std::vector<std::string> &found = filesOfPattern[pattern];
      if (found.empty()) found = search(pattern, item);
      paths.insert(found.begin(), found.end());
    }
    return {paths.begin(), paths.end()};
  }

  static std::vector<std::string> search(const std::string &pattern, const Yaml &item) {
    if (pattern.find("**") != std::string::npos)
      item.fail("'**' is not supported; list a pattern for each depth, as in [models/*.c, models/*/*.c]");
    glob_t found{};
    const llvm::scope_exit release([&] { ::globfree(&found); });
    if (::glob(pattern.c_str(), 0, nullptr, &found) != 0) item.fail("no file matches '" + pattern + "'");
    return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
  }

  Settings settings;
  Placeholders values;
  llvm::StringMap<std::vector<std::string>> filesOfPattern;
  std::uint64_t bytesOfJobs = 0;
};

void checkIndependent(llvm::ArrayRef<Job> jobs) {
  llvm::StringMap<const Job *> writers;
  for (const Job &job : jobs) {
    for (const std::string &path : llvm::concat<const std::string>(job.outputs, llvm::ArrayRef(job.stageFolder))) {
      if (path.empty()) continue;
      const auto [first, isNew] = writers.try_emplace(canonicalPath(path), &job);
      if (isNew) continue;
      const bool isOneItem = toString(first->second->location) == toString(job.location);
      throw Error({job.location,
                   "two jobs write '" + path + "'",
                   {{first->second->location,
                     isOneItem ? "put {stem}, and each key of the matrix, in the name" : "this is the first"}}});
    }
  }
  for (const Job &job : jobs)
    for (const std::string &path : job.inputs)
      if (const Job *writer = writers.lookup(canonicalPath(path)))
        throw Error({job.location,
                     "the input '" + path + "' is also an output, but jobs run in any order",
                     {{writer->location, "this job writes it"}}});
}

} // namespace

std::vector<Job> expandJobs(const Yaml &file) {
  file.expectFile({"defaults", "jobs"});
  const Yaml *defaults = file.find("defaults");
  if (defaults) defaults->expectKeys(jobKeyNames());
  Expander expander;
  for (const Yaml &written : file.at("jobs").list()) expander.add(written, defaults);
  checkIndependent(expander.jobs);
  return std::move(expander.jobs);
}

std::vector<std::string> compileCommandOf(const Job &job, const std::string &dependencyFile) {
  std::vector<std::string> command = {ownProgram()};
  if (!dependencyFile.empty()) command.insert(command.end(), {"-MF", dependencyFile});
  llvm::append_range(command, job.compile);
  return command;
}

std::vector<std::string> checkCommandOf(const Job &job) {
  std::vector<std::string> command = {ownProgram()};
  llvm::append_range(command, job.check);
  return command;
}

} // namespace irxc::batch
