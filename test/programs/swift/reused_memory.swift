// Raw memory holds floats that the gradient needs, and then integers.
// at: 2 3
// value: 108
// gradient: 108 72
@_cdecl("f") public func f(_ x: UnsafePointer<Double>, _ n: Int32) -> Double {
  let count = Int(n), raw = UnsafeMutableRawPointer.allocate(byteCount: 8 * count, alignment: 8)
  defer { raw.deallocate() }
  let floats = raw.initializeMemory(as: Double.self, from: x, count: count)
  var product = 1.0
  for index in 0..<count { product *= floats[index] * floats[index] }
  let integers = raw.initializeMemory(as: Int.self, repeating: 1, count: count)
  var total = 1
  for index in 0..<count { total += integers[index] }
  return product * Double(total)
}
