// The text of numbers.

import Glibc

extension BinaryInteger {
  public var description: String {
    @_semantics("irxc.replacement") get { String(self, radix: 10, uppercase: false) }
  }
}

extension String {
  @_semantics("irxc.replacement") public init<T: BinaryInteger>(_ value: T, radix: Int, uppercase: Bool) {
    precondition(value.bitWidth <= 64 && radix >= 2 && radix <= 36)
    let word = value._lowWord, isNegative = T.isSigned && Int(bitPattern: word) < 0
    let text = digits(of: isNegative ? 0 &- word : word, radix: UInt(bitPattern: radix), uppercase: uppercase)
    self = isNegative ? concatenated("-", text) : text
  }
}

extension Double {
  public var description: String { @_semantics("irxc.replacement") get { shortest(self, isSingle: false) } }
}

extension Float {
  public var description: String { @_semantics("irxc.replacement") get { shortest(Double(self), isSingle: true) } }
}

@_semantics("irxc.text") func digits(of number: UInt, radix: UInt = 10, uppercase: Bool = false) -> String {
  var text = "", rest = number
  repeat {
    let digit = UInt8(truncatingIfNeeded: rest % radix)
    text = concatenated(character(digit < 10 ? ascii("0") &+ digit : ascii(uppercase ? "A" : "a") &+ digit &- 10), text)
    rest /= radix
  } while rest > 0
  return text
}

@_silgen_name("strfromd")
func strfromd(_ text: UnsafeMutablePointer<CChar>, _ room: Int, _ format: UnsafePointer<CChar>, _ value: Double) -> Int32

/// As `printf` writes `value` with that precision and that letter, such as `e` or `f`.
@_semantics("irxc.text") func formatted(_ value: Double, precision: Int, style: String) -> String {
  let room = precision + 320
  let format = concatenated(concatenated("%.", digits(of: UInt(precision))), style)
  let buffer = malloc(room)!.assumingMemoryBound(to: CChar.self)
  defer { free(buffer) }
  _ = withExtendedLifetime(format) { strfromd(buffer, room, address(of: format), value) }
  return copied(fromAddress: UInt(bitPattern: buffer))
}

/// Of a string that `makeString` made, which ends in a zero.
func address(of text: String) -> UnsafePointer<CChar> { UnsafePointer(bitPattern: Bytes(text).words.1)! + Bytes.bias }

/// The fewest digits that read back as `value`, laid out as Swift does.
@_semantics("irxc.text") func shortest(_ value: Double, isSingle: Bool) -> String {
  if value.isNaN { return "nan" }
  if value.isInfinite { return value < 0 ? "-inf" : "inf" }
  var precision = 0
  while true {
    let text = formatted(value, precision: precision, style: "e")
    defer { withExtendedLifetime(text) {} }
    let read = isSingle ? Double(strtof(address(of: text), nil)) : strtod(address(of: text), nil)
    if read != value {
      precision += 1
      continue
    }
    let exponent = Int(atoi(strchr(address(of: text), 101)! + 1))
    if exponent < -4 || value.magnitude > (isSingle ? 0x1p24 : 0x1p53) { return text }
    return formatted(value, precision: precision > exponent ? precision - exponent : 1, style: "f")
  }
}

extension String {
  /// Foundation's, for `%d`, `%i`, `%u`, `%e`, `%f`, `%g` and `%@`. Any other traps.
  @_semantics("irxc.replacement") public init(format: String, _ arguments: any CVarArg...) {
    let bytes = Bytes(format)
    var text = "", index = 0, used = 0
    while index < bytes.count {
      guard bytes[index] == ascii("%") else {
        text.append(character(bytes[index]))
        index += 1
        continue
      }
      let conversion = Conversion(bytes, after: &index)
      text.append(conversion.letter == ascii("%") ? "%" : conversion.applied(to: arguments[used]))
      if conversion.letter != ascii("%") { used += 1 }
    }
    self = text
  }
}

func ascii(_ letter: Unicode.Scalar) -> UInt8 { UInt8(truncatingIfNeeded: letter.value) }

/// What follows a percent sign.
struct Conversion {
  var isLeftAligned = false, padsWithZeros = false
  var plusSign = ""
  var width = 0, precision = 6
  var letter: UInt8 = 0

  init(_ bytes: Bytes, after index: inout Int) {
    var isPastPoint = false
    for position in index + 1..<bytes.count where letter == 0 {
      let byte = bytes[position], digit = Int(byte) - 48
      index = position + 1
      switch byte {
      case ascii("-"): isLeftAligned = true
      case ascii("+"), ascii(" "): plusSign = character(byte)
      case ascii("."): (isPastPoint, precision) = (true, 0)
      case ascii("0") where !isPastPoint && width == 0: padsWithZeros = true
      case ascii("0")...ascii("9"): if isPastPoint { precision = 10 * precision + digit } else { width = 10 * width + digit }
      case ascii("l"): break
      default: letter = byte
      }
    }
    precondition(letter != 0)
  }

  func applied(to argument: any CVarArg) -> String {
    var digits: String
    if let number = argument as? Double ?? (argument as? Float).map(Double.init) {
      precondition(ascii("e")...ascii("g") ~= letter | 32)
      digits = formatted(number, precision: precision, style: character(letter))
    } else {
      precondition(letter == ascii("d") || letter == ascii("i") || letter == ascii("u") || letter == ascii("@"))
      digits = described(argument)
    }
    var sign = digits.hasPrefix("-") ? "-" : plusSign
    if digits.hasPrefix("-") { digits = part(of: digits, from: 1, count: Bytes(digits).count - 1) }
    while Bytes(sign).count + Bytes(digits).count < width {
      if isLeftAligned { digits.append(" ") } else if padsWithZeros { sign.append("0") } else { sign = concatenated(" ", sign) }
    }
    return concatenated(sign, digits)
  }
}
