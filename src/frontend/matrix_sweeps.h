#pragma once

// What dense and sparse matrices share: buffers for the derivatives, and runs that each start from the same memory.

#include "frontend/operands.h"
#include "frontend/sweep.h"

namespace irxc {

/// The most directions that one sweep for a matrix takes.
constexpr unsigned widestSweep = 8;

/// The rows or columns that go with one input or output.
struct Band {
  const SourceType *scalar = nullptr;
  /// Holds the derivatives of its floats during a sweep.
  Value *buffer = nullptr;
  Value *first = nullptr;
  Value *count = nullptr;
  /// The function never sees what its memory held before.
  bool isOnlyWritten = false;
  /// Its parameter, if the buffer is all of that one's derivative and has no other use.
  std::optional<unsigned> plainParameter;

  Value *floatAt(Builder &at, Value *index) const {
    return at.offset(buffer, index, static_cast<std::int64_t>(scalar->bytes));
  }
};

struct Axis {
  /// Visits each row or column in order, with the address of its derivative.
  using Visitor = llvm::function_ref<void(Builder &, Value *position, const SourceType &scalar, Value *address)>;
  void forEach(Builder &at, Visitor visit) const;
  /// The width of one sweep that takes them all; nothing if that is above `widest`, or not known. The function then
  /// runs once, and may leave any trace.
  std::optional<unsigned> widthForAll(unsigned widest = widestSweep) const;

  std::vector<Band> bands;
  Value *total = nullptr;
};

class MatrixSweeps {
public:
  explicit MatrixSweeps(Operands &operands);

  void refuseOverlaps();
  /// Readies memory for more than one run. It comes before `declare`.
  void saveMemory();
  Sweep declare(Derivative::Mode mode, unsigned width = 1, bool isStructural = false) const;
  void restoreMemory(Builder &at) const;
  /// With `isLean` it leaves the columns, and the rows that are only written.
  void clearDerivatives(Builder &at, bool isLean = false) const;
  /// Itself, then as many more sets of buffers as make `width`. It comes after `saveMemory`, if that is called.
  std::vector<MatrixSweeps> lanes(unsigned width) const;
  /// Where `condition` holds, runs get `standIn` for the band's buffer, and the band counts as empty.
  void replaceBuffer(Band &band, Value *condition, Value *standIn);
  /// How many directions a forward sweep can take, each a copy of the derivative code, and still compile quickly.
  unsigned affordableWidth() const;
  /// `others` hold the buffers of the directions after the first.
  void run(Builder &at, const Sweep &sweep, llvm::ArrayRef<MatrixSweeps> others = {}) const;
  /// That of the last run, as `Frame::finish` takes it.
  Value *result() const;

  Frame &frame;
  Operands &operands;
  Axis rows;
  Axis columns;

private:
  struct Span {
    Value *address = nullptr;
    Value *bytes = nullptr;
  };

  Value *bytesOf(unsigned index);
  Value *bufferOf(unsigned index);
  Axis axisOf(llvm::ArrayRef<unsigned> indices);
  void save(Span original, Value *copy);
  void saveRootsOfPaths();

  Builder &builder;
  const SourceFunction &primal;
  const Selection &selection;
  Values buffers;
  Sweep::Direction direction;
  Sweep::Options options;
  Value *resultAt = nullptr;
  std::vector<Span> cleared;
  std::vector<std::pair<Span, Value *>> saved;
};

/// How many sweeps of `width` directions cover `lines`; at least one.
Value *sweepsFor(Builder &at, Value *lines, std::int64_t width);

/// The bodies of `_jacobian` and `_hessian`, and of the functions that find their patterns.
void fillDense(MatrixSweeps &sweeps, const Generated &generated);
void findPattern(MatrixSweeps &sweeps, const Generated &generated);
void fillSparse(MatrixSweeps &sweeps, const Generated &generated);

} // namespace irxc
