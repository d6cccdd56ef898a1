#pragma once

// A global that a request names comes into a derivative as a parameter, whose role has the global's symbol as its name.
// That name is all that ties the two, so no other restored role may have it.

#include "ir/module.h"

namespace irxc {

/// The name for the restored role of one of the source's own parameters.
inline std::string restoredParameterName(const Module &module, const std::string &name) {
  return module.findGlobal(name) ? "*" + name : name;
}

inline bool restoresGlobal(const Derivative &derivative, const Global &global) {
  return llvm::any_of(derivative.parameters,
                      [&](const Role &role) { return role.restored && role.name == global.name; });
}

} // namespace irxc
