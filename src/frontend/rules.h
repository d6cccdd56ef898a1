#pragma once

// Custom rules. They apply to private copies of the functions that lead to a ruled one, so that code which is called
// without a derivative stays as it was.

#include "frontend/generated.h"
#include "frontend/llvm_signature.h"

#include <llvm/ADT/DenseSet.h>

namespace irxc {

/// A `jvp` or `vjp` that the user wrote.
struct CustomDerivative {
  const Rule *rule = nullptr;
  /// Its symbol is the input's.
  SourceFunction primal;
  /// Its symbol is that of an inactive function which calls the user's.
  SourceFunction derivative;
  /// A declaration with the primal's type, which derivative code calls in its place.
  std::string standIn;
  /// The variables that the primal or the rule is seen to use.
  std::vector<std::string> globals;
};

class Rules {
public:
  Rules(llvm::Module &input, llvm::ArrayRef<Rule> rules, SignatureReader &reader);

  /// Makes `root` a function in which the rules hold.
  void applyTo(SourceFunction &root);
  /// The functions that must be in the module.
  std::vector<std::string> symbols() const;
  void warn(Warnings &warnings) const;

  std::vector<CustomDerivative> derivatives;

private:
  void findAffected();
  llvm::Function *versionOf(llvm::Function *function);

  llvm::Module &input;
  std::vector<std::pair<const Rule *, llvm::Function *>> replaced;
  llvm::DenseMap<llvm::Function *, llvm::Function *> versions;
  llvm::DenseSet<llvm::Function *> affected;
  llvm::DenseSet<llvm::Function *> used;
};

/// Checks the rule's signature, and gives its stand-in a body.
void define(Program &program, CustomDerivative custom);

/// A rule says nothing of its own derivative, so this throws if one would be needed.
void refuseHigherOrders(Module &module, llvm::ArrayRef<CustomDerivative> derivatives);

} // namespace irxc
