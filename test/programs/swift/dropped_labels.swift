// A cast may drop a tuple's labels.
// at: 2
// value: 8
// gradient: 8
func bounds(_ x: Double) -> Any { (low: x, high: 2 * x) }
@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  (bounds(x[0]) as? (Double, Double)).map { $0.0 * $0.1 } ?? 0
}
