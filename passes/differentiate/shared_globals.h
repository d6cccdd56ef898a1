#pragma once

#include "passes/differentiate/derivation.h"

namespace irxc {

/// Ends the program if a parameter leads to memory that the function also reaches by or through a global, and one of
/// the two is written. Each would have a shadow of its own, so derivatives would not pass between them.
void guardSharedGlobals(const Derivation &derivation, Builder &start);

} // namespace irxc
