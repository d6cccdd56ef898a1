// @noDerivative cannot cut off numbers that other values refer to as well, and says so.
// REQUIRES: swiftc
// RUN: irxc %s --grad f --no-stages -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning
import _Differentiation

final class Cell { var value = 1.0 }
final class Counter { var count = 1 }
final class Setting { @noDerivative var value = 1.0 }

struct Model {
  @noDerivative var cell: Cell
  @noDerivative var read: () -> Double
  @noDerivative var counter: Counter
  @noDerivative var setting: Setting
}

// CHECK-DAG: shared-constants.swift:{{.*}} warning: this @noDerivative 'Cell' may refer to numbers in an instance
// CHECK-DAG: shared-constants.swift:{{.*}} warning: this @noDerivative 'function' may refer to numbers
func f(_ x: Double) -> Double {
  var shared = 1.0
  let model = Model(cell: Cell(), read: { shared }, counter: Counter(), setting: Setting())
  shared = x
  return model.read() * model.cell.value
}
