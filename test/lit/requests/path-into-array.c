// A path gets the shadow of one struct, so it cannot start at an array of them.
// RUN: %exits 1 irxc %s -o %t.o --no-stages --grad moment --wrt 'p->mass' 2>&1 | FileCheck %s
// CHECK: error: a request cannot name 'p->mass': 'moment' uses 'p' as an array; name the whole parameter
// RUN: irxc %s -o %t.o --no-stages --grad along --wrt 'p->mass'

struct Particle {
  double position[3], mass;
};

double along(const struct Particle *p, int axis) { return p->mass * p->position[axis]; }

double moment(const struct Particle *p, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += along(&p[i], 0);
  return sum;
}
