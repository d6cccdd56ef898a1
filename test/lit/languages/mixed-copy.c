// All the arithmetic is on floats, yet the double that is copied beside them is not two floats.
// RUN: %irxc %s --vjp step --wrt in --of out -o %t.o
// RUN: FileCheck %s --check-prefix=ROLE < %t.o.stages/01-parse.irx
// RUN: clang-22 %t.o -o %t
// RUN: %t 0 | FileCheck %s
// RUN: not --crash %t 1 2>&1 | FileCheck %s --check-prefix=ADDED
// ROLE: "in" input mixed
// CHECK: 1 2
// ADDED: this copy moves floats of unknown width

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  double mass;
  float speed;
  const char *name;
} Body;

void step(const Body *in, Body *out, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = in[i];
    out[i].speed *= 2;
  }
}

void step_vjp(const Body *, Body *, Body *, Body *, int);

int main(int argc, char **argv) {
  Body body = {1, 1}, d_body = {atoi(argv[1])}, next, d_next = {1, 1};
  step_vjp(&body, &d_body, &next, &d_next, 1);
  printf("%g %g\n", d_body.mass, d_body.speed);
}
