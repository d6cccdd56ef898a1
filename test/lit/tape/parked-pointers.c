// The pointers in a large local array keep their shadows at the second order, though each call stores other ones.
// RUN: irxc check %s --hvp f --wrt x --len x=3
#include <math.h>

typedef union {
  const double *address;
  double value;
} Cell;

static double tree(const double *x, int n) {
  Cell cells[400];
  for (int i = 0; i < 2 * n + 4; i++)
    if (i % 2)
      cells[i].value = x[i % 3] * n;
    else
      cells[i].address = x + (i + n) % 3;
  double sum = 0.1;
  for (int k = 0; k < 3 + n; k++)
    for (int i = 0; i < n + 2; i++)
      sum = 0.5 * sum + *cells[2 * i].address * cells[2 * i + 1].value * *cells[2 * i].address;
  return n > 0 ? sin(sum) * tree(x, n - 1) + tree(x, n / 2) : sum;
}

double f(const double *x, int n) { return tree(x, n); }
