// REAL is the type, SUFFIX its letter in libm's names, and CODE its letter in C++'s symbols.

#define F(name) PASTE(name, SUFFIX)
#define CALL(name) F(__builtin_##name)

/// Opens the model of `symbol`, which calls the library's own body as `F(name)`.
#define AMENDED(result, name, symbol, ...)                                                                             \
  result F(name)(__VA_ARGS__) __asm__(symbol);                                                                         \
  result F(amended_##name)(__VA_ARGS__) __asm__("irxc.model." symbol);                                                 \
  result F(amended_##name)(__VA_ARGS__)

AMENDED(REAL, lerp, "_ZSt4lerp" CODE CODE CODE, REAL a, REAL b, REAL t) {
  return graft(F(lerp)(a, b, t), a + t * (b - a));
}

AMENDED(REAL, legendre, "_ZNSt8__detail17__poly_legendre_pI" CODE "EET_jS1_", unsigned degree, REAL x) {
  const REAL value = F(legendre)(degree, x);
  if (x != 1 && x != -1) return value;
  REAL previous = 0, current = 1;
  for (unsigned k = 0; k < degree; ++k) {
    const REAL next = ((2 * (REAL)k + 1) * x * current - k * previous) / (k + 1);
    previous = current;
    current = next;
  }
  return graft(value, current);
}

AMENDED(REAL, laguerre, "_ZNSt8__detail15__poly_laguerreIj" CODE "EET0_jT_S1_", unsigned degree, unsigned order,
        REAL x) {
  const REAL value = F(laguerre)(degree, order, x);
  if (x != 0) return value;
  REAL term = detach(value), sum = 0;
  for (unsigned k = 0; k < degree; ++k) sum += term *= -x * (degree - k) / ((k + 1) * ((REAL)order + k + 1));
  return graft(value, sum);
}

/// `value`, with the derivatives at 0 of `scale` (x/2)^`power` / Γ(`order` + 1) (1 ± (x/2)² / (`order` + 1) + ...).
static REAL F(besselAtZero)(REAL value, REAL x, REAL scale, REAL power, REAL order, REAL sign) {
  if (x != 0) return value;
  enum { Terms = 4 };
  REAL series = 1;
  for (int k = Terms; k > 0; --k) series = 1 + sign * x * x / (4 * k * (order + k)) * series;
  return graft(value, scale * CALL(pow)(x / 2, power) / CALL(tgamma)(order + 1) * series);
}

AMENDED(REAL, besselJ, "_ZNSt8__detail14__cyl_bessel_jI" CODE "EET_S1_S1_", REAL order, REAL x) {
  return F(besselAtZero)(F(besselJ)(order, x), x, 1, detach(order), detach(order), -1);
}

AMENDED(REAL, besselI, "_ZNSt8__detail14__cyl_bessel_iI" CODE "EET_S1_S1_", REAL order, REAL x) {
  return F(besselAtZero)(F(besselI)(order, x), x, 1, detach(order), detach(order), 1);
}

AMENDED(REAL, sphericalBessel, "_ZNSt8__detail12__sph_besselI" CODE "EET_jS1_", unsigned order, REAL x) {
  const REAL halfRootOfPi = 0.886226925452758013649L;
  return F(besselAtZero)(F(sphericalBessel)(order, x), x, halfRootOfPi, order, order + (REAL)0.5, -1);
}

typedef struct {
  REAL real, imaginary;
} F(Complex);

REAL _Complex F(complexPower)(REAL _Complex z, REAL _Complex w) __asm__("irxc.model." QUOTE(F(cpow)));

AMENDED(F(Complex), realPower, "_ZSt3powI" CODE "ESt7complexIT_ERKS2_RKS1_", const F(Complex) * z, const REAL *power) {
  const F(Complex) value = F(realPower)(z, power);
  if (z->imaginary != 0 || z->real < 0) return value;
  const REAL _Complex formula = F(complexPower)(__builtin_complex(z->real, z->imaginary), *power);
  return (F(Complex)){graft(value.real, __real__(formula)), graft(value.imaginary, __imag__(formula))};
}

#undef REAL
#undef SUFFIX
#undef CODE
