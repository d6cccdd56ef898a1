// Each test is true in Swift, and gives a factor of its own.
// at: 2
// value: 12939386460
// gradient: 6469693230
protocol Sized { static var size: Double { get }; init() }
extension Sized { static func fresh() -> Self { Self() } }
func size<T: Sized>(of _: T.Type) -> Double { T.size }
func erased<T>(_ value: T) -> Any { value }

class Shape: Sized {
  class var size: Double { 1 }
  required init() {}
  func isLike(_ other: Shape) -> Bool { other is Self }
  func accepts(_ other: Any) -> Bool { { other as? Self != nil }() }
  func ownSize() -> Double { size(ofOwn: Self.self) }
  func size<T: Sized>(ofOwn _: T.Type) -> Double { T.size }
  class func another() -> Shape { Self.fresh() }
}
final class Square: Shape { override class var size: Double { 4 } }

struct Link { weak var shape: Shape? }

@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  let shape = Shape(), square: Shape = Square()
  var result = x[0]
  if !square.isLike(shape) && square.isLike(square) && shape.isLike(square) { result *= 2 }
  if !square.accepts(shape) && square.accepts(square) && !shape.accepts(1) { result *= 3 }
  if square.ownSize() == 4 && shape.ownSize() == 1 { result *= 5 }
  if Square.another() is Square && !(Shape.another() is Square) { result *= 7 }
  if type(of: square as any Sized).size == 4 && size(of: Shape.self) == 1 { result *= 11 }
  if type(of: erased(square as any Sized)) == Square.self { result *= 13 }
  var links = 0
  for _ in [Link(shape: nil), Link(shape: shape)] { links += 1 }
  if links == 2 { result *= 17 }
  if erased(shape as Shape?) is Shape { result *= 19 }
  if String(-255 * Int(n), radix: 16, uppercase: true) + String(UInt8(5), radix: 2) + String(35, radix: 36) == "-FF101z" {
    result *= 23
  }
  if erased(erased(erased(x[0]) as Any?)) as? Double == x[0] && !(erased(erased(1)) is Double) { result *= 29 }
  return result
}
