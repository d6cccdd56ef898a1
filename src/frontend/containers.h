#pragma once
// The libraries' types that stand for one array: `std::vector`, `std::span`, Eigen's dynamic matrices, and Rust's
// `Vec`.

#include "frontend/signature.h"

#include <optional>

namespace irxc {

/// Each offset is that of a word in the container.
struct Container {
  const SourceType *element = nullptr;
  std::uint64_t data = 0;
  /// Pointers past the last element, and then past the room for more; or else none.
  std::vector<std::uint64_t> ends;
  /// Where it has no `ends`, the number of elements is `unit` times the product of these.
  std::vector<std::uint64_t> extents;
  std::uint64_t unit = 1;
  std::optional<std::uint64_t> capacity;
  /// A copy of it has the same elements, and a constant one may write them.
  bool isView = false;
};

std::optional<Container> containerOf(const SourceType &type);

/// Whether it holds one of several things, as a union or Rust's `Option` does.
bool fieldsOverlap(const SourceType &record);

} // namespace irxc
