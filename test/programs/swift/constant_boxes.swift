// Under @noDerivative, what sets, keys, closures, existentials and indirect cases hold is constant, and what they were
// copied from is not.
// at: 2
// value: 56
// gradient: 32
// skip: oracle sil
import _Differentiation

protocol Shape { var area: Double { get } }
struct Square: Shape { var side: Double; var area: Double { side * side } }
indirect enum List {
  case end, link(Double, List)
  var sum: Double { if case let .link(head, rest) = self { head + rest.sum } else { 0 } }
}

struct Table {
  @noDerivative var levels: Set<Double>
  @noDerivative var counts: [Double: Int]
  @noDerivative var scale: (Double) -> Double
  @noDerivative var shapes: [any Shape]
  @noDerivative var list: List
}

@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  let a = x[0]
  let levels: Set = [a], scale = { (y: Double) in a * y }, shape: any Shape = Square(side: a), list = List.link(a, .end)
  var table = Table(levels: levels, counts: [a: 1], scale: scale, shapes: [shape], list: .end)
  table.levels.insert(2 * a)
  table.list = .link(3 * a, list)
  let constant = table.levels.reduce(0, +) + table.counts.first!.key + table.shapes[0].area + table.list.sum  // 20
  return constant * a + table.scale(a) + levels.first! + scale(a) + shape.area + list.sum
}
