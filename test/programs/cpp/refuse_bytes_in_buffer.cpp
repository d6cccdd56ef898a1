// What is taken from a stream's buffer has lost its derivatives.
// refuse: may be read back
// skip: optimized-ir old-ir
#include <sstream>
extern "C" double f(const double *x, int) {
  std::stringbuf buffer;
  buffer.sputn(reinterpret_cast<const char *>(x), sizeof *x);
  double back;
  buffer.sgetn(reinterpret_cast<char *>(&back), sizeof back);
  return back * x[0];
}
