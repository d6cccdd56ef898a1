#pragma once

#include "ir/module.h"

namespace irxc {

/// The offsets of the loads that lead from a value to a pointer; none for the pointer itself.
using Route = llvm::SmallVector<std::int64_t>;

/// `route` leads to a pointer from `start`, a parameter of `function` or a global. These are its copies, in no order
/// and at any offset, also those made by way of structs, closures and results. It may miss some, so it can show that a
/// use exists, but not that there is none.
std::vector<Value *> copiesOf(Function &function, Value *start, const Route &route);

} // namespace irxc
