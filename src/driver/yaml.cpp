#include "driver/yaml.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace irxc {

void Yaml::expected(const std::string &what) const {
  const char *names[] = {"nothing", "", "a list", "a map"};
  const std::string found = is(Kind::Scalar) ? "'" + scalar + "'" : names[static_cast<int>(kind)];
  fail("expected " + what + (key.empty() ? "" : " for '" + key + "'") + ", found " + found);
}

const Yaml *Yaml::find(llvm::StringRef name) const {
  for (const Yaml &entry : entries())
    if (entry.key == name) return &entry;
  return nullptr;
}

const Yaml &Yaml::at(llvm::StringRef name) const {
  const Yaml *found = find(name);
  if (!found) fail("expected the key '" + name.str() + "' here");
  return *found;
}

const std::string &Yaml::text() const {
  if (!is(Kind::Scalar) || scalar.empty()) expected("one word or string");
  return scalar;
}

std::optional<bool> Yaml::asFlag() const {
  return llvm::StringSwitch<std::optional<bool>>(scalar)
      .CasesLower({"true", "on", "yes"}, true)
      .CasesLower({"false", "off", "no"}, false)
      .Default(std::nullopt);
}

bool Yaml::flag() const {
  if (!asFlag()) expected("true or false");
  return *asFlag();
}

std::uint64_t Yaml::number() const {
  std::uint64_t value = 0;
  if (llvm::StringRef(scalar).getAsInteger(10, value)) expected("a whole number");
  return value;
}

std::uint64_t Yaml::bytes() const {
  llvm::StringRef rest = scalar;
  std::uint64_t count = 0;
  const bool hasCount = !rest.consumeInteger(10, count);
  const std::uint64_t unit = llvm::StringSwitch<std::uint64_t>(rest.trim())
                                 .Cases({"", "B"}, 1)
                                 .Case("KiB", 1U << 10)
                                 .Case("MiB", 1U << 20)
                                 .Case("GiB", 1U << 30)
                                 .Default(0);
  if (!hasCount || unit == 0 || count > UINT64_MAX / unit) expected("a size such as 4096, 64KiB, 256MiB or 2GiB");
  return count * unit;
}

const std::string &Yaml::choice(llvm::ArrayRef<std::string> choices) const {
  if (!llvm::is_contained(choices, text()))
    fail("unknown value '" + scalar + "' for '" + key + "'" + suggestion(scalar, choices));
  return scalar;
}

llvm::ArrayRef<Yaml> Yaml::list() const {
  return is(Kind::List) || is(Kind::Null) ? llvm::ArrayRef(children) : llvm::ArrayRef(*this);
}

std::vector<std::string> Yaml::texts() const {
  std::vector<std::string> result;
  for (const Yaml &item : list()) result.push_back(item.text());
  return result;
}

llvm::ArrayRef<Yaml> Yaml::entries() const {
  if (!is(Kind::Map) && !is(Kind::Null)) expected("a map of 'key: value' pairs");
  return children;
}

void Yaml::expectKeys(llvm::ArrayRef<std::string> names, llvm::StringRef noun) const {
  for (const Yaml &entry : entries())
    if (!llvm::is_contained(names, entry.key))
      throw Error(entry.keyLocation(), "unknown " + noun.str() + " '" + entry.key + "'" + suggestion(entry.key, names));
}

void Yaml::expectFile(std::vector<std::string> names) const {
  // The version comes first, since a newer file may well have keys that are unknown here.
  const Yaml *version = find("version");
  if (version && version->number() > yamlFormatVersion)
    version->fail("this file has format version " + version->scalar + ", but this irxc reads only version " +
                  std::to_string(yamlFormatVersion) + "; use a newer irxc");
  if (version && version->number() == 0) version->expected("1");
  names.emplace_back("version");
  expectKeys(names);
  if (!version) fail("expected 'version: 1' in this file");
}

} // namespace irxc
