// The reverse of a loop of unknown length pops its tape in order, so its own reverse may not take the trips in another.
// RUN: %irxc %s -o %t.o --no-stages -- -O1
// RUN: clang-22 %t.o -lm -o %t
// RUN: %t | FileCheck %s
// CHECK-COUNT-4: right

#include <math.h>
#include <stdio.h>
extern int enzyme_dup, enzyme_const;
void __enzyme_autodiff(void *, ...);
static void mapped(const double *x, double *y) {
  int i = 0;
  do y[i] = exp(sin(x[i]) * x[i]);
  while (x[i++] < 1);
  y[4] = y[0] * y[1];
}
static double slope(const double *x) {
  double gradient[4] = {0}, y[5] = {0}, seeds[5] = {1, 2, 3, 4, 5};
  __enzyme_autodiff(mapped, enzyme_dup, x, gradient, enzyme_dup, y, seeds);
  return gradient[0] + 2 * gradient[1] + 3 * gradient[2] + 4 * gradient[3];
}
int main(void) {
  double x[4] = {0.2, 0.5, 0.8, 1.1}, g[4] = {0};
  __enzyme_autodiff(slope, enzyme_dup, x, g);
  for (int i = 0; i < 4; i++) {
    x[i] += 1e-6;
    double above = slope(x);
    x[i] -= 2e-6;
    double below = slope(x);
    x[i] += 1e-6;
    puts(fabs(g[i] - (above - below) / 2e-6) < 1e-5 ? "right" : "WRONG");
  }
}
