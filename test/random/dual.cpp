#include "dual.h"

#include <cmath>
#include <numbers>

namespace oracle {

Observations observations;

namespace {

constexpr long mostOperations = 5'000'000;
long operations = 0;
/// A sort in a nest of loops does no arithmetic, but can keep the oracle busy for hours.
constexpr long mostComparisons = 1'000'000'000;
long comparisons = 0;

constexpr double largest = 1e12;
/// Formulas for a slope may differ by a rounding error of 1 even where the slope is tiny, as in 1 - tanh^2.
constexpr double leastSlopeScale = 1e-3;

Dual checked(Dual number) {
  if (++operations > mostOperations) stop();
  if (std::fabs(number.value) < largest && number.slopeScale < largest) return number;
  // The program must stay well defined to its end, and a NaN may become an index.
  observations.unusable = true;
  return 0;
}

Dual chain(Dual inner, double value, double slope, double curve) {
  Dual result = value;
  result.first = slope * inner.first;
  result.second = slope * inner.second;
  result.both = (slope * inner.both) + (curve * inner.first * inner.second);
  result.slopeScale = (std::fabs(slope) + leastSlopeScale) * inner.slopeScale;
  result.curveScale = ((std::fabs(slope) + leastSlopeScale) * inner.curveScale) +
                      ((std::fabs(curve) + leastSlopeScale) * inner.slopeScale * inner.slopeScale);
  return checked(result);
}

/// For a formula that has a function's derivatives, but not its rounding.
Dual withValue(Dual formula, double value) {
  formula.value = value;
  return formula;
}

void noteKink(double left, double right) { observations.nearKink |= std::fabs(left - right) < 1e-4; }

} // namespace

Dual::operator int() const { return static_cast<int>(floor(*this).value); }

NarrowDual::NarrowDual(Dual number) : wide(withValue(number, static_cast<float>(number.value))) {
  observations.narrowed = true;
}

Dual operator+(Dual left, Dual right) {
  left.value += right.value;
  left.first += right.first;
  left.second += right.second;
  left.both += right.both;
  left.slopeScale += right.slopeScale;
  left.curveScale += right.curveScale;
  return checked(left);
}

Dual operator*(Dual left, Dual right) {
  Dual result = left.value * right.value;
  result.first = (left.first * right.value) + (left.value * right.first);
  result.second = (left.second * right.value) + (left.value * right.second);
  result.both =
      (left.both * right.value) + (left.value * right.both) + (left.first * right.second) + (left.second * right.first);
  const double leftSize = std::fabs(left.value) + leastSlopeScale;
  const double rightSize = std::fabs(right.value) + leastSlopeScale;
  result.slopeScale = (left.slopeScale * rightSize) + (leftSize * right.slopeScale);
  result.curveScale =
      (left.curveScale * rightSize) + (leftSize * right.curveScale) + (2 * left.slopeScale * right.slopeScale);
  return checked(result);
}

Dual operator/(Dual left, Dual right) {
  const double inverse = 1 / right.value;
  const Dual reciprocal = chain(right, inverse, -inverse * inverse, 2 * inverse * inverse * inverse);
  return withValue(left * reciprocal, left.value / right.value);
}

Dual operator-(Dual number) { return chain(number, -number.value, -1, 0); }
Dual operator-(Dual left, Dual right) { return left + -right; }
Dual &operator+=(Dual &left, Dual right) { return left = left + right; }
Dual &operator-=(Dual &left, Dual right) { return left = left - right; }
Dual &operator*=(Dual &left, Dual right) { return left = left * right; }

bool operator<(Dual left, Dual right) {
  if (++comparisons > mostComparisons) stop();
  noteKink(left.value, right.value);
  return left.value < right.value;
}

bool operator>(Dual left, Dual right) { return right < left; }
bool operator!=(Dual left, Dual right) { return left < right || right < left; }
bool operator==(Dual left, Dual right) { return !(left != right); }

Dual sin(Dual number) { return chain(number, std::sin(number.value), std::cos(number.value), -std::sin(number.value)); }

Dual cos(Dual number) {
  return chain(number, std::cos(number.value), -std::sin(number.value), -std::cos(number.value));
}

Dual tanh(Dual number) {
  const double value = std::tanh(number.value);
  const double slope = 1 - (value * value);
  return chain(number, value, slope, -2 * value * slope);
}

Dual exp(Dual number) {
  const double value = std::exp(number.value);
  return chain(number, value, value, value);
}

Dual log(Dual number) {
  return chain(number, std::log(number.value), 1 / number.value, -1 / (number.value * number.value));
}

Dual sqrt(Dual number) {
  const double root = std::sqrt(number.value);
  return chain(number, root, 0.5 / root, -0.25 / (root * number.value));
}

Dual atan(Dual number) {
  const double slope = 1 / (1 + (number.value * number.value));
  return chain(number, std::atan(number.value), slope, -2 * number.value * slope * slope);
}

Dual erf(Dual number) {
  const double slope = 2 * std::numbers::inv_sqrtpi * std::exp(-number.value * number.value);
  return chain(number, std::erf(number.value), slope, -2 * number.value * slope);
}

Dual fabs(Dual number) {
  noteKink(number.value, 0);
  return chain(number, std::fabs(number.value), number.value == 0 ? 0 : std::copysign(1, number.value), 0);
}

Dual floor(Dual number) {
  noteKink(number.value, std::round(number.value));
  return std::floor(number.value);
}

Dual pow(Dual base, Dual exponent) {
  return withValue(exp(exponent * log(base)), std::pow(base.value, exponent.value));
}

Dual hypot(Dual left, Dual right) {
  return withValue(sqrt((left * left) + (right * right)), std::hypot(left.value, right.value));
}

Dual atan2(Dual up, Dual across) { return withValue(atan(up / across), std::atan2(up.value, across.value)); }

Dual fma(Dual left, Dual right, Dual addend) {
  return withValue((left * right) + addend, std::fma(left.value, right.value, addend.value));
}

Dual fmax(Dual left, Dual right) {
  const bool differ =
      left.first != right.first || left.both != right.both || std::signbit(left.value) != std::signbit(right.value);
  observations.unusable |= left.value == right.value && differ;
  return left < right ? right : left;
}

Dual fmin(Dual left, Dual right) { return -fmax(-left, -right); }

} // namespace oracle
