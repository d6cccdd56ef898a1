// Each input has seeds of its own, so one that is written must not overlap another. An empty one overlaps nothing.
// RUN: irxc %s -o %t.o --no-stages --jacobian square --wrt x,y --len x=n --len y=2
// RUN: %cc %t.o -o %t && %t
// RUN: %exits 134 sh -c '%t overlapping; exit $?' 2>&1 | FileCheck %s
// CHECK: 'x' overlaps 'y'

double square(double *x, const double *y, int n) {
  for (int i = 0; i < n; i++) x[i] *= x[i];
  return y[0] * y[1] + (n > 0 ? x[0] : 0);
}

double square_jacobian(double *x, const double *y, int n, double *jacobian);

int main(int count, char **arguments) {
  double y[] = {2, 3}, jacobian[3];
  square_jacobian(y + 1, y, count - 1, jacobian);
  return !(jacobian[0] == 3 && jacobian[1] == 2);
}
