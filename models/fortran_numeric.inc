// REAL is the type, KIND its kind, SUFFIX its letter in libm's names, and LETTER that of its complex type in BLAS's.

#define K(name) PASTE(name, KIND)
#define CALL(name) PASTE(__builtin_##name, SUFFIX)
#define COMPLEX REAL _Complex

[[gnu::always_inline]] static inline REAL K(sumOfSquares)(const Descriptor *array, Split split, Index line, REAL unit) {
  REAL sum = 0;
  for (Index index = 0; index < split.extent; ++index) {
    const REAL value = *(const REAL *)elementAt(array, positionIn(split, line, index)) / unit;
    sum += value * value;
  }
  return sum;
}

/// Scaled where the squares would overflow or vanish. At zero its slope is 0.
[[gnu::always_inline]] static inline REAL K(norm)(const Descriptor *array, Split split, Index line) {
  REAL largest = 0;
  for (Index index = 0; index < split.extent; ++index) {
    const REAL size = CALL(fabs)(detach(*(const REAL *)elementAt(array, positionIn(split, line, index))));
    if (size > largest || size != size) largest = size;
  }
  if (isModerateNorm(largest)) return CALL(sqrt)(K(sumOfSquares)(array, split, line, 1));
  if (largest == 0 || !__builtin_isfinite(largest)) return K(sumOfSquares)(array, split, line, 1);
  return largest * CALL(sqrt)(K(sumOfSquares)(array, split, line, largest));
}

[[gnu::always_inline]] static inline REAL K(reduce)(enum Reduction reduction, const Descriptor *array,
                                                    const Descriptor *mask, Split split, Index line) {
  if (reduction == Norm) return K(norm)(array, split, line);
  const REAL largest = KIND == 4 ? __FLT_MAX__ : __DBL_MAX__;
  REAL result = reduction == Product ? 1 : reduction == Maximum ? -largest : reduction == Minimum ? largest : 0;
  bool isFirst = true;
  for (Index index = 0; index < split.extent; ++index) {
    if (!isChosen(mask, positionIn(split, line, index))) continue;
    const REAL value = *(const REAL *)elementAt(array, positionIn(split, line, index));
    if (reduction == Sum)
      result += value;
    else if (reduction == Product)
      result *= value;
    else if (isFirst || result != result || (reduction == Maximum ? value > result : value < result))
      result = value;
    isFirst = false;
  }
  return result;
}

[[gnu::always_inline]] static inline COMPLEX K(reduceComplex)(enum Reduction reduction, const Descriptor *array,
                                                              const Descriptor *mask, Split split, Index line) {
  COMPLEX result = reduction == Product;
  for (Index index = 0; index < split.extent; ++index) {
    if (!isChosen(mask, positionIn(split, line, index))) continue;
    const COMPLEX value = *(const COMPLEX *)elementAt(array, positionIn(split, line, index));
    result = reduction == Sum ? result + value : result * value;
  }
  return result;
}

