#pragma once

#include "ir/module.h"

namespace irxc {

/// Has each function tell the runtime how far it wrote into its large parked and borrowed blocks, so that the rest need
/// not be searched. It must see the tape operations before they are lowered.
void boundWrittenExtents(Module &module);

} // namespace irxc
