// Each test is true in Swift, and gives a factor of its own.
// at: 2
// value: 1021020
// gradient: 510510
protocol Scaled { var factor: Double { get } }
extension Optional: Scaled { var factor: Double { self == nil ? 1 : 2 } }
func cast<T, U>(_ value: T, to type: U.Type) -> U? { value as? U }

struct Unit: Scaled { var factor: Double { 1 } }
func isUnit<T>(_ value: T) -> Bool { type(of: value) == Unit.self }

enum Metric { protocol Length { var size: Double { get } } }
enum Imperial { protocol Length { var size: Double { get } } }
struct Metre: Metric.Length { var size: Double { 7 } }
protocol Numeric {}

@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  var result = x[0] * (cast(Optional(x[0]), to: (any Scaled).self)?.factor ?? 1)
  if case .some(.some(.none)) = cast(Int?.none, to: Int??.self) { result *= 3 }
  if !isUnit(Unit() as any Scaled) { result *= 5 }
  result *= cast(Metre(), to: (any Metric.Length).self)?.size ?? 1
  if cast(Metre(), to: (any Imperial.Length).self) == nil { result *= 11 }
  if cast(x[0], to: (any Numeric).self) == nil { result *= 13 }
  if type(of: Unit() as any Scaled) == Unit.self { result *= 17 }
  return result
}
