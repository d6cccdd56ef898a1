#pragma once

// YAML as a tree with locations. Aliases and merge keys are already expanded, and keys are unique.
// Each accessor throws a located `Error` that says what was expected.

#include "ir/diagnostic.h"

#include <optional>

namespace irxc {

/// The newest `version` of irxc's YAML files.
constexpr unsigned yamlFormatVersion = 1;

struct Yaml {
  enum class Kind : std::uint8_t { Null, Scalar, List, Map };

  struct Position {
    unsigned line = 1;
    unsigned column = 1;
  };

  bool is(Kind other) const { return kind == other; }
  // Made on demand, since a large file has a million values.
  Location location() const { return locate(position); }
  Location keyLocation() const { return locate(keyPosition); }
  /// Null if this map has no such key.
  const Yaml *find(llvm::StringRef name) const;
  const Yaml &at(llvm::StringRef name) const;

  const std::string &text() const;
  bool flag() const;
  /// Nothing if this is no flag.
  std::optional<bool> asFlag() const;
  std::uint64_t number() const;
  /// A number of bytes, with an optional unit such as `MiB`.
  std::uint64_t bytes() const;
  const std::string &choice(llvm::ArrayRef<std::string> choices) const;
  /// One value serves as a list of one, and nothing as an empty list.
  llvm::ArrayRef<Yaml> list() const;
  std::vector<std::string> texts() const;
  /// The values of a map, each with its `key`. Nothing serves as an empty map.
  llvm::ArrayRef<Yaml> entries() const;
  /// Checks that this is a map with no other keys. `noun` says what a key is, for the message.
  void expectKeys(llvm::ArrayRef<std::string> names, llvm::StringRef noun = "key") const;
  /// Checks that this is a whole file of a known version, with no other keys but `version`.
  void expectFile(std::vector<std::string> names) const;

  [[noreturn]] void fail(const std::string &message) const { throw Error(location(), message); }
  [[noreturn]] void expected(const std::string &what) const;

  Kind kind = Kind::Null;
  std::shared_ptr<const std::string> file;
  Position position;
  std::string scalar;
  std::vector<Yaml> children;
  /// In a map, the key of this value, and where that is.
  std::string key;
  Position keyPosition;

private:
  Location locate(Position place) const { return file ? makeLocation(*file, place.line, place.column) : nullptr; }
};

Yaml parseYaml(llvm::StringRef text, const std::string &fileName);
Yaml readYaml(const std::string &path, const Location &mention = nullptr);

} // namespace irxc
