// Several directions share one run of the function: each adds its own shadows and tangents beside the same operations,
// and reverse mode transposes all of them at once, from one tape. LLVM merges their equal partial derivatives.

#include "passes/differentiate/directions.h"

#include "passes/differentiate/products.h"
#include "passes/differentiate/runtime.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace irxc {
namespace {

/// The parts of a `Derivation` that each direction has for itself.
struct Lane {
  void swapWith(Derivation &derivation) {
    std::swap(tapes, derivation.tapes);
    std::swap(rootCompanions, derivation.rootCompanions);
    std::swap(tangents, derivation.tangents);
    std::swap(shadows, derivation.shadows);
    std::swap(globalShadows, derivation.globalShadows);
  }

  llvm::DenseMap<const Function *, Value *> tapes;
  ValueMap rootCompanions;
  ValueMap tangents;
  ValueMap shadows;
  llvm::DenseMap<std::pair<const Function *, const Value *>, Value *> globalShadows;
};

void inLane(Derivation &derivation, Lane &lane, void (*step)(Derivation &)) {
  lane.swapWith(derivation);
  step(derivation);
  lane.swapWith(derivation);
}

void finishForwards(Derivation &derivation) {
  finishForwardMode(derivation);
  derivation.accesses.clear();
  derivation.barriers.clear();
}

void deriveForwards(Derivation &derivation, std::vector<Lane> &lanes, bool mayCallBlas) {
  for (Lane &lane : lanes) {
    inLane(derivation, lane, addShadows);
    inLane(derivation, lane, linearize);
    if (mayCallBlas) inLane(derivation, lane, chooseProducts);
    inLane(derivation, lane, finishForwards);
    if (derivation.known.program.derivative.structural && &lane == &lanes.front()) propagateSets(derivation);
  }
}

void deriveInReverse(Derivation &derivation, std::vector<Lane> &lanes) {
  const bool isWide = lanes.size() > 1;
  // Tangents must be each function's last parameters.
  for (Lane &lane : lanes) inLane(derivation, lane, addShadows);
  for (Lane &lane : lanes) inLane(derivation, lane, linearize);
  for (Function *function : derivation.functions)
    walk(function->entry(), [&](Operation &operation) {
      if (operation.is(Opcode::TapeReserve) && !derivation.originals.contains(&operation))
        operation.operands[0] = lanes[0].tapes.at(function);
      const auto access = derivation.accesses.find(&operation);
      if (isWide && access != derivation.accesses.end() && (access->second.from.isKeyed || access->second.to.isKeyed))
        derivation.known.program.refuse(*access->second.primal,
                                        "reverse mode in several directions cannot follow derivatives through this "
                                        "memory, which is behind a stored pointer",
                                        "pass it as a parameter of its own, or take one direction at a time");
    });
  if (!isWide && derivation.isFinal) inLane(derivation, lanes[0], chooseProducts);
  if (isWide && derivation.isFinal)
    packLanes(derivation, llvm::map_to_vector(lanes, [](Lane &lane) { return &lane.tangents; }));
  for (const Lane &lane : llvm::drop_begin(lanes)) derivation.furtherTangents.push_back(lane.tangents);
  inLane(derivation, lanes[0], finishReverseMode);
}

bool usesTape(const Derivation &derivation, const Lane &lane) {
  bool isUsed = false;
  for (Function *function : derivation.functions)
    walk(*function, [&](const Operation &operation) {
      isUsed |= !derivation.copyCalledBy(operation) && llvm::is_contained(operation.operands, lane.tapes.at(function));
    });
  return isUsed;
}

/// The runtime's tables of mirrors and blocks are in a tape, so a direction that uses them needs its own. A tape gives
/// back its adjoint tape with itself, so a chain of those from the first direction's is released by an exception too.
void takeOwnTapes(Derivation &derivation, llvm::ArrayRef<Lane> lanes) {
  Function &root = derivation.root;
  auto isInFrame = [](const Operation &operation) { return operation.is(Opcode::Alloca); };
  Builder first = Builder::before(*llvm::find_if_not(root.entry().operations, isInFrame));
  Value *last = nullptr;
  for (const Lane &lane : lanes.drop_front()) {
    if (!usesTape(derivation, lane)) continue;
    // The first link is the reverse sweep's.
    if (!last) last = callRuntime(first, Runtime::AdjointTape, lanes[0].tapes.at(&root));
    last = callRuntime(first, Runtime::AdjointTape, last);
    replaceUses(root, {{lane.tapes.at(&root), last}});
  }
}

/// The root gains its results direction by direction, and the declaration has each one's directions in a row.
void regroupResults(Function &root, std::size_t primalResults, std::size_t width) {
  const Values before = returnedBy(root);
  const std::size_t each = (before.size() - primalResults) / width;
  for (std::size_t index = 0; index < each * width; ++index)
    returnedBy(root)[primalResults + index] = before[primalResults + index % width * each + index / width];
  root.results = typesOf(returnedBy(root));
}

} // namespace

RootBinding deriveInAllDirections(Derivation &derivation) {
  const Derivative &derivative = derivation.known.program.derivative;
  std::vector<Lane> lanes(derivative.width);
  if (derivation.isForward())
    deriveForwards(derivation, lanes,
                   /*mayCallBlas=*/derivation.isFinal && lanes.size() == 1 && !derivative.structural);
  else
    deriveInReverse(derivation, lanes);
  inLane(derivation, lanes[0], callBlasInDerivative);
  takeOwnTapes(derivation, lanes);
  regroupResults(derivation.root, derivative.results.size(), lanes.size());

  RootBinding entry = {.root = &derivation.root,
                       .tape = lanes[0].tapes.at(&derivation.root),
                       .hasAliasClasses = derivation.separatesAccesses};
  const llvm::ArrayRef<Value *> all = derivation.root.entry().arguments;
  for (auto [parameter, role] : llvm::zip(all, derivative.parameters)) {
    entry.parameters.push_back(parameter);
    if (!role.hasDerivative() || (!derivation.isForward() && !parameter->type.isPointer())) continue;
    for (const Lane &lane : lanes) entry.parameters.push_back(lane.rootCompanions.at(parameter));
  }
  const std::size_t outputs = llvm::count_if(derivative.results, std::mem_fn(&Role::hasDerivative));
  if (!derivation.isForward()) llvm::append_range(entry.parameters, all.take_back(outputs * lanes.size()));
  return entry;
}

} // namespace irxc
