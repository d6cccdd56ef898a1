#pragma once

// Counts the specializations that a translation is sure to need, many times faster than it lowers them. It follows only
// the calls that lowering cannot leave out, so the count is never too high.

#include "frontend/sil/dispatch.h"

namespace irxc::sil {

class Forecast {
public:
  explicit Forecast(Knowledge &knowledge) : knowledge(knowledge), types(knowledge.sources) {}

  /// Adds a specialization that is needed, and those that it leads to.
  void add(const Target &target);
  bool isPastLimit() const { return specializations > limits::specializations; }

private:
  struct SureCall {
    Callee callee;
    std::vector<TypeSyntax> typeArguments;
  };

  Ty copy(Ty type);
  const std::vector<SureCall> &callsOf(const Entity &entity);
  void follow(const Target &target);

  Knowledge &knowledge;
  /// Its own, since the translation's remember in what order they were made, and by which function.
  TypeContext types;
  std::map<const Entity *, std::vector<SureCall>> calls;
  std::set<std::pair<const Entity *, std::vector<Ty>>> seen;
  /// Those being followed. A recursion is left to the translation, which has limits of its own for that.
  llvm::DenseSet<const Entity *> callers;
  std::size_t specializations = 0;
};

} // namespace irxc::sil
