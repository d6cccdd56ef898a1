// REAL is the type, and LETTER its letter in the routines' names.

#define OWN(name) PASTE(LETTER, name)
#define C(name) PASTE(cblas_, OWN(name))
#define FORTRAN(name) PASTE(OWN(name), _)
#define VALUE(symbol) PASTE(value_, symbol)

// c is m by n, and a is m by k. Each matrix is its first element and its steps from row to row and column to column.
#define OPERANDS                                                                                                       \
  Index m, Index n, Index k, const REAL *a, Index aRow, Index aColumn, const REAL *b, Index bRow, Index bColumn,       \
      REAL *c, Index cRow, Index cColumn
#define PASSED m, n, k, a, aRow, aColumn, b, bRow, bColumn, c, cRow, cColumn
typedef void OWN(Product)(OPERANDS);

/// c += a b.
static void OWN(add)(OPERANDS) {
// The library gives its sums no order either.
#pragma clang fp reassociate(on) contract(fast)
  for (Index j = 0; j < n; ++j)
    if (k == 1 || (m > 1 && aRow == 1))
      for (Index l = 0; l < k; ++l) {
        const REAL factor = b[l * bRow + j * bColumn];
        for (Index i = 0; i < m; ++i) c[i * cRow + j * cColumn] += a[i * aRow + l * aColumn] * factor;
      }
    else
      for (Index i = 0; i < m; ++i) {
        REAL sum = 0;
        for (Index l = 0; l < k; ++l) sum += a[i * aRow + l * aColumn] * b[l * bRow + j * bColumn];
        c[i * cRow + j * cColumn] += sum;
      }
}

/// c = a b, where c is the vector a, and b a number.
static void OWN(scale)(OPERANDS) {
  (void)n, (void)k, (void)aColumn, (void)bRow, (void)bColumn, (void)cColumn;
  for (Index i = 0; i < m; ++i) c[i * cRow] = a[i * aRow] * *b;
}

