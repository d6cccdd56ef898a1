// Smooth functions of <cmath> and <complex> whose bodies take a shortcut at some point, which has the right value but
// not the right slope. Each model calls that body, and gives it the derivatives of a formula there.

#include "model.h"

#define REAL float
#define SUFFIX f
#define CODE "f"
#include "libstdcxx_math.inc"

#define REAL double
#define SUFFIX
#define CODE "d"
#include "libstdcxx_math.inc"

#define REAL long double
#define SUFFIX l
#define CODE "e"
#include "libstdcxx_math.inc"
