// With a zero alpha the factors are not read; and OpenBLAS's "conjugate only" does not transpose.
// at: 1 2 3 4
// value: 31
// gradient: 1 12 11 6
// links: -lopenblas
#include <math.h>

void cblas_daxpy(int, double, const double *, int, double *, int);
void cblas_dgemv(int, int, int, int, double, const double *, int, const double *, int, double, double *, int);
void cblas_dger(int, int, int, double, const double *, int, const double *, int, double *, int);

enum { ColumnMajor = 102, NoTranspose = 111, ConjugateOnly = 114 };

double f(const double *x, int n) {
  const double unread[4] = {NAN, NAN, NAN, NAN}, weights[2] = {1, 2};
  double vector[2] = {x[0], x[1]}, product[2];
  cblas_dgemv(ColumnMajor, NoTranspose, 2, 2, n - 4, unread, 2, x, 1, x[3], vector, 1);
  cblas_dger(ColumnMajor, 2, 1, n - 4, x, 1, unread, 1, vector, 2);
  cblas_daxpy(2, n - 4, unread, 1, vector, 1);
  // A zero alpha has a slope of its own.
  cblas_dger(ColumnMajor, 2, 1, x[2] - 3, weights, 1, (double[]){0.5}, 1, vector, 2);
  cblas_daxpy(2, x[2] - 3, weights, 1, vector, 1);
  cblas_dgemv(ColumnMajor, ConjugateOnly, 2, 2, 1, x, 2, weights, 1, 0, product, 1);
  return product[0] + 3 * vector[1];
}
