#pragma once

#include "analysis/analyses.h"
#include "analysis/polynomial.h"

#include <llvm/ADT/MapVector.h>

#include <map>
#include <set>

namespace irxc {

/// Where and how the function accesses the memory that a parameter and a global could share.
class SharedUses {
public:
  struct Manner {
    bool mayBeFloats = false;
    bool mayBeOthers = false;
    bool writes = false;
    bool writesDerivatives = false;
    bool mayBeInNewBlock = false;
    auto operator<=>(const Manner &) const = default;
  };

  /// An access at a constant from a pointer, or from the start of a global.
  struct Use {
    Manner manner;
    /// A subscript or a length is added to the offset.
    bool isOpen = false;
    std::int64_t offset = 0;
    std::int64_t bytes = 1;
    auto operator<=>(const Use &) const = default;
  };
  using Uses = std::set<Use>;

  /// An access whose place only the running function knows.
  struct Visit {
    Operation *access;
    Value *pointer;
    Manner manner;
    /// The global or the parameter that it is in; or else the global that leads to `held`.
    ObjectId object;
    /// The loaded pointer that it is made from, if it is reached through a global.
    Value *held = nullptr;
  };

  explicit SharedUses(const Analyses &known);

  /// With neighbours joined.
  static std::vector<Use> runsOf(const Uses &uses);
  /// What a pointer that the caller stored addresses.
  std::optional<ObjectId> callersBlockAt(const Value *pointer) const;
  /// The variable from which a chain of loads gives `pointer`.
  std::optional<ObjectId> globalLeadingTo(Value *pointer) const;
  /// The bytes by which each trip moves an access, if it is on every trip of a counted loop; otherwise 0.
  std::int64_t stepOf(const Visit &visit);

  /// Of globals and parameters.
  llvm::MapVector<ObjectId, Uses> ofObjects;
  /// Of pointers to the memory beyond a parameter's, where points-to has no offsets.
  llvm::MapVector<Value *, Uses> ofPointers;
  /// At constants from the pointers that globals lead to.
  llvm::MapVector<Value *, Uses> ofHeld;
  std::vector<Visit> visits;
  /// For a load from a global, a pointer into a parameter that the function has stored there on every way to it.
  llvm::DenseMap<const Value *, Value *> storedBefore;

private:
  Manner mannerOf(const Operation &access, const AddressSet &targets, bool writes) const;
  bool copiesParameter(const Operation &write) const;
  void note(Operation &access, Value *pointer, bool writes);
  void noteHeld(Operation &access, Value *pointer, const Manner &manner);
  void followStoredParameters(const Operation &access);
  void traceToLoads();

  const Analyses &known;
  const std::deque<MemoryObject> &objects;
  Polynomials polynomials;
  /// The stores of such pointers so far, by global and offset.
  std::map<std::pair<ObjectId, std::int64_t>, std::vector<const Operation *>> storesOfParameters;
};

} // namespace irxc
