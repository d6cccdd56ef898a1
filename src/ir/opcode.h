#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace irxc {

enum class Opcode : std::uint8_t {
#define OPCODE(name, ...) name,
#include "ir/opcodes.def"
};

enum Property : std::uint16_t {
  Uniform = 1 << 0,    ///< Operands and result have one type.
  OnIntegers = 1 << 1, ///< The result is an integer.
  OnFloats = 1 << 2,   ///< The result is a float.
  Commutative = 1 << 3,
  Cast = 1 << 4,
  CarriesFastMath = 1 << 5, ///< For `select` and `call`, only with a float result.
  Constrainable = 1 << 6,
  MayTrap = 1 << 7,
  Reads = 1 << 8,
  Writes = 1 << 9,
  HasEffect = 1 << 10,
  Terminator = 1 << 11,
};

struct OpcodeInfo {
  static constexpr int anyCount = -1;

  Opcode opcode;
  llvm::StringRef spelling;
  int operands;
  int results;
  unsigned properties;
};

llvm::ArrayRef<OpcodeInfo> allOpcodes();
inline const OpcodeInfo &info(Opcode opcode) { return allOpcodes()[static_cast<unsigned>(opcode)]; }

enum class MathFunction : std::uint8_t {
#define MATH(name, ...) name,
#include "ir/math.def"
};

struct MathInfo {
  MathFunction function;
  llvm::StringRef spelling;
  llvm::StringRef operands;
  llvm::StringRef libm;
  llvm::StringRef intrinsic;
};

llvm::ArrayRef<MathInfo> allMathFunctions();
inline const MathInfo &info(MathFunction function) { return allMathFunctions()[static_cast<unsigned>(function)]; }
/// Whether the processor computes it in place. The others are calls of a library.
bool isFewInstructions(MathFunction function);

} // namespace irxc
