#include "frontend/sil/forecast.h"

#include "frontend/sil/application.h"
#include "frontend/sil/derivatives.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>

namespace irxc::sil {
namespace {

using llvm::StringRef;

StringRef firstOperand(const Instruction &instruction) {
  return Scanner(instruction.operands.split('%').second).word();
}

/// Whether lowering never makes a constant of its result, given the values of which that is known.
bool givesUnknown(const Instruction &instruction, const llvm::StringSet<> &unknown) {
  const StringRef opcode = instruction.opcode;
  if (opcode == "load" || opcode == "apply") return true;
  auto startsWith = [&](StringRef name) { return instruction.operands.starts_with(name); };
  const bool passesOn =
      opcode == "builtin"
          ? llvm::any_of(std::array{"\"cmp_", "\"fcmp_", "\"xor_", "\"int_expect_"}, startsWith)
          : llvm::is_contained({"struct_extract", "tuple_extract", "begin_borrow", "copy_value"}, opcode);
  return passesOn && unknown.contains(firstOperand(instruction));
}

/// The blocks that are lowered whenever the one that ends in `last` is.
std::vector<const SilBlock *> sureSuccessors(const Body &body, const Instruction &last,
                                             const llvm::StringSet<> &unknown) {
  StringRef labels = last.operands;
  const bool isOnOptional = labels.contains("#Optional.");
  if (last.opcode == "try_apply")
    labels = labels.rsplit(" normal ").second.split(',').first;
  else if (last.opcode == "cond_br" || (last.opcode == "switch_enum" && isOnOptional))
    labels = unknown.contains(firstOperand(last)) ? labels : "";
  else if (last.opcode != "br" && (last.opcode != "switch_enum_addr" || !isOnOptional))
    labels = "";
  std::vector<const SilBlock *> blocks;
  for (const StringRef word : llvm::split(labels, ' '))
    if (const StringRef label = Scanner(word).word(); body.positions.contains(label))
      blocks.push_back(&body.block(label));
  return blocks;
}

std::vector<const Instruction *> sureInstructions(const Entity &entity, const Body &body) {
  std::vector<const Instruction *> instructions;
  llvm::StringSet<> unknown;
  llvm::SetVector<const SilBlock *> blocks;
  blocks.insert(&body.blocks.front());
  for (std::size_t next = 0; next < blocks.size(); ++next) {
    const SilBlock &block = *blocks[next];
    if (block.isDoomed) continue;
    // A coroutine is inlined, so its operands may be constants.
    if (next > 0 || !entity.isCoroutine())
      for (const StringRef argument : llvm::split(block.arguments, '%')) unknown.insert(Scanner(argument).word());
    for (const Instruction &instruction : block.instructions) {
      instructions.push_back(&instruction);
      if (givesUnknown(instruction, unknown)) unknown.insert_range(instruction.results);
    }
    blocks.insert_range(sureSuccessors(body, block.instructions.back(), unknown));
  }
  return instructions;
}

/// What a `function_ref` or a `witness_method` names.
std::optional<Callee> calleeOf(const Entity &caller, const Instruction &instruction, const Sources &sources) {
  Callee callee = {.location = instruction.location, .caller = &caller};
  Scanner in(instruction.operands);
  if (instruction.opcode == "function_ref" && in.accept("@")) {
    callee.entity = sources.function(in.until("").trim('"'));
    return callee.entity ? std::optional(callee) : std::nullopt;
  }
  if (instruction.opcode != "witness_method" || !in.accept("$")) return std::nullopt;
  parseType(in);
  in.expect(",");
  callee.kind = Callee::Kind::Requirement;
  callee.method = parseMethodName(in);
  return callee;
}

} // namespace

Ty Forecast::copy(Ty type) {
  std::vector<Ty> arguments = type->arguments;
  for (Ty &argument : arguments) argument = copy(argument);
  return types.get(type->kind, std::move(arguments), type->name, type->declaration);
}

const std::vector<Forecast::SureCall> &Forecast::callsOf(const Entity &entity) {
  const auto [entry, isNew] = calls.try_emplace(&entity);
  if (!isNew) return entry->second;
  llvm::StringMap<Callee> callees;
  for (const Instruction *instruction : sureInstructions(entity, knowledge.bodyOf(entity))) {
    if (const std::optional<Callee> callee = calleeOf(entity, *instruction, knowledge.sources))
      for (const StringRef result : instruction->results) callees[result] = *callee;
    const StringRef operands = instruction->operands;
    const bool isCall = llvm::is_contained({"apply", "try_apply", "begin_apply"}, instruction->opcode);
    if (!isCall || operands.contains("@opened") || operands.contains("@dynamic_self")) continue;
    Scanner in(operands.split('%').second);
    if (const auto callee = callees.find(in.word()); callee != callees.end())
      entry->second.push_back({callee->second, parseTypeArguments(in)});
  }
  return entry->second;
}

void Forecast::follow(const Target &target) {
  const Entity &entity = *target.entity;
  if (target.arguments.empty() || isPastLimit() || callers.contains(&entity) ||
      !isLoweredAsWritten(knowledge, entity) || !seen.emplace(&entity, target.arguments).second)
    return;
  if (!entity.isCoroutine()) ++specializations;
  callers.insert(&entity);
  const llvm::scope_exit leave([&] { callers.erase(&entity); });
  Scope scope = {entity.file};
  try {
    if (entity.isGeneric()) scope.bind(entity.type().function->generics, target.arguments);
    for (const auto &[callee, written] : callsOf(entity))
      follow(findTarget(types, callee, types.resolveAll(written, scope)));
  } catch (const Refusal &) {
    return; // The translation says so, with the place.
  }
}

void Forecast::add(const Target &target) {
  Target own = target;
  for (Ty &argument : own.arguments) argument = copy(argument);
  follow(own);
}

} // namespace irxc::sil
