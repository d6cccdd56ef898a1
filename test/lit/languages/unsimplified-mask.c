// Only `simplify` turns a masked load into operations that have rules.
// RUN: %exits 1 irxc %s --grad f --wrt x --pipeline %S/../Inputs/unsimplified.yaml -o %t.o -- -mavx512f 2>&1 \
// RUN:   | FileCheck %s
// CHECK: error: the derivative of the intrinsic 'llvm.masked.load.{{.*}}' is unknown
// CHECK: note: vector intrinsics need the stage simplify

#include <immintrin.h>

double f(const double *x) { return _mm512_maskz_loadu_pd(3, x)[1]; }
