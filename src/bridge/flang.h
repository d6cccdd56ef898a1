#pragma once

// What lets the models of flang's runtime fold to the code for one type and rank.

namespace llvm {
class CallBase;
class Function;
class Module;
} // namespace llvm

namespace irxc {

/// Tells `models` which parts of them are needed, by the tables of types that `user` has.
void describeFortranTypes(llvm::Module &models, const llvm::Module &user);

/// If `callee` is of the runtime, stores before `call` what the types of its descriptors say of their contents.
void restateDescriptors(llvm::CallBase &call, const llvm::Function &callee);

} // namespace irxc
