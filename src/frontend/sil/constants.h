#pragma once

// Making values constants, for `@noDerivative`, `withoutDerivative` and `@derivative(of:)`. Operands are addresses.

#include "frontend/sil/emitter.h"

namespace irxc::sil {

/// Cuts the floats at `address` off from their derivatives, with those in its collections, existentials, indirect cases
/// and closures. What copies of the value share is left as it is: instances, captured variables and pointees.
void detachInPlace(Emitter &out, const SilValue &address);
/// Likewise for what is marked `@noDerivative`, with a warning if that leaves floats as they are.
void applyNoDerivative(Emitter &out, const SilValue &address);

} // namespace irxc::sil