// The analyses read those loops, and `differentiate` then puts calls in their place: see
// passes/differentiate/products.h.
#define PRODUCT(kind, interface) OWN(kind##_##interface)
#define DEFINE(kind, interface)                                                                                        \
  void PRODUCT(kind, interface)(OPERANDS) __asm__("irxc.product." #kind "." #interface "_" QUOTE(LETTER));             \
  void PRODUCT(kind, interface)(OPERANDS) { OWN(kind)(PASSED); }

DEFINE(add, c)
DEFINE(add, fortran)
DEFINE(scale, c)
DEFINE(scale, fortran)

static REAL OWN(Dot)(OWN(Product) * add, Index n, const REAL *x, Index incx, const REAL *y, Index incy) {
  REAL sum = 0;
  add(1, 1, n, x + at(0, n, incx), 0, incx, y + at(0, n, incy), incy, 0, &sum, 0, 0);
  return sum;
}

static REAL OWN(Norm)(OWN(Product) * add, REAL value, Index n, const REAL *x, Index incx) {
  if (value == 0) return value;
  if (isModerateNorm(value)) return graft(value, __builtin_elementwise_sqrt(OWN(Dot)(add, n, x, incx, x, incx)));
  // Scaled, so that no square overflows.
  REAL sum = 0;
  for (Index i = 0; i < n; ++i) sum += (x[at(i, n, incx)] / value) * (x[at(i, n, incx)] / value);
  return graft(value, value * __builtin_elementwise_sqrt(sum));
}

/// With a zero `alpha`, the library does not read the factors, which need not be numbers. If one is not, this is NaN,
/// which is then the slope in `alpha`, and the product must be left out. Otherwise it is -0, which changes no sum.
static REAL OWN(Unread)(REAL alpha, Index m, Index n, Index k, const REAL *a, Index aRow, Index aColumn, const REAL *b,
                        Index bRow, Index bColumn) {
  if (alpha != 0) return -0.0;
  bool areFinite = true;
  for (Index l = 0; l < k; ++l) {
    for (Index i = 0; i < m; ++i) areFinite &= __builtin_isfinite(a[i * aRow + l * aColumn]);
    for (Index j = 0; j < n; ++j) areFinite &= __builtin_isfinite(b[l * bRow + j * bColumn]);
  }
  return areFinite ? -0.0 : detach((REAL)__builtin_nan(""));
}

/// `weight * term`. With a zero `weight`, the library does not read the term, which need not be a number.
static REAL OWN(Weighted)(REAL weight, REAL term) {
  return weight == 0 ? graft((REAL)0, weight * (__builtin_isfinite(term) ? term : detach(term))) : weight * term;
}

static void OWN(Axpy)(OWN(Product) * add, Index n, REAL alpha, const REAL *x, Index incx, REAL *y, Index incy) {
  x += at(0, n, incx);
  y += at(0, n, incy);
  const REAL unread = OWN(Unread)(alpha, n, 1, 1, x, incx, 0, &alpha, 0, 0);
  if (unread == 0)
    add(n, 1, 1, x, incx, 0, &alpha, 0, 0, y, incy, 0);
  else
    for (Index i = 0; i < n; ++i) y[i * incy] += OWN(Weighted)(alpha, unread);
}

static void OWN(Scal)(OWN(Product) * scale, Index n, REAL alpha, REAL *x, Index incx) {
  if (incx > 0) scale(n, 1, 1, x, incx, 0, &alpha, 0, 0, x, incx, 0);
}

/// c = alpha a b + beta c.
static void OWN(Update)(OWN(Product) * add, REAL alpha, REAL beta, OPERANDS) {
  const REAL unread = OWN(Unread)(alpha, m, n, k, a, aRow, aColumn, b, bRow, bColumn);
  REAL *product = zeros(m * n, sizeof(REAL));
  add(m, n, unread == 0 ? k : 0, a, aRow, aColumn, b, bRow, bColumn, product, 1, m);
  for (Index j = 0; j < n; ++j)
    for (Index i = 0; i < m; ++i) {
      REAL *const element = c + i * cRow + j * cColumn;
      *element = OWN(Weighted)(alpha, product[i + j * m] + unread) + OWN(Weighted)(beta, *element);
    }
  free(product);
}

static void OWN(Gemv)(OWN(Product) * add, int order, int transpose, Index m, Index n, REAL alpha, const REAL *a,
                      Index lda, const REAL *x, Index incx, REAL beta, REAL *y, Index incy) {
  if (m <= 0 || n <= 0) return;
  const Index rows = transposes(transpose) ? n : m, columns = transposes(transpose) ? m : n;
  const bool isByRows = (order == RowMajor) != transposes(transpose);
  OWN(Update)(add, alpha, beta, rows, 1, columns, a, isByRows ? lda : 1, isByRows ? 1 : lda, x + at(0, columns, incx),
              incx, 0, y + at(0, rows, incy), incy, 0);
}

static void OWN(Ger)(OWN(Product) * add, int order, Index m, Index n, REAL alpha, const REAL *x, Index incx,
                     const REAL *y, Index incy, REAL *a, Index lda) {
  if (m <= 0) return;
  x += at(0, m, incx);
  y += at(0, n, incy);
  const Index row = order == RowMajor ? lda : 1, column = order == RowMajor ? 1 : lda;
  const REAL unread = OWN(Unread)(alpha, m, n, 1, x, incx, 0, y, 0, incy);
  if (unread != 0) {
    for (Index j = 0; j < n; ++j)
      for (Index i = 0; i < m; ++i) a[i * row + j * column] += OWN(Weighted)(alpha, unread);
    return;
  }
  REAL *scaled = zeros(m, sizeof(REAL));
  for (Index i = 0; i < m; ++i) scaled[i] = alpha * x[i * incx];
  add(m, n, 1, scaled, 1, 0, y, 0, incy, a, row, column);
  free(scaled);
}

/// In column-major order.
static void OWN(Gemm)(OWN(Product) * add, int transposeA, int transposeB, Index m, Index n, Index k, REAL alpha,
                      const REAL *a, Index lda, const REAL *b, Index ldb, REAL beta, REAL *c, Index ldc) {
  if (m <= 0 || n <= 0 || k < 0) return;
  const bool aIsByRows = transposes(transposeA), bIsByRows = transposes(transposeB);
  OWN(Update)(add, alpha, beta, m, n, k, a, aIsByRows ? lda : 1, aIsByRows ? 1 : lda, b, bIsByRows ? ldb : 1,
              bIsByRows ? 1 : ldb, c, 1, ldc);
}

// The C interface.

MODEL(REAL, C(dot), int n, const REAL *x, int incx, const REAL *y, int incy) {
  return OWN(Dot)(PRODUCT(add, c), n, x, incx, y, incy);
}

VALUE_OF(REAL, C(nrm2), int, const REAL *, int);
MODEL(REAL, C(nrm2), int n, const REAL *x, int incx) {
  return OWN(Norm)(PRODUCT(add, c), VALUE(C(nrm2))(n, x, incx), n, x, incx);
}

MODEL(REAL, C(asum), int n, const REAL *x, int incx) {
  REAL sum = 0;
  for (Index i = 0; i < n && incx > 0; ++i) sum += __builtin_elementwise_abs(x[i * incx]);
  return sum;
}

MODEL(void, C(axpy), int n, REAL alpha, const REAL *x, int incx, REAL *y, int incy) {
  OWN(Axpy)(PRODUCT(add, c), n, alpha, x, incx, y, incy);
}

MODEL(void, C(scal), int n, REAL alpha, REAL *x, int incx) { OWN(Scal)(PRODUCT(scale, c), n, alpha, x, incx); }

MODEL(void, C(copy), int n, const REAL *x, int incx, REAL *y, int incy) {
  for (Index i = 0; i < n; ++i) y[at(i, n, incy)] = x[at(i, n, incx)];
}

MODEL(void, C(swap), int n, REAL *x, int incx, REAL *y, int incy) {
  for (Index i = 0; i < n; ++i) {
    const REAL spare = x[at(i, n, incx)];
    x[at(i, n, incx)] = y[at(i, n, incy)];
    y[at(i, n, incy)] = spare;
  }
}

MODEL(void, C(gemv), int order, int transpose, int m, int n, REAL alpha, const REAL *a, int lda, const REAL *x,
      int incx, REAL beta, REAL *y, int incy) {
  OWN(Gemv)(PRODUCT(add, c), order, transpose, m, n, alpha, a, lda, x, incx, beta, y, incy);
}

MODEL(void, C(ger), int order, int m, int n, REAL alpha, const REAL *x, int incx, const REAL *y, int incy, REAL *a,
      int lda) {
  OWN(Ger)(PRODUCT(add, c), order, m, n, alpha, x, incx, y, incy, a, lda);
}

MODEL(void, C(gemm), int order, int transposeA, int transposeB, int m, int n, int k, REAL alpha, const REAL *a, int lda,
      const REAL *b, int ldb, REAL beta, REAL *c, int ldc) {
  if (order == RowMajor)
    OWN(Gemm)(PRODUCT(add, c), transposeB, transposeA, n, m, k, alpha, b, ldb, a, lda, beta, c, ldc);
  else
    OWN(Gemm)(PRODUCT(add, c), transposeA, transposeB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

// The Fortran interface.

MODEL(REAL, FORTRAN(dot), const int *n, const REAL *x, const int *incx, const REAL *y, const int *incy) {
  return OWN(Dot)(PRODUCT(add, fortran), *n, x, *incx, y, *incy);
}

VALUE_OF(REAL, FORTRAN(nrm2), const int *, const REAL *, const int *);
MODEL(REAL, FORTRAN(nrm2), const int *n, const REAL *x, const int *incx) {
  return OWN(Norm)(PRODUCT(add, fortran), VALUE(FORTRAN(nrm2))(n, x, incx), *n, x, *incx);
}

MODEL(REAL, FORTRAN(asum), const int *n, const REAL *x, const int *incx) {
  return PASTE(model_, C(asum))(*n, x, *incx);
}

MODEL(void, FORTRAN(axpy), const int *n, const REAL *alpha, const REAL *x, const int *incx, REAL *y, const int *incy) {
  OWN(Axpy)(PRODUCT(add, fortran), *n, *alpha, x, *incx, y, *incy);
}

MODEL(void, FORTRAN(scal), const int *n, const REAL *alpha, REAL *x, const int *incx) {
  OWN(Scal)(PRODUCT(scale, fortran), *n, *alpha, x, *incx);
}

MODEL(void, FORTRAN(copy), const int *n, const REAL *x, const int *incx, REAL *y, const int *incy) {
  PASTE(model_, C(copy))(*n, x, *incx, y, *incy);
}

MODEL(void, FORTRAN(swap), const int *n, REAL *x, const int *incx, REAL *y, const int *incy) {
  PASTE(model_, C(swap))(*n, x, *incx, y, *incy);
}

MODEL(void, FORTRAN(gemv), const char *transpose, const int *m, const int *n, const REAL *alpha, const REAL *a,
      const int *lda, const REAL *x, const int *incx, const REAL *beta, REAL *y, const int *incy) {
  OWN(Gemv)(PRODUCT(add, fortran), ColumnMajor, transposeCode(transpose), *m, *n, *alpha, a, *lda, x, *incx, *beta, y,
            *incy);
}

MODEL(void, FORTRAN(ger), const int *m, const int *n, const REAL *alpha, const REAL *x, const int *incx, const REAL *y,
      const int *incy, REAL *a, const int *lda) {
  OWN(Ger)(PRODUCT(add, fortran), ColumnMajor, *m, *n, *alpha, x, *incx, y, *incy, a, *lda);
}

MODEL(void, FORTRAN(gemm), const char *transposeA, const char *transposeB, const int *m, const int *n, const int *k,
      const REAL *alpha, const REAL *a, const int *lda, const REAL *b, const int *ldb, const REAL *beta, REAL *c,
      const int *ldc) {
  OWN(Gemm)(PRODUCT(add, fortran), transposeCode(transposeA), transposeCode(transposeB), *m, *n, *k, *alpha, a, *lda, b,
            *ldb, *beta, c, *ldc);
}

#undef REAL
#undef LETTER