// The library compensates its sums and scales its norms, so the value is its own.
#define REDUCTION(name, reduction)                                                                                     \
  VALUE_OF(REAL, K(_FortranA##name), const Descriptor *, const char *, int, int, const Descriptor *);                  \
  RUNTIME(REAL, K(name), const Descriptor *array, const char *file, int line, int dimension, const Descriptor *mask) { \
    const REAL surrogate = K(reduce)(reduction, array, mask, whole(array), 0);                                         \
    return graft(K(value__FortranA##name)(array, file, line, dimension, mask), surrogate);                             \
  }

REDUCTION(SumReal, Sum)
REDUCTION(ProductReal, Product)
REDUCTION(MaxvalReal, Maximum)
REDUCTION(MinvalReal, Minimum)

VALUE_OF(REAL, K(_FortranANorm2_), const Descriptor *, const char *, int, int);
RUNTIME(REAL, K(Norm2_), const Descriptor *array, const char *file, int line, int dimension) {
  const REAL surrogate = K(reduce)(Norm, array, nullptr, whole(array), 0);
  return graft(K(value__FortranANorm2_)(array, file, line, dimension), surrogate);
}

RUNTIME(void, K(CppSumComplex), COMPLEX *result, const Descriptor *array, const char *, int, int,
        const Descriptor *mask) {
  *result = K(reduceComplex)(Sum, array, mask, whole(array), 0);
}

RUNTIME(void, K(CppProductComplex), COMPLEX *result, const Descriptor *array, const char *, int, int,
        const Descriptor *mask) {
  *result = K(reduceComplex)(Product, array, mask, whole(array), 0);
}

#define FOLD(name, Operand, pass)                                                                                      \
  RUNTIME(REAL, PASTE(K(ReduceReal), name), const Descriptor *array, REAL (*combine)(Operand, Operand), const char *,  \
          int, int, const Descriptor *mask, const REAL *identity) {                                                    \
    REAL result = identity ? *identity : 0;                                                                            \
    bool isFirst = true;                                                                                               \
    for (Index position = 0; position < countOf(array); ++position) {                                                  \
      if (!isChosen(mask, position)) continue;                                                                         \
      const REAL value = *(const REAL *)elementAt(array, position);                                                    \
      result = isFirst ? value : combine(pass result, pass value);                                                     \
      isFirst = false;                                                                                                 \
    }                                                                                                                  \
    require(identity || !isFirst, "REDUCE of no elements has no IDENTITY");                                            \
    return result;                                                                                                     \
  }

FOLD(Ref, const REAL *, &)
FOLD(Value, REAL, )

/// The other side of a dot product may be of a narrower type.
static COMPLEX K(factorAt)(const Descriptor *vector, Index index) {
  const char *element = vector->base + index * vector->dim[0].stride;
  if (vector->type == (KIND == 4 ? TypeReal4 : TypeReal8)) return *(const REAL *)element;
  if (vector->type == TypeReal4) return *(const float *)element;
  if (vector->type == (KIND == 4 ? TypeComplex4 : TypeComplex8)) return *(const COMPLEX *)element;
  if (vector->type == TypeComplex4) return *(const float _Complex *)element;
  return integerAt(vector, index);
}

RUNTIME(REAL, K(DotProductReal), const Descriptor *left, const Descriptor *right) {
  require(left->dim[0].extent == right->dim[0].extent, "the arguments of DOT_PRODUCT differ in size");
  double sum = 0;
  for (Index index = 0; index < left->dim[0].extent; ++index)
    sum += (double)__real__ K(factorAt)(left, index) * __real__ K(factorAt)(right, index);
  return (REAL)sum;
}

RUNTIME(void, K(CppDotProductComplex), COMPLEX *result, const Descriptor *left, const Descriptor *right) {
  require(left->dim[0].extent == right->dim[0].extent, "the arguments of DOT_PRODUCT differ in size");
  COMPLEX sum = 0;
  for (Index index = 0; index < left->dim[0].extent; ++index)
    sum += ~K(factorAt)(left, index) * K(factorAt)(right, index);
  *result = sum;
}

RUNTIME(REAL, K(ModReal), REAL x, REAL y) {
  require(y != 0, "MOD with P==0");
  return CALL(fmod)(x, y);
}

RUNTIME(REAL, K(ModuloReal), REAL x, REAL y) {
  require(y != 0, "MODULO with P==0");
  const REAL rest = CALL(fmod)(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

RUNTIME(REAL, K(Scale), REAL x, int64_t power) { return CALL(ldexp)(x, clampedPower(power)); }

RUNTIME(REAL, K(SetExponent), REAL x, int64_t power) {
  int exponent;
  CALL(frexp)(detach(x), &exponent);
  return CALL(ldexp)(x, clampedPower(power - exponent));
}

RUNTIME(REAL, K(Fraction), REAL x) { return K(model__FortranASetExponent)(x, 0); }

VALUE_OF(REAL, K(_FortranARRSpacing), REAL);
RUNTIME(REAL, K(RRSpacing), REAL x) {
  const int digits = KIND == 4 ? __FLT_MANT_DIG__ : __DBL_MANT_DIG__;
  return graft(K(value__FortranARRSpacing)(x), CALL(fabs)(K(model__FortranASetExponent)(x, digits)));
}

VALUE_OF(REAL, K(_FortranANearest), REAL, bool);
RUNTIME(REAL, K(Nearest), REAL x, bool upward) { return graft(K(value__FortranANearest)(x, upward), x); }

VALUE_OF(REAL, K(_FortranAErfcScaled), REAL);
RUNTIME(REAL, K(ErfcScaled), REAL x) {
  // Laplace's continued fraction takes over before the product would overflow.
  REAL tail = x;
  for (int k = 40; x > 4 && k > 0; --k) tail = x + (REAL)k / 2 / tail;
  const REAL surrogate = x > 4 ? (REAL)0.56418958354775628695 / tail : CALL(exp)(x * x) * CALL(erfc)(x);
  return graft(K(value__FortranAErfcScaled)(x), surrogate);
}

#define BESSEL(name, function)                                                                                         \
  REAL PASTE(function, SUFFIX)(int order, REAL x);                                                                     \
  RUNTIME(void, K(name), Descriptor *result, int first, int last, REAL x) {                                            \
    establish(result, KIND == 4 ? TypeReal4 : TypeReal8, sizeof(REAL), 1);                                             \
    setBounds(result, 0, 1, last - first + 1);                                                                         \
    allocate(result);                                                                                                  \
    for (int order = first; order <= last; ++order)                                                                    \
      ((REAL *)result->base)[order - first] = PASTE(function, SUFFIX)(order, x);                                       \
  }

BESSEL(BesselJn_, jn)
BESSEL(BesselYn_, yn)

#define POWER(name, Number, Exponent)                                                                                  \
  RUNTIME(Number, name, Number base, Exponent exponent) {                                                              \
    Number result = 1;                                                                                                 \
    for (uint64_t rest = exponent < 0 ? -(uint64_t)exponent : (uint64_t)exponent; rest != 0; rest >>= 1) {             \
      if (rest & 1) result *= base;                                                                                    \
      if (rest > 1) base *= base;                                                                                      \
    }                                                                                                                  \
    return exponent < 0 ? 1 / result : result;                                                                         \
  }

POWER(PASTE(K(FPow), i), REAL, int32_t)
POWER(PASTE(K(FPow), k), REAL, int64_t)
POWER(PASTE(LETTER, powi), COMPLEX, int32_t)
POWER(PASTE(LETTER, powk), COMPLEX, int64_t)

#undef REAL
#undef KIND
#undef SUFFIX
#undef LETTER
