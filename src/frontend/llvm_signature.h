#pragma once

// The source signatures of LLVM functions: from debug information, or else from their IR types.

#include "frontend/debug_types.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace llvm {
class DataLayout;
class DICompileUnit;
class DILocalVariable;
class Function;
class Module;
} // namespace llvm

namespace irxc {

/// Only its symbol, names, language and location, which are all that finding it needs.
SourceFunction namesOf(const llvm::Function &function);

/// The functions that `module` defines, as above.
std::vector<SourceFunction> definedFunctions(const llvm::Module &module);

/// The size of the struct whose address each function returns, for those that the source declares so.
llvm::StringMap<std::uint64_t> returnedStructBytes(const llvm::Module &module);

class SignatureReader {
public:
  explicit SignatureReader(SourceTypes &types) : types(types) {}

  SourceFunction read(const llvm::Function &function);
  std::vector<SourceGlobal> globalsOf(const llvm::Module &module);

private:
  DebugTypes &typesOf(const llvm::DICompileUnit &unit);

  SourceTypes &types;
  std::map<const llvm::DICompileUnit *, DebugTypes> units;
};

/// Fills in the parameters and the result of `signature` as the IR has them.
void readIrSignature(const llvm::Function &function, SourceTypes &types, SourceFunction &signature);

/// Finds each parameter and the result of `signature` among those of `function`, or sets its `problem`.
void matchWithIr(const llvm::Function &function, SourceFunction &signature);

/// Likewise for Fortran. The length of each character argument becomes one more parameter, and so does the room for a
/// result that is an array or of a derived type, which comes last. `variables` are the dummy arguments, from 1.
void matchFortran(const llvm::Function &function, std::map<unsigned, const llvm::DILocalVariable *> variables,
                  SourceTypes &types, SourceFunction &signature);

} // namespace irxc
