#include "targets/x86/huge_functions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <queue>

namespace irxc::x86 {
namespace {

// All in instructions.
constexpr unsigned largeFunction = 8'000;
constexpr unsigned hugeFunction = 25'000;
constexpr unsigned longestBlock = 500;
/// Threading jumps and sinking code take far longer over a branch than over arithmetic.
constexpr unsigned weightOfBranch = 8;

/// The blocks of small loops, where a run's time goes, and where LLVM's does not.
class TightLoops {
public:
  explicit TightLoops(llvm::Function &function) {
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::Loop *loop : loops.getLoopsInPreorder()) {
      std::size_t size = 0;
      for (const llvm::BasicBlock *block : loop->blocks()) size += block->size();
      if (size < largeFunction) blocks.insert_range(loop->blocks());
    }
  }

  bool hold(const llvm::Value *instruction) const {
    return blocks.contains(llvm::cast<llvm::Instruction>(instruction)->getParent());
  }

private:
  llvm::DenseSet<const llvm::BasicBlock *> blocks;
};

/// Merges do not count: deep nesting makes many, and the optimizer is the quickest way to be rid of them.
bool isHuge(llvm::Function &function) {
  if (function.getInstructionCount() + weightOfBranch * function.size() < hugeFunction) return false;
  const TightLoops loops(function);
  unsigned outside = 0;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    if (!loops.hold(&instruction) && !llvm::isa<llvm::PHINode>(instruction))
      outside += instruction.isTerminator() ? weightOfBranch : 1;
  return outside >= hugeFunction;
}

void splitLongBlocks(llvm::Function &function) {
  std::vector<llvm::Instruction *> cuts;
  for (llvm::BasicBlock &block : function) {
    unsigned count = 0;
    for (llvm::Instruction &instruction : llvm::make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end()))
      if (++count % longestBlock == 0 && !block.getTerminatingMustTailCall()) cuts.push_back(&instruction);
  }
  // From the end, so that each instruction moves once.
  for (llvm::Instruction *cut : llvm::reverse(cuts)) cut->getParent()->splitBasicBlock(cut);
}

/// An address at a constant offset costs nothing where it is used, and a register or a slot until then.
void sinkOffsets(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const auto *offset = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
    if (!offset || !offset->hasAllConstantIndices()) continue;
    for (llvm::Use &use : llvm::make_early_inc_range(instruction.uses())) {
      auto *access = llvm::cast<llvm::Instruction>(use.getUser());
      if (llvm::getLoadStorePointerOperand(access) != offset || access->getParent() == offset->getParent()) continue;
      llvm::Instruction *copy = offset->clone();
      copy->insertBefore(access->getIterator());
      use.set(copy);
    }
    if (offset->use_empty()) instruction.eraseFromParent();
  }
}

void spill(llvm::Function &function) {
  const TightLoops loops(function);
  llvm::DenseMap<const llvm::Value *, int> positions;
  std::vector<llvm::Instruction *> ordered;
  for (llvm::BasicBlock *block : llvm::ReversePostOrderTraversal(&function))
    for (llvm::Instruction &instruction : *block) {
      positions.try_emplace(&instruction, ordered.size());
      ordered.push_back(&instruction);
    }

  std::vector<llvm::Instruction *> longLived;
  std::priority_queue<int, std::vector<int>, std::greater<>> ends;
  std::size_t mostAtOnce = 0;
  for (llvm::Instruction *value : ordered) {
    if (!value->getType()->isSingleValueType() || value->isTerminator() || llvm::isa<llvm::AllocaInst>(value) ||
        llvm::any_of(value->users(), [&](const llvm::Value *user) { return loops.hold(user); }))
      continue;
    const int start = positions.at(value);
    int life = 0;
    for (const llvm::User *user : value->users()) life = std::max(life, std::abs(positions.lookup(user) - start));
    if (life <= static_cast<int>(longLife)) continue;
    longLived.push_back(value);
    while (!ends.empty() && ends.top() < start) ends.pop();
    ends.push(start + life);
    mostAtOnce = std::max(mostAtOnce, ends.size());
  }
  // Each gets a slot of its own here, where the register allocator would share them.
  if (mostAtOnce <= mostLongLived) return;
  for (llvm::Instruction *value : longLived) llvm::DemoteRegToStack(*value, /*VolatileLoads=*/true);
}

} // namespace

void exemptHugeFunctions(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (!isHuge(function)) continue;
    for (const auto kind : {llvm::Attribute::AlwaysInline, llvm::Attribute::OptimizeForSize, llvm::Attribute::MinSize})
      function.removeFnAttr(kind);
    function.addFnAttr(llvm::Attribute::OptimizeNone);
    function.addFnAttr(llvm::Attribute::NoInline);
  }
}

void spillLongLivedValues(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (function.getInstructionCount() < largeFunction && !function.hasOptNone()) continue;
    spill(function);
    if (!function.hasOptNone()) continue;
    splitLongBlocks(function);
    sinkOffsets(function);
  }
}

SlotSharingGate::SlotSharingGate(llvm::Module &module) : context(module.getContext()), outer(context.getOptPassGate()) {
  for (llvm::Function &function : module)
    if (function.hasOptNone()) exempted.push_back(&function);
  context.setOptPassGate(*this);
}

SlotSharingGate::~SlotSharingGate() { context.setOptPassGate(outer); }

// A pass asks the gate just before it looks for the attribute, which is therefore off for that one.
bool SlotSharingGate::shouldRunPass(llvm::StringRef pass, llvm::StringRef) const {
  for (llvm::Function *function : exempted) {
    if (pass == "stack-slot-coloring")
      function->removeFnAttr(llvm::Attribute::OptimizeNone);
    else if (!function->hasOptNone())
      function->addFnAttr(llvm::Attribute::OptimizeNone);
  }
  return true;
}

} // namespace irxc::x86
