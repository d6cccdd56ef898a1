// Logging through a variadic function of the program's own, and a variadic mean.
// at: 1.5 0.5 2.5
// value: 3.006796841
// gradient: 0.5940911864 1.148345459 0.2854361916
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
int verbosity;
static void note(int level, const char *format, ...) {
  if (level > verbosity) return;
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
}
static double product_of(int count, va_list given) {
  va_list arguments;
  va_copy(arguments, given);
  double product = 1;
  for (int i = 0; i < count; i++) product *= va_arg(arguments, double);
  va_end(arguments);
  return product;
}
static double geometric_mean(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  const double product = product_of(count, arguments);
  va_end(arguments);
  return pow(product, 1.0 / count);
}
double f(const double *x, int n) {
  double anomaly = x[0];
  for (int i = 0; i < 8; i++) {
    anomaly -= (anomaly - x[1] * sin(anomaly) - x[0]) / (1 - x[1] * cos(anomaly));
    note(1, "step %d: %g\n", i, anomaly);
  }
  return geometric_mean(3, anomaly, x[n - 1], 2.0) + geometric_mean(2, x[0], x[1]);
}
