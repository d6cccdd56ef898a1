// The seed of a gradient's output is one float, so an access that covers more is refused even with no subscript.
// DEFINE: %{grad} = irxc %s -o %t.o --no-stages --grad
// RUN: %exits 1 %{grad} copied --of out 2>&1 | FileCheck %s
// RUN: %exits 1 %{grad} cleared --of out 2>&1 | FileCheck %s
// RUN: %exits 1 %{grad} stored --of out 2>&1 | FileCheck %s
// CHECK: error: '{{.*}}' may use 'out' as an array, but --grad needs one float
// RUN: %{grad} single --of out --grad cleared --of out --len out=1

#include <string.h>

typedef double Pair __attribute__((vector_size(16), aligned(8)));

void copied(double x, double *out) { memcpy(out, (double[]){x * x, x}, 2 * sizeof x); }
void cleared(double x, double *out, int n) { memset(out, 0, n * sizeof x), *out = x; }
void stored(double x, double *out) { *(Pair *)out = (Pair){x * x, x}; }
void single(double x, double *out) { memcpy(out, &x, sizeof x); }
