#pragma once

// What `@differentiable`, `@derivative(of:)` and `@noDerivative` say about functions.

#include "frontend/sil/emitter.h"

namespace irxc::sil {

std::vector<Differentiability> readDifferentiability(const Sources &sources);
/// Throws `CallsInlinedAway` if a `@derivative(of:)` is for a function that swiftc's mandatory inlining takes.
void requireNoneInlined(llvm::ArrayRef<Differentiability> all);

/// A function that stands for `target` and has the derivative that the attributes ask for; null if there are none.
const Function *withDerivativeAttributes(Emitter &caller, const Target &target);

/// The body of that function, given the `@derivative(of:)` attributes that apply, widest first.
void emitCustomDerivative(Emitter &out, const Target &target, llvm::ArrayRef<const Differentiability *> customs,
                          const Call &own);

/// Refuses if `root` reaches one of `customs`, and either is differentiated twice or takes a derivative itself.
void requireFirstOrder(Function &root, bool isSecondOrder, const llvm::DenseSet<const Function *> &customs);
/// Refuses if a side effect would happen twice.
void requireRepeatable(const Translator &translator);
/// Whether every call of it needs its body, with no `@derivative(of:)` in the way.
bool isLoweredAsWritten(const Knowledge &knowledge, const Entity &entity);

} // namespace irxc::sil
