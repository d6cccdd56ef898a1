// A note calls the gradient inside a Hessian by its function's name.
// RUN: %exits 1 irxc %s -o %t.o --no-stages --hessian noisy --len x=n 2>&1 | FileCheck %s --implicit-check-not=.vjp
// CHECK: error: the matrix takes several runs of 'noisy', but 'rand'
// CHECK: note: in 'noisy', called here

#include <stdlib.h>

double noisy(const double *x, int n) { return x[0] * x[n - 1] * rand(); }
