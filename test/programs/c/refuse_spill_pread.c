// Any binary input may bring back what was written.
// refuse: may be read back
#include <stdio.h>
#include <unistd.h>
double f(const double *x, int n) {
  double back;
  const int spill = fileno(tmpfile());
  if (write(spill, x, sizeof *x) < 0 || pread(spill, &back, sizeof back, 0) < 0) return 0;
  return back * x[0];
}
