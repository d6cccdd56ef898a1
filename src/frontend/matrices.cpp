// `_jacobian` and `_hessian`: one direction for each column or row, seeded with a unit vector.

#include "frontend/matrix_sweeps.h"

namespace irxc {

using Mode = Derivative::Mode;
using Use = Generated::Part::Use;

namespace {

/// A reverse sweep costs about as much as this many forward ones.
constexpr std::int64_t reverseCost = 2;

/// Nothing if it depends on lengths that only the run knows.
std::optional<Mode> fixedMode(const MatrixSweeps &sweeps, const Generated &generated) {
  const auto height = sweeps.rows.total->asInteger();
  const auto width = sweeps.columns.total->asInteger();
  if (generated.kind == Request::Kind::Hessian || width == 1 || sweeps.rows.total == sweeps.columns.total)
    return Mode::Jvp;
  if (height == 1) return Mode::Vjp;
  if (!height || !width) return std::nullopt;
  return *width <= reverseCost * *height ? Mode::Jvp : Mode::Vjp;
}

void seed(Builder &at, const Axis &axis, Value *line) {
  for (const Band &band : axis.bands) {
    Value *index = at.sub(line, band.first);
    onlyIf(at, at.compare(Predicate::ULt, index, band.count), [&](Builder &inside) {
      inside.store(inside.module().floating(irTypeOf(*band.scalar), 1.0), band.floatAt(inside, index), 1);
    });
  }
}

const Axis &seededAxis(const MatrixSweeps &sweeps, Mode mode) {
  return mode == Mode::Jvp ? sweeps.columns : sweeps.rows;
}

/// Copies what the sweep found to the rows or columns from `first` on, one for each lane.
void collect(llvm::ArrayRef<MatrixSweeps> lanes, const Generated &generated, Builder &at, Mode mode, Value *first) {
  const bool areAdjacent = (mode == Mode::Vjp) == (generated.layout == Request::Layout::Row);
  const SourceType &entry = *generated.signature.parameters.back().type->element;
  Value *lines = seededAxis(lanes[0], mode).total;
  for (const auto [index, lane] : llvm::enumerate(lanes)) {
    const Axis &found = mode == Mode::Jvp ? lane.rows : lane.columns;
    Value *line = at.add(first, at.i64(static_cast<std::int64_t>(index)));
    onlyIf(at, at.compare(Predicate::SLt, line, lines), [&](Builder &filling) {
      found.forEach(filling, [&](Builder &one, Value *position, const SourceType &scalar, Value *address) {
        Value *place =
            areAdjacent ? one.add(one.mul(line, found.total), position) : one.add(one.mul(position, lines), line);
        Value *value = one.cast(Opcode::FPExt, loadValue(one, scalar, address), irTypeOf(entry));
        one.store(value, one.offset(lane.frame.arguments.back(), place, static_cast<std::int64_t>(entry.bytes)), 1);
      });
    });
  }
}

void sweepFrom(llvm::ArrayRef<MatrixSweeps> lanes, const Generated &generated, Builder &at, Mode mode, Value *first) {
  for (const auto [index, lane] : llvm::enumerate(lanes)) {
    lane.clearDerivatives(at);
    seed(at, seededAxis(lane, mode), at.add(first, at.i64(static_cast<std::int64_t>(index))));
  }
  lanes[0].run(at, lanes[0].declare(mode, lanes.size()), lanes.drop_front());
  collect(lanes, generated, at, mode, first);
}

void sweepInTurn(llvm::ArrayRef<MatrixSweeps> lanes, const Generated &generated, Builder &at, Mode mode) {
  const auto width = static_cast<std::int64_t>(lanes.size());
  // The function runs once even if the matrix is empty.
  at.forLoop(sweepsFor(at, seededAxis(lanes[0], mode).total, width), {},
             [&](Builder &inside, Value *trip, llvm::ArrayRef<Value *>) {
               onlyIf(inside, inside.compare(Predicate::Ne, trip, inside.i64(0)),
                      [&](Builder &again) { lanes[0].restoreMemory(again); });
               sweepFrom(lanes, generated, inside, mode, inside.mul(trip, inside.i64(width)));
               return Values();
             });
}

/// Of forward sweeps in turn. Where the columns are fixed, the last sweep wastes as few lanes as can be.
unsigned widthInTurn(const MatrixSweeps &sweeps) {
  const unsigned affordable = sweeps.affordableWidth();
  const std::uint64_t lines = sweeps.columns.total->asInteger().value_or(0);
  return lines == 0 ? std::min(affordable, widestSweep / 2)
                    : llvm::divideCeil(lines, llvm::divideCeil(lines, affordable));
}

/// In reverse mode, several directions cannot write derivatives behind a pointer that is stored in a parameter.
unsigned widestIn(const MatrixSweeps &sweeps, Mode mode) {
  auto isBehindPointer = [](const SourceParameter &parameter) {
    return parameter.isPath || differentiatedType(*parameter.type).isDescriptor;
  };
  return mode == Mode::Vjp && llvm::any_of(sweeps.operands.primal.parameters, isBehindPointer) ? 1 : widestSweep;
}

/// The rows of an output are the floats that it has on entry, so it must end with the same.
void keepingOutputsInPlace(Operands &operands, llvm::function_ref<void()> emit) {
  Builder &builder = operands.frame.builder;
  std::vector<std::tuple<unsigned, Value *, Value *>> places;
  for (const auto [index, choice] : llvm::enumerate(operands.selection.choices)) {
    if (!choice.output) continue;
    if (floatContainerOf(operands.typeOf(index)))
      places.emplace_back(index, operands.data(index), operands.count(index));
    else if (differentiatedType(operands.typeOf(index)).isDescriptor)
      places.emplace_back(index, operands.data(index), nullptr);
  }
  emit();
  for (const auto &[index, data, count] : places) {
    Value *differs = builder.compare(Predicate::Ne, operands.data(index), data);
    if (count)
      differs = builder.apply(Opcode::Or, {differs, builder.compare(Predicate::Ne, operands.count(index), count)});
    operands.frame.failIf(differs, "the output '" + operands.primal.parameters[index].name +
                                       "' must keep its size and its storage");
  }
}

Value *emitMatrix(Operands &operands, const Generated &generated) {
  if (generated.isSparse) operands.frame.useWorkspace();
  MatrixSweeps sweeps(operands);
  sweeps.refuseOverlaps();
  keepingOutputsInPlace(operands, [&] {
    (generated.findsPattern ? findPattern : generated.isSparse ? fillSparse : fillDense)(sweeps, generated);
  });
  return sweeps.result();
}

} // namespace

void fillDense(MatrixSweeps &sweeps, const Generated &generated) {
  Builder &builder = sweeps.frame.builder;
  const std::optional<Mode> mode = fixedMode(sweeps, generated);
  if (const auto width = mode ? seededAxis(sweeps, *mode).widthForAll(widestIn(sweeps, *mode)) : std::nullopt)
    return sweepFrom(sweeps.lanes(*width), generated, builder, *mode, builder.i64(0));
  sweeps.saveMemory();
  const std::vector<MatrixSweeps> lanes = sweeps.lanes(mode == Mode::Vjp ? 1 : widthInTurn(sweeps));
  if (mode) return sweepInTurn(lanes, generated, builder, *mode);
  auto inMode = [&](Mode chosen) {
    return [&, chosen](Builder &at) {
      sweepInTurn(llvm::ArrayRef(lanes).take_front(chosen == Mode::Vjp ? 1 : lanes.size()), generated, at, chosen);
      return Values();
    };
  };
  Value *limit = builder.mul(sweeps.rows.total, builder.i64(reverseCost));
  builder.ifThen(builder.compare(Predicate::SLe, sweeps.columns.total, limit), inMode(Mode::Jvp), inMode(Mode::Vjp));
}

Value *emitJacobian(Frame &frame, const Generated &generated) {
  Operands operands(frame, generated);
  return emitMatrix(operands, generated);
}

Value *emitHessian(Frame &frame, const Generated &generated) {
  const auto [gradient, selection] = gradientToDifferentiate(frame.program, generated);
  Operands own(frame, generated);
  Values values;
  for (const auto [part, parameter] : llvm::zip_equal(gradient.parts, gradient.signature.parameters)) {
    Value *value = own.values[part.source];
    if (part.use == Use::Derivative) value = own.shadowOver(part.source, own.allocateLike(part.source));
    if (part.use == Use::Derivative && parameter.type->isSlice) {
      Value *slice = frame.spill(frame.builder, *parameter.type, own.values[part.source]);
      frame.builder.store(value, slice, 1);
      value = slice;
    }
    values.push_back(value);
  }
  Operands operands(frame, gradient.signature, selection, values);
  return emitMatrix(operands, generated);
}

} // namespace irxc
