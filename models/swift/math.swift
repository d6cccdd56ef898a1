// Numbers that the libraries get from C, or work out on the bits of a float, which would lose its derivative.

import Glibc

@_semantics("irxc.replacement") @_silgen_name("_stdlib_squareRoot")
public func squareRoot(_ x: Double) -> Double { sqrtInC(x) }

@_semantics("irxc.replacement") @_silgen_name("_stdlib_squareRootf")
public func squareRoot(_ x: Float) -> Float { sqrtf(x) }

@_semantics("irxc.replacement") @_silgen_name("_stdlib_remainder")
public func remainder(_ x: Double, by y: Double) -> Double { remainderInC(x, y) }

@_semantics("irxc.replacement") @_silgen_name("_stdlib_remainderf")
public func remainder(_ x: Float, by y: Float) -> Float { remainderf(x, y) }

@_semantics("irxc.replacement") @_silgen_name("_stdlib_squareRootl")
public func squareRoot(_ x: Float80) -> Float80 { sqrtl(x) }

@_semantics("irxc.replacement") @_silgen_name("_stdlib_remainderl")
public func remainder(_ x: Float80, by y: Float80) -> Float80 { remainderl(x, y) }

// Glibc's overlay hides these behind the methods that they implement.
@_silgen_name("sqrt") func sqrtInC(_ x: Double) -> Double
@_silgen_name("remainder") func remainderInC(_ x: Double, _ y: Double) -> Double
@_silgen_name("ldexp") func ldexpInC(_ x: Double, _ n: Int32) -> Double
@_silgen_name("ldexpf") func ldexpInC(_ x: Float, _ n: Int32) -> Float
@_silgen_name("ldexpl") func ldexpInC(_ x: Float80, _ n: Int32) -> Float80

extension Double {
  @_semantics("irxc.replacement") public init(sign: FloatingPointSign, exponent: Int, significand: Double) {
    self = ldexpInC(sign == .minus ? -significand : significand, Int32(clamping: exponent))
  }
  public var significand: Double {
    @_semantics("irxc.replacement") get { isFinite && self != 0 ? ldexpInC(magnitude, Int32(-exponent)) : magnitude }
  }
  public var nextUp: Double { @_semantics("irxc.replacement") get { nextafter(self, .infinity) } }
  public var nextDown: Double { @_semantics("irxc.replacement") get { nextafter(self, -.infinity) } }
}

extension Float {
  @_semantics("irxc.replacement") public init(sign: FloatingPointSign, exponent: Int, significand: Float) {
    self = ldexpInC(sign == .minus ? -significand : significand, Int32(clamping: exponent))
  }
  public var significand: Float {
    @_semantics("irxc.replacement") get { isFinite && self != 0 ? ldexpInC(magnitude, Int32(-exponent)) : magnitude }
  }
  public var nextUp: Float { @_semantics("irxc.replacement") get { nextafterf(self, .infinity) } }
  public var nextDown: Float { @_semantics("irxc.replacement") get { nextafterf(self, -.infinity) } }
}

extension Float80 {
  @_semantics("irxc.replacement") public init(sign: FloatingPointSign, exponent: Int, significand: Float80) {
    self = ldexpInC(sign == .minus ? -significand : significand, Int32(clamping: exponent))
  }
  public var significand: Float80 {
    @_semantics("irxc.replacement") get { isFinite && self != 0 ? ldexpInC(magnitude, Int32(-exponent)) : magnitude }
  }
  public var nextUp: Float80 { @_semantics("irxc.replacement") get { nextafterl(self, .infinity) } }
}

/// Of Foundation, only the functions on this type are packed.
public struct CGFloat {
  public typealias NativeType = Double
  var native: Double

  public var significand: CGFloat { @_semantics("irxc.replacement") get { CGFloat(native: native.significand) } }
  public var nextUp: CGFloat { @_semantics("irxc.replacement") get { CGFloat(native: native.nextUp) } }
}

extension FloatingPointClassification {
  @_semantics("irxc.replacement") public static func == (a: Self, b: Self) -> Bool {
    unsafeBitCast(a, to: UInt8.self) == unsafeBitCast(b, to: UInt8.self)
  }
}

// The overlay's constants.
public var M_PI: Double { @_semantics("irxc.replacement") get { .pi } }
public var M_PI_2: Double { @_semantics("irxc.replacement") get { .pi / 2 } }
public var M_PI_4: Double { @_semantics("irxc.replacement") get { .pi / 4 } }
public var M_SQRT2: Double { @_semantics("irxc.replacement") get { sqrtInC(2) } }
public var M_SQRT1_2: Double { @_semantics("irxc.replacement") get { sqrtInC(0.5) } }
public var DBL_EPSILON: Double { @_semantics("irxc.replacement") get { .ulpOfOne } }
public var DBL_MAX: Double { @_semantics("irxc.replacement") get { .greatestFiniteMagnitude } }
public var DBL_MIN: Double { @_semantics("irxc.replacement") get { .leastNormalMagnitude } }
public var FLT_EPSILON: Float { @_semantics("irxc.replacement") get { .ulpOfOne } }
public var FLT_MAX: Float { @_semantics("irxc.replacement") get { .greatestFiniteMagnitude } }
public var FLT_MIN: Float { @_semantics("irxc.replacement") get { .leastNormalMagnitude } }
