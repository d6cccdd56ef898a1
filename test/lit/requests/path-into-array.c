// A path gets the shadow of one struct, so it cannot start at an array of them.
// DEFINE: %{refuse} = %exits 1 irxc %s -o %t.o --no-stages
// RUN: %{refuse} --grad moment --wrt 'p->mass' 2>&1 | FileCheck %s
// RUN: %{refuse} --hessian walk --wrt 'p->mass' 2>&1 | FileCheck %s
// RUN: %{refuse} --grad second --wrt 'p->mass' 2>&1 | FileCheck %s
// RUN: %{refuse} --grad gathered --wrt 'p->mass' 2>&1 | FileCheck %s
// RUN: %{refuse} --grad stepping --wrt 'p->mass' 2>&1 | FileCheck %s
// RUN: %{refuse} --grad following --wrt 'p->mass' 2>&1 | FileCheck %s
// RUN: %{refuse} --grad overlap --wrt 'p->parts' 2>&1 | FileCheck %s
// CHECK: error: a request cannot name 'p->{{mass|parts}}': '{{.*}}' uses 'p' as an array; name the whole parameter
// RUN: %{refuse} --grad total --wrt 'cloud->first->mass' 2>&1 | FileCheck %s --check-prefix=INNER
// RUN: %{refuse} --grad by_value --wrt 'cloud.first->mass' 2>&1 | FileCheck %s --check-prefix=INNER
// RUN: %{refuse} --grad global --wrt 'all.first->mass' 2>&1 | FileCheck %s --check-prefix=INNER
// RUN: %{refuse} --grad far --wrt 'large->cloud.first->mass' 2>&1 | FileCheck %s --check-prefix=INNER
// INNER: error: a request cannot name '{{.*}}' uses the pointer to 'Particle' as an array; name that pointer
// RUN: irxc %s -o %t.o --no-stages --grad along --wrt 'p->mass' --grad norm --wrt 'v->parts' \
// RUN:   --grad total --wrt 'cloud->first' --grad last --wrt 'v->parts'

struct Particle {
  double position[3], mass;
};

double along(const struct Particle *p, int axis) { return p->mass * p->position[axis]; }

double moment(const struct Particle *p, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += along(&p[i], 0);
  return sum;
}

double walk(const struct Particle *p, int n) {
  double sum = 0;
  for (; n > 0; n--, p++) sum += p->mass * p->mass;
  return sum;
}

double second(const struct Particle *p) { return p->mass * p[1].mass; }

static const struct Particle *next(const struct Particle *p) { return p + 1; }

double stepping(const struct Particle *p, int n) {
  double sum = 0;
  for (; n > 0; n--, p = next(p)) sum += p->mass * p->mass;
  return sum;
}

double following(const struct Particle *p) { return p->mass * next(p)->mass; }

struct Cloud {
  int count;
  const struct Particle *first;
} all;

double total(const struct Cloud *cloud) { return walk(cloud->first, cloud->count); }
double by_value(struct Cloud cloud) { return total(&cloud); }
double gathered(const struct Particle *p, int n) { return total(&(struct Cloud){n, p}); }

struct Large {
  double table[1000];
  struct Cloud cloud;
};

double far(const struct Large *large) { return total(&large->cloud); }

static double of_all(void) { return total(&all); }
double global(double scale) { return scale * of_all(); }

struct Vector {
  double parts[3];
};

static const double *end(const struct Vector *v) { return v->parts + 3; }
double last(const struct Vector *v) { return end(v)[-1]; }

static const struct Vector *after(const struct Vector *p) { return p + 1; }
double overlap(const struct Vector *p, int axis) { return p->parts[axis] * after(p)->parts[axis]; }

double norm(const struct Vector *v) {
  double sum = 0;
  for (const double *part = v->parts; part != v->parts + 3; part++) sum += *part * *part;
  return sum;
}
