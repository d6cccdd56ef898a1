// Significands and neighbours of Float80 and CGFloat.
// at: 3 5
// value: 24.875
// gradient: 5.625 1.375
// skip: sil
import Foundation
@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  let long = Float80(x[0]), graphic = CGFloat(x[1])
  let parts = Double(long.significand) * Double(graphic.significand)
  return parts + Double(Float80(sign: .plus, exponent: 2, significand: long) + long.nextUp) + Double(graphic.nextUp) + 3
}
