#pragma once

#include "ir/function.h"

namespace irxc {

/// Replaces the reserves and releases of parked blocks with calls of runtime/parking.c. The other tape operations must
/// be lowered already, so that a block is parked after all of them and brought back before any.
void lowerParkedBlocks(Function &function);

} // namespace irxc
