#pragma once

// Walks over the floats of a value, alone or beside those of its `TangentVector`. All operands are addresses.

#include "frontend/sil/emitter.h"

namespace irxc::sil {

/// Whether a value of `type` holds floats, itself or in arrays, or holds references that might.
bool mayHoldFloats(Layouts &layouts, Ty type);
/// Whether it or its arrays hold any other reference or pointer, outside `@noDerivative` fields.
bool holdsReferences(Layouts &layouts, Ty type);

/// Replaces each float at `address`, and calls the prelude's `forArrays` on each array there, with `extra`.
void updateFloats(Emitter &out, const SilValue &address, llvm::function_ref<Value *(Value *)> transform,
                  llvm::StringRef forArrays, llvm::ArrayRef<SilValue> extra);

/// Gives the arrays and optionals in `tangent`, which is zero, the shapes of those in `value`.
void shapeLike(Emitter &out, const SilValue &tangent, const SilValue &value);

enum class Access : std::uint8_t { Read, Change };
/// Visits each float of `tangent` with its partner in `value`, which has that access. An empty array or optional in the
/// tangent stands for zeros, and is passed over.
void forEachPair(Emitter &out, const SilValue &tangent, const SilValue &value, Access access,
                 llvm::function_ref<void(const SilValue &slope, const SilValue &number)> visit);

Value *resizeFloat(Emitter &out, Value *value, const Type &type);

} // namespace irxc::sil
