// `--sparse`. A direction that propagates sets of columns finds the pattern, or shows that a point's entries are within
// a given one. One direction for each colour finds the values, since no two columns of a colour share a row.

#include "frontend/matrix_sweeps.h"
#include "ir/windows.h"

#include <limits>
#include <map>

namespace irxc {

using Use = Generated::Part::Use;

namespace {

/// A function of runtime/sets.c, sparse.c or window.c, whose integers are all `size_t`.
Value *callRuntime(Program &program, Builder &at, const std::string &name, Values arguments,
                   const Types &results = {}) {
  for (Value *&argument : arguments)
    if (argument->type.isInteger()) argument = at.resize(argument, program.module.sizeType());
  const Operation &call = at.call(program.library("irxc_rt_" + name, typesOf(arguments), results, {}), arguments);
  return results.empty() ? nullptr : call.result();
}

/// `factor` is 1, or 0 to leave every set empty.
void seedSets(const MatrixSweeps &sweeps, Builder &builder, Value *factor) {
  sweeps.clearDerivatives(builder);
  sweeps.columns.forEach(builder, [&](Builder &at, Value *column, const SourceType &scalar, Value *address) {
    at.store(at.resize(at.mul(at.add(column, at.i64(1)), factor), Type::integer(scalar.floatBits)), address, 1);
  });
}

/// `ifEmpty` gets the band's number and the row's index in it.
void addRows(const MatrixSweeps &sweeps, Builder &builder,
             llvm::function_ref<void(Builder &, std::size_t, Value *)> ifEmpty = nullptr) {
  Program &program = sweeps.frame.program;
  const Type bits = Type::integer(32);
  Value *allButSign = program.module.integer(bits, std::numeric_limits<std::int32_t>::max());
  for (const auto [number, band] : llvm::enumerate(sweeps.rows.bands))
    repeat(builder, band.count, [&](Builder &at, Value *index) {
      Value *set = at.apply(Opcode::And, {at.load(bits, band.floatAt(at, index), 1), allButSign});
      callRuntime(program, at, "sets_add_row", {set});
      if (ifEmpty)
        onlyIf(at, at.compare(Predicate::Eq, set, program.module.zero(bits)),
               [&](Builder &inside) { ifEmpty(inside, number, index); });
    });
}

Value *argumentFor(const MatrixSweeps &sweeps, const Generated &generated, Use use) {
  return sweeps.frame.arguments[generated.indexOf(use, 0)];
}

/// Each sweep has one lane of sets, which only the first seeds, and then a lane for each of several colours.
class Filler {
public:
  Filler(MatrixSweeps &sweeps, const Generated &generated, unsigned colorsInSweep)
      : program(sweeps.frame.program), builder(sweeps.frame.builder), lanes(sweeps.lanes(1 + colorsInSweep)),
        sets(lanes.front()), entry(*generated.signature.parameters[generated.indexOf(Use::Matrix, 0)].type->element),
        pattern(argumentFor(sweeps, generated, Use::Pattern)), values(argumentFor(sweeps, generated, Use::Matrix)),
        fits(argumentFor(sweeps, generated, Use::Fits)) {}

  void run() {
    callRuntime(program, builder, "sets_begin", {sets.columns.total, pattern});
    Value *hasShape = isTrue(builder, ask(builder, "pattern_has_shape", {sets.rows.total, sets.columns.total}));
    const Sweep sweep = sets.declare(Derivative::Mode::Jvp, lanes.size(), /*isStructural=*/true);
    columnWindows = offerWindows(sweep, &MatrixSweeps::columns);
    rowWindows = offerWindows(sweep, &MatrixSweeps::rows);
    builder.store(program.module.integer(Type::integer(8), 1), fits, 1);
    Value *trips = sweepsFor(builder, ask(builder, "pattern_colors", {}), width());
    builder.forLoop(trips, {}, [&](Builder &inside, Value *trip, llvm::ArrayRef<Value *>) {
      onlyIf(inside, isFitting(inside), [&](Builder &at) { sweepOnce(at, sweep, trip, hasShape); });
      return Values();
    });
    Value *notANumber = program.module.floating(irTypeOf(entry), std::numeric_limits<double>::quiet_NaN());
    repeat(builder, builder.select(isFitting(builder), builder.i64(0), ask(builder, "pattern_entries", {})),
           [&](Builder &at, Value *position) { put(at, notANumber, position); });
  }

private:
  struct Window {
    Value *isOpen = nullptr;
    Value *address = nullptr;
    Value *first = nullptr;
    Value *count = nullptr;
  };

