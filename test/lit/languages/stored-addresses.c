// The address of a static array may be in memory before the call, though no code outside the derivatives names it.
// RUN: irxc %s --grad tabled --grad lazy --grad point --grad pointed --grad cached --wrt x -o %t.o --no-stages \
// RUN:   -- -I%S/../requests/Inputs
// RUN: %cc %t.o -lm -o %t && %t
#include "expect.h"

static double first[4], second[4];
static double *const table[2] = {first, second};
double tabled(double x, int i) {
  table[i][i] = x * x;
  return second[1] * x;
}

static double work[4], *cursor;
double lazy(double x, int i) {
  if (!cursor) cursor = work + i;
  *cursor = x * x;
  return work[1] * x;
}

static double values[4], *chosen;
double point(double x, int i) {
  chosen = values + i;
  return x;
}
double pointed(double x, int i) {
  values[i] = x * x;
  return *chosen * x;
}

static double pool[4];
double cached(double x, int i, double **cache) {
  if (!*cache) *cache = pool + i;
  pool[i] = x * x;
  return **cache * x;
}

double tabled_grad(double, double *, int), lazy_grad(double, double *, int), point_grad(double, double *, int);
double pointed_grad(double, double *, int), cached_grad(double, double *, int, double **);

int main(void) {
  double *cache = 0;
  for (int call = 0; call < 2; call++) {
    double d_x[5] = {0};
    EXPECT(tabled_grad(2, d_x, 1), 8), EXPECT(d_x[0], 12);
    EXPECT(lazy_grad(2, d_x + 1, 1), 8), EXPECT(d_x[1], 12);
    point_grad(2, d_x + 2, 1);
    EXPECT(pointed_grad(2, d_x + 3, 1), 8), EXPECT(d_x[3], 12);
    EXPECT(cached_grad(2, d_x + 4, 1, &cache), 8), EXPECT(d_x[4], 12);
  }
}
