#pragma once

// What the instructions that call have in common: their operands, and finding the functions that they may reach.

#include "frontend/sil/lowering.h"

namespace irxc::sil {

/// `%function<types>(operands) : $type`
struct Application {
  explicit Application(Lowering &lowering);

  llvm::StringRef flags;
  SilValue function;
  /// Which of the type arguments are the `Self` of a class.
  std::vector<std::size_t> selfPositions;
  std::vector<Ty> typeArguments;
  Call call;
  const TypeSyntax *syntax = nullptr;
};

/// Takes the error's address out of the operands, or makes room for it.
void separateError(Emitter &out, Call &call);

/// For a function or a requirement.
Target findTarget(TypeContext &types, const Callee &callee, const std::vector<Ty> &typeArguments);

using VisitTarget = llvm::function_ref<void(const Target &, const Call &)>;
/// Visits each function that the call may reach, in a block of its own.
void dispatch(Lowering &lowering, const Application &application, VisitTarget visit);

/// Says that the call may have written its `inout` operands and its indirect results.
void noteWrites(Lowering &lowering, const Call &call);

/// A place where paths meet, each with its values. One path alone just goes on.
class Join {
public:
  explicit Join(Emitter &out) : out(out) {}

  void add(Block &block, Values values) { paths.emplace_back(&block, std::move(values)); }
  Values finish(const Types &types);

private:
  Emitter &out;
  std::vector<std::pair<Block *, Values>> paths;
};

} // namespace irxc::sil
