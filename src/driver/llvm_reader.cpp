#include "driver/llvm_reader.h"

#include "driver/faults.h"
#include "driver/ir_limits.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

namespace irxc {
namespace {

constexpr const char *corrupt = "this bitcode is truncated or corrupt";

std::string newerLlvmMessage(unsigned version) {
  return "this file was written by LLVM " + std::to_string(version) + ", but irxc reads IR up to LLVM " +
         std::to_string(LLVM_VERSION_MAJOR);
}

/// The number after `marker` in `text`, or 0.
unsigned versionAfter(llvm::StringRef text, llvm::StringRef marker) {
  unsigned version = 0;
  return text.split(marker).second.consumeInteger(10, version) ? 0 : version;
}

/// Upgrading would print the verifier's complaints, and stop the process if the module is invalid.
llvm::Expected<std::unique_ptr<llvm::Module>> parseKeepingDebugInformation(llvm::MemoryBufferRef buffer,
                                                                           llvm::LLVMContext &context) {
  auto &keeps =
      *static_cast<llvm::cl::opt<bool> *>(llvm::cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]);
  const llvm::scope_exit restore([&keeps, before = keeps.getValue()] { keeps = before; });
  keeps = true;
  return llvm::parseBitcodeFile(buffer, context);
}

std::unique_ptr<llvm::Module> readBitcode(llvm::MemoryBufferRef buffer, Origin origin, llvm::LLVMContext &context) {
  const Location location = makeLocation(buffer.getBufferIdentifier().str());
  const unsigned version =
      versionAfter(llvm::expectedToOptional(llvm::getBitcodeProducerString(buffer)).value_or(""), "LLVM");
  const bool isNewer = version > LLVM_VERSION_MAJOR;
  // The reader skips some of what it does not know, where the parser of text stops.
  if (isNewer && origin == Origin::User)
    throw Error(location, newerLlvmMessage(version) + "; give the source, or the IR as text");
  auto module = parseKeepingDebugInformation(buffer, context);
  if (module) return std::move(*module);
  throw Error(location, (isNewer ? newerLlvmMessage(version) : corrupt) + " (" + toString(module.takeError()) + ")");
}

/// Up to LLVM 18, an index into a table of virtual functions had this hint, which LLVM no longer parses.
std::string withoutOldHints(llvm::StringRef text) {
  constexpr llvm::StringLiteral hint = "inrange";
  std::string plain = text.str();
  bool isQuoted = false;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    isQuoted = plain[at] != '\n' && isQuoted != (plain[at] == '"');
    if (!isQuoted && text.substr(at).starts_with(", inrange i")) plain.replace(at + 2, hint.size(), hint.size(), ' ');
  }
  return plain;
}

/// Leaves debug information as it is, because upgrading it stops the process if the module is invalid.
std::unique_ptr<llvm::Module> readText(llvm::StringRef text, const std::string &fileName, llvm::LLVMContext &context) {
  const std::string plain = withoutOldHints(text);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(plain, fileName), {});
  checkText(sources, context);
  auto module = std::make_unique<llvm::Module>(fileName, context);
  llvm::SMDiagnostic problem;
  if (!llvm::LLParser(plain, sources, problem, module.get(), nullptr, context).Run(false)) return module;
  Diagnostic error{makeLocation(fileName, std::max(problem.getLineNo(), 0), problem.getColumnNo() + 1),
                   problem.getMessage().str()};
  if (const unsigned version = std::max(versionAfter(text, "clang version "), versionAfter(text, "flang version "));
      version > LLVM_VERSION_MAJOR)
    error.notes.push_back({makeLocation(fileName), newerLlvmMessage(version)});
  if (problem.getMessage().contains("constexprs are no longer supported"))
    error.notes.push_back(
        {makeLocation(fileName), "give this compiler's bitcode (-c -emit-llvm), which LLVM upgrades"});
  throw Error(error);
}

/// The verifier knows no lines, but it quotes the instructions at fault, which can be found again in the text.
Location locateInvalid(const llvm::Module &module, llvm::StringRef quoted, llvm::StringRef text,
                       const std::string &fileName) {
  const auto broken = llvm::find_if(module, [](const llvm::Function &function) { return verifyFunction(function); });
  if (broken == module.end()) return makeLocation(fileName);
  const std::string header = "@" + broken->getName().str() + "(";
  unsigned number = 0;
  unsigned start = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (start == 0 && line.ltrim().starts_with("define") && line.contains(header)) start = number;
    if (start != 0 && line.trim() == quoted)
      return makeLocation(fileName, number, line.size() - line.ltrim().size() + 1);
    if (start != 0 && line.starts_with("}")) break;
  }
  return makeLocation(fileName, start, 1);
}

/// The verifier overlooks this for blocks, namespaces and modules.
bool hasScopeWithBadFile(const llvm::Module &module) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  return llvm::any_of(finder.scopes(), [](const llvm::DIScope *scope) {
    // A common block keeps its file in another operand than the other scopes.
    const auto *common = llvm::dyn_cast<llvm::DICommonBlock>(scope);
    const llvm::Metadata *file = common ? common->getRawFile() : scope->getRawFile();
    return file && !llvm::isa<llvm::DIFile>(file);
  });
}

/// Throws an `Error` if `module` is invalid. Returns what is wrong with its debug information, if anything.
std::string verify(const llvm::Module &module, bool isBitcode, llvm::StringRef contents, const std::string &fileName) {
  std::string problem;
  llvm::raw_string_ostream out(problem);
  bool hasBadDebugInformation = false;
  const bool isInvalid = llvm::verifyModule(module, &out, &hasBadDebugInformation);
  const auto [rule, quotes] = llvm::StringRef(problem).split('\n');
  if (isInvalid && isBitcode) throw Error(makeLocation(fileName), corrupt + (" (" + rule.str() + ")"));
  if (const llvm::StringRef quoted = quotes.split('\n').first.trim(); isInvalid)
    throw Error(locateInvalid(module, quoted, contents, fileName),
                "invalid LLVM IR: " + rule.str() + (quoted.empty() ? "" : " (" + quoted.str() + ")"));
  if (hasBadDebugInformation) return rule.str();
  if (getDebugMetadataVersionFromModule(module) != llvm::DEBUG_METADATA_VERSION) return "its version is unknown";
  return hasScopeWithBadFile(module) ? "invalid file" : "";
}

} // namespace

std::unique_ptr<llvm::Module> readLlvm(llvm::StringRef contents, const std::string &fileName, Origin origin,
                                       LlvmSession &session) {
  const bool isBitcode = contents.size() >= 4 && llvm::isBitcode(contents.bytes_begin(), contents.bytes_end());
  const BlameInput blame(fileName, isBitcode ? corrupt : "LLVM cannot read this file", contents.size());
  auto module = isBitcode ? readBitcode({contents, fileName}, origin, session.context)
                          : readText(contents, fileName, session.context);
  checkTypes(*module, fileName);
  if (const std::string fault = verify(*module, isBitcode, contents, fileName);
      !fault.empty() && llvm::StripDebugInfo(*module))
    session.warnings.push_back({makeLocation(fileName),
                                "this file's debug information is invalid or corrupt, and is ignored (" + fault + ")"});
  checkForcedInlining(*module, fileName);
  session.check(makeLocation(fileName));
  return module;
}

} // namespace irxc
