// A `@derivative(of:)` runs on constants. Its pullback or its differential is then called on each unit vector, and the
// slopes that it gives are grafted onto the outputs, which serves both modes:
//
//   (y, pullback) = vjp(detach(x));  y[k] = graft(y[k], sum over i of detach(pullback(e[k])[i]) * x[i])
//
// Parameters that it leaves out get their derivatives from another such attribute, or else from the original body.

#include "frontend/sil/constants.h"
#include "frontend/sil/derivatives.h"
#include "frontend/sil/tangents.h"

#include <llvm/Support/SaveAndRestore.h>

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using Slot = Signature::Slot;
using Addresses = std::vector<SilValue>;

[[noreturn]] void misfit() { throw Refusal("this form of @derivative(of:) is not supported"); }

/// What a call on copies of its operands leaves. The caller owns it all.
struct Outputs {
  void destroy(Emitter &out) const {
    for (const SilValue &output : llvm::concat<const SilValue>(results, changed)) out.destroy(output);
  }

  Addresses results;
  /// The last values of the `inout` parameters.
  Addresses changed;
};

/// Those of `operands` that `isConstant` picks are copied without their derivatives.
Outputs callOnCopies(Emitter &out, Signature signature, ArrayRef<SilValue> operands,
                     llvm::function_ref<bool(unsigned)> isConstant, llvm::function_ref<Outcome(const Call &)> perform) {
  if (operands.size() != signature.parameters.size() || signature.canThrow()) misfit();
  Call call = {std::move(signature)};
  Outputs outputs;
  for (const Slot &slot : call.signature.results) {
    outputs.results.push_back(out.temporary(slot.type));
    if (slot.convention.indirect) call.operands.push_back(outputs.results.back());
  }
  Addresses lent;
  for (const auto [index, slot, operand] : llvm::enumerate(call.signature.parameters, operands)) {
    const SilValue copy = out.spill(out.retain(out.read(operand)));
    if (isConstant(index)) detachInPlace(out, copy);
    if (!slot.convention.consumed) (slot.convention.inout ? outputs.changed : lent).push_back(copy);
    call.operands.push_back(slot.convention.indirect ? copy : out.read(copy));
  }
  const Values returned = perform(call).results;
  ArrayRef<Value *> rest = returned;
  for (const auto [slot, place] : llvm::zip_equal(call.signature.results, outputs.results)) {
    if (slot.convention.indirect) continue;
    const std::size_t count = out.layoutOf(slot.type).leaves.size();
    out.write({slot.type, Values(rest.take_front(count))}, place);
    rest = rest.drop_front(count);
  }
  for (const SilValue &copy : lent) out.destroy(copy);
  return outputs;
}

void addDerivative(Emitter &out, const SilValue &number, Value *term) {
  Value *value = out.read(number).leaf();
  out.write({number.type, {out.apply(Opcode::Graft, {value, out.apply(Opcode::FAdd, {value, term})})}}, number);
}

/// Skipping zeros keeps the tape of a sparse Jacobian short.
void addSlope(Emitter &out, const SilValue &output, const SilValue &slope, const SilValue &input) {
  Value *factor = out.apply(Opcode::Detach, out.read(slope).leaf());
  out.when(out.compare(Predicate::UNe, factor, out.module().zero(factor->type)), [&] {
    const Type type = out.layoutOf(output.type).leaves.front().type;
    Value *number = resizeFloat(out, out.read(input).leaf(), type);
    addDerivative(out, output, out.apply(Opcode::FMul, {resizeFloat(out, factor, type), number}));
  });
}

class CustomDerivative {
public:
  CustomDerivative(Emitter &out, const Target &target, const Call &own)
      : out(out), target(target), own(own), signature(own.signature), isCovered(signature.parameters.size()) {
    if (signature.canThrow()) throw Refusal("a @derivative(of:) of a function that throws is not supported");
    for (const SilValue &operand : ArrayRef(own.operands).drop_front(signature.indirectResults()))
      inputs.push_back(operand.isAddress ? operand : out.spill(operand));
  }

  void add(const Differentiability &custom) {
    if (llvm::any_of(custom.parameters, [&](unsigned index) { return index >= inputs.size(); })) misfit();
    if (llvm::all_of(custom.parameters, [&](unsigned index) { return isCovered[index]; })) return;
    const Entity &entity = custom.vjp ? *custom.vjp : *custom.jvp;
    const std::shared_ptr<const FunctionSyntax> syntax = entity.type().function;
    if (!syntax || syntax->results.size() != signature.results.size() + 1) misfit();
    const Target derivative = {&entity, syntax->generics.parameters.empty() ? std::vector<Ty>() : target.arguments};
    Outputs outputs = run(derivative, [](unsigned) { return true; });
    const SilValue map = out.read(outputs.results.back());
    outputs.results.pop_back();
    // It may have read globals or instances, which keep their derivatives.
    for (const SilValue &output : llvm::concat<const SilValue>(outputs.results, outputs.changed))
      detachInPlace(out, output);

    Scope scope = {entity.file};
    scope.bind(syntax->generics, derivative.arguments);
    graftSlopes(custom, map, out.types.resolveSignature(syntax->results.back(), scope, {}), outputs);
    out.release(map);
    for (const unsigned index : custom.parameters) isCovered[index] = true;
    merge(outputs);
  }

