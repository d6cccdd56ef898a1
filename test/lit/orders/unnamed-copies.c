// Copies and clears in memory that came with no derivative are differentiated twice, in any two modes.
// RUN: for type in double float; do \
// RUN:   irxc %s -o %t.o --no-stages -- -DREAL=$type -I%S/../requests/Inputs && %cc %t.o -lm -o %t && %t || exit; done
#include "expect.h"

#include <string.h>

double __enzyme_autodiff(void *, ...);
double __enzyme_fwddiff(void *, ...);

REAL *workspace;
volatile size_t three = 3 * sizeof(REAL);

// 2 x^3 + x^4
static double f(double x) {
  REAL powers[4] = {x, x * x, x * x * x, 0};
  memcpy(workspace, powers, three);
  memmove(workspace + 1, workspace, three);
  memmove(workspace, workspace + 1, three);
  workspace[4] = workspace[5] = x * x;
  memset(workspace + 5, 0, three);
  memcpy(powers, workspace + 3, three);
  return workspace[0] * workspace[1] + powers[0] + powers[1] * (workspace[1] + powers[2]);
}

static double reverse(double x) { return __enzyme_autodiff(f, x); }
static double forward(double x) { return __enzyme_fwddiff(f, x, 1.0); }

int main(void) {
  workspace = calloc(8, sizeof *workspace);
  EXPECT(__enzyme_fwddiff(reverse, 3.0, 1.0), 144);
  EXPECT(__enzyme_autodiff(reverse, 3.0), 144);
  EXPECT(__enzyme_fwddiff(forward, 3.0, 1.0), 144);
  EXPECT(__enzyme_autodiff(forward, 3.0), 144);
}
