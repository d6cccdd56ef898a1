// settings: c, first, default, x86-64, -O3 -g -c -emit-llvm
#include <math.h>
#include <stdlib.h>
#include <string.h>
enum { LARGEST = 67 };
struct Pair { double first, second; };
struct Tree { double value; struct Tree *sides[2]; };
static struct Tree *planted(struct Tree *tree, double v, int depth) { if (!tree) { tree = (struct Tree *)calloc(1, sizeof *tree); tree->value = v; } else if (!depth) tree->value = sin(tree->value + v); else { struct Tree **side = tree->sides + (v < tree->value); *side = planted(*side, v, depth - 1); } return tree; }
static double folded(const struct Tree *tree, double v) { if (!tree) return v; double first = folded(tree->sides[0], v); return folded(tree->sides[1], sin(first + tree->value)); }
static void felled(struct Tree *tree) { if (!tree) return; felled(tree->sides[0]); felled(tree->sides[1]); free(tree); }
static double table[LARGEST];
static double *cursor;
static struct Pair by_value(struct Pair pair, const double *x, double *y, int n, double a) {
double sum = 0;
struct Tree *tree = 0;
{
{ double v20 = x[0]; tree = planted(tree, v20, 5); }
}
felled(tree);
pair.first += sum; return pair;
}
double f(const double *x, double *y, int n, double a, const double *data) {
double sum = 0;
double t[LARGEST] = {0};
struct Pair pair = {a, x[0]};
{
cursor = y;
for (int i271 = 0; i271 < n; i271++) {
for (int k272 = 0; k272 < 4; k272++) { for (int j272 = 1; j272 < n - 1; j272++) t[j272] = 0.5; for (int i272 = 0; i272 < n; i272++) cursor[i272] += t[i272]; }
pair = by_value(pair, x, y, n, 0.5);
}
}
return sum;
}
int largest_n(void) { return LARGEST; }
void reset(void) {
for (int i = 0; i < LARGEST; i++) table[i] = 0.1 * (i % 20);
cursor = table;
}
double state(void) {
double sum = 0;
for (int i = 0; i < LARGEST; i++) sum += table[i];
return sum;
}
