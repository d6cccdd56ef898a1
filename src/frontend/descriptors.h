#pragma once

// Fortran's descriptors of arrays, which flang also uses for a scalar that is polymorphic, a pointer or allocatable.

#include "frontend/signature.h"
#include "ir/builder.h"

namespace irxc {

/// The layout is that of `CFI_cdesc_t` in flang's ISO_Fortran_binding.h.
const SourceType *descriptorOf(SourceTypes &types, const SourceType *element, std::uint64_t rank);

std::uint64_t rankOf(const SourceType &descriptor);

/// The number of elements of the array `name`, written as for `--len`.
std::string lengthInDescriptor(const std::string &name, const SourceType &descriptor);

struct ArrayDimension {
  Value *extent = nullptr;
  /// In bytes.
  Value *stride = nullptr;
};

std::vector<ArrayDimension> loadDimensions(Builder &builder, const SourceType &descriptor, Value *address);

/// Whether the dimension's stride matters, and is not `expected`.
Value *strideDiffers(Builder &builder, const ArrayDimension &dimension, Value *expected);

} // namespace irxc
