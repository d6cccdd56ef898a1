// The text of a stream has lost the derivatives of the bytes that were written to it.
// refuse: may be read back
#include <cstring>
#include <sstream>
extern "C" double f(const double *x, int) {
  std::ostringstream out;
  out.write(reinterpret_cast<const char *>(x), sizeof *x);
  double back;
  std::memcpy(&back, out.str().data(), sizeof back);
  return back * x[0];
}
