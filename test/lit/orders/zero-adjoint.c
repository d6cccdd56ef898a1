// An adjoint of zero has a slope, also where it is copied beside integers and pointers, which must keep their bits.
// RUN: irxc %s --hvp f --wrt model -o %t.o --no-stages -- -I%S/../requests/Inputs
// RUN: %cc %t.o -lm -o %t && %t
#include "expect.h"

#include <string.h>
#include <xmmintrin.h>

typedef struct {
  long count;
  double factors[8];
  double *scale;
} Model;

double f(const Model *model, size_t bytes) {
  Model copy;
  memcpy(&copy, model, bytes);
  double product = *model->scale;
  for (int i = 0; i < copy.count; i++) product *= copy.factors[i];
  return product;
}

double f_hvp(const Model *model, const Model *along, Model *gradient, Model *product, size_t bytes);

int main(void) {
  enum { FLUSH_SUBNORMALS = 0x8040 };
  _mm_setcsr(_mm_getcsr() | FLUSH_SUBNORMALS);
  double scales[4] = {2};
  const Model model = {2, {3, 0}, scales}, along = {2, {5, 7}, scales + 1};
  Model gradient = {2, {0}, scales + 2}, product = {2, {0}, scales + 3};
  f_hvp(&model, &along, &gradient, &product, sizeof model);
  EXPECT(gradient.factors[1], 6);
  EXPECT(product.factors[0], 14);
  EXPECT(product.factors[1], 10);
  EXPECT(*product.scale, 21);
  EXPECT(*gradient.scale, 0);
  EXPECT(gradient.count + product.count, 4);
}
