#pragma once

// Each throws an `Error` for code that is past one of the limits. irx's parser checks the rest of its own.

#include <string>

namespace llvm {
class LLVMContext;
class Module;
class SourceMgr;
} // namespace llvm

namespace irxc {

class Module;

/// Of the LLVM IR in `sources`, before it is parsed.
void checkText(llvm::SourceMgr &sources, llvm::LLVMContext &context);
void checkTypes(const llvm::Module &module, const std::string &fileName);
void checkForcedInlining(const llvm::Module &module, const std::string &fileName);
void checkForcedInlining(Module &module, const std::string &fileName);

} // namespace irxc
