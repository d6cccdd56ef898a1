// Each level of a recursion reads what the level above it wrote, which LLVM's argument promotion would lose.
// RUN: irxc %s --grad f --wrt x --jvp f --wrt x --no-stages -o %t.o
// RUN: %cc %t.o -o %t && %t

__attribute__((noinline)) static double level(const double *read, double *written, int depth) {
  const double before = *read;
  *written = 2 * before;
  return depth > 0 ? before * level(read, written, depth - 1) + 1 : before;
}

double f(double x, int depth) { return level(&x, &x, depth); }

double f_grad(double x, double *d_x, int depth);
double f_jvp(double x, double d_x, int depth, double *d_return);

// At depth 2 it is 8x^3 + x + 1.
int main(void) {
  double slope = 0, tangent = 0;
  return f(1, 2) != 10 || f_grad(1, &slope, 2) != 10 || f_jvp(1, 1, 2, &tangent) != 10 || slope != 25 || tangent != 25;
}
