#include "driver/check/variables.h"

#include "frontend/containers.h"

#include <llvm/ADT/StringExtras.h>

namespace irxc::check {
namespace {

using Kind = SourceType::Kind;

constexpr std::uint64_t wordBytes = 8;
/// A list or a tree ends after this many levels.
constexpr int mostRecursions = 3;
constexpr std::size_t mostVariables = 1000;
constexpr std::uint64_t mostArrayBytes = 1 << 20;

/// The second word of `CFI_cdesc_t`'s head, in flang's ISO_Fortran_binding.h: version, rank, type and attribute.
std::uint64_t descriptorHead(const SourceType &descriptor, const SourceType &element, std::uint64_t rank) {
  constexpr std::uint64_t version = 20240719;
  const std::uint64_t type = element.is(Kind::Float)     ? 26 + element.bytes / 4
                             : element.is(Kind::Complex) ? 33 + element.bytes / 8
                             : element.isInteger()       ? 7 + llvm::Log2_64(element.bytes)
                                                         : 42;
  const std::uint64_t attribute = descriptor.name == "pointer" ? 1 : descriptor.name == "allocatable" ? 2 : 0;
  return version | rank << 32 | type << 40 | attribute << 48;
}

/// The array that a value stands for, if it is a pointer, a descriptor, a slice or a container.
struct Target {
  const SourceType *element = nullptr;
  Variable array;
};

Target fortranArray(const SourceType &type) {
  const SourceType &element = *type.fields.front().type->element;
  const auto rank = static_cast<unsigned>(type.fields.back().type->count);
  std::vector<Word> words = {
      {0, true}, {wordBytes, false, element.bytes}, {2 * wordBytes, false, descriptorHead(type, element, rank)}};
  for (unsigned dimension = 0; dimension < rank; ++dimension) {
    const std::uint64_t row = type.fields.back().offset + 3 * wordBytes * dimension;
    words.insert(
        words.end(),
        {{row, false, 1}, {row + wordBytes, false, 1, 1}, {row + 2 * wordBytes, false, element.bytes, dimension}});
  }
  return {&element, {.words = words, .rank = rank}};
}

Target ownedArray(const Container &owner) {
  Variable array = {.words = {{owner.data, true}},
                    .unit = owner.unit,
                    .rank = owner.ends.empty() ? static_cast<unsigned>(owner.extents.size()) : 1,
                    .isAligned = owner.ends.empty() && !owner.capacity && !owner.isView};
  for (const std::uint64_t end : owner.ends) array.words.push_back({end, true, owner.element->bytes, 1});
  for (const std::uint64_t extent : owner.extents) array.words.push_back({extent, false, 1, 1});
  if (owner.capacity) array.words.push_back({*owner.capacity, false, 1, 1});
  return {owner.element, array};
}

Target arrayOf(const SourceType &type) {
  if (type.is(Kind::Pointer)) {
    const bool isOne = type.addressesOne || type.element->isDescriptor;
    return {type.element, {.words = {{0, true}}, .rank = isOne ? 0U : 1U, .isBare = !isOne}};
  }
  if (!type.is(Kind::Record) || type.fields.empty()) return {};
  if (type.isDescriptor) return fortranArray(type);
  if (type.isSlice) return {pointeeOf(type), {.words = {{0, true}, {wordBytes, false, 1, 1}}, .rank = 1}};
  const std::optional<Container> owner = containerOf(type);
  return owner ? ownedArray(*owner) : Target();
}

/// Users do not think of their arrays as being in these fields of a library's.
bool isStorage(const SourceType &record, llvm::StringRef field) {
  return field.empty() || field == "_M_elems" ||
         (record.name.starts_with("Eigen::") && llvm::is_contained({"m_storage", "m_data", "array"}, field));
}

class TreeBuilder {
public:
  TreeBuilder(std::vector<Variable> &variables, llvm::ArrayRef<std::string> leftNull)
      : variables(variables), leftNull(leftNull) {}

  unsigned add(Variable variable, const SourceType &element) {
    const unsigned index = variables.size();
    variable.elementBytes = element.bytes;
    variables.push_back(std::move(variable));
    enclosing.push_back(element.name);
    addPart(index, element, "", 0);
    enclosing.pop_back();
    variables[index].end = variables.size();
    return index;
  }

private:
  void leaveBlank(unsigned index, const std::string &suffix, bool omitsFloats) {
    variables[index].blanks.push_back(variables[index].name + suffix);
    variables[index].omitsFloats |= omitsFloats;
  }

  void addArray(unsigned index, Target target, const std::string &suffix, std::uint64_t offset) {
    const SourceType &element = *target.element;
    Variable &array = target.array;
    array.name = variables[index].name + suffix;
    if (element.bytes == 0 || element.is(Kind::Opaque) || element.is(Kind::Function))
      return leaveBlank(index, suffix, /*omitsFloats=*/false);
    const bool recurs = element.is(Kind::Record) && llvm::count(enclosing, element.name) >= mostRecursions;
    if ((recurs && !element.name.empty()) || llvm::is_contained(leftNull, withDots(array.name))) return;
    if (variables.size() >= mostVariables) return leaveBlank(index, suffix, reachesFloats(element));
    array.parent = index;
    array.suffix = suffix;
    for (Word &word : array.words) word.offset += offset;
    add(array, element);
  }

  void addPart(unsigned index, const SourceType &type, const std::string &suffix, std::uint64_t offset) {
    if (const Target target = arrayOf(type); target.element) return addArray(index, target, suffix, offset);
    // Zero is the likeliest valid enumerator, and ends a string.
    if (type.tag == "enum" || (type.isInteger() && type.name == "char")) return;
    const bool isUsualFloat = type.is(Kind::Float) && llvm::is_contained({32U, 64U, 80U}, type.floatBits);
    if (isUsualFloat || (type.isInteger() && type.bytes <= wordBytes)) {
      variables[index].fields.push_back({suffix, type.kind, offset, type.bytes});
    } else if (type.is(Kind::Complex)) {
      addPart(index, *type.element, suffix + ".re", offset);
      addPart(index, *type.element, suffix + ".im", offset + type.element->bytes);
    } else if ((type.is(Kind::Array) || type.is(Kind::Vector)) && type.count != 0 && type.bytes <= mostArrayBytes) {
      for (std::uint64_t at = 0; at < type.count; ++at)
        addPart(index, *type.element, suffix + "[" + std::to_string(at) + "]", offset + at * type.element->bytes);
    } else if (type.is(Kind::Record) && type.tag != "union" && !fieldsOverlap(type)) {
      for (const SourceType::Field &field : type.fields)
        if (!field.isBitField && !field.type->isVoid())
          addPart(index, *field.type, isStorage(type, field.name) ? suffix : suffix + "." + field.name,
                  offset + field.offset);
    } else {
      leaveBlank(index, suffix, reachesFloats(type));
    }
  }

  std::vector<Variable> &variables;
  llvm::ArrayRef<std::string> leftNull;
  std::vector<std::string> enclosing;
};

} // namespace

unsigned addVariables(std::vector<Variable> &variables, const std::string &name, const SourceType &type,
                      llvm::ArrayRef<std::string> leftNull) {
  return TreeBuilder(variables, leftNull).add({.name = name}, type);
}

std::string withDots(llvm::StringRef name) {
  std::string result;
  while (!name.empty()) {
    if (name.consume_front("->") || name.consume_front("%")) {
      result += '.';
      continue;
    }
    if (name.front() != ' ') result += name.front();
    name = name.drop_front();
  }
  return result;
}

} // namespace irxc::check
