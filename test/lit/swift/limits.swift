// Generic code that needs ever larger types is refused, and soon: each run has 5 s of CPU time and 1 GiB of data.
// REQUIRES: swiftc
// RUN: swiftc -emit-sil -wmo -parse-as-library -Xllvm -sil-print-debuginfo %s -o %t.sil
// A sanitizer cannot start within these limits.
// RUN: limits="--cpu=5 --data=1073741824"; prlimit $limits irxc --version > /dev/null 2>&1 || limits=""
// DEFINE: %{irxc} = prlimit $limits irxc %t.sil --no-stages -o %t.o
// RUN: for f in chain branching doubling inEnum inClass parameter erased circular nested; do \
// RUN:   %exits 1 %{irxc} --grad $f 2>&1 || echo "no refusal"; done | FileCheck %s --implicit-check-not="no refusal"
// RUN: %{irxc} --grad deep --grad unused

struct Boxed<T> { var value: T }
// CHECK: limits.swift:[[@LINE+1]]:{{.*}} 'nest<A>(_:_:_:)' is needed for ever larger types
func nest<T>(_ value: T, _ x: Double, _ n: Int) -> Double { n == 0 ? x : nest(Boxed(value: value), x * x, n - 1) }
func chain(_ x: Double, _ n: Int) -> Double { nest(x, x, n) }

// CHECK: 'fork<A>(_:_:_:)' is needed for ever larger types
func fork<T: Hashable>(_ key: T, _ x: Double, _ n: Int) -> Double {
  n == 0 ? [key: x].values.sorted()[0] : fork([key], x, n - 1) * fork(Set([key]), x, n - 1) + fork([key: key], x, n - 1)
}
func branching(_ x: Double, _ n: Int) -> Double { fork(1, x, n) }

// CHECK: error: in 'twice<A>(_:_:_:)': the type '{{.*}}' has over 1000 parts
func twice<T>(_ value: T, _ x: Double, _ n: Int) -> Double { n == 0 ? x : twice((value, value, value), x * x, n - 1) }
func doubling(_ x: Double, _ n: Int) -> Double { twice(x, x, n) }

// CHECK: error: in 'inEnum(_:_:)': the type '{{.*}}' has over 64 levels
indirect enum Nested<T> { case leaf(T), left(Nested<[T]>), right(Nested<T?>) }
func inEnum(_ x: Double, _ n: Int) -> Double {
  if case .leaf(let value) = n > 0 ? Nested.leaf(x) : .left(.leaf([x])) { value } else { 0 }
}

// CHECK: error: in 'Node.grow(_:)': {{.*}} is needed for ever larger types
class Node<T> {
  var value: T, left: Node<[T]>?, right: Node<T?>?
  init(_ value: T) { self.value = value }
  func grow(_ n: Int) -> Int {
    (left, right) = (Node<[T]>([value]), Node<T?>(value))
    return n == 0 ? 1 : left!.grow(n - 1) + right!.grow(n - 1)
  }
}
func inClass(_ x: Double, _ n: Int) -> Double { x * Double(Node(x).grow(n)) }
// CHECK: error: cannot call 'parameter' from C: the type '{{.*}}' has over 64 levels
func parameter(_ node: Node<Double>) -> Double { node.value }
func unused(_ x: Double) -> Double { x * Node(x).value }

// CHECK: is needed for ever larger types
protocol Map: AnyObject { func next(_ n: Int) -> any Map }
extension Map { func next(_ n: Int) -> any Map { n > 1 ? Left<Self>() : Right<Self>() } }
final class Left<T>: Map {}
final class Right<T>: Map {}
func erased(_ x: Double, _ n: Int) -> Double { (0..<n).reduce(Left<Int>() as any Map) { $0.next($1) } is Left<Int> ? x : 0 }

// CHECK: error: {{.*}}a _read or _modify accessor calls itself
struct Ring { subscript(i: Int) -> Double { _read { if i > 0 { yield self[i - 1] } else { yield 1 } } } }
func circular(_ x: Double, _ n: Int) -> Double { x * Ring()[n] }

// CHECK: error: {{.*}}a value holds over 10000 scalars
struct Ten<T> { var a, b, c, d, e, f, g, h, i, j: T }
func nested(_ x: Double, _ big: Ten<Ten<Ten<Ten<Ten<Double>>>>>) -> Double { x }

// Types may grow through many functions, and through one of them several times.
func apply<T>(_ value: T, _ body: (Boxed<T>) -> Double) -> Double { body(Boxed(value: value)) }
func once<T>(_ value: T, _ x: Double) -> Double { apply([value]) { _ in x * x } }
func thrice<T>(_ value: T, _ x: Double) -> Double { apply([value]) { apply([$0]) { once($0, x) } } }
func deep(_ x: Double) -> Double { apply(x) { apply($0) { thrice($0, x) } } }
