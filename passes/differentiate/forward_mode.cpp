// In forward mode the linearized code is the derivative, once its accesses know where the tangents are.

#include "passes/differentiate/partials.h"
#include "passes/differentiate/runtime.h"
#include "passes/differentiate/shadow_memory.h"

namespace irxc {
namespace {

Value *readTangent(const Derivation &derivation, Builder &builder, const ShadowPlace &place, const Type &type,
                   std::uint64_t alignment) {
  return visitPlace(derivation, builder, place, type, /*hasResult=*/true,
                    [&](Builder &inside, Value *address, unsigned aliasClass) {
                      return inside.load(type, address, alignment, aliasClass);
                    });
}

void writeTangent(const Derivation &derivation, Builder &builder, const ShadowPlace &place, Value *tangent,
                  std::uint64_t alignment) {
  visitPlace(derivation, builder, place, tangent->type, /*hasResult=*/false,
             [&](Builder &inside, Value *address, unsigned aliasClass) -> Value * {
               inside.store(tangent, address, alignment, aliasClass);
               return nullptr;
             });
}

void copyFloats(const Derivation &derivation, Builder &builder, const LinearAccess &copy, Value *bytes) {
  forEachFloat(derivation, builder, copy, bytes, [&](Builder &at, const ShadowPlace &from, const ShadowPlace &to) {
    writeTangent(derivation, at, to, readTangent(derivation, at, from, Type::floating(copy.floatBits), 1), 1);
  });
  // Last, since the source may overlap it.
  clearTail(derivation, builder, copy, bytes);
}

Value *expandAccess(const Derivation &derivation, Builder &builder, const Operation &operation,
                    const LinearAccess &access) {
  const std::uint64_t alignment = shadowAlignmentOf(*access.primal);
  if (operation.is(Opcode::Load))
    return readTangent(derivation, builder, access.from, operation.result()->type, alignment);
  if (operation.is(Opcode::Store)) {
    writeTangent(derivation, builder, access.to, operation.operands[0], alignment);
    return nullptr;
  }
  Value *bytes = operation.operands[2];
  if (operation.is(Opcode::MemSet)) {
    clearPlace(derivation, builder, access.to, bytes);
    return nullptr;
  }
  whenShadowed(
      builder, access, [&](Builder &inside) { inside.createLike(operation, operation.operands); },
      [&](Builder &inside) {
        if (!access.from.isKeyed && !access.to.isKeyed)
          clearPlace(derivation, inside, access.to, bytes);
        else if (movesFloatsSingly(derivation, access))
          copyFloats(derivation, inside, access, bytes);
        else
          callRuntime(inside, Runtime::CopyTangents, runtimeCopyArguments(derivation, inside, access, bytes));
      });
  return nullptr;
}

/// A lane that a shuffle leaves undefined has a zero tangent.
Value *zeroUndefinedLanes(Builder &builder, const Operation &shuffle) {
  Operation &copy = builder.createLike(shuffle, shuffle.operands);
  Attributes blend;
  const auto lanes = static_cast<std::int64_t>(shuffle.attributes.integers.size());
  for (auto [lane, source] : llvm::enumerate(shuffle.attributes.integers))
    blend.integers.push_back(source < 0 ? lanes : static_cast<std::int64_t>(lane));
  const Type &type = shuffle.result()->type;
  return linear(builder, Opcode::ShuffleVector, {copy.result(), builder.module().zero(type)}, type, blend);
}

} // namespace

void finishForwardMode(Derivation &derivation) {
  Values &returned = returnedBy(derivation.root);
  for (auto [result, role] : llvm::zip(Values(returned), derivation.known.program.derivative.results)) {
    if (!role.hasDerivative()) continue;
    returned.push_back(derivation.tangents.lookup_or(result, derivation.module.zero(result->type)));
    derivation.root.results.push_back(result->type);
  }
  ValueMap replacements;
  std::vector<Operation *> replaced;
  for (Function *function : derivation.functions) {
    for (Operation *operation : operationsOf(function->entry())) {
      Builder builder = Builder::before(*operation);
      Value *result = nullptr;
      if (const auto access = derivation.accesses.find(operation); access != derivation.accesses.end()) {
        result = expandAccess(derivation, builder, *operation, access->second);
      } else if (derivation.barriers.contains(operation)) {
        requireZero(builder, operation->operands[0]);
        result = derivation.module.zero(operation->result()->type);
      } else if (operation->is(Opcode::ShuffleVector) && operation->result()->linear &&
                 llvm::is_contained(operation->attributes.integers, -1)) {
        result = zeroUndefinedLanes(builder, *operation);
      } else {
        continue;
      }
      replaced.push_back(operation);
      if (!result) continue;
      replacements[operation->result()] = result;
      if (result->isConstant()) continue;
      result->name = operation->result()->name;
      result->linear = true;
    }
    replaceUses(*function, replacements);
  }
  for (Operation *operation : replaced) operation->erase();
}

} // namespace irxc
