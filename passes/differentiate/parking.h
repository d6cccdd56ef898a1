#pragma once

// A parked block is a reserve that starts as zeros, and that nothing uses between the return of its function and the
// start of the function that releases it. Meanwhile the tape holds only its parts that are not zero.

#include "passes/differentiate/derivation.h"

namespace irxc {

/// Those of the reserve and the release that stand for the stack slot `slot`, or for its shadow.
Attributes slotOnTape(Derivation &derivation, const Operation &slot, std::uint64_t alignment);

/// Zeros for the tangents of the stack slot `slot` until its function returns, taken from the idle parked blocks. Null
/// where clearing another slot is the better way.
Value *borrowTangents(Derivation &derivation, Operation &slot);

/// Whether clearing or searching so many bytes in each call costs more than noting how far the call writes.
inline bool isWorthBounding(const Value &bytes) { return bytes.asInteger().value_or(0) >= 32 * 1024; }

/// Of the attributes of a reserve or a release.
inline bool isParked(const Attributes &block) { return block.integers.size() > 1 && block.integers[1] != 0; }

/// That of the runtime's blocks.
constexpr std::uint64_t parkedAlignment = 64;

} // namespace irxc
