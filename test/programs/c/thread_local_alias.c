// The pointer to the thread's array was stored before the call.
// at: 1 2 3
// value: 3
// gradient: 3 0 1
_Thread_local double buffer[4], *alias;
__attribute__((constructor)) void set_up(void) { alias = buffer; }

double f(const double *x, int n) {
  buffer[n] = x[0] * x[2];
  return alias[n];
}
