// An exception carries no derivative to its handler. It may hold an active value that is only reported.
// RUN: %exits 1 irxc %s --grad used --wrt x -o %t.o 2>&1 | FileCheck %s
// RUN: irxc check %s --grad reported --at x=3

#include <cstdio>

struct Overshoot {
  double by;
};

static double limited(double x) {
  // CHECK: thrown-value.cpp:[[@LINE+2]]:{{.*}}: error: this throws an exception that holds values with derivatives
  // CHECK: note: {{.*}} variable
  if (x > 2) throw Overshoot{x - 2};
  return x;
}

double used(double x) {
  try {
    return limited(x);
  } catch (const Overshoot &overshoot) {
    return 2 + overshoot.by * x;
  }
}

double reported(double x) {
  try {
    return limited(x);
  } catch (const Overshoot &overshoot) {
    std::fprintf(stderr, "%g", overshoot.by);
    return x * x;
  }
}
