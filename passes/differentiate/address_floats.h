#pragma once

#include "analysis/activity.h"

namespace irxc {

/// Some programs keep handles in an array of floats. No analysis follows an address through one.
void refuseAddressesInFloats(const ActivityAnalysis &activity);

} // namespace irxc
