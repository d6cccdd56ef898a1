// A parameter may lie beside an array that the function names, but not in it.
// RUN: %irxc %s --grad f --wrt x -o %t.o --no-stages
// RUN: clang-22 %t.o -o %t
// RUN: %t | FileCheck %s --check-prefix=BESIDE
// RUN: not --crash %t start 2>&1 | FileCheck %s -DNAME=x -DGLOBAL=model
// RUN: not --crash %t middle 2>&1 | FileCheck %s -DNAME=x -DGLOBAL=model
// RUN: not --crash %t before 2>&1 | FileCheck %s -DNAME=x -DGLOBAL=table
// RUN: not --crash %t constant 2>&1 | FileCheck %s -DNAME=scale -DGLOBAL=model
// RUN: %irxc %s --grad f --wrt x -o %t.o --no-stages -- -DSTORAGE=_Thread_local
// RUN: clang-22 %t.o -o %t
// RUN: %t | FileCheck %s --check-prefix=BESIDE
// RUN: not --crash %t middle 2>&1 | FileCheck %s -DNAME=x -DGLOBAL=model
// BESIDE: 12 12 12
// CHECK: error: '[[NAME]]' points into '[[GLOBAL]]', which the function also uses by name; pass a copy

#include <stdio.h>

#ifndef STORAGE
#define STORAGE
#endif

STORAGE struct {
  double weights[2], scratch[2], more[2];
} model = {{2, 2}, {2, 2}, {2, 2}};
double table[40] = {2, 2, 2, 2, 2};

double f(const double *x, const double *scale, int i) {
  table[3] = model.scratch[i] = x[i] * x[i];
  return model.scratch[0] * x[0] * scale[i];
}

double f_grad(const double *x, double *d_x, const double *scale, int i);

static double slope(const double *x, const double *scale) {
  double d_x[2] = {0};
  f_grad(x, d_x, scale, 0);
  return d_x[0];
}

int main(int argc, char **argv) {
  const double one = 1;
  switch (argc > 1 ? argv[1][0] : 0) {
  case 's': return slope(model.scratch, &one);
  case 'm': return slope(model.scratch + 1, &one);
  case 'b': return slope(table + 1, &one);
  case 'c': return slope(model.weights, model.scratch);
  }
  printf("%g %g %g\n", slope(model.weights, &one), slope(model.more, &one), slope(table + 4, &one));
}
