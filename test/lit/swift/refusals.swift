// What would come out wrong is refused at its line, with the reason.
// REQUIRES: swiftc
// RUN: swiftc -emit-sil -wmo -parse-as-library -Xllvm -sil-print-debuginfo %s -o %t.sil
// RUN: for f in parsed parsedPart optionalStruct heldInArray functionTypes markers \
// RUN:   otherLabels comparedLabels comparedFunctions partOfInstance boxedSelf namesake; do \
// RUN:   %exits 1 irxc %t.sil --grad $f --no-stages -o %t.o 2>&1 || echo "no refusal"; done \
// RUN:   | FileCheck %s --implicit-check-not="no refusal"
import _Differentiation

// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} reading a float from a string is not supported, since text would lose a derivative
func parsed(_ x: Double) -> Double { Double("\(x)") ?? 0 }
// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} reading a float from a string is not supported
func parsedPart(_ x: Float, _ text: String) -> Float { x * (Float(text.dropFirst()) ?? 0) }

struct Weights { var values: [Double] }
// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} a value of type 'Optional<Weights>' has no form in C
func optionalStruct(_ weights: Weights?) -> Double { weights?.values[0] ?? 0 }

// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} 'Array<Dictionary<Int, Double>>' holds references or pointers
func heldInArray(_ x: Double) -> Double { withoutDerivative(at: [[1: x]])[0][1]! }

struct Tag<T> {}
// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} a cast to a function type, or to a type that is written with one, is not supported
func functionTypes(_ x: Double) -> Double { (Tag<(Int) -> Int>() as Any) is Tag<() -> Double> ? x : 0 }

enum Left { protocol Side {} }
enum Right { protocol Side {} }
struct Hand: Left.Side {}
// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} two protocols are named 'Side'
func markers(_ x: Double) -> Double { (Hand() as Any) is any Right.Side ? x : 0 }

func erased(_ x: Double) -> Any { (low: x, high: x) }
// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} the program has that tuple with other labels too
func otherLabels(_ x: Double) -> Double { erased(x) is (re: Double, im: Double) ? x : 0 }

// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} cannot be compared or kept as a value
func isSame<T, U>(_: T, _: U) -> Bool { T.self == U.self }
func comparedLabels(_ x: Double) -> Double { isSame((re: x, im: x), (x, x)) ? x : 0 }
// CHECK: refusals.swift:[[@LINE-2]]:{{.*}} the type 'function' cannot be compared
func comparedFunctions(_ x: Double) -> Double { isSame({ x }, { 1 }) ? x : 0 }

final class Gain: Differentiable {
  var factor: Double
  init(_ factor: Double) { self.factor = factor }
  func applied(_ x: Double) -> Double { factor * x }
  @derivative(of: applied, wrt: self) func slope(_ x: Double) -> (value: Double, pullback: (Double) -> TangentVector) {
    (applied(x), { TangentVector(factor: $0 * x) })
  }
}
// CHECK: refusals.swift:{{.*}} with respect to 'Gain', which is or holds an instance, must be for all the parameters
func partOfInstance(_ x: Double) -> Double { Gain(x).applied(3) }

class Holder<T> { func size() -> Double { 1 } }
// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} a class's 'Self' as an argument of the class 'Holder' is not supported
class Base { func held() -> Double { Holder<Self>().size() } }
final class Derived: Base {}
func boxedSelf(_ x: Double) -> Double { Derived().held() * x }

struct Element { var mass: Double }
struct Alloy { var price = 1.0, mass = 2.0 }
typealias Atom = Element
extension Array { func lightest(of atoms: [Atom]) -> Double { atoms[0].mass } }
// CHECK: refusals.swift:[[@LINE+1]]:{{.*}} a type and a generic parameter are both named 'Element'
func namesake(_ x: Double) -> Double { [Alloy()].lightest(of: [Element(mass: x)]) }
