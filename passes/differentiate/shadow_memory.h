#pragma once

// Reading and writing derivatives in memory, wherever a `ShadowPlace` has them: in a shadow, in the runtime's table, or
// nowhere.

#include "passes/differentiate/derivation.h"

namespace irxc {

/// On each `if` that tests whether pointers have shadows.
constexpr llvm::StringLiteral shadowTestRemark = "whether it has a shadow";

/// Where the derivatives are of what `access` reads or writes.
ShadowPlace placeOf(const Derivation &derivation, Builder &builder, const Operation &access, bool writing);

/// A shadow is only as aligned as its floats.
inline std::uint64_t shadowAlignmentOf(const Operation &access) {
  return std::min<std::uint64_t>(access.attributes.alignment, 8);
}

/// Runs `visit` on the address of one value's derivative. Where there is none, the result is zero.
/// `visit` returns a value of `type` if `hasResult`.
using PlaceVisitor = llvm::function_ref<Value *(Builder &, Value *address, unsigned aliasClass)>;
Value *visitPlace(const Derivation &derivation, Builder &builder, const ShadowPlace &place, const Type &type,
                  bool hasResult, PlaceVisitor visit);

void clearPlace(const Derivation &derivation, Builder &builder, const ShadowPlace &place, Value *bytes);

/// Runs `both` if each side of a copy has a shadow, and `otherwise` if not.
void whenShadowed(Builder &builder, const LinearAccess &copy, llvm::function_ref<void(Builder &)> both,
                  llvm::function_ref<void(Builder &)> otherwise);

/// `copy`, given that both of its sides have shadows.
LinearAccess withShadows(LinearAccess copy);

/// Whether the keyed sides of `copy` take its floats one at a time. That is slower than the runtime's copies, but an
/// outer derivative can follow it.
bool movesFloatsSingly(const Derivation &derivation, const LinearAccess &copy);

/// Runs `visit` on each whole float of a copy of `bytes`. If the sides overlap, the order is the copy's in forward
/// mode, and against it in reverse.
using FloatVisitor = llvm::function_ref<void(Builder &, const ShadowPlace &from, const ShadowPlace &to)>;
void forEachFloat(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes,
                  FloatVisitor visit);

/// Clears what a copy of `bytes` overwrites after its last whole float. That may be a narrower float.
void clearTail(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes);

/// The arguments that the runtime's copies start with.
Values runtimeCopyArguments(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes);

/// Ends the program unless every bit of `derivative` is zero.
void requireZero(Builder &builder, Value *derivative);

/// Keeps what is built between its making and `close` from trapping or raising flags, if the derivation is strict.
class HeldEnvironment {
public:
  HeldEnvironment(const Derivation &derivation, Builder &builder);
  void close(Builder &builder) const;

private:
  Value *saved = nullptr;
};

} // namespace irxc