  /// By the numbers of their bands.
  using Windows = std::map<std::size_t, Window>;

  /// Rows keep the buffer for their sets.
  Windows offerWindows(const Sweep &sweep, Axis MatrixSweeps::*axis) {
    const bool isRows = axis == &MatrixSweeps::rows;
    Windows windows;
    for (const auto [number, band] : llvm::enumerate((sets.*axis).bands)) {
      if (!band.plainParameter || (isRows && band.scalar->bytes != entry.bytes)) continue;
      Value *isOpen = sweep.hasWindow(program, builder, *band.plainParameter);
      Value *address = sets.frame.slot({.bytes = windowBytes, .alignment = program.types.pointerBytes});
      windows[number] = {isOpen, address, band.first, band.count};
      for (MatrixSweeps &lane : llvm::drop_begin(lanes, isRows ? 1 : 0))
        lane.replaceBuffer((lane.*axis).bands[number], isOpen, address);
    }
    return windows;
  }

  /// The function runs even if the pattern has another shape than the matrix, but then nothing is read from that.
  void sweepOnce(Builder &at, const Sweep &sweep, Value *trip, Value *hasShape) const {
    Value *isFirst = at.compare(Predicate::Eq, trip, at.i64(0));
    Value *firstColor = at.mul(trip, at.i64(width()));
    onlyIf(at, isTrue(at, trip), [&](Builder &again) { sets.restoreMemory(again); });
    seedSets(sets, at, at.cast(Opcode::ZExt, isFirst, Type::integer(64)));
    onlyIf(at, hasShape, [&](Builder &seeding) { seedColors(seeding, firstColor); });
    onlyIf(at, at.compare(Predicate::Eq, hasShape, program.module.zero(hasShape->type)), [&](Builder &clearing) {
      for (const MatrixSweeps &lane : colored()) lane.clearDerivatives(clearing);
    });
    for (const Windows *windows : {&columnWindows, &rowWindows})
      for (const Window &window : llvm::make_second_range(*windows))
        callRuntime(
            program, at, "window_open",
            {window.address, pattern, values, window.first, at.select(hasShape, window.count, at.i64(0)), firstColor});
    sets.run(at, sweep, colored());
    onlyIf(at, isFirst, [&](Builder &first) {
      addRows(sets, first, [&](Builder &inRow, std::size_t band, Value *index) { clearRow(inRow, band, index); });
      first.store(first.resize(ask(first, "sets_fit", {sets.rows.total}), Type::integer(8)), fits, 1);
    });
    onlyIf(at, isFitting(at), [&](Builder &filling) { collect(filling, firstColor); });
  }

  /// A row with an empty set may not have been written, and the coloured lanes' rows were not cleared.
  void clearRow(Builder &at, std::size_t number, Value *index) const {
    const Band &band = sets.rows.bands[number];
    onlyIf(at, isTrue(at, colored().front().rows.bands[number].count), [&](Builder &inside) {
      for (const MatrixSweeps &lane : colored())
        inside.store(program.module.zero(irTypeOf(*band.scalar)), lane.rows.bands[number].floatAt(inside, index), 1);
    });
    if (!rowWindows.contains(number)) return;
    const Window &window = rowWindows.at(number);
    onlyIf(at, window.isOpen, [&](Builder &inside) {
      callRuntime(program, inside, "window_clear",
                  {window.address, index, inside.size(static_cast<std::int64_t>(entry.bytes))});
    });
  }

  llvm::ArrayRef<MatrixSweeps> colored() const { return llvm::ArrayRef(lanes).drop_front(); }
  std::int64_t width() const { return static_cast<std::int64_t>(colored().size()); }

  static Value *isTrue(Builder &at, Value *number) {
    return at.compare(Predicate::Ne, number, at.module().zero(number->type));
  }

  Value *isFitting(Builder &at) const { return isTrue(at, at.load(Type::integer(8), fits, 1)); }

  Value *ask(Builder &at, const std::string &name, Values arguments) const {
    arguments.insert(arguments.begin(), pattern);
    return at.resize(callRuntime(program, at, name, arguments, {program.module.sizeType()}), Type::integer(64));
  }

  Value *array(Builder &at, const std::string &name) const {
    return callRuntime(program, at, "pattern_" + name, {pattern}, {Type::pointer()});
  }

