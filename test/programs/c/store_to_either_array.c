// The second store may go to the first one's array, so neither can be kept in a register for the loop.
// at: 1 2 3
// value: 27
// gradient: 12 15 12
double f(const double *x, int n) {
  double first[100] = {0}, second[100] = {0};
  double *either = n > 2 ? first : second;
  for (int i = 0; i < n; i++) {
    first[n] += x[i];
    either[n] *= x[i];
  }
  return first[n];
}
