#pragma once

// Regions that yield nothing.

#include "ir/builder.h"

namespace irxc {

void onlyIf(Builder &builder, Value *condition, llvm::function_ref<void(Builder &)> body);

using Repeated = llvm::function_ref<void(Builder &, Value *index)>;
/// A loop of `count` trips, which may be none. `count` is an i64.
void repeat(Builder &builder, Value *count, Repeated body);

} // namespace irxc
