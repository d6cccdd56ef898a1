#include "frontend/containers.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/Regex.h>

namespace irxc {
namespace {

using Kind = SourceType::Kind;

std::optional<Container> standardVector(const SourceType &type) {
  const std::vector<Leaf> words = leavesOf(type);
  if (words.size() != 3 || !llvm::all_of(words, [](const Leaf &word) { return word.type->is(Kind::Pointer); }))
    return std::nullopt;
  return Container{.element = words[0].type->element, .ends = {words[1].offset, words[2].offset}};
}

/// Its name gives its length, unless a field does.
std::optional<Container> standardSpan(const SourceType &type) {
  static const llvm::Regex shape("^std::span<.*, ([0-9]+)[UL]*>$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!shape.match(type.name, &parts)) return std::nullopt;
  Container container = {.isView = true};
  for (const Leaf &word : leavesOf(type)) {
    if (word.type->is(Kind::Pointer)) {
      container.element = word.type->element;
      container.data = word.offset;
    } else {
      container.extents.push_back(word.offset);
    }
  }
  if (!container.element || (container.extents.empty() && parts[1].getAsInteger(10, container.unit)))
    return std::nullopt;
  return container;
}

/// Its name gives its rows and columns, with -1 for those that are fields.
std::optional<Container> eigenMatrix(const SourceType &type) {
  static const llvm::Regex shape("^Eigen::(Matrix|Array)<.*, (-?[0-9]+), (-?[0-9]+), [0-9]+, -?[0-9]+, -?[0-9]+>$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (!shape.match(type.name, &parts) || !contentsOf(type).pointers || contentsOf(type).floats) return std::nullopt;
  const std::vector<Leaf> words = leavesOf(type);
  Container container = {.element = words[0].type->element};
  for (const Leaf &word : llvm::drop_begin(words)) container.extents.push_back(word.offset);
  for (const llvm::StringRef part : llvm::drop_begin(parts, 2))
    if (std::uint64_t fixed = 0; !part.getAsInteger(10, fixed)) container.unit *= fixed;
  return container;
}

/// Its fields are its buffer, which is a pointer and a capacity, and its length.
Container rustVector(const SourceType &type) {
  Container container = {.element = type.element, .extents = {type.fields.back().offset}};
  for (const Leaf &word : leavesOf(type)) {
    if (word.type->is(Kind::Pointer)) container.data = word.offset;
    if (word.type->isInteger() && word.offset != container.extents[0]) container.capacity = word.offset;
  }
  return container;
}

} // namespace

bool fieldsOverlap(const SourceType &record) {
  llvm::SmallDenseSet<std::uint64_t> offsets;
  return llvm::any_of(record.fields, [&](const SourceType::Field &field) {
    return !field.isBitField && field.type->bytes > 1 && !offsets.insert(field.offset).second;
  });
}

std::optional<Container> containerOf(const SourceType &type) {
  if (!type.is(Kind::Record)) return std::nullopt;
  if (type.element) return rustVector(type);
  if (type.name.starts_with("std::span<")) return standardSpan(type);
  return type.name.starts_with("std::vector<") ? standardVector(type) : eigenMatrix(type);
}

} // namespace irxc
