// A comparison of the lowest lanes hands the others on, with their derivatives.
// RUN: irxc check %s --grad upper --grad upper_floats --grad masked --at x=3

#include <immintrin.h>

double upper(double x) { return x + _mm_cmplt_sd(_mm_set_pd(x * x, 1), _mm_set1_pd(2))[1]; }

float upper_floats(float x) { return x + _mm_cmpeq_ss(_mm_set_ps(x, x * x, 0, 1), _mm_set1_ps(2))[2]; }

double masked(double x) {
  __m128d y = _mm_set_sd(x);
  for (int step = 0; step < 100; step++) y = _mm_add_sd(y, _mm_and_pd(_mm_cmplt_sd(y, _mm_set1_pd(1000)), y));
  return _mm_cvtsd_f64(y);
}
