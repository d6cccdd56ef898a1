#include "bridge/externals.h"

#include "bridge/embedded.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/GlobPattern.h>

#include <stdexcept>

namespace irxc {
namespace {

struct Group {
  llvm::SmallVector<llvm::StringRef> facts;
  bool endsSearch = true;
  std::vector<llvm::GlobPattern> patterns;
};

void addFact(llvm::StringRef word, ExternalFacts &facts) {
  if (bool *flag = llvm::StringSwitch<bool *>(word)
                       .Case("interacts", &facts.interacts)
                       .Case("if-unseen", &facts.onlyIfUnseen)
                       .Case("writes-floats", &facts.writesFloats)
                       .Case("descriptors", &facts.usesDescriptors)
                       .Case("scans", &facts.scans)
                       .Case("reads-binary", &facts.readsBinary)
                       .Case("in-memory", &facts.isInMemory)
                       .Case("joins-streams", &facts.joinsStreams)
                       .Case("starts-binary", &facts.startsBinary)
                       .Case("prints", &facts.prints)
                       .Case("raw", &facts.isRaw)
                       .Case("replaces-text", &facts.replacesText)
                       .Case("handles", &facts.takesHandles)
                       .Case("leads-to-text", &facts.leadsToText)
                       .Case("throws", &facts.throws)
                       .Case("openmp", &facts.isOpenMP)
                       .Case("starts-thread", &facts.startsThread)
                       .Case("atomic", &facts.isAtomic)
                       .Case("constant", &facts.isConstant)
                       .Case("replaced", &facts.isReplaced)
                       .Case("zero-case", &facts.isZeroCase)
                       .Case("inspects", &facts.onlyInspects)
                       .Default(nullptr)) {
    *flag = true;
    return;
  }
  const auto trait = llvm::StringSwitch<std::optional<Trait>>(word)
                         .Case("inactive", Trait::Inactive)
                         .Case("arguments-only", Trait::ArgumentsOnly)
                         .Case("read-only", Trait::ReadOnly)
                         .Case("no-unwind", Trait::NoUnwind)
                         .Case("allocates", Trait::Allocates)
                         .Case("frees", Trait::Frees)
                         .Default(std::nullopt);
  if (trait) return facts.traits.set(*trait);

  const auto [name, position] = word.split('=');
  if (name == "type") {
    facts.type = position;
    return;
  }
  unsigned index = 0;
  auto *parameter = llvm::StringSwitch<std::optional<unsigned> *>(name)
                        .Case("saves", &facts.saved)
                        .Case("saves-item", &facts.savedItem)
                        .Case("writes-text", &facts.textTarget)
                        .Case("parses", &facts.parsed)
                        .Default(nullptr);
  if (parameter && llvm::to_integer(position, index)) {
    *parameter = index;
    return;
  }
  const auto parameterTrait = llvm::StringSwitch<std::optional<ParameterTrait>>(name)
                                  .Cases({"reads", "writes"}, ParameterTrait::ReadOnly)
                                  .Case("borrows", ParameterTrait::NoCapture)
                                  .Case("size", ParameterTrait::Size)
                                  .Case("returns", ParameterTrait::Returned)
                                  .Default(std::nullopt);
  if (!parameterTrait || (position != "*" && !llvm::to_integer(position, index)))
    throw std::logic_error("configs/externals has the unknown fact '" + word.str() + "'");
  facts.parameters.push_back(
      {position == "*" ? std::nullopt : std::optional(index), *parameterTrait, name != "writes"});
}

void addFacts(const Group &group, ExternalFacts &facts) {
  for (const llvm::StringRef word : group.facts) addFact(word, facts);
}

std::vector<Group> readGroups() {
  std::vector<Group> groups;
  for (llvm::StringRef line : llvm::split(embedded::externals, '\n')) {
    const bool opensGroup = line.consume_front("[");
    if (opensGroup) groups.emplace_back();
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(line.split(opensGroup ? ']' : '#').first, words);
    for (const llvm::StringRef word : words) {
      if (opensGroup && word == "also")
        groups.back().endsSearch = false;
      else if (opensGroup)
        groups.back().facts.push_back(word);
      else
        groups.back().patterns.push_back(llvm::cantFail(llvm::GlobPattern::create(word, /*MaxSubPatterns=*/1024)));
    }
  }
  // A misspelt fact must not wait for a program that matches its group.
  ExternalFacts unused;
  for (const Group &group : groups) addFacts(group, unused);
  return groups;
}

} // namespace

ExternalFacts externalFacts(llvm::StringRef symbol, llvm::StringRef sourceName) {
  static const std::vector<Group> groups = readGroups();
  // A C++ function that is called `err` or `read` is the program's own: the C library's has that as its symbol.
  const bool isQualified = sourceName.contains("::");
  auto matches = [&](const llvm::GlobPattern &pattern) {
    return pattern.match(symbol) || (isQualified && pattern.match(sourceName));
  };
  ExternalFacts facts;
  for (const Group &group : groups) {
    if (llvm::none_of(group.patterns, matches)) continue;
    addFacts(group, facts);
    if (group.endsSearch) break;
  }
  return facts;
}

ExternalFacts factsForType(const ExternalFacts &facts, llvm::ArrayRef<Type> parameters, llvm::ArrayRef<Type> results,
                           bool isVariadic) {
  if (facts.type.empty()) return facts;
  auto letter = [](const Type &type) { return type.isPointer() ? 'p' : type.isInteger() ? 'i' : 'f'; };
  std::string spelling = {results.empty() ? 'v' : letter(results[0]), '('};
  llvm::transform(parameters, std::back_inserter(spelling), letter);
  spelling += isVariadic ? "...)" : ")";
  constexpr std::size_t mostAlternatives = 16;
  return llvm::cantFail(llvm::GlobPattern::create(facts.type, mostAlternatives)).match(spelling) ? facts
                                                                                                 : ExternalFacts();
}

} // namespace irxc