  static Value *element(Builder &at, Value *integers, Value *index) {
    return at.resize(at.load(Type::integer(32), at.offset(integers, index, sizeof(std::int32_t)), 1),
                     Type::integer(64));
  }

  void put(Builder &at, Value *value, Value *position) const {
    at.store(at.cast(Opcode::FPExt, value, irTypeOf(entry)),
             at.offset(values, position, static_cast<std::int64_t>(entry.bytes)), 1);
  }

  /// The address of a band of rows in each coloured lane.
  Value *tableOf(Builder &at, std::size_t band) const {
    const std::int64_t bytes = program.types.pointerBytes;
    Value *table = sets.frame.slot({.bytes = colored().size() * bytes, .alignment = program.types.pointerBytes});
    for (const auto [index, lane] : llvm::enumerate(colored()))
      at.store(lane.rows.bands[band].buffer, at.offset(table, at.i64(static_cast<std::int64_t>(index)), bytes), 1);
    return table;
  }

  void seedColors(Builder &at, Value *firstColor) const {
    Value *colors = array(at, "color");
    for (const auto [index, lane] : llvm::enumerate(colored())) {
      Value *color = at.resize(at.add(firstColor, at.i64(static_cast<std::int64_t>(index))), Type::integer(32));
      lane.clearDerivatives(at, /*isLean=*/true);
      lane.columns.forEach(at, [&](Builder &inside, Value *column, const SourceType &scalar, Value *address) {
        Value *own = inside.load(color->type, inside.offset(colors, column, sizeof(std::int32_t)), 1);
        Value *one = program.module.floating(irTypeOf(scalar), 1.0);
        inside.store(inside.select(inside.compare(Predicate::Eq, own, color), one, program.module.zero(one->type)),
                     address, 1);
      });
    }
  }

  void collect(Builder &at, Value *firstColor) const {
    Value *colors = array(at, "color");
    Value *columns = array(at, "column");
    Value *starts = array(at, "start");
    for (const auto [number, band] : llvm::enumerate(colored().front().rows.bands)) {
      Value *table = tableOf(at, number);
      repeat(at, band.count, [&](Builder &inRow, Value *index) {
        Value *row = inRow.add(band.first, index);
        Value *start = element(inRow, starts, row);
        Value *count = inRow.sub(element(inRow, starts, inRow.add(row, inRow.i64(1))), start);
        repeat(inRow, count, [&](Builder &inside, Value *offset) {
          Value *position = inside.add(start, offset);
          Value *lane = inside.sub(element(inside, colors, element(inside, columns, position)), firstColor);
          onlyIf(inside, inside.compare(Predicate::ULt, lane, inside.i64(width())), [&](Builder &filling) {
            Band own = band;
            own.buffer = filling.load(Type::pointer(), filling.offset(table, lane, program.types.pointerBytes), 1);
            put(filling, loadValue(filling, *band.scalar, own.floatAt(filling, index)), position);
          });
        });
      });
    }
  }

  Program &program;
  Builder &builder;
  std::vector<MatrixSweeps> lanes;
  const MatrixSweeps &sets;
  Windows columnWindows;
  Windows rowWindows;
  const SourceType &entry;
  Value *pattern;
  Value *values;
  Value *fits;
};

} // namespace

void findPattern(MatrixSweeps &sweeps, const Generated &generated) {
  Program &program = sweeps.frame.program;
  Builder &builder = sweeps.frame.builder;
  callRuntime(program, builder, "sets_begin", {sweeps.columns.total, program.module.zero(Type::pointer())});
  seedSets(sweeps, builder, builder.i64(1));
  sweeps.run(builder, sweeps.declare(Derivative::Mode::Jvp, /*width=*/1, /*isStructural=*/true));
  addRows(sweeps, builder);
  Value *isLower =
      generated.kind == Request::Kind::Hessian ? argumentFor(sweeps, generated, Use::Lower) : builder.size(0);
  builder.store(callRuntime(program, builder, "sets_to_pattern", {sweeps.rows.total, isLower}, {Type::pointer()}),
                argumentFor(sweeps, generated, Use::Pattern), 1);
}

void fillSparse(MatrixSweeps &sweeps, const Generated &generated) {
  // There are no more colours than columns.
  const std::optional<unsigned> forAll = sweeps.columns.widthForAll();
  if (!forAll) sweeps.saveMemory();
  Filler(sweeps, generated, std::max(forAll ? *forAll : sweeps.affordableWidth(), 2U)).run();
}

} // namespace irxc
