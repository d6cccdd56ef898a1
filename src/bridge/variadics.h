#pragma once

namespace llvm {
class CallBase;
} // namespace llvm

namespace irxc {

/// If `call` is of a variadic function with a body, replaces it by a call of a copy that takes the extra arguments in
/// memory, and returns true. Likewise if it is a `va_copy` or a `va_end`, which need no intrinsic.
bool passVariadicArgumentsInMemory(llvm::CallBase &call);

} // namespace irxc
