// A struct of an integer and a float travels as one integer, on which LLVM tests and counts directly.
// RUN: %irxc %s --jvp positive --wrt in --of out --jvp marked --wrt in --of out --jvp counted --wrt in --of out \
// RUN:   --vjp mixed --wrt in --of out --vjp untyped --wrt in --of out -o %t.o --no-stages
// RUN: clang-22 %t.o -o %t
// RUN: %t | FileCheck %s
// CHECK: 3 3 3
// CHECK-NEXT: 2 3
// CHECK-NEXT: 3 5

#include <stdio.h>

typedef struct {
  float weight;
  int tag;
} High;
typedef struct {
  unsigned tag;
  float weight;
} Low;

static void keep(High *out, High item) {
  if (item.tag >= 0) *out = item;
}
void positive(const High *in, High *out) { keep(out, *in); }

static int mark(High *out, High item) {
  *out = item;
  return item.tag < 0;
}
int marked(const High *in, High *out) { return mark(out, *in); }

static unsigned long count(Low *out, Low item) {
  *out = item;
  return item.tag + 1;
}
unsigned long counted(const Low *in, Low *out) { return count(out, *in); }

// Nor is a double that is only copied two floats, though all the arithmetic is on floats.
typedef struct {
  double mass;
  float speed;
  const char *name;
} Body;
void mixed(const Body *in, Body *out) {
  out->mass = in->mass;
  out->speed = 2 * in->speed;
}
void untyped(const void *in, void *out) { mixed(in, out); }

void positive_jvp(const High *, const High *, High *, High *);
int marked_jvp(const High *, const High *, High *, High *);
unsigned long counted_jvp(const Low *, const Low *, Low *, Low *);
void mixed_vjp(const Body *, Body *, Body *, Body *);
void untyped_vjp(const void *, void *, void *, void *);

int main(void) {
  High high = {2, 1}, d_high = {3, 0}, out, d_kept = {0}, d_marked = {0};
  Low low = {1, 2}, d_low = {0, 3}, copy, d_copy = {0};
  positive_jvp(&high, &d_high, &out, &d_kept);
  marked_jvp(&high, &d_high, &out, &d_marked);
  counted_jvp(&low, &d_low, &copy, &d_copy);
  printf("%g %g %g\n", d_kept.weight, d_marked.weight, d_copy.weight);
  Body body = {1, 1}, d_body = {1, 1}, next, d_next = {1, 1};
  mixed_vjp(&body, &d_body, &next, &d_next);
  printf("%g %g\n", d_body.mass, d_body.speed);
  d_next = (Body){1, 1};
  untyped_vjp(&body, &d_body, &next, &d_next);
  printf("%g %g\n", d_body.mass, d_body.speed);
}
