// The bytes of floats keep their derivatives in a string that grows, is edited, assigned and exchanged.
// at: 2 3 5
// value: 62
// gradient: 37 4 20
// skip: plain-ir
#include <cstring>
#include <string>
static const char *bytesOf(const double &value) { return reinterpret_cast<const char *>(&value); }
extern "C" double f(const double *x, int n) {
  constexpr std::size_t size = sizeof(double);
  std::string packed, copied, last;
  for (int i = 0; i < n; ++i) packed.append(bytesOf(x[i]), size); // a b c
  const double square = x[2] * x[2];
  packed.insert(size, bytesOf(square), size);                     // a cc b c
  packed.reserve(200);
  packed.insert(0, packed.data() + 3 * size, size);               // c a cc b c
  packed.erase(4 * size);
  packed.erase(0, size);                                          // a cc b
  packed.resize(4 * size);                                        // a cc b 0
  packed.shrink_to_fit();
  copied = packed;
  last.swap(copied);
  double back[4], first;
  std::memcpy(back, last.data(), sizeof back);
  last.copy(reinterpret_cast<char *>(&first), size);
  return first * first * back[2] + back[0] * back[1] + back[3];
}
