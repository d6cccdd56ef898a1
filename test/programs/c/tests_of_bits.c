// After a test of a float's bits, an optimizer may put a constant for the float, or `fabs` for a choice by its sign.
// at: 2 2 2 0 0
// skip: optimized-ir old-ir oracle
// value: 12
// gradient: 4 4 4 1 1
#include <math.h>
#include <stdint.h>
#include <string.h>

static const uint64_t two = 0x4000000000000000;

static uint64_t bits_at(const double *x) {
  uint64_t bits;
  memcpy(&bits, x, sizeof bits);
  return bits;
}

static double by_union(const double *x) {
  const union {
    uint64_t bits;
    double value;
  } u = {bits_at(x)};
  return u.bits == two ? u.value * u.value : sin(x[1]);
}

static double by_switch(const double *x) {
  switch (bits_at(x)) {
  case 0x4000000000000000: return *x * *x;
  case 0x4008000000000000: return sin(x[1]);
  case 0x4010000000000000: return cos(x[2]);
  default: return 0;
  }
}

static double by_top_bit(double x) { return bits_at(&x) >> 63 ? -x : x; }

double f(const double *x, int n) {
  const double first = bits_at(x) == two ? x[0] * x[0] : sin(x[n - 1]);
  return first + by_union(x + 1) + by_switch(x + 2) + (signbit(x[3]) ? -x[3] : x[3]) + by_top_bit(x[4]);
}
