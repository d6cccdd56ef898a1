#include "frontend/signature.h"

#include <llvm/ADT/SetVector.h>

#include <algorithm>

namespace irxc {

using Kind = SourceType::Kind;

namespace {

void addLeaves(const Leaf &part, std::vector<Leaf> &leaves) {
  const SourceType &type = *part.type;
  if (type.is(Kind::Record)) {
    for (const SourceType::Field &field : type.fields)
      addLeaves({field.type, part.offset + field.offset, field.isBitField}, leaves);
  } else if (type.is(Kind::Array) || type.is(Kind::Complex)) {
    const std::uint64_t count = type.is(Kind::Complex) ? 2 : type.count;
    for (std::uint64_t index = 0; index < count; ++index)
      addLeaves({type.element, part.offset + index * type.element->bytes}, leaves);
  } else {
    leaves.push_back(part);
  }
}

bool isByte(const SourceType &type) { return type.isInteger() && !type.is(Kind::Boolean) && type.bytes == 1; }

void addContents(const SourceType &type, Contents &contents) {
  if (type.is(Kind::Float)) {
    contents.floatBits = !contents.floats || contents.floatBits == type.floatBits ? type.floatBits : 0;
    contents.floats = true;
  } else if (type.isInteger()) {
    contents.integers = true;
  } else if (type.is(Kind::Pointer)) {
    contents.pointers = true;
  } else if (type.is(Kind::Record)) {
    for (const SourceType::Field &field : type.fields) addContents(*field.type, contents);
  } else if (type.is(Kind::Opaque) || (type.is(Kind::Array) && isByte(*type.element))) {
    contents.unknown = true;
  } else if (!type.is(Kind::Function)) {
    addContents(*type.element, contents);
  }
}

} // namespace

std::vector<Leaf> leavesOf(const SourceType &type) {
  std::vector<Leaf> leaves;
  addLeaves({&type}, leaves);
  return leaves;
}

Contents contentsOf(const SourceType &type) {
  Contents contents;
  addContents(type, contents);
  if (contents.unknown) contents.floatBits = 0;
  return contents;
}

std::vector<const SourceType *> typesReachedBy(const SourceType &type) {
  llvm::SetVector<const SourceType *, std::vector<const SourceType *>> reached;
  reached.insert(&type);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const SourceType &part = *reached[next];
    if (part.is(Kind::Function)) continue;
    // The fields of Rust's `Vec` address its elements as bytes.
    if (part.element)
      reached.insert(part.element);
    else
      for (const SourceType::Field &field : part.fields) reached.insert(field.type);
  }
  return reached.takeVector();
}

bool reachesFloats(const SourceType &type) {
  return llvm::any_of(typesReachedBy(type), [](const SourceType *part) { return part->is(Kind::Float); });
}

bool mayReachFloats(const SourceType &type) {
  return llvm::any_of(typesReachedBy(type), [](const SourceType *part) {
    return part->is(Kind::Float) || part->is(Kind::Opaque) ||
           (!part->is(Kind::Function) && part->element && isByte(*part->element));
  });
}

const SourceType *denseFloatOf(const SourceType &type) {
  if (type.is(Kind::Float)) return &type;
  if (type.is(Kind::Array) || type.is(Kind::Vector) || type.is(Kind::Complex))
    return type.bytes == 0 ? nullptr : denseFloatOf(*type.element);
  const SourceType *shared = nullptr;
  std::uint64_t filled = 0;
  for (const SourceType::Field &field : type.fields) {
    const Contents contents = contentsOf(*field.type);
    if (!contents.floats && !contents.integers && !contents.pointers && !contents.unknown) continue;
    const SourceType *own = denseFloatOf(*field.type);
    if (!own || (shared && own->floatBits != shared->floatBits) || field.offset + field.type->bytes > type.bytes)
      return nullptr;
    shared = own;
    filled += field.type->bytes;
  }
  return type.is(Kind::Record) && filled == type.bytes ? shared : nullptr;
}

const SourceType *pointeeOf(const SourceType &type) {
  if (type.isSlice) return type.fields.front().type->element;
  return type.is(Kind::Pointer) ? type.element : nullptr;
}

const SourceType &differentiatedType(const SourceType &parameter) {
  const SourceType *pointee = pointeeOf(parameter);
  return *(pointee ? pointee : &parameter);
}

const SourceType &elementOf(const SourceType &parameter) {
  const SourceType &type = differentiatedType(parameter);
  return type.isDescriptor ? *type.fields.front().type->element : type;
}

const SourceType *SourceTypes::integer(unsigned bytes, bool isSigned) {
  return add(
      {.kind = isSigned ? Kind::Signed : Kind::Unsigned, .bytes = bytes, .alignment = std::min(bytes, pointerBytes)});
}

const SourceType *SourceTypes::floating(unsigned bits) {
  const bool isNarrow = pointerBytes == 4;
  const unsigned extendedBytes = isNarrow ? 12 : 16;
  const unsigned bytes = bits == 80 ? extendedBytes : bits / 8;
  const unsigned alignment = isNarrow && bits != 128 ? std::min(bytes, 4U) : bytes;
  return add({.kind = Kind::Float, .bytes = bytes, .alignment = alignment, .floatBits = bits});
}

const SourceType *SourceTypes::pointerTo(const SourceType *element) {
  return add({.kind = Kind::Pointer, .bytes = pointerBytes, .alignment = pointerBytes, .element = element});
}

const SourceType *SourceTypes::withConst(const SourceType *type, bool isConst) {
  SourceType *copy = add(*type);
  copy->isConst = isConst;
  if (type->is(Kind::Array)) copy->element = withConst(type->element, isConst);
  return copy;
}

} // namespace irxc