  void finish() {
    if (!total) misfit();
    if (llvm::any_of(llvm::enumerate(inputs), [&](const auto &each) {
          return !isCovered[each.index()] && mayHoldFloats(out.translator.layouts, each.value().type);
        }))
      addOriginal();

    const SilValue *next = total->changed.data();
    for (const auto [slot, input] : llvm::zip_equal(signature.parameters, inputs)) {
      if (slot.convention.consumed || slot.convention.inout) out.destroy(input);
      if (slot.convention.inout) out.write(out.read(*next++), input);
    }
    Values direct;
    next = own.operands.data();
    for (const auto [slot, result] : llvm::zip_equal(signature.results, total->results))
      slot.convention.indirect ? out.write(out.read(result), *next++) : direct.append(out.read(result).leaves);
    out.finish(direct);
  }

private:
  /// A value that has a tangent in the signature of a pullback or a differential.
  struct End {
    SilValue value;
    bool isInout = false;
    /// Another attribute has given its derivative.
    bool isDone = false;
  };

  Outputs run(const Target &callee, llvm::function_ref<bool(unsigned)> isConstant) {
    Translator &translator = out.translator;
    return callOnCopies(out, translator.signatureOf(callee), inputs, isConstant, [&](const Call &call) {
      const llvm::SaveAndRestore inside(translator.context,
                                        translator.context + Translator::contextFor(*target.entity));
      if (total && !callee.entity->body.empty()) translator.repeated.insert(&translator.instance(callee, out.location));
      return out.callTarget(callee, call);
    });
  }

  /// The body gives the derivatives that no attribute has. A copy of a reference would give the covered ones again.
  void addOriginal() {
    for (const auto [index, input] : llvm::enumerate(inputs))
      if (isCovered[index] && holdsReferences(out.translator.layouts, input.type))
        throw Refusal("a @derivative(of:) with respect to '" + input.type->str() +
                      "', which is or holds an instance, must be for all the parameters that hold floats");
    merge(run(target, [&](unsigned index) { return isCovered[index]; }));
  }

  void graftSlopes(const Differentiability &custom, const SilValue &map, const Signature &mapSignature,
                   const Outputs &outputs) {
    std::vector<End> ins;
    std::vector<End> outs;
    for (const unsigned index : custom.results)
      if (index < outputs.results.size()) outs.push_back({outputs.results[index]});
    const SilValue *changed = outputs.changed.data();
    for (const auto [index, slot] : llvm::enumerate(signature.parameters)) {
      const bool isInput = llvm::is_contained(custom.parameters, index);
      if (isInput) ins.push_back({inputs[index], slot.convention.inout, isCovered[index]});
      if (isInput && slot.convention.inout) outs.push_back({*changed, true});
      if (slot.convention.inout) ++changed;
    }
    if (outs.empty()) misfit();
    applyToUnits(map, mapSignature, custom.vjp ? outs : ins, custom.vjp ? ins : outs, custom.vjp != nullptr);
  }

  /// `map` takes tangents of `sources` and gives those of `sinks`.
  void applyToUnits(const SilValue &map, const Signature &mapSignature, ArrayRef<End> sources, ArrayRef<End> sinks,
                    bool isPullback) {
    const auto inoutSinks = static_cast<std::size_t>(std::ranges::count(sinks, true, &End::isInout));
    if (mapSignature.parameters.size() != sources.size() || mapSignature.results.size() + inoutSinks != sinks.size())
      misfit();
    Addresses seeds;
    for (const auto [slot, source] : llvm::zip_equal(mapSignature.parameters, sources)) {
      if (slot.convention.inout != source.isInout) misfit();
      seeds.push_back(out.temporary(slot.type));
      out.callTarget(out.translator.prelude("irxc.zero", {slot.type}), {seeds.back()});
      shapeLike(out, seeds.back(), source.value);
    }
    auto useUnit = [&](const SilValue &unit, const SilValue &from) {
      out.write({unit.type, {out.module().floating(out.layoutOf(unit.type).leaves.front().type, 1.0)}}, unit);
      const Outputs tangents = apply(map, mapSignature, seeds);
      const SilValue *result = tangents.results.data();
      const SilValue *changed = tangents.changed.data();
      for (const End &sink : sinks) {
        const SilValue &tangent = sink.isInout ? *changed++ : *result++;
        if (sink.isDone) continue;
        forEachPair(out, tangent, sink.value, isPullback ? Access::Read : Access::Change,
                    [&](const SilValue &slope, const SilValue &to) {
                      addSlope(out, isPullback ? from : to, slope, isPullback ? to : from);
                    });
      }
      tangents.destroy(out);
      // No sooner, since a tangent may share the storage of a seed's array.
      out.write(out.zero(unit.type), unit);
    };
    for (const auto [seed, source] : llvm::zip_equal(seeds, sources))
      if (!source.isDone) forEachPair(out, seed, source.value, isPullback ? Access::Change : Access::Read, useUnit);
    requireLinear(map, mapSignature, seeds);
    for (const SilValue &seed : seeds) out.destroy(seed);
  }

