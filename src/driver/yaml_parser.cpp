// Builds a `Yaml` from yaml-cpp's events, since its own tree allows repeated keys and ignores merge keys.

#include "driver/files.h"
#include "driver/limits.h"
#include "driver/yaml.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <deque>
#include <map>
#include <sstream>

namespace irxc {
namespace {

class TreeBuilder : public YAML::EventHandler {
public:
  explicit TreeBuilder(const std::string &fileName) : root{.file = std::make_shared<const std::string>(fileName)} {}

  Location locate(const YAML::Mark &mark) const { return nodeAt(mark).location(); }

  void OnDocumentStart(const YAML::Mark &mark) override { documentStart = mark; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override {
    pending.push_back(nodeAt(mark));
    finish(anchor);
  }
  void OnScalar(const YAML::Mark &mark, const std::string &, YAML::anchor_t anchor, const std::string &text) override {
    Yaml &node = pending.emplace_back(nodeAt(mark, Yaml::Kind::Scalar));
    node.scalar = text;
    if (text.find('\0') != std::string::npos) node.fail("text may not hold a null character");
    finish(anchor);
  }
  void OnAlias(const YAML::Mark &mark, YAML::anchor_t anchor) override {
    const auto found = anchors.find(anchor);
    if (found == anchors.end()) throw Error(locate(mark), "an alias may not be inside the value that it names");
    charge(found->second, nodeAt(mark));
    pending.push_back(found->second);
    finish(YAML::NullAnchor);
  }
  void OnSequenceStart(const YAML::Mark &mark, const std::string &, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    start(Yaml::Kind::List, mark, anchor);
  }
  void OnMapStart(const YAML::Mark &mark, const std::string &, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    start(Yaml::Kind::Map, mark, anchor);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override { end(); }

  Yaml root;

private:
  struct Open {
    /// In `pending`.
    std::size_t index;
    YAML::anchor_t anchor;
  };
  using Nodes = llvm::iterator_range<std::deque<Yaml>::iterator>;

  Yaml nodeAt(const YAML::Mark &mark, Yaml::Kind kind = Yaml::Kind::Null) const {
    return {.kind = kind,
            .file = root.file,
            .position = {static_cast<unsigned>(mark.line + 1), static_cast<unsigned>(mark.column + 1)}};
  }

  /// Counts a copy of `node` against the limits.
  void charge(const Yaml &node, const Yaml &blamed, unsigned depth = 0) {
    constexpr std::size_t bytesOfNode = 128;
    copied += 1 + (node.scalar.size() + node.key.size()) / bytesOfNode;
    if (copied > limits::yamlNodes)
      blamed.fail("aliases expand this file past the limit of " + std::to_string(limits::yamlNodes) + " values");
    checkDepth(open.size() + depth, blamed);
    for (const Yaml &child : node.children) charge(child, blamed, depth + 1);
  }

  static void checkDepth(std::size_t depth, const Yaml &blamed) {
    if (depth > limits::yamlDepth)
      blamed.fail("this is nested past the limit of " + std::to_string(limits::yamlDepth) + " levels");
  }

  void start(Yaml::Kind kind, const YAML::Mark &mark, YAML::anchor_t anchor) {
    open.push_back({pending.size(), anchor});
    pending.push_back(nodeAt(mark, kind));
    checkDepth(open.size(), pending.back());
  }

  void end() {
    const Open closed = open.pop_back_val();
    Yaml &node = pending[closed.index];
    const Nodes parts = llvm::drop_begin(pending, closed.index + 1);
    if (node.is(Yaml::Kind::Map))
      node.children = pairUp(parts);
    else
      node.children.assign(std::move_iterator(parts.begin()), std::move_iterator(parts.end()));
    pending.resize(closed.index + 1);
    finish(closed.anchor);
  }

  /// The last pending node is whole.
  void finish(YAML::anchor_t anchor) {
    Yaml &node = pending.back();
    if (anchor != YAML::NullAnchor) {
      charge(node, node);
      anchors[anchor] = node;
    }
    if (!open.empty()) return;
    if (!node.is(Yaml::Kind::Null)) {
      if (!root.is(Yaml::Kind::Null)) throw Error(locate(documentStart), "expected one YAML document, found a second");
      root = std::move(node);
    }
    pending.pop_back();
  }

  /// Turns keys and values in turn into entries. A map's own keys win over those that `<<` merges in.
  static std::vector<Yaml> pairUp(const Nodes &keysAndValues) {
    std::vector<Yaml> entries;
    entries.reserve(llvm::size(keysAndValues) / 2);
    std::vector<const Yaml *> merged;
    llvm::SmallDenseMap<llvm::StringRef, const Yaml *> seen;
    for (auto next = keysAndValues.begin(); keysAndValues.end() - next >= 2; next += 2) {
      const Yaml &key = next[0];
      Yaml &value = next[1];
      if (!key.is(Yaml::Kind::Scalar)) key.expected("a name as key");
      value.key = key.scalar;
      value.keyPosition = key.position;
      if (value.is(Yaml::Kind::Null)) value.position = key.position;
      if (value.key == "<<") {
        for (const Yaml &map : value.list()) llvm::append_range(merged, llvm::make_pointer_range(map.entries()));
        continue;
      }
      const auto [first, isNew] = seen.try_emplace(key.scalar, &key);
      if (!isNew)
        throw Error({key.location(),
                     "the key '" + value.key + "' is repeated; keep one of them",
                     {{first->second->location(), "it first appears here"}}});
      entries.push_back(std::move(value));
    }
    for (const Yaml *entry : merged)
      if (seen.try_emplace(entry->key).second) entries.push_back(*entry);
    return entries;
  }

  YAML::Mark documentStart;
  /// Each open list or map, followed by its parts so far. It takes them when it ends, in a vector of the right size.
  std::deque<Yaml> pending;
  llvm::SmallVector<Open> open;
  std::map<YAML::anchor_t, Yaml> anchors;
  std::uint64_t copied = 0;
};

/// yaml-cpp takes some tabs and no-break spaces for part of a value, and blames others on a later line.
void checkSpaces(llvm::StringRef text, const std::string &fileName) {
  const llvm::StringRef noBreakSpace = "\xC2\xA0";
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    const llvm::StringRef content = line.ltrim();
    if (content.empty() || content.starts_with("#")) continue;
    if (const std::size_t tab = line.drop_back(content.size()).find('\t'); tab != llvm::StringRef::npos)
      throw Error(makeLocation(fileName, number, tab + 1), "a tab in the indentation; indent YAML with spaces");
    const std::size_t space = line.find(noBreakSpace);
    const llvm::StringRef before = line.take_front(space).rtrim();
    if (space != llvm::StringRef::npos && (before.empty() || llvm::StringRef(":-,").contains(before.back())) &&
        !before.contains('#'))
      throw Error(makeLocation(fileName, number, space + 1), "a no-break space; type an ordinary space here");
  }
}

/// yaml-cpp scans all that is in brackets before it reports any of it, so the other limits would come late.
void checkSeparators(llvm::StringRef text, const std::string &fileName) {
  if (text.count(',') + text.count('[') + text.count('{') > limits::yamlSeparators)
    throw Error(makeLocation(fileName), "this file has more than the limit of " +
                                            std::to_string(limits::yamlSeparators) + " commas and opening brackets");
}

} // namespace

Yaml parseYaml(llvm::StringRef text, const std::string &fileName) {
  // YAML ends a line at a lone carriage return too, but yaml-cpp does not.
  std::string lines = llvm::join(llvm::split(withoutByteOrderMark(text, fileName), "\r\n"), "\n");
  std::ranges::replace(lines, '\r', '\n');
  checkSpaces(lines, fileName);
  checkSeparators(lines, fileName);
  std::istringstream stream(lines);
  TreeBuilder builder(fileName);
  try {
    YAML::Parser parser(stream);
    // A second document is an error, unless it is empty. yaml-cpp finds empty ones for ever after a stray comma.
    constexpr int mostDocuments = 4;
    for (int count = 1; parser.HandleNextDocument(builder); ++count)
      if (count == mostDocuments) builder.root.fail("malformed YAML: expected one document");
  } catch (const YAML::Exception &problem) {
    constexpr std::size_t quotedBytes = 30;
    const llvm::StringRef rest = llvm::StringRef(lines).substr(problem.mark.pos, quotedBytes).split('\n').first;
    throw Error(builder.locate(problem.mark),
                "malformed YAML: " + problem.msg + (rest.empty() ? "" : ", at '" + rest.str() + "'"));
  }
  return std::move(builder.root);
}

Yaml readYaml(const std::string &path, const Location &mention) {
  return parseYaml(readFile(path, limits::yamlBytes, mention), displayName(path));
}

} // namespace irxc
