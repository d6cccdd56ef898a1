#pragma once

// What a `Derivative` may ask for beyond one direction of numbers, taken once.

#include "passes/differentiate/entry.h"

namespace irxc {

/// Throws an `Error` unless running the function again, on restored memory, does and finds nothing new.
void refuseIfUnrepeatable(const Derivation &derivation);

/// Adds the shadows and the tangents of each direction, and finishes the mode.
RootBinding deriveInAllDirections(Derivation &derivation);

/// Puts several directions' straight-line arithmetic in vectors, given the tangents of each. It precedes transposing.
void packLanes(Derivation &derivation, llvm::ArrayRef<ValueMap *> tangents);

/// Makes each tangent so far stand for the set of the inputs that it depends on. Later directions carry numbers.
void propagateSets(const Derivation &derivation);

} // namespace irxc
