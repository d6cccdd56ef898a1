#include "ir/opcode.h"

namespace irxc {

llvm::ArrayRef<OpcodeInfo> allOpcodes() {
  enum : std::int8_t { Any = OpcodeInfo::anyCount };
  static constexpr OpcodeInfo table[] = {
#define OPCODE(name, spelling, operands, results, properties) {Opcode::name, spelling, operands, results, properties},
#include "ir/opcodes.def"
  };
  return table;
}

llvm::ArrayRef<MathInfo> allMathFunctions() {
  static constexpr MathInfo table[] = {
#define MATH(name, spelling, operands, libm, intrinsic) {MathFunction::name, spelling, operands, libm, intrinsic},
#include "ir/math.def"
  };
  return table;
}

bool isFewInstructions(MathFunction function) {
  using enum MathFunction;
  return llvm::is_contained({Sqrt, Fma, Fabs, Copysign, Minnum, Maxnum, Minimum, Maximum, Minimumnum, Maximumnum,
                             Canonicalize, Fence, Floor, Ceil, FTrunc, Round, Roundeven, Rint, Nearbyint},
                            function);
}

} // namespace irxc
