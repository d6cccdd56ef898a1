// The rows of an output are its floats on entry, so it must end with those.
// RUN: irxc %s --jacobian steps --wrt x,other --of x -o %t.o --no-stages && %cxx %t.o -o %t && %t
// RUN: %exits 134 sh -c '%t odd; exit $?' 2>&1 | FileCheck %s
// CHECK: the output 'x' must keep its size and its storage
#include <vector>
using Vector = std::vector<double>;

void steps(Vector &x, Vector &other, int count) {
  for (; count > 0; count--) {
    for (std::size_t i = 0; i < x.size(); i++) other[i] = x[i] * x[0];
    x.swap(other);
  }
}

extern "C" void steps_jacobian(Vector &x, Vector &other, int count, double *jacobian);

int main(int count, char **) {
  Vector x = {2, 3, 5}, other(3);
  double jacobian[3][6];
  steps_jacobian(x, other, count + 1, jacobian[0]);
  return !(x[0] == 16 && jacobian[0][0] == 32 && jacobian[2][0] == 60 && jacobian[2][2] == 8);
}
