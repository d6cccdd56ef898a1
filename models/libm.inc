// REAL is the type, SUFFIX its letter in libm's names, and MODE its letter in the compiler runtime's.

#define F(name) PASTE(name, SUFFIX)
#define CALL(name) F(__builtin_##name)
#define COMPLEX REAL _Complex
#define RE(z) __real__(z)
#define IM(z) __imag__(z)
#define MAKE(re, im) __builtin_complex((REAL)(re), (REAL)(im))

MODEL(void, F(sincos), REAL x, REAL *sine, REAL *cosine) {
  *sine = CALL(sin)(x);
  *cosine = CALL(cos)(x);
}

MODEL(REAL, F(frexp), REAL x, int *exponent) {
  int power;
  CALL(frexp)(detach(x), &power);
  *exponent = power;
  return CALL(ldexp)(x, -power);
}

MODEL(REAL, F(modf), REAL x, REAL *whole) {
  REAL unused;
  *whole = CALL(trunc)(x);
  return graft(CALL(modf)(detach(x), &unused), x);
}

MODEL(REAL, F(remquo), REAL x, REAL y, int *quotient) {
  int low;
  CALL(remquo)(detach(x), detach(y), &low);
  *quotient = low;
  return CALL(remainder)(x, y);
}

MODEL(REAL, PASTE(F(lgamma), _r), REAL x, int *sign) {
  *sign = x < 0 && CALL(fmod)(CALL(floor)(x), 2) != 0 && x != CALL(floor)(x) ? -1 : 1;
  return CALL(lgamma)(x);
}

MODEL(REAL, F(scalbln), REAL x, long power) { return CALL(ldexp)(x, clampedPower(power)); }
MODEL(REAL, F(nexttoward), REAL x, long double to) { return graft(CALL(nexttoward)(detach(x), detach(to)), x); }
MODEL(REAL, F(drem), REAL x, REAL y) { return CALL(remainder)(x, y); }
MODEL(REAL, F(scalb), REAL x, REAL power) {
  return F(model_scalbln)(x, (long)CALL(fmax)(-1e6, CALL(fmin)(power, 1e6)));
}
MODEL(REAL, F(significand), REAL x) { return x == 0 || !__builtin_isfinite(x) ? x : CALL(ldexp)(x, -CALL(ilogb)(x)); }
MODEL(REAL, F(nextup), REAL x) { return CALL(nextafter)(x, CALL(inf)()); }
MODEL(REAL, F(nextdown), REAL x) { return CALL(nextafter)(x, -CALL(inf)()); }

