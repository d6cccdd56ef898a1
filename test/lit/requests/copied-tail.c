// A copy of a double and a constant float overwrites the float's derivative too.
// RUN: for bytes in 12 twelve; do \
// RUN:   irxc %s --grad f -o %t.o --no-stages -- -DBYTES=$bytes -I%S/Inputs && %cc %t.o -lm -o %t && %t || exit; done
#include "expect.h"

#include <string.h>

typedef struct {
  double wide;
  float narrow;
} Pair;

volatile int twelve = 12;

// x^2 + x
double f(double x) {
  Pair from = {x, 1}, to = {0, x};
  const double square = to.narrow * x;
  memcpy(&to, &from, BYTES);
  return square + to.wide * to.narrow;
}

double f_grad(double x, double *d_x);

int main(void) {
  double slope = 0;
  f_grad(3, &slope);
  EXPECT(slope, 7);
}
