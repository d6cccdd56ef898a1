#pragma once

// Lowers one SIL function. Each instruction has a rule, which reads its operands from `in` and writes irx to `out`.

#include "frontend/sil/dispatch.h"

namespace irxc::sil {

class Lowering;
using Rule = void (*)(Lowering &);
using Rules = llvm::StringMap<Rule>;

void addValueRules(Rules &rules);
void addMemoryRules(Rules &rules);
void addObjectRules(Rules &rules);
void addCastRules(Rules &rules);
void addCallRules(Rules &rules);
void addCoroutineRules(Rules &rules);
void addControlRules(Rules &rules);
void lowerBuiltin(Lowering &lowering);
void lowerGlobalAddress(Lowering &lowering);
void lowerKeyPath(Lowering &lowering);

/// A `yield` that has been lowered. Coroutines are inlined: the caller's code goes on from `block`.
struct Suspension {
  Block *block = nullptr;
  std::vector<SilValue> yielded;
  llvm::StringRef resumeLabel;
  llvm::StringRef unwindLabel;
  std::shared_ptr<const Lowering> state;
};

struct Coroutine {
  std::vector<Suspension> suspensions;
  /// Which of them the run reached, counted from 0.
  Value *selector = nullptr;
  Call call;
};

class Lowering {
public:
  Lowering(Emitter &out, const Target &target, Call call);

  /// Lowers what the entry reaches, from where `out` stands.
  void runFromEntry();
  /// The value that a global starts with.
  SilValue evaluate();
  /// Lowers the rest of a coroutine, which then goes on to `continuation`.
  void resume(llvm::StringRef label, Block &continuation) const;

  // Reading operands

  /// A value, with or without its type. A function's name is not made a value.
  SilValue rawOperand();
  SilValue operand();
  SilValue address();
  /// After a comma.
  SilValue nextOperand();
  /// `(%1, %2)`
  std::vector<SilValue> operandList();
  /// `$T` or `$*T`, as a value with no leaves.
  SilValue silType();
  Ty type() { return silType().type; }
  /// Likewise for the type of a value, rather than of a place.
  SilValue valueType();
  /// `type` without the dollar sign.
  Ty formalType() { return types.resolve(knowledge.readType(in), scope); }
  std::vector<Ty> typeArguments();
  /// The field or case of `layout` that `#Type.name` names.
  std::size_t member(const Layout &layout);
  /// The block of `, resume bb1` and the like.
  llvm::StringRef namedLabel();
  /// Skips bracketed flags, and says whether `name` is among them.
  bool flag(llvm::StringRef name);
  /// The Swift variable that the instruction declares; empty if there is none.
  llvm::StringRef variableName() const { return instruction->operands.split(", name \"").second.split('"').first; }

  /// The id of the class that `Self` is, in a class's method or in a closure there.
  Value *dynamicSelf();

  // Writing results

  void define(SilValue value, std::size_t index = 0);
  void define(Ty type, Value *leaf) { define({type, {leaf}}); }
  /// The block with the next label, and its arguments if it lists them.
  Successor successor();
  Successor successor(llvm::StringRef label, llvm::ArrayRef<SilValue> arguments);
  /// Branches to `label`, with `value` if that block takes one.
  void jump(llvm::StringRef label, const SilValue &value);
  bool takesArguments(llvm::StringRef label) const { return !body.block(label).arguments.empty(); }

  Emitter &out;
  TypeContext &types;
  Knowledge &knowledge;
  const Entity &entity;
  Scope scope;
  /// This function's own operands.
  Call call;
  Scanner in;
  const Instruction *instruction = nullptr;
  /// The id of the type that each opened existential holds.
  llvm::DenseMap<Ty, Value *> openedIds;
  /// For a coroutine: where it yields, the line that began it, and how many are inlined around it.
  std::vector<Suspension> *suspensions = nullptr;
  Location site;
  unsigned depth = 0;
  /// Where a resumed coroutine returns to.
  Block *continuation = nullptr;

private:
  void run();
  void lower(const SilBlock &block);
  std::vector<SilValue> declareArguments(const SilBlock &block, std::vector<llvm::StringRef> &names);

  const Body &body;
  llvm::StringMap<SilValue> values;
  llvm::DenseMap<const SilBlock *, Block *> blocks;
  std::vector<const SilBlock *> pending;
};

void lowerFunction(Emitter &out, const Target &target, const Signature &signature, llvm::ArrayRef<Value *> arguments);

/// A function value for `callee` with its last operands bound to `captures`.
SilValue makeClosure(Emitter &out, const SilValue &callee, const std::vector<Ty> &typeArguments,
                     const Signature &signature, llvm::ArrayRef<SilValue> captures, bool isOnStack);

/// The global of that name, which remembers whether an action has run.
Value *onceToken(Emitter &out, const std::string &name);
void runOnce(Emitter &out, Value *token, Emitter::Action action);
/// Does nothing unless top-level code sets `global`.
void runTopLevelCodeFor(Emitter &out, const Entity &global);

} // namespace irxc::sil