// Each of these returns one of its arguments.
#define CHOICE(name)                                                                                                   \
  VALUE_OF(REAL, F(name), REAL, REAL);                                                                                 \
  MODEL(REAL, F(name), REAL x, REAL y) {                                                                               \
    const REAL chosen = F(value_##name)(x, y);                                                                         \
    return graft(chosen, chosen == x ? x : y);                                                                         \
  }

CHOICE(fmaximum)
CHOICE(fminimum)
CHOICE(fmaximum_num)
CHOICE(fminimum_num)
CHOICE(fmaximum_mag)
CHOICE(fminimum_mag)
CHOICE(fmaximum_mag_num)
CHOICE(fminimum_mag_num)
CHOICE(fmaxmag)
CHOICE(fminmag)

MODEL(REAL, PASTE(PASTE(__powi, MODE), f2), REAL x, int power) { return CALL(powi)(x, power); }

// A complex function takes its value from the library, and its derivatives from a formula in real arithmetic.

static COMPLEX F(constant)(COMPLEX z) { return MAKE(detach(RE(z)), detach(IM(z))); }
static COMPLEX F(grafted)(COMPLEX value, COMPLEX z) { return MAKE(graft(RE(value), RE(z)), graft(IM(value), IM(z))); }
static COMPLEX F(timesI)(COMPLEX z) { return MAKE(-IM(z), RE(z)); }
static COMPLEX F(overI)(COMPLEX z) { return MAKE(IM(z), -RE(z)); }
static COMPLEX F(polar)(REAL radius, REAL angle) { return MAKE(radius * CALL(cos)(angle), radius * CALL(sin)(angle)); }

static COMPLEX F(product)(COMPLEX z, COMPLEX w) {
  return MAKE(RE(z) * RE(w) - IM(z) * IM(w), RE(z) * IM(w) + IM(z) * RE(w));
}

static COMPLEX F(quotient)(COMPLEX z, COMPLEX w) {
  const REAL scale = detach(CALL(fabs)(RE(w)) + CALL(fabs)(IM(w)));
  const REAL c = RE(w) / scale, d = IM(w) / scale;
  const REAL divisor = c * RE(w) + d * IM(w);
  return MAKE((RE(z) * c + IM(z) * d) / divisor, (IM(z) * c - RE(z) * d) / divisor);
}

MODEL(COMPLEX, PASTE(PASTE(__mul, MODE), c3), REAL a, REAL b, REAL c, REAL d) {
  return F(grafted)(F(constant)(MAKE(a, b)) * F(constant)(MAKE(c, d)), F(product)(MAKE(a, b), MAKE(c, d)));
}

MODEL(COMPLEX, PASTE(PASTE(__div, MODE), c3), REAL a, REAL b, REAL c, REAL d) {
  return F(grafted)(F(constant)(MAKE(a, b)) / F(constant)(MAKE(c, d)), F(quotient)(MAKE(a, b), MAKE(c, d)));
}

MODEL(REAL, F(cabs), COMPLEX z) { return CALL(hypot)(RE(z), IM(z)); }
MODEL(REAL, F(carg), COMPLEX z) { return CALL(atan2)(IM(z), RE(z)); }
MODEL(REAL, F(creal), COMPLEX z) { return RE(z); }
MODEL(REAL, F(cimag), COMPLEX z) { return IM(z); }
MODEL(COMPLEX, F(conj), COMPLEX z) { return MAKE(RE(z), -IM(z)); }

/// Opens the formula for a function of `z`, which other formulas call as `name_of`.
#define FORMULA(name)                                                                                                  \
  static COMPLEX F(name##_of)(COMPLEX z);                                                                              \
  MODEL(COMPLEX, F(name), COMPLEX z) { return F(grafted)(CALL(name)(F(constant)(z)), F(name##_of)(z)); }               \
  static COMPLEX F(name##_of)(COMPLEX z)

FORMULA(cproj) { return z; }
FORMULA(cexp) { return F(polar)(CALL(exp)(RE(z)), IM(z)); }
FORMULA(clog) { return MAKE(CALL(log)(CALL(hypot)(RE(z), IM(z))), CALL(atan2)(IM(z), RE(z))); }
FORMULA(csqrt) { return F(polar)(CALL(sqrt)(CALL(hypot)(RE(z), IM(z))), CALL(atan2)(IM(z), RE(z)) / 2); }
FORMULA(csinh) { return MAKE(CALL(sinh)(RE(z)) * CALL(cos)(IM(z)), CALL(cosh)(RE(z)) * CALL(sin)(IM(z))); }
FORMULA(ccosh) { return MAKE(CALL(cosh)(RE(z)) * CALL(cos)(IM(z)), CALL(sinh)(RE(z)) * CALL(sin)(IM(z))); }
FORMULA(csin) { return F(overI)(F(csinh_of)(F(timesI)(z))); }
FORMULA(ccos) { return F(ccosh_of)(F(timesI)(z)); }

// tanh z = ±(2 / (1 + exp(∓2z)) - 1), with the sign that keeps the exponential small.
FORMULA(ctanh) {
  const REAL twice = RE(z) < 0 ? -2 : 2;
  const COMPLEX small = F(cexp_of)(MAKE(-twice * RE(z), -twice * IM(z)));
  return F(quotient)(MAKE(twice, 0), MAKE(1 + RE(small), IM(small)));
}
FORMULA(ctan) { return F(overI)(F(ctanh_of)(F(timesI)(z))); }

// These are on the right side of each cut, by the sign of zero (Kahan, "Branch cuts for complex elementary functions").
FORMULA(casin) {
  const COMPLEX below = F(csqrt_of)(MAKE(1 - RE(z), -IM(z))), above = F(csqrt_of)(MAKE(1 + RE(z), IM(z)));
  return MAKE(CALL(atan2)(RE(z), RE(F(product)(below, above))),
              CALL(asinh)(RE(below) * IM(above) - IM(below) * RE(above)));
}
FORMULA(cacos) { return -F(casin_of)(z); }
FORMULA(casinh) { return F(timesI)(F(casin_of)(F(overI)(z))); }
FORMULA(cacosh) {
  const COMPLEX below = F(csqrt_of)(MAKE(RE(z) - 1, IM(z))), above = F(csqrt_of)(MAKE(RE(z) + 1, IM(z)));
  return MAKE(CALL(asinh)(RE(below) * RE(above) + IM(below) * IM(above)), 2 * CALL(atan2)(IM(below), RE(above)));
}
FORMULA(catanh) {
  const COMPLEX twice = F(clog_of)(MAKE(1 + RE(z), IM(z))) - F(clog_of)(MAKE(1 - RE(z), -IM(z)));
  return MAKE(RE(twice) / 2, IM(twice) / 2);
}
FORMULA(catan) { return F(overI)(F(catanh_of)(F(timesI)(z))); }

/// The logarithm is of no use at 0. There the derivatives of orders below the exponent are 0, and those above it are
/// infinite unless it is whole.
static COMPLEX F(powerOfZero)(COMPLEX z, COMPLEX w) {
  const REAL exponent = detach(RE(w));
  if (IM(w) != 0 || exponent != CALL(floor)(exponent) || exponent > 7) {
    const REAL steep = CALL(pow)(RE(z), exponent) + CALL(pow)(IM(z), exponent);
    return MAKE(steep, steep);
  }
  const int bits = (int)exponent;
  const COMPLEX square = F(product)(z, z), low = F(product)(bits & 1 ? z : 1, bits & 2 ? square : 1);
  return bits & 4 ? F(product)(low, F(product)(square, square)) : low;
}

static COMPLEX F(cpow_of)(COMPLEX z, COMPLEX w) {
  if (z == 0 && (w == 1 || RE(w) > 1)) return F(powerOfZero)(z, w);
  return F(cexp_of)(F(product)(w, F(clog_of)(z)));
}

MODEL(COMPLEX, F(cpow), COMPLEX z, COMPLEX w) {
  return F(grafted)(CALL(cpow)(F(constant)(z), F(constant)(w)), F(cpow_of)(z, w));
}

#undef REAL
#undef SUFFIX
#undef MODE
