// The integers in a result's derivative are ignored, also when the function copies them from an input.
// RUN: irxc %s -o %t.o --no-stages --vjp same && %cc %t.o -o %t && %t

struct Samples {
  long count;
  struct {
    double value;
    long time;
  } at[2];
};

struct Samples same(const struct Samples *samples) { return *samples; }

struct Samples same_vjp(const struct Samples *samples, struct Samples *d_samples, const struct Samples *d_return);

int main(void) {
  struct Samples samples = {2, {{1, 10}, {2, 20}}}, d = {2, {{0, 10}, {1, 20}}}, seed = {2, {{3, 10}, {4, 20}}};
  same_vjp(&samples, &d, &seed);
  return !(d.at[0].value == 3 && d.at[1].value == 5 && d.count == 2 && d.at[0].time == 10 && d.at[1].time == 20);
}
