// A subscript hides which bytes of a node are pointers, so their mirrors are in the runtime's table. That is no trace
// that one run of a Hessian could leave for the next.
// RUN: irxc %s --hessian f --wrt x --len x=2 -o %t.o --no-stages -- -I%S/../requests/Inputs
// RUN: %cc %t.o -lm -o %t && %t
#include "expect.h"

typedef struct Tree {
  double value;
  struct Tree *sides[2];
} Tree;

static Tree *inserted(Tree *tree, double value) {
  if (!tree) {
    tree = calloc(1, sizeof *tree);
    tree->value = value;
  } else {
    Tree **side = tree->sides + (value < tree->value);
    *side = inserted(*side, value);
  }
  return tree;
}

static double takeProduct(Tree *tree) {
  if (!tree) return 1;
  const double product = takeProduct(tree->sides[0]) * tree->value * takeProduct(tree->sides[1]);
  free(tree);
  return product;
}

// x0^3 x1^2
double f(const double *x, int n) {
  Tree *tree = 0;
  for (int i = 0; i < n; i++) tree = inserted(tree, x[i % 2]);
  return takeProduct(tree);
}

double f_hessian(const double *x, int n, double *hessian);

int main(void) {
  double x[2] = {2, 3}, h[4];
  EXPECT(f_hessian(x, 5, h), 72);
  EXPECT(h[0], 108), EXPECT(h[1], 72), EXPECT(h[2], 72), EXPECT(h[3], 16);
}
