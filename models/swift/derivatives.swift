// Tangents, and the derivatives that a Swift program asks for as it runs.

import _Differentiation

// The front end writes the bodies of these for each type: see src/frontend/sil/intrinsics.cpp.

/// Replaces each float in `value`, in order, but not those of `@noDerivative` fields.
@_silgen_name("irxc.updateFloats") func updateFloats<T>(_ value: inout T, _ transform: (Double) -> Double)
/// Cuts `value` off from its derivative.
@_silgen_name("irxc.detach") func detach<T>(_ value: inout T)
/// Likewise, but passes over references.
@_silgen_name("irxc.detach.element") func detach<T>(element: inout T)
/// Gives the arrays in `value` new storage. The analyses then know that a change to them reaches no older memory.
@_silgen_name("irxc.copyArrays") func copyArrays<T>(_ value: inout T)
/// Gives the arrays and optionals in `tangent`, which is zero, the shapes of those in `value`.
@_silgen_name("irxc.shape") func shape<V, T>(_ tangent: inout V, like value: T)
/// The sum of the products of the floats of two tangents.
@_silgen_name("irxc.dot") func dot<V>(_ left: V, _ right: V) -> Double
/// The one float that `value` is.
@_silgen_name("irxc.scalar") func scalar<T>(_ value: T) -> Double
/// Returns `function` of `point`, and puts its gradient there, the floats of a `V`, in the zeros at `gradient`.
@_silgen_name("irxc.gradient")
func takeGradient<V>(of function: (UnsafePointer<Double>) -> Double, at point: UnsafePointer<Double>,
                 into gradient: UnsafeMutablePointer<Double>, as type: V.Type) -> Double

// The front end calls these in the bodies above, and around a `@derivative(of:)`.

@_silgen_name("irxc.updateFloats.array")
public func updateFloats<T>(inArray array: inout [T], _ transform: (Double) -> Double) {
  for index in 0..<array.count { updateFloats(&array[index], transform) }
}

@_silgen_name("irxc.copyArrays.array") public func copyArrays<T>(array: inout [T]) {
  array = array.map {
    var element = $0
    copyArrays(&element)
    return element
  }
}

@_silgen_name("irxc.detach.array") public func detach<T>(array: inout [T]) {
  for index in 0..<array.count { detach(element: &array[index]) }
}

@_silgen_name("irxc.detach.slice") public func detach<T>(slice: inout ArraySlice<T>) {
  for index in slice.indices { detach(element: &slice[index]) }
}

@_silgen_name("irxc.detach.dictionary") public func detach<Key, Value>(dictionary: inout [Key: Value]) {
  if dictionary.isEmpty { return }
  dictionary = dictionary.mapValues {
    var value = $0
    detach(element: &value)
    return value
  }
}

@_silgen_name("irxc.detach.set") public func detach<T>(set: inout Set<T>) {
  // A NaN is never found, and would be added again.
  for var element in set where set.contains(element) {
    detach(element: &element)
    set.update(with: element)
  }
}

@_silgen_name("irxc.detach.keys") public func detach<Key, Value>(keys dictionary: inout [Key: Value]) {
  var detached: [Key: Value] = [:]
  for (var key, value) in dictionary {
    detach(element: &key)
    detached[key] = value
  }
  dictionary = detached
}

@_silgen_name("irxc.shape.array")
public func shape<V: AdditiveArithmetic, T>(array tangent: inout [V], like value: [T]) {
  tangent = [V](repeating: .zero, count: value.count)
  for index in 0..<value.count { shape(&tangent[index], like: value[index]) }
}

@_silgen_name("irxc.shape.optional")
public func shape<V: AdditiveArithmetic, T>(optional tangent: inout V?, like value: T?) {
  guard let value else { return }
  var payload = V.zero
  shape(&payload, like: value)
  tangent = payload
}

@_silgen_name("irxc.zero") public func zero<V: AdditiveArithmetic>() -> V { .zero }

/// Gives the array storage of its own.
@_silgen_name("irxc.unshare") public func unshare<T>(_ array: inout [T]) { array.reserveCapacity(0) }

// Stands for the library's function, whose result would keep its derivative.
@_semantics("irxc.replacement") public func withoutDerivative<T>(at x: T) -> T {
  var copy = x
  detach(&copy)
  return copy
}

/// The value of `body` at zero, where it is called once, and its derivative as its argument moves away.
func slope<V>(_ zero: V, _ body: (V) -> Double) -> (Double, V) {
  var result = zero
  var count = 0
  updateFloats(&result) { _ in
    count += 1
    return 0
  }
  let point = UnsafeMutablePointer<Double>.allocate(capacity: count + 1)
  let gradient = UnsafeMutablePointer<Double>.allocate(capacity: count + 1)
  for index in 0..<count {
    point[index] = -0.0  // Adding this changes no number.
    gradient[index] = 0
  }
  let value = takeGradient(of: { body(filled(zero, from: $0)) }, at: point, into: gradient, as: V.self)
  result = filled(zero, from: gradient)
  point.deallocate()
  gradient.deallocate()
  return (value, result)
}

func filled<V>(_ shape: V, from floats: UnsafePointer<Double>) -> V {
  var result = shape
  copyArrays(&result)
  var index = -1
  updateFloats(&result) { _ in
    index += 1
    return floats[index]
  }
  return result
}

func zeroTangent<T: Differentiable>(of x: T) -> T.TangentVector {
  var zero = T.TangentVector.zero
  shape(&zero, like: x)
  return zero
}

func moved<T: Differentiable>(_ x: T, by offset: T.TangentVector) -> T {
  var result = x
  copyArrays(&result)
  result.move(by: offset)
  return result
}

/// The tangent of one float.
func tangent<V: AdditiveArithmetic>(_ slope: Double) -> V {
  var result = V.zero
  updateFloats(&result) { _ in slope }
  return result
}

func scaled<V, S>(_ tangent: V, by factor: S) -> V {
  var result = tangent
  updateFloats(&result) { $0 * scalar(factor) }
  return result
}

/// `body`'s result, which must be one float, and its slope.
func valueWithSlope<V, R: Differentiable>(_ zero: V, _ body: (V) -> R) -> (R, V) {
  var value: R?
  let (number, gradient) = slope(zero) {
    let result = body($0)
    value = withoutDerivative(at: result)
    return scalar(result)
  }
  // Only the returned number carries the derivatives of a function around this one.
  updateFloats(&value!) { _ in number }
  return (value!, gradient)
}
