#pragma once

#include "analysis/activity.h"
#include "passes/differentiate/callee_facts.h"

namespace irxc {

/// What is read from a file, a stream or text is a constant. Throws an `Error` if varied values were written there.
void refuseRoundTrips(const ActivityAnalysis &activity, const CalleeFacts &factsOf);

/// Whether `value` is a varied float, or leads to one through any number of pointers.
bool leadsToVariedFloat(const ActivityAnalysis &activity, Value *value);

} // namespace irxc
