// A stream copies its string without the derivatives.
// refuse: may be read back
#include <sstream>
extern "C" double f(const double *x, int n) {
  std::istringstream in(std::string(reinterpret_cast<const char *>(x), n * sizeof *x));
  double back;
  in.read(reinterpret_cast<char *>(&back), sizeof back);
  return back * x[0];
}
