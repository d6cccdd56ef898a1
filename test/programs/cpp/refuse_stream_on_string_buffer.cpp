// The stream is another object than the buffer that keeps its bytes.
// refuse: may be read back
#include <cstring>
#include <sstream>

extern "C" double f(const double *x, int) {
  std::stringbuf buffer;
  std::ostream stream(&buffer);
  stream.write(reinterpret_cast<const char *>(x), sizeof *x);
  double copy;
  std::memcpy(&copy, buffer.str().data(), sizeof copy);
  return copy * x[1];
}
