#pragma once

#include "frontend/expression.h"

namespace irxc {

/// What a function and those that it calls do with one pointer parameter. It is for shaping generated functions, before
/// any analysis can run; whatever it cannot follow counts as an escape.
struct PointerUses {
  bool escapes = false;
  bool read = false;
  bool written = false;
  /// Memory is reached at an offset from it, or over a length that is not constant.
  bool indexed = false;
  /// The most bytes that one access or copy covers.
  std::uint64_t widest = 0;
  /// Of the loads and stores through it, without repeats.
  Types accessed;

  bool mayWrite() const { return written || escapes; }
};

/// `parameter` counts as in the source, and is a pointer or a slice.
PointerUses usesOf(const Program &program, const SourceFunction &function, unsigned parameter);
/// The uses that it can find of a parameter's elements: also in a container, behind a descriptor or at the end of a
/// path, and after an escape, as through an `Eigen::Map`. It takes longer.
PointerUses usesOfElements(Program &program, const SourceFunction &function, unsigned parameter);
/// Whether the function is seen to reach the neighbours of the struct at this hop of a path.
bool isUsedAsArray(const Program &program, const SourceFunction &function, const Place &place, unsigned hop);

/// With no debug information, a pointer addresses floats if all that is ever done with it says so.
void inferPointees(Program &program, SourceFunction &function);

} // namespace irxc
