// A pointer may be kept in memory as an integer that is not its address.
// RUN: irxc %s --grad packed --grad relative --jvp packed --jvp relative -o %t.o --no-stages -- -I%S/../requests/Inputs
// RUN: %cc %t.o -lm -o %t && %t
#include "expect.h"
#include <stdint.h>

#define THROUGH(name, encode, decode)                                                                                  \
  double name(double x, int n) {                                                                                       \
    double rows[2][2] = {0}, sum = 0;                                                                                  \
    uintptr_t *handles = malloc(n * sizeof *handles);                                                                  \
    for (int k = 0; k < n; k++) handles[k] = encode;                                                                   \
    rows[n - 1][0] = x * x;                                                                                            \
    for (int k = 0; k < n; k++) sum += *(double *)(decode) * x;                                                        \
    free(handles);                                                                                                     \
    return sum;                                                                                                        \
  }                                                                                                                    \
  double name##_grad(double, double *, int), name##_jvp(double, double, int, double *);

THROUGH(packed, (uintptr_t)rows[k] << 16 | k, handles[k] >> 16)
THROUGH(relative, (uintptr_t)rows[k] - (uintptr_t)&handles[k], handles[k] + (uintptr_t)&handles[k])

int main(void) {
  double d[4] = {0};
  EXPECT(packed_grad(2, d, 2), 8), EXPECT(relative_grad(2, d + 1, 2), 8);
  EXPECT(packed_jvp(2, 1, 2, d + 2), 8), EXPECT(relative_jvp(2, 1, 2, d + 3), 8);
  for (int i = 0; i < 4; i++) EXPECT(d[i], 12);
}
