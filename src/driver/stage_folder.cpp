#include "driver/stage_folder.h"

#include "driver/files.h"
#include "driver/limits.h"
#include "driver/usage.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

#include <filesystem>

namespace irxc {
namespace {

constexpr llvm::StringLiteral hashList = ".written";

/// Empty for anything but an ordinary file.
std::string hashOfFile(const std::string &path) {
  return llvm::sys::fs::is_regular_file(path) ? fingerprint(readFile(path, UINT64_MAX)) : "";
}

/// As `mv --backup=numbered` does.
void moveAside(const std::string &path) {
  std::string backup;
  for (unsigned number = 1; backup.empty() || llvm::sys::fs::exists(backup); ++number)
    backup = path + ".~" + std::to_string(number) + "~";
  const std::error_code problem = llvm::sys::fs::rename(path, backup);
  if (problem && llvm::sys::fs::exists(path))
    throw Error(nullptr, "cannot rename '" + path + "' to '" + backup + "': " + problem.message());
}

} // namespace

StageFolder::StageFolder(std::string folder, const Stage *done, llvm::ArrayRef<std::string> protectedFiles)
    : folder(std::move(folder)) {
  std::vector<std::string> names;
  for (const Stage &stage : llvm::ArrayRef(done ? done + 1 : stages().begin(), stages().end()))
    for (const std::string &extension : extensionsOf(stage)) names.push_back(fileStem(stage) + extension);
  for (const std::string &name : names)
    if (llvm::is_contained(protectedFiles, canonicalPath(pathOf(name))))
      badUsage("a stage file would replace '" + pathOf(name) + "'; choose another folder with --stages");

  createFolder(this->folder);
  readHashes();
  for (const std::string &name : names) {
    std::error_code ignored;
    if (hashes.contains(name) && hashOfFile(pathOf(name)) == hashes[name])
      std::filesystem::remove(pathOf(name), ignored);
    hashes.erase(name);
  }
}

std::string StageFolder::write(const Stage &stage, llvm::StringRef extension, llvm::StringRef contents) {
  const std::string name = fileStem(stage) + extension.str();
  hashes[name] = fingerprint(contents);
  // irxc's own file is already gone.
  if (llvm::sys::fs::exists(pathOf(name)) && hashOfFile(pathOf(name)) != hashes[name]) moveAside(pathOf(name));
  std::string list;
  for (const auto &[file, hash] : hashes) list += hash + " " + file + "\n";
  Outputs outputs;
  outputs.add(pathOf(name), contents);
  outputs.add(pathOf(hashList), list);
  outputs.commit();
  return pathOf(name);
}

std::vector<std::string> StageFolder::extensionsOf(const Stage &stage) {
  if (&stage == &stages().back()) return {".ll", ".s"};
  return {".irx"};
}

std::string StageFolder::pathOf(llvm::StringRef name) const {
  return (std::filesystem::path(folder) / name.str()).string();
}

void StageFolder::readHashes() {
  if (!llvm::sys::fs::is_regular_file(pathOf(hashList))) return;
  const std::string list = readFile(pathOf(hashList), limits::mebibyte);
  static const llvm::Regex ownFormat("^([0-9a-f]{16} [0-9]+-[a-z0-9.-]+\n)*$");
  if (!ownFormat.match(list)) return moveAside(pathOf(hashList));
  for (const llvm::StringRef line : llvm::split(list, '\n'))
    if (const auto [hash, name] = line.split(' '); !name.empty()) hashes[name.str()] = hash;
}

} // namespace irxc
