// At these points the library returns early, with the right value but another slope.
// at: 1 1 0 0 0 0 4 0
// value: 30
// gradient: 3 -3 -3 0.5 1.5 2 3 3
// flags: -std=c++20
// skip: oracle optimized-ir old-ir
#include <cmath>
#include <complex>
extern "C" double f(const double *x, int) {
  const std::complex<double> power = std::pow(std::complex(x[6], x[7]), 1.5);
  return std::lerp(15.0, 18.0, x[0]) - std::legendre(2, -x[1]) + std::assoc_laguerre(2, 1, x[2]) +
         std::cyl_bessel_j(1, x[3]) + 3 * std::cyl_bessel_if(1, x[4]) + 6 * std::sph_bessell(1, x[5]) + power.real() +
         power.imag() + 2;
}
