// A type that has the name of a generic parameter.
// at: 1.5
// value: 24
// gradient: 19
struct Element {
  var mass: Double
  var charge: Double
}
typealias Atom = Element
func atom(_ mass: Double) -> Element { Element(mass: mass, charge: 2) }

extension Array {
  func weight(_ x: Double) -> Double { atom(x).mass * Double(count) }
  func scaled(_ one: Atom) -> Atom { Atom(mass: one.mass * Double(count), charge: one.mass) }
  var middle: Element { self[count / 2] }
}

@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  let heavy = [x[0], 1].scaled(atom(x[0]))
  return [1, 2, 3].weight(x[0]) + heavy.mass * heavy.charge + [heavy].middle.mass * 4 + [1, x[0], 2].middle * 2
}