  Outputs apply(const SilValue &map, const Signature &mapSignature, ArrayRef<SilValue> seeds) {
    return callOnCopies(
        out, mapSignature, seeds, [](unsigned) { return false; },
        [&](const Call &call) { return out.callClosure(map, call); });
  }

  /// The sum of the magnitudes of what `map` gives when every float of `seeds` is `level`.
  Value *response(const SilValue &map, const Signature &mapSignature, ArrayRef<SilValue> seeds, double level) {
    for (const SilValue &seed : seeds)
      forEachPair(out, seed, seed, Access::Change, [&](const SilValue &, const SilValue &number) {
        out.write({number.type, {out.module().floating(out.layoutOf(number.type).leaves.front().type, level)}}, number);
      });
    const SilValue sum = out.spill(out.zero(out.types.builtin("FPIEEE64")));
    const Outputs tangents = apply(map, mapSignature, seeds);
    for (const SilValue &tangent : llvm::concat<const SilValue>(tangents.results, tangents.changed))
      forEachPair(out, tangent, tangent, Access::Read, [&](const SilValue &slope, const SilValue &) {
        Value *term = resizeFloat(out, out.apply(Opcode::Detach, out.read(slope).leaf()), Type::floating(64));
        out.write({sum.type, {out.apply(Opcode::FAdd, {out.read(sum).leaf(), out.math(MathFunction::Fabs, term)})}},
                  sum);
      });
    tangents.destroy(out);
    return out.read(sum).leaf();
  }

  /// Linear code scales exactly by a power of two, short of underflow and overflow.
  void requireLinear(const SilValue &map, const Signature &mapSignature, ArrayRef<SilValue> seeds) {
    constexpr double scale = 0x1p20;
    auto number = [&](double value) { return out.module().floating(Type::floating(64), value); };
    Value *small = response(map, mapSignature, seeds, 1);
    Value *large = out.apply(Opcode::FMul, {response(map, mapSignature, seeds, -scale), number(1 / scale)});
    Value *gap = out.math(MathFunction::Fabs, out.apply(Opcode::FSub, {large, small}));
    // An infinity in either makes this infinite too.
    Value *allowed =
        out.apply(Opcode::FMul,
                  {out.apply(Opcode::FAdd, {out.apply(Opcode::FAdd, {large, small}), number(1e-20)}), number(1e-3)});
    out.when(out.compare(Predicate::OGt, gap, allowed), [&] {
      const std::string text =
          "irxc: error: the @derivative(of:) of '" + target.entity->displayName() + "' is not linear\n";
      const Type word = Type::integer(64);
      const Function &write = out.translator.external("write", {Type::integer(32), Type::pointer(), word}, {word});
      out.invoke(write, {out.module().integer(Type::integer(32), 2), out.translator.stringConstant(text),
                         out.i64(static_cast<std::int64_t>(text.size()))});
      out.trapIf(out.boolean(true));
    });
  }

  /// The first run gives the values, and each run adds its derivatives.
  void merge(const Outputs &outputs) {
    if (!total) {
      total = outputs;
      return;
    }
    auto addAll = [&](ArrayRef<SilValue> parts, ArrayRef<SilValue> sums) {
      for (const auto [part, sum] : llvm::zip_equal(parts, sums))
        forEachPair(out, part, sum, Access::Change, [&](const SilValue &term, const SilValue &number) {
          addDerivative(out, number, out.read(term).leaf());
        });
    };
    addAll(outputs.results, total->results);
    addAll(outputs.changed, total->changed);
    outputs.destroy(out);
  }

  Emitter &out;
  const Target &target;
  const Call &own;
  const Signature &signature;
  Addresses inputs;
  std::vector<bool> isCovered;
  std::optional<Outputs> total;
};

} // namespace

void emitCustomDerivative(Emitter &out, const Target &target, ArrayRef<const Differentiability *> customs,
                          const Call &own) {
  CustomDerivative derivative(out, target, own);
  for (const Differentiability *custom : customs) derivative.add(*custom);
  derivative.finish();
}

} // namespace irxc::sil
