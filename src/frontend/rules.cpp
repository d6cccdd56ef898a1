#include "frontend/rules.h"

#include "bridge/vocabulary.h"
#include "frontend/generator.h"
#include "frontend/lookup.h"
#include "frontend/trampoline.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace irxc {

namespace {

void checkSameParameters(const Rule &rule, const llvm::Function &function, const llvm::Function &substitute) {
  auto isPassedAlike = [](const llvm::Argument &left, const llvm::Argument &right) {
    return left.hasByValAttr() == right.hasByValAttr() && left.hasStructRetAttr() == right.hasStructRetAttr();
  };
  if (function.getFunctionType() != substitute.getFunctionType() ||
      function.getCallingConv() != substitute.getCallingConv() ||
      !llvm::equal(function.args(), substitute.args(), isPassedAlike))
    throw Error(rule.location ? rule.location : namesOf(substitute).location,
                "'" + rule.replacement + "' must have the parameters and the result of '" + rule.function + "'");
}

llvm::Function *functionIn(llvm::Value *operand) {
  return llvm::isa<llvm::GlobalValue>(operand) ? llvm::dyn_cast<llvm::Function>(operand->stripPointerCastsAndAliases())
                                               : nullptr;
}

/// The variables that these functions name, or those that they lead to, inactive ones aside.
std::vector<std::string> globalsNamedBy(llvm::ArrayRef<llvm::Constant *> functions) {
  std::vector<std::string> globals;
  llvm::SetVector<llvm::Constant *> reached(functions.begin(), functions.end());
  auto reachOperands = [&](llvm::User &user) {
    for (llvm::Value *operand : user.operand_values())
      if (auto *constant = llvm::dyn_cast<llvm::Constant>(operand)) reached.insert(constant);
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t next = 0; next < reached.size(); ++next) {
    llvm::Constant *constant = reached[next];
    if (auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(constant); variable && !variable->isConstant())
      globals.push_back(variable->getName().str());
    auto *function = llvm::dyn_cast<llvm::Function>(constant);
    if (!function)
      reachOperands(*constant);
    else if (!function->hasFnAttribute(inactiveAttribute))
      for (llvm::Instruction &instruction : llvm::instructions(function)) reachOperands(instruction);
  }
  return globals;
}

bool takesCallback(const SourceFunction &function) {
  return llvm::any_of(function.parameters, [](const SourceParameter &parameter) {
    return llvm::any_of(typesReachedBy(*parameter.type),
                        [](const SourceType *part) { return part->is(SourceType::Kind::Function); });
  });
}

} // namespace

Rules::Rules(llvm::Module &input, llvm::ArrayRef<Rule> rules, SignatureReader &reader) : input(input) {
  if (rules.empty()) return;
  std::vector<SourceFunction> functions;
  for (const llvm::Function &function : input)
    if (!function.isIntrinsic()) functions.push_back(namesOf(function));
  llvm::DenseSet<llvm::Function *> ruled;
  std::vector<llvm::Function *> written;
  for (const Rule &rule : rules) {
    auto find = [&](const std::string &name) {
      return input.getFunction(findFunction(functions, name, rule.location).symbol);
    };
    llvm::Function *function = find(rule.function);
    if (!ruled.insert(function).second)
      throw Error(rule.location, "'" + rule.function + "' has two rules; a jvp or a vjp serves both modes",
                  ExitStatus::BadUsage);
    if (rule.kind == Rule::Kind::Inactive) {
      function->addFnAttr(inactiveAttribute);
      continue;
    }
    llvm::Function *replacement = find(rule.replacement);
    replaced.emplace_back(&rule, function);
    if (rule.kind == Rule::Kind::Substitute) {
      checkSameParameters(rule, *function, *replacement);
      versions[function] = replacement;
      continue;
    }
    CustomDerivative custom = {&rule, reader.read(*function), reader.read(*replacement)};
    requireMatched(custom.primal);
    requireMatched(custom.derivative);
    llvm::Function &inactive = addTrampoline(*replacement, ".inactive");
    inactive.addFnAttr(inactiveAttribute);
    custom.derivative.symbol = inactive.getName();
    versions[function] = &declareLike(*function, ".rule");
    custom.standIn = versions[function]->getName();
    derivatives.push_back(std::move(custom));
    written.push_back(replacement);
  }
  for (auto [custom, rule] : llvm::zip_equal(derivatives, written)) {
    std::vector<llvm::Constant *> called = {input.getFunction(custom.primal.symbol), rule};
    if (takesCallback(custom.derivative))
      for (llvm::Function &function : input)
        if (function.hasAddressTaken()) called.push_back(&function);
    custom.globals = globalsNamedBy(called);
  }
  findAffected();
}

void Rules::findAffected() {
  std::vector<llvm::Value *> pending;
  for (llvm::Function *function : llvm::make_second_range(replaced)) pending.push_back(function);
  while (!pending.empty()) {
    llvm::Value *callee = pending.back();
    pending.pop_back();
    for (llvm::User *user : callee->users()) {
      if (llvm::isa<llvm::GlobalAlias>(user)) pending.push_back(user);
      auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
      llvm::Function *caller = instruction ? instruction->getFunction() : nullptr;
      if (caller && !caller->hasFnAttribute(inactiveAttribute) && !caller->isInterposable() &&
          affected.insert(caller).second)
        pending.push_back(caller);
    }
  }
}

llvm::Function *Rules::versionOf(llvm::Function *function) {
  used.insert(function);
  if (llvm::Function *known = versions.lookup(function)) return known;
  if (!affected.contains(function)) return function;
  llvm::ValueToValueMapTy copies;
  llvm::Function *copy = versions[function] = llvm::CloneFunction(function, copies);
  copy->setName(function->getName() + ".ruled");
  copy->setLinkage(llvm::GlobalValue::InternalLinkage);
  copy->setComdat(nullptr);
  for (llvm::Instruction &instruction : llvm::instructions(copy))
    for (llvm::Use &operand : instruction.operands()) {
      llvm::Function *named = functionIn(operand);
      if (!named || versionOf(named) == named) continue;
      operand.set(versionOf(named));
      // What the call promises may not hold for another body.
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && call->isCallee(&operand))
        call->removeFnAttr(llvm::Attribute::Memory);
    }
  return copy;
}

void Rules::applyTo(SourceFunction &root) { root.symbol = versionOf(input.getFunction(root.symbol))->getName(); }

std::vector<std::string> Rules::symbols() const {
  std::vector<std::string> symbols;
  for (const CustomDerivative &custom : derivatives)
    symbols.insert(symbols.end(), {custom.primal.symbol, custom.derivative.symbol, custom.standIn});
  return symbols;
}

void Rules::warn(Warnings &warnings) const {
  for (const auto &[rule, function] : replaced)
    if (!used.contains(function))
      warnings.push_back({rule->location, "no request calls '" + rule->function + "' by name, so its rule is unused"});
  for (llvm::Function &function : input) {
    const bool isInData = llvm::any_of(function.users(), [](const llvm::User *user) {
      return llvm::isa<llvm::ConstantAggregate, llvm::GlobalVariable>(user);
    });
    if (isInData && (affected.contains(&function) || versions.contains(&function)))
      warnings.push_back({namesOf(function).location, "rules do not apply where '" + namesOf(function).name +
                                                          "' is called as a virtual function or through a table"});
  }
}

} // namespace irxc
