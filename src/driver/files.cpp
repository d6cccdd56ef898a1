#include "driver/files.h"

#include "driver/limits.h"
#include "driver/usage.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>
#include <random>
#include <unistd.h>

namespace irxc {
namespace {

namespace fs = llvm::sys::fs;

void checkWritten(std::error_code problem, const std::string &path) {
  if (!problem) return;
  const std::string name = path == standardStream ? "standard output" : "'" + path + "'";
  throw Error(nullptr, "cannot write " + name + ": " + problem.message());
}

void writeAll(llvm::raw_fd_ostream &out, llvm::StringRef contents, const std::string &path) {
  out.SetUnbuffered();
  out << contents;
  if (path != standardStream) out.close();
  const std::error_code problem = out.error();
  out.clear_error();
  checkWritten(problem, path);
}

} // namespace

std::string displayName(llvm::StringRef inputPath) { return inputPath == standardStream ? "<stdin>" : inputPath.str(); }

std::string readFile(const std::string &path, std::uint64_t mostBytes, const Location &mention) {
  auto refusal = [&](const std::string &why) {
    return Error(mention, "cannot read '" + displayName(path) + "': " + why);
  };
  const std::string tooLarge =
      "it is larger than the limit of " + std::to_string(mostBytes / limits::mebibyte) + " MiB";

  llvm::Expected<fs::file_t> file = path == standardStream ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file) throw refusal(llvm::toString(file.takeError()));
  const llvm::scope_exit closer([&] {
    if (path != standardStream) ::close(*file);
  });
  fs::file_status status;
  if (!fs::status(*file, status) && status.getSize() > mostBytes) throw refusal(tooLarge);

  // A pipe or a device has no size to check beforehand. One growing string would need twice the limit.
  std::vector<std::string> pieces;
  std::vector<char> buffer(std::size_t{1} << 16);
  for (std::uint64_t total = 0;;) {
    llvm::Expected<std::size_t> count = fs::readNativeFile(*file, buffer);
    if (!count) throw refusal(llvm::toString(count.takeError()));
    if (*count == 0) return llvm::join(pieces, "");
    total += *count;
    if (total > mostBytes) throw refusal(tooLarge);
    pieces.emplace_back(buffer.data(), *count);
  }
}

llvm::StringRef withoutByteOrderMark(llvm::StringRef contents, const std::string &path) {
  if (llvm::hasUTF16ByteOrderMark({contents.data(), contents.size()}))
    throw Error(makeLocation(displayName(path), 1, 1), "this file is in UTF-16; save it as UTF-8");
  contents.consume_front("\xEF\xBB\xBF");
  return contents;
}

std::string besideFile(llvm::StringRef file, llvm::StringRef path) {
  return (std::filesystem::path(file.str()).parent_path() / path.str()).string();
}

std::string canonicalPath(llvm::StringRef path) {
  std::error_code problem;
  const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path.str(), problem), problem);
  return problem ? path.str() : resolved.string();
}

bool isStream(const std::string &path) {
  std::error_code absent;
  // These are links to whatever the shell opened, which may be an ordinary file.
  const bool isDescriptor =
      path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/self/fd/");
  return path == standardStream || isDescriptor || std::filesystem::is_other(path, absent);
}

void createFolder(const std::string &path) {
  std::error_code problem;
  if (!path.empty()) std::filesystem::create_directories(path, problem);
  if (problem) throw Error(nullptr, "cannot create the folder '" + path + "': " + problem.message());
}

void checkIsNoInput(const std::string &output, llvm::ArrayRef<std::string> inputs) {
  if (isStream(output) || !fs::exists(output)) return;
  for (const std::string &input : inputs)
    if (fs::equivalent(input == standardStream ? "/dev/stdin" : input, output))
      badUsage("the output '" + output + "' is also an input");
}

Outputs::~Outputs() {
  for (const Pending &file : pending) {
    if (file.temporary.empty()) continue;
    ::unlink(file.temporary.c_str());
    llvm::sys::DontRemoveFileOnSignal(file.temporary);
  }
}

void Outputs::add(const std::string &path, llvm::StringRef contents) {
  if (isStream(path)) {
    pending.push_back({.path = path, .contents = contents.str()});
    return;
  }
  if (fs::is_directory(path)) checkWritten(std::make_error_code(std::errc::is_a_directory), path);
  // A link stays a link: the file that it names is replaced.
  const std::string real = canonicalPath(path);
  const std::string temporary = besideFile(real, ".irxc-" + llvm::utohexstr(std::random_device()()) + ".tmp");
  llvm::sys::RemoveFileOnSignal(temporary);
  std::error_code problem;
  llvm::raw_fd_ostream out(temporary, problem, fs::CD_CreateNew);
  checkWritten(problem, path);
  pending.push_back({.path = real, .temporary = temporary});
  writeAll(out, contents, path);
}

void Outputs::commit() {
  // A stream can still fail, and a rename hardly can.
  for (const Pending &stream : pending) {
    if (!stream.temporary.empty()) continue;
    std::error_code problem;
    llvm::raw_fd_ostream out(stream.path, problem, fs::OF_Append);
    checkWritten(problem, stream.path);
    writeAll(out, stream.contents, stream.path);
  }
  for (const Pending &file : llvm::reverse(pending))
    if (!file.temporary.empty()) checkWritten(fs::rename(file.temporary, file.path), file.path);
}

void writeFile(const std::string &path, llvm::StringRef contents) {
  Outputs outputs;
  outputs.add(path, contents);
  outputs.commit();
}

std::string fingerprint(llvm::StringRef contents) { return llvm::utohexstr(llvm::xxh3_64bits(contents), true, 16); }

} // namespace irxc
