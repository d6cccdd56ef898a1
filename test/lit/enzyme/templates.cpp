// RUN: irxc %s -o %t.o --no-stages -- -I%S/../requests/Inputs && %cxx %t.o -o %t && %t
#include "expect.h"

#include <utility>
#include <vector>

namespace enzyme {
int enzyme_dup, enzyme_const, enzyme_out;
}
using namespace enzyme;

template <typename Result, typename... Arguments> Result __enzyme_autodiff(void *, Arguments...);
template <typename Result, typename... Arguments> Result __enzyme_fwddiff(Arguments...);
double __enzyme_autodiff_variadic(...);

template <typename Result, typename Function, typename... Arguments>
Result gradient(Function &&function, Arguments &&...arguments) {
  return __enzyme_autodiff<Result>(reinterpret_cast<void *>(function), std::forward<Arguments>(arguments)...);
}

template <typename T> T cube(T x) { return x * x * x; }
double product(double x, double y) { return x * y; }

struct Model {
  virtual ~Model() = default;
  virtual double at(double x) const = 0;
};

struct Line : Model {
  double slope = 0;
  double at(double x) const override { return slope * x; }
};

double evaluate(const Model &model, double x) { return model.at(x); }
template <typename Callable> double invoke(Callable callable, double x) { return callable(x); }

double energy(const std::vector<double> &x) {
  double sum = 0;
  for (double each : x) sum += each * each;
  return sum;
}

double checked(double x) {
  if (x < 0) throw 7;
  return x * x;
}

double noise(double x) { return 100 * x; }
void *__enzyme_inactivefn_noise = reinterpret_cast<void *>(noise);
double noisy(double x) { return x * x + noise(x); }

double times(double x, int n) { return x * n; }

int main() {
  EXPECT(__enzyme_autodiff<double>((void *)times, 1.0, static_cast<unsigned char>(200)), 200);
  EXPECT(__enzyme_autodiff<float>((void *)cube<float>, 2.0f), 12);
  EXPECT(__enzyme_fwddiff<double>(cube<double>, 2.0, 0.5), 6);
  EXPECT(gradient<double>(product, enzyme_const, 2.0, enzyme_out, 5.0), 2);
  auto [d_x, d_y] = gradient<std::pair<double, double>>(&product, 2.0, 5.0);
  EXPECT(d_x, 5), EXPECT(d_y, 2);
  EXPECT(gradient<double>(+[](double x) { return 3 * x * x; }, 2.0), 12);
  auto twice = [](double x) { return 2 * x; };
  EXPECT(__enzyme_autodiff_variadic((void *)invoke<decltype(twice)>, enzyme_const, twice, enzyme_out, 1.0), 2);
  EXPECT(__enzyme_autodiff<double>((void *)noisy, 3.0), 6);

  std::vector<double> x = {2, 3}, d(2);
  __enzyme_autodiff<void>((void *)energy, enzyme_dup, &x, &d);
  EXPECT(d[0], 4), EXPECT(d[1], 6);

  Line line, d_line;
  line.slope = 4;
  EXPECT(__enzyme_autodiff<double>((void *)evaluate, enzyme_dup, &line, &d_line, 3.0), 4);
  EXPECT(d_line.slope, 3);

  int caught = 0;
  try {
    EXPECT(__enzyme_autodiff<double>((void *)checked, 3.0), 6);
    __enzyme_autodiff<double>((void *)checked, -1.0);
  } catch (int code) {
    caught = code;
  }
  EXPECT(caught, 7);
}
