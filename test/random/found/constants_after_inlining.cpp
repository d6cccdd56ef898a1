// settings: cpp, grad, default, x86-64, -O2
#include <math.h>
#include <stdlib.h>
#include <string.h>
enum { LARGEST = 19 };
struct Pair { double first, second; };
struct Record { double value; int count; float narrow; double more[2], *link; };
static double root_of(double v) { double root = v; while (fabs(root * root - v) > 1e-3) root = 0.5 * (root + v / root); return root; }
static double table[LARGEST];
static struct Pair by_value(struct Pair pair, const double *x, double *y, int n, double a) {
double sum = 0;
struct Record record = {a, 2, 0.5f, {x[0], 0.2}, table};
struct Record held = {a, 0, 0.0f, {a, a}, table}, *chosen = &held;
{
record = *chosen;
}
sum += record.value + record.more[0] * record.more[1];
pair.first += sum; return pair;
}
double f(const double *x, double *y, int n, double a, const double *data) {
double sum = 0;
double s2 = 0.3;
struct Pair pair = {a, x[0]};
{
{ auto k204 = [&](double v204) {
pair = by_value(pair, x, y, n, s2);
 return double(root_of(1.5 + sin(0.5))); }; double j204 = k204(0.5); sum += j204; k204(0.5); }
}
sum += pair.first - 0.3 * pair.second;
return sum;
}
int largest_n(void) { return LARGEST; }
void reset(void) {
for (int i = 0; i < LARGEST; i++) table[i] = 0.1 * (i % 20);
}
double state(void) {
double sum = 0;
for (int i = 0; i < LARGEST; i++) sum += table[i];
return sum;
}
