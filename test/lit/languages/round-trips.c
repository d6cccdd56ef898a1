// A number that is printed and parsed again has lost its derivative. Printing and parsing side by side lose nothing.
// RUN: %cc -O2 -g -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.bc
// RUN: for f in parsed scanned copied next_trip in_file; do %exits 1 irxc %t.bc --grad $f --wrt x -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TEXT || exit 1; done
// RUN: for f in characters as_a_name; do %exits 1 irxc %t.bc --grad $f --wrt x -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BYTES || exit 1; done
// RUN: for f in read_from_memory written_to_memory; do %exits 1 irxc %t.bc --grad $f --wrt x -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MEMORY || exit 1; done
// RUN: %exits 1 irxc %t.bc --grad handle --wrt x -o %t.o 2>&1 | FileCheck %s --check-prefix=HANDLE
// RUN: %exits 1 irxc %t.bc --grad handles --wrt x -o %t.o 2>&1 | FileCheck %s --check-prefix=TABLE
// RUN: %exits 1 irxc %t.bc --grad scaled --wrt x -o %t.o 2>&1 | FileCheck %s --check-prefix=SCALED
// RUN: %exits 1 irxc %t.bc --grad assigned --wrt x -o %t.o 2>&1 | FileCheck %s --check-prefix=ASSIGNED
// RUN: %exits 1 irxc %t.bc --grad rounded --wrt x -o %t.o 2>&1 | FileCheck %s --check-prefix=ROUNDED
// RUN: irxc check %t.bc --grad reused --grad members --grad only_logged --grad two_files --grad workspace --grad indexed

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double parsed(double x) {
  char text[32];
  snprintf(text, sizeof text, "%.17g", x * x);
  // TEXT: round-trips.c:{{.*}}: error: this reads a number from text that was printed from values with derivatives
  return x * strtod(text, NULL);
}

double scanned(double x) {
  char text[64];
  int length = sprintf(text, "%d", (int)x);
  length += sprintf(text + length, " %a", x);
  sprintf(text + length, " %d", length);
  double back = 0;
  sscanf(text, "%*d %lf", &back);
  return x * back;
}

double copied(double x) {
  char text[32], *copy = malloc(32);
  sprintf(text, "%a", x);
  strcpy(copy, text);
  return x * atof(copy);
}

double next_trip(double x, int n) {
  char text[32] = "1";
  double sum = 0;
  for (int trip = 0; trip < n; trip++) {
    sum += x * atof(text);
    sprintf(text, "%a", sum);
  }
  return sum;
}

double in_file(double x) {
  FILE *file = tmpfile();
  fprintf(file, "%a", x);
  rewind(file);
  double back = 0;
  fscanf(file, "%lf", &back);
  return x * back;
}

double characters(double x) {
  FILE *file = tmpfile();
  for (int index = 0; index < 8; index++) putc(((char *)&x)[index], file);
  rewind(file);
  double back;
  for (int index = 0; index < 8; index++) ((char *)&back)[index] = getc(file);
  // BYTES: round-trips.c:{{.*}}: error: this passes the bytes of a float through a stream or a string
  return x * back;
}

double as_a_name(double x) {
  double square = x * x, back;
  strncpy((char *)&back, (const char *)&square, sizeof back);
  return x * back;
}

double read_from_memory(double x) {
  double square = x * x, back = 0;
  // MEMORY: round-trips.c:{{.*}}: error: this writes values that have derivatives to a file
  fread(&back, sizeof back, 1, fmemopen(&square, sizeof square, "r"));
  return x * back;
}

double written_to_memory(double x) {
  char *bytes;
  size_t count;
  FILE *file = open_memstream(&bytes, &count);
  fwrite(&x, sizeof x, 1, file);
  fclose(file);
  return x * *(double *)bytes;
}

double handle(double x) {
  double square = x * x;
  // HANDLE: round-trips.c:[[@LINE+1]]:{{.*}}: error: this converts the address of values that have derivatives to a float
  const double kept = (double)(size_t)&square;
  return x * *(double *)(size_t)kept;
}

double handles(double x, int n) {
  double square = x * x, cube = x * x * x;
  const size_t table[] = {(size_t)&square, (size_t)&cube};
  size_t restored[2];
  // TABLE: round-trips.c:[[@LINE+1]]:{{.*}}: error: this converts the address of values that have derivatives to a float
  for (int i = 0; i < n; i++) restored[i & 1] = (size_t)((double)table[i & 1] + 0.25);
  return x * *(double *)restored[n & 1];
}

double scaled(double x) {
  double square = x * x;
  // SCALED: round-trips.c:[[@LINE+1]]:{{.*}}: error: this converts the address of values that have derivatives to a float
  const double kept = (double)((size_t)&square / 8);
  return x * *(double *)((size_t)kept * 8);
}

double rounded(double x) {
  double square = x * x;
  // ROUNDED: round-trips.c:[[@LINE+1]]:{{.*}}: error: this converts the address of values that have derivatives to a float
  const double kept = (double)(size_t)&square + 0.25;
  return x * *(double *)llround(kept);
}

double assigned(double x) {
  double square = 0;
  // ASSIGNED: round-trips.c:[[@LINE+1]]:{{.*}}: error: this converts the address of values that have derivatives to a float
  const double kept = (double)(size_t)&square + 0.25;
  *(double *)(size_t)kept = x * x;
  return x * square;
}

double indexed(double x) {
  double powers[] = {x, x * x, x * x * x};
  const size_t first = (size_t)powers, last = (size_t)&powers[2];
  return (double)(last - first) * *(double *)(first + 8 * (size_t)(x * x < 1 ? 2 * x * x : 2));
}

double reused(double x, int n) {
  char line[64];
  for (int trip = 0; trip < n; trip++) {
    snprintf(line, sizeof line, "%d.5", trip);
    x *= atof(line);
    snprintf(line, sizeof line, "%g", x);
    fputs(line, stderr);
  }
  strcpy(line, n > 1 ? "2.5" : "3.5");
  return x * atof(line);
}

double members(double x, int n) {
  struct {
    char label[32], setting[32];
  } both;
  snprintf(both.setting, 32, "%d.5", n);
  snprintf(both.label, 32, "%g", x);
  return x * atof(both.setting);
}

double only_logged(double x) {
  char text[32];
  snprintf(text, sizeof text, "%.2f", x);
  fprintf(stderr, "%g", atof(text));
  return x * x * (atof(text) > 100 ? 2 : 3);
}

double two_files(double x, int n) {
  char path[32];
  sprintf(path, "/dev/%s", n > 0 ? "null" : "zero");
  FILE *data = fopen(path, "r"), *log = fopen(path, "w");
  for (int trip = 0; trip < n; trip++) {
    double factor = 2;
    fscanf(data, "%lf", &factor);
    fprintf(log, "%g", x *= factor);
  }
  fclose(data);
  fclose(log);
  return x;
}

char *setting;
double *history;

double workspace(double x, int n) {
  setting = malloc(32);
  history = malloc(n * sizeof *history);
  sprintf(setting, "%d.5", n);
  for (int step = 0; step < n; step++) history[step] = x * x * step;
  fprintf(stderr, "%g", x);
  fwrite(history, sizeof *history, n > 100, stderr);
  return history[n - 1] * atof(setting);
}
