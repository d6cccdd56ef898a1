#include "driver/check/differences.h"

#include <algorithm>
#include <cmath>

namespace irxc::check {
namespace {

Slope withStep(llvm::function_ref<Sample(double)> function, Sample center, double step, double precision) {
  double magnitude = center.magnitude;
  auto oneSided = [&](double offset) {
    const Sample sample = function(offset);
    magnitude = std::max(magnitude, sample.magnitude);
    return (sample.value - center.value) / offset;
  };
  const double farLeft = oneSided(-step);
  const double farRight = oneSided(step);
  Slope slope = {.left = oneSided(-step / 2), .right = oneSided(step / 2)};
  const double far = (farLeft + farRight) / 2;
  const double near = (slope.left + slope.right) / 2;
  slope.value = (4 * near - far) / 3;
  slope.drift = std::abs(near - far);
  // A sample has been rounded many times over.
  constexpr double roundings = 8;
  slope.noise = roundings * precision * magnitude / step;
  // Where the function is smooth, the gap halves with the step.
  const double gap = std::abs(slope.right - slope.left);
  slope.isKink = gap > 0.75 * std::abs(farRight - farLeft) && gap > roundings * slope.noise;
  return slope;
}

} // namespace

Slope finiteDifference(llvm::function_ref<Sample(double)> function, Sample center, double at, double precision) {
  constexpr int mostTries = 12;
  constexpr double shrinking = 16;
  // Adding a power of two is exact in most cases.
  double step = std::exp2(std::ceil(std::log2(std::cbrt(precision) * std::max(std::abs(at), 1.0))));
  Slope best = withStep(function, center, step, precision);
  for (int tries = 1; tries < mostTries && !(best.drift <= best.noise); ++tries) {
    step /= shrinking;
    // A step that is lost in rounding would show a jump as flat, with noise enough for any derivative.
    if (step < shrinking * precision * std::abs(at)) break;
    const Slope next = withStep(function, center, step, precision);
    if (!std::isfinite(best.value) || next.drift + next.noise < best.drift + best.noise) best = next;
    if (next.drift <= next.noise) break;
  }
  return best;
}

} // namespace irxc::check
