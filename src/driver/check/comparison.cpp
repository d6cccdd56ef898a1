#include "driver/check/comparison.h"

#include <llvm/ADT/StringExtras.h>

#include <cfloat>
#include <cmath>

namespace irxc::check {
namespace {

using Use = Generated::Part::Use;
using enum Request::Kind;

/// One float among the inputs or the outputs.
struct Coordinate {
  unsigned variable = 0;
  std::size_t number = 0;
  /// An output's part in the sum, or an input's in the direction.
  double weight = 1;
};

class Comparer {
public:
  Comparer(const Jit &jit, const Subject &subject, const Point &point, const CheckOptions &options)
      : jit(jit), subject(subject), point(point), options(options), inputs(floatsOf(subject.inputs, "direction ")),
        outputs(floatsOf(subject.outputs, "weight ")) {}

  std::vector<Comparison> run() {
    const Call base = callSeeded();
    const std::string sum = outputs.size() == 1 ? nameOf(outputs.front()) : "a weighted sum of the outputs";
    if (!std::isfinite(sumOf(base).value)) fail(sum + " is not finite");
    if (inputs.empty()) fail("its inputs are empty");

    std::vector<Comparison> comparisons;
    if (subject.kind != Hessian)
      comparisons.push_back(tabulate(
          "derivatives of " + sum, [&](const Point &at) { return sumAt(at); },
          [&](std::size_t input) { return firstDerivative(base, input); }, precision()));
    if (subject.kind == Hessian || subject.kind == Hvp)
      comparisons.push_back(tabulate(
          "the Hessian of " + sum + " times a vector", [&](const Point &at) { return slopeAlongDirection(at); },
          [&](std::size_t input) { return secondDerivative(base, input); }, std::pow(precision(), 2.0 / 3)));
    return comparisons;
  }

private:
  [[noreturn]] void fail(const std::string &why) const {
    throw Error(subject.location, "cannot check '" + subject.name + "'" + describeSizes(subject, point) + ": " + why +
                                      "; choose other values with --at");
  }

  std::vector<Coordinate> floatsOf(llvm::ArrayRef<unsigned> variables, const std::string &purpose) const {
    std::vector<Coordinate> floats;
    for (const unsigned index : variables)
      for (std::size_t number = 0; number < point.numbers[index].size(); ++number)
        if (const Variable &variable = subject.variables[index]; variable.field(number).isFloat())
          floats.push_back({index, number, randomNumber(options.seed, purpose + variable.name, number)});
    if (floats.size() == 1) floats.front().weight = 1;
    return floats;
  }

  std::string nameOf(unsigned index, std::size_t element) const {
    const Variable &variable = subject.variables[index];
    if (!variable.parent) return variable.name;
    const std::size_t length = lengthOf(subject, point, index);
    return nameOf(*variable.parent, element / length) + variable.suffix +
           (variable.rank == 0 && variable.unit == 1 ? "" : "[" + std::to_string(element % length) + "]");
  }

  std::string nameOf(const Coordinate &at) const {
    const Variable &variable = subject.variables[at.variable];
    return nameOf(at.variable, at.number / variable.fields.size()) + variable.field(at.number).suffix;
  }

  double precision() const {
    auto isSingle = [&](const Coordinate &at) {
      return subject.variables[at.variable].field(at.number).bytes == sizeof(float);
    };
    return llvm::any_of(inputs, isSingle) || llvm::any_of(outputs, isSingle) ? FLT_EPSILON : DBL_EPSILON;
  }

  /// Each direction is seeded with its own multiple, so that the mean is wrong if they are mixed up.
  double read(const Call &call, Use use, const Coordinate &at) const {
    const unsigned lanes = use == Use::Value ? 1 : subject.width;
    double sum = 0;
    for (unsigned lane = 0; lane < lanes; ++lane)
      sum += call.after.at({use, at.variable, lane})[at.number] / (lane + 1);
    return sum / lanes;
  }

  Call callSeeded(Use use, llvm::ArrayRef<Coordinate> seeds) const {
    Slots seeded;
    for (const Coordinate &seed : seeds)
      for (unsigned lane = 0; lane < subject.width; ++lane) {
        Numbers &numbers = seeded[{use, seed.variable, lane}];
        numbers.resize(point.numbers[seed.variable].size());
        numbers[seed.number] = seed.weight * (lane + 1);
      }
    Call call = callWith(jit, subject, subject.function, point, seeded);
    if (!call.failure.empty()) fail("the function " + call.failure);
    return call;
  }

  Call callSeeded() const {
    if (subject.kind == Hvp) return callSeeded(Use::Direction, inputs);
    return callSeeded(Use::Derivative, subject.kind == Vjp ? outputs : std::vector<Coordinate>());
  }

