// A pullback or a differential may give back the very array that it is given.
// at: 2 3
// value: 66
// gradient: 36 20
// skip: oracle sil
import _Differentiation
typealias Tangent = [Double].TangentVector

func snapped(_ values: [Double]) -> [Double] { values.map { $0.rounded() } }
@derivative(of: snapped) func straightThrough(_ values: [Double]) -> (value: [Double], pullback: (Tangent) -> Tangent) {
  (snapped(values), { $0 })
}

func floored(_ values: [Double]) -> [Double] { values.map { $0.rounded(.down) } }
@derivative(of: floored) func onward(_ values: [Double]) -> (value: [Double], differential: (Tangent) -> Tangent) {
  (floored(values), { $0 })
}

func shift(_ values: inout [Double], by step: Double) { for index in values.indices { values[index] += step } }
@derivative(of: shift)
func shifted(_ values: inout [Double], by step: Double) -> (value: Void, pullback: (inout Tangent) -> Double) {
  (shift(&values, by: step), { $0.base.reduce(0, +) })
}

@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  var values = floored(snapped([x[0], x[1]]))
  shift(&values, by: x[0])
  return values[0] * values[0] + 2 * values[1] * values[1]
}
