// A gradient's output is one float, also when the function reaches it through a struct or a returned pointer.
// REQUIRES: eigen
// DEFINE: %{grad} = irxc %s -o %t.o --no-stages --grad
// RUN: %exits 1 %{grad} mapped --of out -- -DEIGEN -I/usr/include/eigen3 2>&1 | FileCheck %s
// RUN: %exits 1 %{grad} viewed --of out 2>&1 | FileCheck %s
// RUN: %exits 1 %{grad} captured --of out 2>&1 | FileCheck %s
// RUN: %exits 1 %{grad} returned --of out 2>&1 | FileCheck %s
// CHECK: error: '{{.*}}' may use 'out' as an array, but --grad needs one float
// RUN: %{grad} single --of out && %cxx %t.o -o %t && %t

#ifdef EIGEN
#include <Eigen/Core>

void mapped(const double *x, double *out, int n) {
  Eigen::Map<Eigen::VectorXd>(out, n) = 2 * Eigen::Map<const Eigen::VectorXd>(x, n);
}
#endif

struct View {
  View(double *data, int size) : size(size), data(data) {}
  int size;
  double *data;
};

static double *same(double *pointer) { return pointer; }

void viewed(double *x, double *out, int n) {
  const View view(out, n), copy = view;
  for (int i = 0; i < n; i++) copy.data[i] = x[i];
}

void captured(double *x, double *out) {
  [&](int i) { out[i] = x[i]; }(1);
}

void returned(double *x, double *out) { same(out)[1] = *x; }

// The subscripts here are all of `x`, which goes the same ways as `out`.
void single(double *x, double *out, int n) {
  const View from(x, n), to(out, 1);
  *to.data = 0;
  for (int i = 0; i < n; i++) [&] { *same(out) += same(x)[i] * from.data[i]; }();
}

extern "C" void single_grad(double *x, double *d_x, double *out, int n);

int main() {
  double x[] = {2, 3}, d_x[] = {0, 0}, out = 7;
  single_grad(x, d_x, &out, 2);
  return !(out == 13 && d_x[0] == 4 && d_x[1] == 6);
}
