// The intrinsic functions of Fortran that rearrange elements. Each allocates its result.

#include "fortran.h"

static void put(const Descriptor *result, Index position, const Descriptor *source, Index from) {
  copy(result->base + position * source->bytes, elementAt(source, from), source->bytes);
}

static void allocateVector(Descriptor *result, const Descriptor *source, Index count) {
  establishLike(result, source, 1);
  setBounds(result, 0, 1, count);
  allocate(result);
}

static void allocateShaped(Descriptor *result, const Descriptor *source, const Descriptor *shape) {
  establishLike(result, source, shape->rank);
  for (int k = 0; k < shape->rank; ++k) setBounds(result, k, 1, shape->dim[k].extent);
  allocate(result);
}

RUNTIME(void, Transpose, Descriptor *result, const Descriptor *matrix) {
  const Index rows = matrix->dim[0].extent, columns = matrix->dim[1].extent;
  establishLike(result, matrix, 2);
  setBounds(result, 0, 1, columns);
  setBounds(result, 1, 1, rows);
  allocate(result);
  for (Index row = 0; row < rows; ++row)
    for (Index column = 0; column < columns; ++column) put(result, row * columns + column, matrix, column * rows + row);
  unshare(result);
}

RUNTIME(void, Reshape, Descriptor *result, const Descriptor *source, const Descriptor *shape, const Descriptor *pad,
        const Descriptor *order) {
  const int rank = shape->dim[0].extent;
  establishLike(result, source, rank);
  for (int k = 0; k < rank; ++k) setBounds(result, k, 1, integerAt(shape, k));
  allocate(result);
  const Index given = countOf(source);
  for (Index position = 0; position < countOf(result); ++position) {
    Index offset = order ? 0 : position * source->bytes;
    for (Index k = 0, rest = position; order && k < rank; ++k) {
      const Dimension *dimension = &result->dim[integerAt(order, k) - 1];
      offset += rest % dimension->extent * dimension->stride;
      rest /= dimension->extent;
    }
    require(position < given || pad, "RESHAPE has too few elements");
    copy(result->base + offset,
         position < given ? elementAt(source, position) : elementAt(pad, (position - given) % countOf(pad)),
         source->bytes);
  }
  unshare(result);
}

RUNTIME(void, Spread, Descriptor *result, const Descriptor *source, int dimension, int64_t copies) {
  establishLike(result, source, source->rank + 1);
  setBounds(result, dimension - 1, 1, copies);
  for (int k = 0; k < source->rank; ++k) setBounds(result, k + (k >= dimension - 1), 1, source->dim[k].extent);
  allocate(result);
  const Split split = splitAt(result, dimension);
  for (Index outer = 0; outer < split.after; ++outer)
    for (Index index = 0; index < split.extent; ++index)
      for (Index inner = 0; inner < split.before; ++inner)
        put(result, inner + split.before * (index + split.extent * outer), source, inner + split.before * outer);
  unshare(result);
}

/// Each line moves by its own element of `shifts`, or else by `shift`.
[[gnu::always_inline]] static inline void shiftLines(Descriptor *result, const Descriptor *source, int dimension,
                                                     const Descriptor *shifts, int64_t shift, bool wraps,
                                                     const Descriptor *boundary) {
  allocateShaped(result, source, source);
  const Split split = splitAt(source, dimension);
  for (Index line = 0; line < split.before * split.after; ++line)
    for (Index index = 0; index < split.extent; ++index) {
      const Index position = positionIn(split, line, index);
      Index from = index + (shifts ? integerAt(shifts, line) : shift);
      if (wraps) from = (from % split.extent + split.extent) % split.extent;
      if (wraps || (from >= 0 && from < split.extent))
        put(result, position, source, positionIn(split, line, from));
      else if (boundary)
        put(result, position, boundary, line);
      else if (characterKind(source))
        padWithBlanks(result, position, 0);
      else
        fill(result->base + position * source->bytes, 0, source->bytes);
    }
  unshare(result);
}

RUNTIME(void, Cshift, Descriptor *result, const Descriptor *source, const Descriptor *shifts, int dimension) {
  shiftLines(result, source, dimension, shifts, 0, true, nullptr);
}

RUNTIME(void, CshiftVector, Descriptor *result, const Descriptor *source, int64_t shift) {
  shiftLines(result, source, 1, nullptr, shift, true, nullptr);
}

RUNTIME(void, Eoshift, Descriptor *result, const Descriptor *source, const Descriptor *shifts,
        const Descriptor *boundary, int dimension) {
  shiftLines(result, source, dimension, shifts, 0, false, boundary);
}

RUNTIME(void, EoshiftVector, Descriptor *result, const Descriptor *source, int64_t shift, const Descriptor *boundary) {
  shiftLines(result, source, 1, nullptr, shift, false, boundary);
}

RUNTIME(void, Pack, Descriptor *result, const Descriptor *source, const Descriptor *mask, const Descriptor *vector) {
  Index count = 0;
  for (Index position = 0; position < countOf(source); ++position) count += isChosen(mask, position);
  allocateVector(result, source, vector ? countOf(vector) : count);
  Index next = 0;
  for (Index position = 0; position < countOf(source); ++position)
    if (isChosen(mask, position)) put(result, next++, source, position);
  for (; vector && next < countOf(vector); ++next) put(result, next, vector, next);
  unshare(result);
}

RUNTIME(void, Unpack, Descriptor *result, const Descriptor *vector, const Descriptor *mask, const Descriptor *field) {
  allocateShaped(result, field, mask);
  for (Index position = 0, next = 0; position < countOf(mask); ++position)
    if (isChosen(mask, position))
      put(result, position, vector, next++);
    else
      put(result, position, field, position);
  unshare(result);
}

static void copyBytes(const Descriptor *result, const Descriptor *source) {
  const size_t room = countOf(result) * result->bytes;
  for (size_t position = 0, done = 0; (Index)position < countOf(source) && done < room; ++position) {
    const size_t bytes = room - done < source->bytes ? room - done : source->bytes;
    copy(result->base + done, elementAt(source, position), bytes);
    done += bytes;
  }
}

RUNTIME(void, TransferSize, Descriptor *result, const Descriptor *source, const Descriptor *mold, const char *, int,
        int64_t count) {
  allocateVector(result, mold, count);
  copyBytes(result, source);
}

RUNTIME(void, Transfer, Descriptor *result, const Descriptor *source, const Descriptor *mold) {
  establishLike(result, mold, mold->rank != 0);
  if (mold->rank != 0)
    setBounds(result, 0, 1, mold->bytes ? (countOf(source) * source->bytes + mold->bytes - 1) / mold->bytes : 0);
  allocate(result);
  copyBytes(result, source);
}
