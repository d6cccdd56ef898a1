// settings: c, hessian, small-tape, x86-64, -O0
#include <math.h>
#include <stdlib.h>
#include <string.h>
enum { LARGEST = 300 };
struct Sized { int size; double items[]; };
static double helper0(const double *x, double *y, int n, double a) {
double sum = 0;
int count = 1;
float narrow = (float)a;
double t[LARGEST] = {0};
double u[LARGEST]; for (int i = 0; i < n; i++) u[i] = 0.9 * x[i];
double matrix[LARGEST * LARGEST]; for (int i = 0; i < n * n; i++) matrix[i] = x[i % n] / (1 + i / n);
double **rows = (double **)malloc(n * sizeof *rows); for (int i = 0; i < n; i++) { rows[i] = (double *)calloc(n, sizeof(double)); rows[i][i] = x[i]; }
char *arena = (char *)calloc(16 + 2 * n * sizeof(double), 1); *(int *)arena = n;
double storage[LARGEST + 2] = {0.1, a, a}, *based = storage + 1;
{
matrix[0 * n + (count % n)] = log(1.5 + sin(0.3));
if (n > 1) { double v68 = helper0(x, u, n / 2, rows[0][(n - 1)]); rows[(count % n)][(n - 1)] -= v68; }
for (int i79 = 0, k79 = n - 1; i79 < k79; i79++, k79--) {
for (int i80 = 0; i80 < n; i80++) { for (int j80 = 0, k80 = i79; j80 <= k80; j80++) t[j80] = x[j80] * x[i80]; sum += t[i79] * log(1.5 + sin((0.0 * rows[(count % n)][(n - 1 - i79)]))); }
 ((double *)(arena + 16) + i79 % 2 * n)[k79] += (((t[((i79 + 1) % n)] - (double)narrow) * 0.0) * (0.1 * (matrix + (i79 / 2) * n)[i79])); }
for (int i108 = 0; i108 < n; i108++) {
if (n > 1) { double v109 = helper0(x, ((double *)(arena + 16) + i108 % 2 * n), n / 2, ((double)(float)x[((i108 + 1) % n)] - 2.0)); (based + 1)[i108] = v109; }
}
}
sum += (double)narrow;
for (int i = 0; i < n; i++) sum += t[i] / (2 + i);
for (int i = 0; i < 2 * *(int *)arena; i++) sum += ((double *)(arena + 16))[i] / (2 + i);
for (int i = 0; i < n; i++) sum += storage[i + 2] / (2 + i);
for (int i = 0; i < n; i++) free(rows[i]); free(rows);
free(arena);
return sum;
}
double f(const double *x, double *y, int n, double a, const double *data) {
double sum = 0;
double s0 = x[0];
double s1 = a;
int count = 1;
float narrow = (float)a;
float narrows[LARGEST] = {0};
double t[LARGEST] = {0};
double u[LARGEST]; for (int i = 0; i < n; i++) u[i] = 0.9 * x[i];
double matrix[LARGEST * LARGEST]; for (int i = 0; i < n * n; i++) matrix[i] = x[i % n] / (1 + i / n);
double **rows = (double **)malloc(n * sizeof *rows); for (int i = 0; i < n; i++) { rows[i] = (double *)calloc(n, sizeof(double)); rows[i][i] = x[i]; }
double aside[LARGEST] = {a}; size_t tagged = (size_t)aside | 1;
double storage[LARGEST + 2] = {0.1, a, a}, *based = storage + 1;
struct Sized *sized = (struct Sized *)calloc(1, sizeof *sized + n * sizeof(double)); sized->size = n;
{
{ double k123 = 0; for (int i123 = 0; i123 < n; i123++) { {
{ double v124 = helper0(x, ((double *)(tagged & ~(size_t)1)), n, (double)(float)(s0 / (2.5 + cos((u[i123] + (double)narrows[(count % n)]))))); rows[(n / 2)][(n / 2)] += v124; }
for (int k142 = 0; k142 < 3; k142++) {
(matrix + i123 * n)[i123] = (s1 - t[((i123 * 3 + i123) % n)]);
s0 = sin(s0);
}
} k123 += ((double)narrow * (((double *)(tagged & ~(size_t)1))[i123] / (2.5 + cos(t[i123])))); } sized->items[(n - 1)] *= sin(k123); }
y[(n - 1)] += tanh((fmin(x[(n / 2)], matrix[0 * n + (count % n)]) + s0));
{ double v194 = helper0(((double *)(tagged & ~(size_t)1)), (based + 1), n, ((0.125 * (n - 1)) + (0.125 * (count % n)))); s1 += v194; }
narrow = (float)((x[0] - (matrix[(count % n) * n + (count % n)] * s1)) * hypot(s1, 1.5 + sin(matrix[(n - 1) * n + (n - 1)])));
}
for (int i = 0; i < n; i++) sum += y[i] / (4 + i);
sum += 0.7 * s0;
sum += sin(s1);
sum += (double)narrow;
for (int i = 0; i < n; i++) sum += (double)narrows[i] / (1 + i);
for (int i = 0; i < n; i++) sum += t[i] / (2 + i);
for (int i = 0; i < n; i++) sum += sin(u[i] + i);
for (int i = 0; i < n * n; i++) sum += matrix[i] / (3 + i);
for (int i = 0; i < n; i++) sum += rows[i][0] * rows[i][i];
sum += aside[0] + aside[n - 1];
for (int i = 0; i < n; i++) sum += storage[i + 2] / (2 + i);
for (int i = 0; i < n; i++) free(rows[i]); free(rows);
free(sized);
return sum;
}
int largest_n(void) { return LARGEST; }
void reset(void) {
}
double state(void) {
double sum = 0;
return sum;
}
