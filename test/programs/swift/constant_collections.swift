// Under @noDerivative, slices and a dictionary's values are constants, and what they were copied from is not.
// at: 2
// value: 42
// gradient: 20
// skip: oracle sil
import _Differentiation

struct Table {
  @noDerivative var rates: [Int: Double]
  @noDerivative var window: ArraySlice<Double>
  @noDerivative var pages: [[String: [Double]]?] = []
}

@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  let rates = [1: x[0]], samples = [x[0], 2 * x[0]]
  var table = Table(rates: rates, window: samples[1...])
  table.rates[2] = x[0]
  table.rates[3, default: 1] += x[0]
  table.rates[1]! *= x[0]
  table.window[1] += x[0]
  table.pages = [nil, ["a": [x[0]]]]
  let sum = table.rates.values.reduce(0, +) + table.window[1] + table.pages[1]!["a"]![0]
  return sum * x[0] + rates[1]! + samples[1] + table.rates[2]!
}
