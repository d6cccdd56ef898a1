// `self` stands for `this` only where no parameter has that name.
// RUN: irxc %s -o %t.o --header %t.h --no-stages --grad Site::energy --wrt self --grad Site::plain --wrt self
// RUN: FileCheck %s < %t.h
// CHECK: energy_grad(const Site *{{[a-z_0-9]+}}, double {{[a-z_0-9]+}}, double *d_{{[a-z_0-9]+}});
// CHECK: plain_grad(const Site *self, Site *d_self, double other);

struct Site {
  double coupling;
  double energy(double self) const;
  double plain(double other) const;
};

double Site::energy(double self) const { return coupling * self * self; }
double Site::plain(double other) const { return coupling * other; }
