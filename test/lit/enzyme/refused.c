// DEFINE: %{refuse} = %exits 1 irxc %s -o %t.o --no-stages --
extern int enzyme_dup, enzyme_out, enzyme_allocated, enzyme_width;
struct Two { double a, b; };
double __enzyme_autodiff(void *, ...);
struct Two __enzyme_autodiff_two(void *, ...);
void *__enzyme_augmentfwd(void *, ...);

double square(double x) { return x * x; }
double first(double *x, int n) { return x[0] * n; }

double use(double *x, double (*unknown)(double), int n) {
  switch (CASE) {
#if CASE == 1
  // RUN: %{refuse} -DCASE=1 2>&1 | FileCheck %s --check-prefix=MARKER
  // MARKER: refused.c:[[@LINE+1]]:{{.*}} error: Enzyme's marker 'enzyme_allocated' is not supported
  default: return __enzyme_autodiff(square, enzyme_allocated, 8, 1.0);
#elif CASE == 2
  // RUN: %{refuse} -DCASE=2 2>&1 | FileCheck %s --check-prefix=SHADOW
  // SHADOW: error: the argument for the derivative of 'x' of 'first' has another type; a parameter that has none follows enzyme_const
  default: return __enzyme_autodiff(first, x, n);
#elif CASE == 3
  // RUN: %{refuse} -DCASE=3 2>&1 | FileCheck %s --check-prefix=UNKNOWN
  // UNKNOWN: error: cannot tell which function this call differentiates
  default: return __enzyme_autodiff(unknown, 1.0);
#elif CASE == 4
  // RUN: %{refuse} -DCASE=4 2>&1 | FileCheck %s --check-prefix=ROOM
  // ROOM: error: this call returns 1 derivative, but its type has room for 2
  default: return __enzyme_autodiff_two(square, 1.0).b;
#elif CASE == 5
  // RUN: %{refuse} -DCASE=5 2>&1 | FileCheck %s --check-prefix=SPLIT
  // SPLIT: error: Enzyme's '__enzyme_augmentfwd' is not supported
  default: return __enzyme_augmentfwd(square, 1.0) != 0;
#elif CASE == 6
  // RUN: %{refuse} -DCASE=6 2>&1 | FileCheck %s --check-prefix=LOST
  // LOST: error: 'x' of 'square' is passed by value, so its derivative would be lost; use enzyme_out
  default: return __enzyme_autodiff(square, enzyme_dup, 1.0, 0.0);
#elif CASE == 7
  // RUN: %{refuse} -DCASE=7 2>&1 | FileCheck %s --check-prefix=MORE
  // MORE: error: this call has more arguments than 'square' takes
  default: return __enzyme_autodiff(square, 1.0, 2.0, 3.0);
#elif CASE == 8
  // RUN: %{refuse} -DCASE=8 2>&1 | FileCheck %s --check-prefix=WIDTH
  // WIDTH: error: expected a constant from 1 to 64 after enzyme_width
  default: return __enzyme_autodiff(square, enzyme_width, n, 1.0);
#elif CASE == 9
  // RUN: %{refuse} -DCASE=9 2>&1 | FileCheck %s --check-prefix=MORE
  enum { enzyme_out };
  default: return __enzyme_autodiff(square, enzyme_out, 3.0);
#endif
  }
}
