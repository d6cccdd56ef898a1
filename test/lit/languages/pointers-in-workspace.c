// A workspace of doubles may have its table of rows carved out of it.
// RUN: irxc %s --grad f --wrt x --len 'work=2*n' --jvp f --wrt x --len 'work=2*n' -o %t.o --no-stages \
// RUN:   -- -I%S/../requests/Inputs
// RUN: %cc %t.o -lm -o %t && %t
#include "expect.h"

double f(double x, double *work, int n) {
  double **rows = (double **)work, sum = 0;
  for (int i = 0; i < n; i++) rows[i] = work + n + i;
  for (int i = 0; i < n; i++) *rows[i] = x * x;
  for (int i = 0; i < n; i++) sum += *rows[n - 1 - i] * x;
  return sum;
}

double f_grad(double x, double *d_x, double *work, int n);
double f_jvp(double x, double d_x, double *work, int n, double *d_return);

int main(void) {
  double *work = malloc(6 * sizeof *work), d_x = 0, d_return = 0;
  EXPECT(f_grad(2, &d_x, work, 3), 24), EXPECT(d_x, 36);
  EXPECT(f_jvp(2, 1, work, 3, &d_return), 24), EXPECT(d_return, 36);
}
