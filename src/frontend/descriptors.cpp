#include "frontend/descriptors.h"

namespace irxc {

using Kind = SourceType::Kind;

const SourceType *descriptorOf(SourceTypes &types, const SourceType *element, std::uint64_t rank) {
  const std::uint64_t word = types.pointerBytes;
  const SourceType *index = types.integer(word);
  const SourceType *dimension =
      types.add({.kind = Kind::Record,
                 .bytes = 3 * word,
                 .alignment = word,
                 .fields = {{"lower_bound", index, 0}, {"extent", index, word}, {"sm", index, 2 * word}}});
  const SourceType *table = types.add(
      {.kind = Kind::Array, .bytes = rank * dimension->bytes, .alignment = word, .element = dimension, .count = rank});
  const std::uint64_t headBytes = 2 * word + 8;
  // That of a derived type goes on with the address of the type's description, and its length parameter.
  const std::uint64_t addendumBytes = element->is(Kind::Record) ? word + 8 : 0;
  return types.add(
      {.kind = Kind::Record,
       .bytes = headBytes + table->bytes + addendumBytes,
       .alignment = word,
       .fields = {{"base_addr", types.pointerTo(element), 0}, {"elem_len", index, word}, {"dim", table, headBytes}},
       .isDescriptor = true});
}

std::uint64_t rankOf(const SourceType &descriptor) { return descriptor.fields.back().type->count; }

std::string lengthInDescriptor(const std::string &name, const SourceType &descriptor) {
  std::string length;
  for (std::uint64_t rank = 0; rank < rankOf(descriptor); ++rank)
    length += (rank == 0 ? "" : "*") + name + ".dim[" + std::to_string(rank) + "].extent";
  return length;
}

std::vector<ArrayDimension> loadDimensions(Builder &builder, const SourceType &descriptor, Value *address) {
  const SourceType::Field &table = descriptor.fields.back();
  const SourceType &row = *table.type->element;
  std::vector<ArrayDimension> dimensions;
  for (std::uint64_t rank = 0; rank < rankOf(descriptor); ++rank) {
    auto read = [&](const SourceType::Field &field) {
      const auto offset = static_cast<std::int64_t>(table.offset + rank * row.bytes + field.offset);
      return builder.load(builder.module().sizeType(), builder.offset(address, builder.size(offset)), 1);
    };
    dimensions.push_back({.extent = read(row.fields[1]), .stride = read(row.fields[2])});
  }
  return dimensions;
}

Value *strideDiffers(Builder &builder, const ArrayDimension &dimension, Value *expected) {
  Value *matters = builder.compare(Predicate::SGt, dimension.extent, builder.size(1));
  return builder.apply(Opcode::And, {matters, builder.compare(Predicate::Ne, dimension.stride, expected)});
}

} // namespace irxc
