// A derivative that the call copies would be lost, unless the copy addresses the same floats.
// DEFINE: %{refuse} = %exits 1 irxc %s -o %t.o --no-stages -- -I%S/../requests/Inputs
// RUN: %{refuse} -DWRONG='of_three, enzyme_dup, three, d_three' 2>&1 | FileCheck %s
// RUN: %{refuse} -DWRONG='of_vector, enzyme_dup, vector, d_vector' 2>&1 | FileCheck %s
// CHECK: error: this call passes a copy of the derivative of 'x', which would be lost; pass its address
// RUN: irxc %s -o %t.o --no-stages -- -I%S/../requests/Inputs && %cxx %t.o -o %t && %t
#include "expect.h"

#include <vector>

int enzyme_dup;
template <class... Arguments> void __enzyme_autodiff(void *, Arguments...);

struct Three {
  double a, b, c;
};

struct View {
  const double *data;
  long size, stride;
};

double of_three(Three x) { return x.a * x.b * x.c; }
double of_vector(const std::vector<double> &x) { return x[0] * x[1]; }
double of_view(View x) { return x.data[0] * x.data[x.stride]; }

int main() {
  Three three = {2, 3, 5}, d_three = {};
  std::vector<double> vector = {2, 3}, d_vector(2);
#ifdef WRONG
  __enzyme_autodiff((void *)WRONG);
#endif
  __enzyme_autodiff((void *)of_three, enzyme_dup, three, &d_three);
  EXPECT(d_three.a, 15);
  __enzyme_autodiff((void *)of_view, enzyme_dup, View{vector.data(), 2, 1}, View{d_vector.data(), 2, 1});
  EXPECT(d_vector[0], 3);
}
