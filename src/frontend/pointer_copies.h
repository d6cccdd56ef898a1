#pragma once

#include "ir/module.h"

namespace irxc {

/// The values that a pointer parameter reaches unchanged, also by way of structs, closures and results. It may miss
/// some, so it can show that a use exists, but not that there is none.
std::vector<Value *> copiesOf(Function &function, unsigned parameter);

} // namespace irxc
