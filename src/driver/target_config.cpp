#include "driver/target_config.h"

#include "driver/usage.h"
#include "ir/module.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace irxc {

void setCpu(x86::Target &target, const std::string &cpu, const Location &location) {
  if (cpu == "native") {
    const x86::Target native = x86::nativeTarget();
    target.cpu = native.cpu;
    target.features.insert(target.features.begin(), native.features.begin(), native.features.end());
    return;
  }
  x86::checkCpu(cpu, target.arch, location, statusAt(location));
  // Where this machine differs from its model says nothing of another processor.
  if (const x86::Target native = x86::nativeTarget(); target.cpu == native.cpu && target.features == native.features)
    target.features.clear();
  target.cpu = cpu;
}

void addFeatures(x86::Target &target, llvm::StringRef features, const Location &location) {
  for (const llvm::StringRef feature : llvm::split(features, ',')) {
    x86::checkFeature(feature.trim(), location, statusAt(location));
    target.features.push_back(feature.trim().str());
  }
}

void checkHasBaseline(const x86::Target &target) {
  llvm::StringMap<bool> present = {{"64bit", true}, {"sse2", true}};
  for (const llvm::StringRef feature : target.features) {
    present[feature.drop_front()] = feature.starts_with("+");
    llvm::X86::updateImpliedFeatures(feature.drop_front(), feature.starts_with("+"), present);
  }
  for (const std::string needed : {"64bit", "sse2"})
    if (!present[needed])
      throw Error(nullptr,
                  "the target's features leave out " + needed + ", which x86-64 code needs; use the target i686");
}

x86::Target parseTarget(const Yaml &file) {
  file.expectFile({"arch", "cpu", "features", "vector-width"});
  x86::Target target;
  if (const Yaml *arch = file.find("arch"))
    target.arch = arch->choice({"x86-64", "i686"}) == "i686" ? x86::Arch::Bits32 : x86::Arch::Bits64;
  if (const Yaml *cpu = file.find("cpu")) setCpu(target, cpu->text(), cpu->location());
  if (const Yaml *features = file.find("features"))
    for (const Yaml &item : features->list()) addFeatures(target, item.text(), item.location());
  if (const Yaml *width = file.find("vector-width"))
    target.vectorBits = std::stoi(width->choice({"128", "256", "512"}));
  return target;
}

x86::Target targetOf(const Module &module, const std::string &fileName) {
  const auto section = module.sections.find("target");
  if (section == module.sections.end()) return {};
  return parseTarget(parseYaml(section->second, fileName + " (section target)"));
}

std::string toString(const x86::Target &target) {
  std::string text = "version: 1\n";
  if (target.arch) text += "arch: " + spelling(*target.arch).str() + "\n";
  if (!target.cpu.empty()) text += "cpu: " + target.cpu + "\n";
  if (!target.features.empty()) text += "features: [" + llvm::join(target.features, ", ") + "]\n";
  if (target.vectorBits != 0) text += "vector-width: " + std::to_string(target.vectorBits) + "\n";
  return text;
}

} // namespace irxc
