#include "passes/differentiate/differentiate.h"

#include "ir/current_function.h"
#include "passes/differentiate/directions.h"
#include "passes/differentiate/inner_runtime.h"
#include "passes/differentiate/products.h"
#include "passes/differentiate/promote.h"
#include "passes/differentiate/windows.h"
#include "passes/structurize/structurize.h"

namespace irxc {
namespace {

class Differentiator {
public:
  Differentiator(Module &module, DifferentiateOptions options, Warnings &warnings)
      : module(module), options(options), warnings(warnings) {
    for (const Function &function : module.functions)
      if (function.awaitsBody()) noteInner(function, /*isUnderReverse=*/false);
    if (options.saveEverything)
      this->options.recompute = this->options.reload = this->options.restore = this->options.fuse =
          this->options.holdMirrors = this->options.vectorize = false;
  }

  void define(Function &derivative) {
    if (!derivative.awaitsBody()) return;
    Function &primal = *module.findFunction(derivative.derivative->primal);
    if (!begun.insert(&derivative).second)
      throw Error(primal.location,
                  "'" + primal.displayName() + "' calls its own derivative, so that there is no end to its orders");
    // An inner derivative is part of the code that an outer one covers.
    for (Function *reached : reachedFrom(primal)) define(*reached);
    if (primal.isDeclaration())
      throw Error(derivative.location,
                  "the derivative of '" + primal.displayName() + "' is unknown, since irxc does not have its body");

    const CurrentFunction current(derivative.name);
    structurize(primal, *derivative.derivative);
    const auto [entry, made] = derive(derivative, primal);
    for (Function *function : made) tidy(*function);
    openWindows(derivative, entry);
    defineEntry(derivative, entry);
  }

private:
  DifferentiateOptions optionsFor(const Function &derivative, const Function &primal) {
    DifferentiateOptions own = options;
    own.restoreVisible = !inner.contains(&derivative);
    if (own.tapeBudget != 0 && underReverse.contains(&derivative) &&
        derivative.derivative->mode == Derivative::Mode::Vjp) {
      own.tapeBudget = 0;
      warnings.push_back({primal.location,
                          "tape-budget does not hold for a derivative that is differentiated again in reverse mode",
                          {}});
    }
    return own;
  }

  /// Also returns the functions that it made. They are tidied later, since the analyses know them by address.
  std::pair<RootBinding, std::vector<Function *>> derive(const Function &derivative, Function &primal) {
    const Derivative &request = *derivative.derivative;
    DifferentiateOptions own = optionsFor(derivative, primal);
    const std::vector<Function *> copies = specialize(primal, derivative.name);
    // An inner derivative frees blocks and reuses its tape out of sight.
    if (exposeInnerRuntime(copies)) own.reload = own.fuse = false;
    if (hasCheckpoints(copies))
      own.holdMirrors = true;
    else if (options.vectorize)
      promoteInLoops(copies, request);

    Derivation derivation(copies, request, own, layouts, /*isFinal=*/!inner.contains(&derivative));
    refuseUnsupported(derivation);
    refuseUnwatchedMirrors(derivation);
    if (request.repeated) refuseIfUnrepeatable(derivation);
    const RootBinding entry = deriveInAllDirections(derivation);
    llvm::append_range(warnings, derivation.warnings);
    std::vector<Function *> made = copies;
    llvm::append_range(made, derivation.reverseFunctions);
    return {entry, std::move(made)};
  }

  void noteInner(const Function &outer, bool isUnderReverse) {
    isUnderReverse |= outer.derivative->mode == Derivative::Mode::Vjp;
    for (const Function *reached : reachedFrom(*module.findFunction(outer.derivative->primal))) {
      inner.insert(reached);
      if (isUnderReverse && underReverse.insert(reached).second && reached->awaitsBody()) noteInner(*reached, true);
    }
  }

  llvm::SetVector<Function *> reachedFrom(Function &primal) const {
    llvm::SetVector<Function *> reached;
    reached.insert(&primal);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      walk(*reached[next], [&](const Operation &operation) {
        for (const Value *operand : operation.operands)
          if (Function *named = operand->kind == Value::Kind::Symbol ? module.findFunction(operand->name) : nullptr)
            reached.insert(named);
      });
    }
    return reached;
  }

  static void tidy(Function &function) {
    // The reverse sweep reads slots after the function is done with them.
    for (Operation *operation : operationsOf(function))
      if (operation->is(Opcode::LifetimeStart) || operation->is(Opcode::LifetimeEnd)) operation->erase();
    removeDeadCode(function);
  }

  Module &module;
  DifferentiateOptions options;
  Warnings &warnings;
  GlobalLayouts layouts;
  /// The functions that are differentiated, and those of them that are at some order in reverse mode.
  llvm::DenseSet<const Function *> inner;
  llvm::DenseSet<const Function *> underReverse;
  llvm::DenseSet<const Function *> begun;
};

} // namespace

void differentiate(Module &module, const DifferentiateOptions &options, Warnings &warnings) {
  std::vector<Function *> wanted;
  for (Function &function : module.functions)
    if (function.awaitsBody()) wanted.push_back(&function);
  Differentiator differentiator(module, options, warnings);
  for (Function *derivative : wanted) differentiator.define(*derivative);
  callBlasInPrimal(module);
}

} // namespace irxc
