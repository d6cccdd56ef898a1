#pragma once

#include "frontend/convention.h"
#include "ir/module.h"

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace irxc {

/// A module that is gaining generated functions, with what is known of its source.
class Program {
public:
  explicit Program(Module &module);
  ~Program();

  Function &functionOf(const SourceFunction &signature) const { return *module.findFunction(signature.symbol); }
  /// `stem`, changed if need be so that neither irx nor the host has it.
  std::string freeName(const std::string &stem) const;
  /// The host's stub or declaration of `function`, or else a declaration made from its irx types.
  const llvm::Function &llvmDeclaration(const Function &function);

  /// Adds a function with no body. It may take the place of the input's own declaration, but not of a definition.
  Function &addFunction(const std::string &name, const AbiSignature &signature, const Function &like, bool isExported);
  /// Readies a declaration for a body that has the options of `like`.
  void makeDefinition(Function &function, const Function &like, bool isExported);
  /// A function of the C library.
  const Function &library(const std::string &name, const Types &parameters, const Types &results,
                          EnumSet<Trait> traits);
  /// Writes the host module back.
  void finish();

  Module &module;
  SourceTypes types;
  std::vector<SourceGlobal> globals;
  /// By symbol, for the functions that return a struct's address.
  llvm::StringMap<std::uint64_t> returnedStructBytes;

private:
  void declareInHost(const Function &function, const AbiSignature &signature);

  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> host;
  std::unique_ptr<llvm::Module> declarations;
  bool hostChanged = false;
};

/// The scalars and vectors in `types`, in order.
Types flattened(llvm::ArrayRef<Type> types);

} // namespace irxc
