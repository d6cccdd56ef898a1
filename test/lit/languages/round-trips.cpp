// Strings and streams hand on text and bytes, but no derivatives. Unoptimized code leaves more of that to the library.
// RUN: for level in 0 2; do \
// RUN:   %cxx -O$level -g -Xclang -disable-llvm-passes -c -emit-llvm %s -o %t.$level.bc; \
// RUN:   for f in one_stream two_streams through_string characters inserted; do \
// RUN:     %exits 1 irxc %t.$level.bc --grad $f --wrt x -o %t.o 2>&1 | FileCheck %s || exit 1; done; \
// RUN:   irxc check %t.$level.bc --grad logged || exit 1; done
// RUN: %exits 1 irxc %t.0.bc --grad copied --wrt x -o %t.o 2>&1 | FileCheck %s
// CHECK: error: this {{reads a number from text that was printed|passes the bytes of a float}}

#include <cstring>
#include <iostream>
#include <sstream>

double one_stream(double x) {
  std::stringstream stream;
  stream << ' ' << x * x;
  double back;
  stream >> back;
  return x * back;
}

double two_streams(double x) {
  std::ostringstream out;
  out << x;
  std::istringstream in(out.str());
  double back;
  in >> back;
  return x * back;
}

double through_string(double x) {
  const std::string text = "0" + std::to_string(x);
  return x * std::stod(text.substr(1));
}

double characters(double x) {
  std::stringstream stream;
  for (int index = 0; index < 8; index++) stream.put(reinterpret_cast<char *>(&x)[index]);
  double back;
  for (int index = 0; index < 8; index++) reinterpret_cast<char *>(&back)[index] = stream.get();
  return x * back;
}

static std::string bytesOf(double x) {
  std::string bytes(40, ' ');
  std::memcpy(&bytes[0], &x, sizeof x);
  return bytes;
}

static double numberIn(const std::string &bytes) {
  double number;
  std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

double inserted(double x) {
  std::ostringstream out;
  out << bytesOf(x);
  return x * numberIn(out.str());
}

double copied(double x) {
  const std::string bytes = bytesOf(x);
  return x * numberIn(std::string(bytes));
}

struct Run {
  std::ostringstream log;
  std::string label, setting = "1.5";
  std::istringstream data{"2 3 4 5"};
};

double logged(double x) {
  Run run;
  std::string line;
  while (std::getline(run.data, line, ' ')) {
    x *= std::stod(line) * std::stod(run.setting);
    run.log << x << line;
    line = run.label = std::to_string(x);
    std::cerr << line << run.log.str();
  }
  std::stringstream reused;
  reused << x;
  reused.str(run.setting);
  double factor;
  reused >> factor;
  return x * factor;
}
