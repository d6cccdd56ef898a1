#include "driver/ir_limits.h"

#include "driver/limits.h"
#include "ir/module.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/LLLexer.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace irxc {
namespace {

Error refusal(llvm::StringRef owner, const std::string &fileName, const std::string &what) {
  return {makeLocation(fileName), "'" + owner.str() + "' has " + what};
}

/// LLVM's passes take time in proportion to a value's scalars, and worse than that to a type's depth.
class TypeLimits {
public:
  explicit TypeLimits(const std::string &fileName) : fileName(fileName) {}

  void checkInMemory(const llvm::Type *type, const llvm::GlobalValue &owner) {
    if (sizeOf(type).depth > limits::typeDepth)
      throw refusal(owner.getName(), fileName,
                    "a type that is nested past the limit of " + std::to_string(limits::typeDepth) + " levels");
  }

  void check(const llvm::Function &function) {
    for (const llvm::Type *type : function.getFunctionType()->subtypes()) checkValue(type, function);
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        checkInMemory(slot->getAllocatedType(), function);
      if (const auto *address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
        checkInMemory(address->getSourceElementType(), function);
      checkValue(instruction.getType(), function);
      for (const llvm::Value *operand : instruction.operand_values()) checkValue(operand->getType(), function);
    }
  }

private:
  struct Size {
    unsigned depth = 0;
    std::uint64_t scalars = 0;
    unsigned widestInteger = 0;
  };

  void checkValue(const llvm::Type *type, const llvm::Function &owner) {
    checkInMemory(type, owner);
    const Size size = sizeOf(type);
    if (size.scalars > limits::scalarsInValue)
      throw refusal(owner.getName(), fileName,
                    "one value with more than the limit of " + std::to_string(limits::scalarsInValue) + " scalars");
    if (size.widestInteger > limits::integerBits)
      throw refusal(owner.getName(), fileName,
                    "an integer with more than the limit of " + std::to_string(limits::integerBits) + " bits");
  }

  Size sizeOf(const llvm::Type *type) {
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    if (!type->isAggregateType())
      return {.scalars = vector ? vector->getNumElements() : 1,
              .widestInteger = type->isIntOrIntVectorTy() ? type->getScalarSizeInBits() : 0};
    if (const auto found = known.find(type); found != known.end()) return found->second;
    Size size;
    for (const llvm::Type *part : type->subtypes()) {
      const Size own = sizeOf(part);
      size.depth = std::max(size.depth, own.depth + 1);
      size.scalars = llvm::SaturatingMultiplyAdd<std::uint64_t>(
          own.scalars, type->isArrayTy() ? type->getArrayNumElements() : 1, size.scalars);
      size.widestInteger = std::max(size.widestInteger, own.widestInteger);
    }
    return known[type] = size;
  }

  const std::string &fileName;
  llvm::DenseMap<const llvm::Type *, Size> known;
};

/// For each instruction, the function that is always inlined there, or null.
std::vector<const llvm::Function *> forcedCallees(const llvm::Function &function) {
  std::vector<const llvm::Function *> callees;
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    callees.push_back(call && call->hasFnAttr(llvm::Attribute::AlwaysInline) ? call->getCalledFunction() : nullptr);
  }
  return callees;
}

std::vector<Function *> forcedCallees(Function &function) {
  std::vector<Function *> callees;
  walk(function, [&](const Operation &operation) {
    Function *callee = operation.callee();
    callees.push_back(callee && callee->has(Trait::Inline) ? callee : nullptr);
  });
  return callees;
}

/// For the functions of LLVM or of irx.
template <typename Body> class InliningLimit {
public:
  void check(Body &function, llvm::StringRef name, const std::string &fileName) {
    if (inlinedSize(function) > limits::inlinedInstructions)
      throw refusal(name, fileName,
                    "more than the limit of " + std::to_string(limits::inlinedInstructions) +
                        " instructions once its always_inline calls are inlined");
  }

private:
  std::uint64_t inlinedSize(Body &function) {
    // A recursive call stays a call.
    if (const auto [entry, isNew] = known.try_emplace(&function, 1); !isNew) return entry->second;
    std::uint64_t size = 0;
    for (Body *callee : forcedCallees(function))
      size = llvm::SaturatingAdd<std::uint64_t>(size, callee ? inlinedSize(*callee) : 1);
    return known[&function] = size;
  }

  llvm::DenseMap<Body *, std::uint64_t> known;
};

