#pragma once

#include "ir/module.h"

#include <llvm/ADT/StringSet.h>

namespace irxc {

/// The symbols whose addresses may be in memory when a call starts: an initializer holds them, or some function of the
/// module stores them or hands them out. That may be the differentiated function itself, in an earlier call.
llvm::StringSet<> findStoredAddresses(Module &module);

} // namespace irxc
