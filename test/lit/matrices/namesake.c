// Restoring a parameter between sweeps does not restore a global of the same name.
// RUN: %exits 1 irxc %s -o %t.o --no-stages --jacobian counted --wrt x --of out --len x=n --len out=n --len calls=1 \
// RUN:   2>&1 | FileCheck %s
// CHECK: error: {{.*}}'calls', which the next run may read

int calls;

static int next(void) { return ++calls; }

void counted(const double *x, double *out, int *calls, int n) {
  const int factor = next() + ++*calls;
  for (int i = 0; i < n; i++) out[i] = factor * x[i];
}