  Sample sumOf(const Call &call, Use use = Use::Value) const {
    Sample sum;
    for (const Coordinate &output : outputs) {
      const double term = output.weight * read(call, use, output);
      sum.value += term;
      sum.magnitude += std::abs(term);
    }
    return sum;
  }

  /// A step may leave the function's domain; a smaller one is then tried.
  Sample sumAt(const Point &at) const {
    const Call call = callWith(jit, subject, subject.original, at);
    return call.failure.empty() ? sumOf(call) : Sample{NAN, NAN};
  }

  Sample slopeAlongDirection(const Point &at) const {
    const double step = std::cbrt(precision());
    auto moved = [&](double distance) {
      Point there = at;
      for (const Coordinate &input : inputs) there.numbers[input.variable][input.number] += distance * input.weight;
      return sumAt(there);
    };
    const Sample ahead = moved(step);
    const double slope = (ahead.value - moved(-step).value) / (2 * step);
    return {slope, ahead.magnitude + std::abs(slope)};
  }

  /// The sum of a column of the matrix, weighted by `rows`.
  double weighColumn(const Call &call, llvm::ArrayRef<Coordinate> rows, std::size_t column) const {
    const Numbers &matrix = call.after.at({Use::Matrix, subject.matrix});
    const bool byRows = subject.layout == Request::Layout::Row;
    double sum = 0;
    for (const auto [row, at] : llvm::enumerate(rows))
      sum += at.weight * matrix[byRows ? row * inputs.size() + column : column * rows.size() + row];
    return sum;
  }

  double firstDerivative(const Call &base, std::size_t index) const {
    const Coordinate &input = inputs[index];
    if (subject.kind == Jacobian) return weighColumn(base, outputs, index);
    if (subject.kind != Jvp) return read(base, Use::Derivative, input);
    return sumOf(callSeeded(Use::Derivative, Coordinate{input.variable, input.number}), Use::Derivative).value;
  }

  double secondDerivative(const Call &base, std::size_t index) const {
    return subject.kind == Hessian ? weighColumn(base, inputs, index) : read(base, Use::Product, inputs[index]);
  }

  Comparison tabulate(const std::string &title, llvm::function_ref<Sample(const Point &)> function,
                      llvm::function_ref<double(std::size_t)> derivative, double samplePrecision) const {
    constexpr std::size_t mostRows = 100;
    Comparison comparison = {.title = title, .inputCount = inputs.size()};
    const Sample center = function(point);
    for (const std::size_t index : spreadOverInputs(mostRows)) {
      const Coordinate &input = inputs[index];
      const double value = point.numbers[input.variable][input.number];
      auto along = [&](double offset) {
        Point moved = point;
        moved.numbers[input.variable][input.number] += offset;
        return function(moved);
      };
      comparison.rows.push_back(
          {nameOf(input), value, derivative(index), finiteDifference(along, center, value, samplePrecision)});
    }
    judge(comparison.rows, options.tolerance.value_or(2 * std::pow(samplePrecision, 0.4)));
    return comparison;
  }

  /// About `count` of the inputs, with the first and last of each variable among them.
  std::vector<std::size_t> spreadOverInputs(std::size_t count) const {
    std::vector<std::size_t> chosen;
    const double share = static_cast<double>(count) / static_cast<double>(inputs.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      auto endsAt = [&](std::size_t other) {
        return other >= inputs.size() || inputs[other].variable != inputs[index].variable;
      };
      if (endsAt(index - 1) || endsAt(index + 1) || randomNumber(options.seed, "row", index) <= 0.1 + 0.8 * share)
        chosen.push_back(index);
    }
    return chosen;
  }

  static void judge(std::vector<Row> &rows, double tolerance) {
    // Cancellation inside the function leaves errors that its value does not show, in proportion to its other slopes.
    constexpr double shareOfLargest = 1e-3;
    constexpr double mostDrift = 100;
    double largest = 0;
    for (const Row &row : rows)
      if (std::isfinite(row.difference.value) && !row.difference.isKink)
        largest = std::max(largest, std::abs(row.difference.value));
    for (Row &row : rows) {
      const Slope &slope = row.difference;
      const double gap = std::abs(row.derivative - slope.value);
      const double allowed = tolerance * (std::abs(slope.value) + shareOfLargest * largest);
      row.error = gap == 0 ? 0 : gap / std::max(std::abs(row.derivative), std::abs(slope.value));
      row.agrees = std::isfinite(gap) && gap <= allowed + slope.noise + std::min(slope.drift, mostDrift * allowed);
    }
  }

  const Jit &jit;
  const Subject &subject;
  const Point &point;
  const CheckOptions &options;
  std::vector<Coordinate> inputs;
  std::vector<Coordinate> outputs;
};

} // namespace

std::vector<Comparison> compare(const Jit &jit, const Subject &subject, const Point &point,
                                const CheckOptions &options) {
  return Comparer(jit, subject, point, options).run();
}

} // namespace irxc::check
