#pragma once

#include "analysis/subprogram.h"
#include "bridge/externals.h"

namespace irxc {

/// What configs/externals says of the callees that the analyses do not follow, each looked up once.
class CalleeFacts {
public:
  explicit CalleeFacts(const Subprogram &program) {
    for (const Operation *call : program.operations)
      if (const Function *callee = call->callee(); callee && !Subprogram::bodyOf(*call) && !listed.contains(callee))
        listed[callee] = externalFacts(callee->name, callee->displayName());
  }

  /// No facts for any other operation.
  const ExternalFacts &operator()(const Operation &call) const {
    const auto found = listed.find(call.callee());
    return found == listed.end() ? none : found->second;
  }

private:
  llvm::DenseMap<const Function *, ExternalFacts> listed;
  ExternalFacts none;
};

} // namespace irxc
