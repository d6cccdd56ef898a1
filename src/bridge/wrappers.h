#pragma once

// Atomics, assembly and the other instructions that irx lacks stay in the host, each in a function of its own.

namespace llvm {
class Instruction;
} // namespace llvm

namespace irxc {

/// Replaces `instruction` by a call of such a function, whose attributes tell whether derivatives may flow through it.
void wrapInHostFunction(llvm::Instruction &instruction);

/// On x86 an aligned move of up to a pointer's width is atomic, and only a sequentially consistent store needs more
/// than to stay in place. As plain accesses, these keep the pointers and floats that they move in view of the analyses.
/// Returns whether `access` is now plain.
bool lowerAtomicAccess(llvm::Instruction &access);

} // namespace irxc
