// A copy or a load moves the derivatives of floats of one width, and passes over floats of another.
// RUN: for size in const volatile; do \
// RUN:   irxc %s --grad tail --grad wide --grad narrow --wrt x --grad lanes --wrt x -o %t.o --no-stages \
// RUN:     -- -DSIZE=$size -I%S/Inputs && %cc %t.o -lm -o %t && %t || exit; done
#include "expect.h"

#include <string.h>
#include <xmmintrin.h>

typedef struct {
  double wide;
  float low, high;
} Mixed;

SIZE int twelve = 12, sixteen = 16;

// x^2 + x: a constant overwrites the float after the last whole double.
double tail(double x) {
  Mixed from = {x, 1}, to = {0, x};
  const double square = to.low * x;
  memcpy(&to, &from, twelve);
  return square + to.wide * to.low;
}

// x^2: the copies of the floats are never read.
double wide(double x) {
  Mixed from = {x, x, x}, to;
  memcpy(&to, &from, sixteen);
  return to.wide * *(volatile float *)&from.low;
}

// (1 + factor) x: the copy of the double is never read.
double narrow(double x, double factor) {
  Mixed from = {x, x, x}, to;
  memcpy(&to, &from, sixteen);
  return to.low + factor * *(volatile double *)&from.wide;
}

// Likewise.
double lanes(double x, double factor) {
  _Alignas(__m128) Mixed from = {x, x, x};
  const __m128 loaded = *(volatile __m128 *)&from;
  return loaded[2] + factor * *(volatile double *)&from.wide;
}

double tail_grad(double x, double *d_x), wide_grad(double x, double *d_x);
double narrow_grad(double x, double *d_x, double factor), lanes_grad(double x, double *d_x, double factor);

int main(void) {
  // Its low half, read as a float, is a signalling NaN.
  const double factor = 0x1.000007f800001p0;
  double slopes[4] = {0};
  tail_grad(3, slopes);
  EXPECT(slopes[0], 7);
  narrow_grad(3, slopes + 1, factor);
  EXPECT(slopes[1], 1 + factor);
  lanes_grad(3, slopes + 2, factor);
  EXPECT(slopes[2], 1 + factor);
  enum { FLUSH_SUBNORMALS = 0x8040 };
  _mm_setcsr(_mm_getcsr() | FLUSH_SUBNORMALS);
  wide_grad(3, slopes + 3);
  EXPECT(slopes[3], 6);
}
