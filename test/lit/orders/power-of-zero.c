// The logarithm's formula for a complex power does not hold at 0.
// RUN: irxc %s -o %t.o --no-stages && %cc %t.o -lm -o %t && %t | FileCheck %s
// CHECK:      1: 1 0 0
// CHECK-NEXT: 2: 0 2 0
// CHECK-NEXT: 2.5: 0 0 {{inf|nan}}
// CHECK-NEXT: 3: 0 0 6
// CHECK-NEXT: 4: 0 0 0

#include <complex.h>
#include <math.h>
#include <stdio.h>

extern int enzyme_const;
double __enzyme_fwddiff(void *, ...);

static double power(double x, double w) { return creal(cpow(x, w)); }
static double first(double x, double w) { return __enzyme_fwddiff(power, x, 1.0, enzyme_const, w); }
static double second(double x, double w) { return __enzyme_fwddiff(first, x, 1.0, enzyme_const, w); }
static double third(double x, double w) { return __enzyme_fwddiff(second, x, 1.0, enzyme_const, w); }

int main(void) {
  static const double exponents[] = {1, 2, 2.5, 3, 4};
  for (const double *w = exponents; w < exponents + 5; w++)
    printf("%g: %g %g %g\n", *w, fabs(first(0, *w)), fabs(second(0, *w)), fabs(third(0, *w)));
}
