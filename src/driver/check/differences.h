#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace irxc::check {

/// A function's value, and the size of the terms that were summed for it, which sets its rounding error.
struct Sample {
  double value = 0;
  double magnitude = 0;
};

struct Slope {
  double value = 0;
  /// How far rounding alone may have moved it.
  double noise = 0;
  /// How far it moved when the step was halved.
  double drift = 0;
  /// The one-sided slopes, which at a kink do not approach each other as the step shrinks.
  double left = 0;
  double right = 0;
  bool isKink = false;
};

/// The slope of `function`, which takes an offset from `at`, by central differences with one step of Richardson's
/// extrapolation. Steps shrink while that helps. `precision` is the relative error of a sample.
Slope finiteDifference(llvm::function_ref<Sample(double)> function, Sample center, double at, double precision);

} // namespace irxc::check
