#include "frontend/sil/body.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace irxc::sil {

using llvm::StringRef;

static Instruction parseInstruction(StringRef line) {
  Instruction instruction = {.location = findLocation(line)};
  Scanner in(line.take_front(std::min(findUnquoted(line, ", loc "), findUnquoted(line, ", scope "))));
  if (in.sees("%") || in.sees("(")) {
    in.accept("(");
    for (bool more = in.sees("%"); more; more = in.accept(",")) {
      in.expect("%");
      instruction.results.push_back(in.expectWord());
    }
    in.accept(")");
    in.expect("=");
  }
  instruction.opcode = in.expectWord();
  instruction.operands = in.rest();
  return instruction;
}

/// Calls of the C library, such as `exit`, are not part of a fatal error.
static bool callsC(const Instruction &instruction) {
  return instruction.opcode == "function_ref" && instruction.operands.contains(" : $@convention(c)") &&
         !instruction.operands.contains("_swift_");
}

static bool leadsOnlyToDoom(const Body &body, const SilBlock &block) {
  if (llvm::any_of(block.instructions, callsC)) return false;
  const Instruction &last = block.instructions.back();
  if (last.opcode == "unreachable") return true;
  if (!llvm::is_contained({"br", "cond_br", "switch_enum", "switch_enum_addr", "try_apply"}, last.opcode)) return false;
  bool branches = false;
  for (const StringRef word : llvm::split(last.operands, ' ')) {
    const auto target = body.positions.find(Scanner(word).word());
    if (target == body.positions.end()) continue;
    if (!body.blocks[target->second].isDoomed) return false;
    branches = true;
  }
  return branches;
}

/// A block of the user's that calls a function which never returns may do anything there, as that function may.
static bool callsUserFunctionForEver(const SilBlock &block) {
  return llvm::any_of(block.instructions, [](const Instruction &instruction) {
    return instruction.opcode == "function_ref" && instruction.operands.contains("-> Never") &&
           !instruction.operands.starts_with("@$ss");
  });
}

static void markDoomedBlocks(Body &body) {
  for (bool changed = true; changed;) {
    changed = false;
    for (SilBlock &block : llvm::reverse(body.blocks))
      if (!block.isDoomed && leadsOnlyToDoom(body, block) && !callsUserFunctionForEver(block))
        changed = block.isDoomed = true;
  }
}

Body::Body(const Entity &entity) {
  const bool hasSourceLines = entity.file->isUser() && findLocation(entity.comment);
  unsigned number = entity.line;
  for (StringRef line : llvm::split(entity.body, '\n')) {
    ++number;
    line = line.take_front(findUnquoted(line, "//")).trim();
    if (line.empty() || line.starts_with("[")) continue; // Effects are printed in brackets.
    try {
      if (line.ends_with(":")) {
        Scanner in(line);
        blocks.push_back({.label = in.expectWord()});
        if (in.sees("(")) blocks.back().arguments = in.bracketed();
        continue;
      }
      if (blocks.empty()) blocks.emplace_back(); // A global's initializer has no label.
      Location &location = blocks.back().instructions.emplace_back(parseInstruction(line)).location;
      if (!entity.file->isUser()) location = nullptr;
      if (entity.file->isUser() && !location && !hasSourceLines) location = entity.file->locationOf(number);
    } catch (const Refusal &refusal) {
      throw Error(entity.file->locationOf(number), refusal.what());
    }
  }
  if (blocks.empty() || llvm::any_of(blocks, [](const SilBlock &block) { return block.instructions.empty(); }))
    throw Refusal("cannot read this SIL: a block has no instructions");
  for (const auto &[position, block] : llvm::enumerate(blocks)) positions[block.label] = position;
  markDoomedBlocks(*this);
}

const SilBlock &Body::block(StringRef label) const {
  const auto found = positions.find(label);
  if (found == positions.end()) throw Refusal("cannot read this SIL: there is no block '" + label + "'");
  return blocks[found->second];
}

} // namespace irxc::sil
