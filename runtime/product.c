// The products of models/blas.inc and their derivatives, by calls of the BLAS that the program uses. A matrix with no
// derivative is its own shadow.

#include "runtime.h"

/// As wide as a pointer, which suits both widths of the library's integers.
typedef ptrdiff_t Index;

/// Steps count elements. Unless it is a single row or column, one of them is 1.
typedef struct {
  void *first;
  Index rowStep, columnStep;
} Matrix;

/// c is m by n, and a is m by k.
typedef struct {
  Index m, n, k;
  Matrix a, b, c;
} Product;

/// What the reverse sweep needs. An adjoint that is not wanted has no `first`.
typedef struct {
  Product adjoints;
  Matrix a, b;
  size_t copiedBytes;
} Record;

enum { A_LASTS = 1, B_LASTS = 2 };

static Matrix transposed(Matrix matrix) { return (Matrix){matrix.first, matrix.columnStep, matrix.rowStep}; }

static Matrix shadowOf(Matrix matrix, void *shadow) {
  return (Matrix){shadow == matrix.first ? NULL : shadow, matrix.rowStep, matrix.columnStep};
}

static Product shadowsOf(Product p, void *da, void *db, void *dc) {
  if (dc == p.c.first || p.m <= 0 || p.n <= 0 || p.k <= 0) return (Product){0};
  return (Product){p.m, p.n, p.k, shadowOf(p.a, da), shadowOf(p.b, db), shadowOf(p.c, dc)};
}

INLINE static Matrix copied(Matrix from, Index rows, Index columns, Index width, char *to) {
  const int isByRows = columns > 1 && (rows == 1 || from.rowStep != 1);
  const Index length = isByRows ? columns : rows, lines = isByRows ? rows : columns;
  if (isByRows) from = transposed(from);
  for (Index line = 0; line < lines; line++) {
    const char *start = (char *)from.first + line * from.columnStep * width;
    if (from.rowStep == 1) __builtin_memcpy(to + line * length * width, start, length * width);
    for (Index i = 0; from.rowStep != 1 && i < length; i++)
      __builtin_memcpy(to + (line * length + i) * width, start + i * from.rowStep * width, width);
  }
  return isByRows ? (Matrix){to, length, 1} : (Matrix){to, 1, length};
}

/// A factor is needed only for the other's adjoint, and is copied unless it lasts until the reverse sweep.
INLINE static void record(Tape *tape, Index width, Product p, Product adjoints, size_t lasting) {
  const size_t aBytes = adjoints.b.first && !(lasting & A_LASTS) ? p.m * p.k * width : 0;
  const size_t bBytes = adjoints.a.first && !(lasting & B_LASTS) ? p.k * p.n * width : 0;
  const size_t bytes = (aBytes + bBytes + 8) & -(size_t)8;
  char *copies = irxc_rt_push(tape, bytes);
  const Record kept = {adjoints, aBytes ? copied(p.a, p.m, p.k, width, copies) : p.a,
                       bBytes ? copied(p.b, p.k, p.n, width, copies + aBytes) : p.b, bytes};
  *(Record *)irxc_rt_push(tape, (sizeof kept + 7) & -(size_t)8) = kept;
}

/// Its copies stay in place until the next push.
static Record popRecord(Tape *tape) {
  const Record kept = *(Record *)irxc_rt_pop(tape, (sizeof kept + 7) & -(size_t)8);
  irxc_rt_pop(tape, kept.copiedBytes);
  return kept;
}

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

#define REAL float
#define LETTER s
#define IS_FORTRAN 0
#include "product.inc"
#define REAL float
#define LETTER s
#define IS_FORTRAN 1
#include "product.inc"
#define REAL double
#define LETTER d
#define IS_FORTRAN 0
#include "product.inc"
#define REAL double
#define LETTER d
#define IS_FORTRAN 1
#include "product.inc"