/// LLVM's lexer takes quadratic time in the digits of an integer.
void checkDigits(const llvm::SourceMgr &sources, const llvm::MemoryBuffer &text) {
  constexpr unsigned leastBitsOfDigit = 3;
  bool isQuoted = false;
  unsigned digits = 0;
  for (const char &letter : text.getBuffer()) {
    isQuoted = letter != '\n' && isQuoted != (letter == '"');
    digits = llvm::isDigit(letter) && !isQuoted ? digits + 1 : 0;
    if (digits * leastBitsOfDigit > limits::integerBits)
      throw Error(
          makeLocation(text.getBufferIdentifier().str(), sources.FindLineNumber(llvm::SMLoc::getFromPointer(&letter))),
          "this number has more than the limit of " + std::to_string(limits::integerBits) + " bits");
  }
}

/// LLVM's parser recurses into brackets, and takes quadratic time in the depth of a named type.
void checkNesting(llvm::SourceMgr &sources, const llvm::MemoryBuffer &text, llvm::LLVMContext &context) {
  using namespace llvm::lltok;
  // The parser reports what is malformed.
  llvm::SMDiagnostic ignored;
  llvm::LLLexer lexer(text.getBuffer(), sources, ignored, context);
  llvm::StringMap<unsigned> depthOfType;
  unsigned *beingDefined = nullptr;
  std::string latestName;
  unsigned depth = 0;
  for (Kind previous = Eof, token = lexer.Lex(); token != Eof && token != llvm::lltok::Error;
       previous = std::exchange(token, lexer.Lex())) {
    const bool followsMember = beingDefined && (previous == LocalVar || previous == LocalVarID) && token != star;
    if (llvm::is_contained({lparen, lsquare, lbrace, less}, token)) ++depth;
    const unsigned reached = depth + (followsMember ? depthOfType.lookup(latestName) : 0);
    if (reached > limits::typeDepth)
      throw irxc::Error(makeLocation(text.getBufferIdentifier().str(), sources.FindLineNumber(lexer.getLoc())),
                        "this is nested past the limit of " + std::to_string(limits::typeDepth) + " levels");
    if (beingDefined) *beingDefined = std::max(*beingDefined, reached);
    if (llvm::is_contained({rparen, rsquare, rbrace, greater}, token) && depth != 0) --depth;
    if (token == LocalVar) latestName = lexer.getStrVal();
    if (token == LocalVarID) latestName = std::to_string(lexer.getUIntVal());
    if (depth == 0) beingDefined = previous == equal && token == kw_type ? &depthOfType[latestName] : nullptr;
  }
}

} // namespace

void checkText(llvm::SourceMgr &sources, llvm::LLVMContext &context) {
  const llvm::MemoryBuffer &text = *sources.getMemoryBuffer(sources.getMainFileID());
  checkDigits(sources, text);
  checkNesting(sources, text, context);
}

void checkTypes(const llvm::Module &module, const std::string &fileName) {
  TypeLimits types(fileName);
  for (const llvm::GlobalVariable &global : module.globals()) types.checkInMemory(global.getValueType(), global);
  for (const llvm::Function &function : module) types.check(function);
}

void checkForcedInlining(const llvm::Module &module, const std::string &fileName) {
  InliningLimit<const llvm::Function> limit;
  for (const llvm::Function &function : module) limit.check(function, function.getName(), fileName);
}

void checkForcedInlining(Module &module, const std::string &fileName) {
  InliningLimit<Function> limit;
  for (Function &function : module.functions) limit.check(function, function.name, fileName);
}

} // namespace irxc
