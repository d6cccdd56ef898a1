// A program's `gamma` from another file is not glibc's old name for `lgamma`.
// refuse: the derivative of 'gamma' is unknown
double gamma(double x);
double f(const double *x, int n) { return gamma(x[0]); }
