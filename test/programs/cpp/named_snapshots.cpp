// The string stream only makes the file's name, so nothing that is written can come back.
// at: 1 2 3
// value: 14
// gradient: 2 4 6
#include <fstream>
#include <sstream>

extern "C" double f(const double *x, int n) {
  double energy = 0;
  for (int step = 0; step < n; step++) {
    energy += x[step] * x[step];
    std::ostringstream name;
    name << "/dev/" << "null";
    std::ofstream(name.str(), std::ios::binary).write(reinterpret_cast<const char *>(&energy), sizeof energy);
  }
  return energy;
}
