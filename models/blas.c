// The BLAS, through its C and its Fortran interface. Each routine that multiplies is built on one product, which stays
// a call of the library, and so do its derivatives.

#include "model.h"

// Here it is a routine's name.
#undef copy

enum { RowMajor = 101, ColumnMajor = 102, NoTranspose = 111, Transpose, ConjugateTranspose };

/// With a negative step, a vector starts at its far end.
static Index at(Index index, Index count, Index step) { return (step < 0 ? index + 1 - count : index) * step; }

// OpenBLAS has a fourth choice, which only conjugates.
static bool transposes(int code) { return code == Transpose || code == ConjugateTranspose; }
static int transposeCode(const char *letter) {
  return *letter == 'T' || *letter == 't' || *letter == 'C' || *letter == 'c' ? Transpose : NoTranspose;
}

static void *zeros(Index count, size_t bytes) { return fill(temporary(count * bytes), 0, count * bytes); }

#define REAL float
#define LETTER s
#include "blas.inc"

#define REAL double
#define LETTER d
#include "blas.inc"
