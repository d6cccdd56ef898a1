#pragma once

#include "ir/operation.h"

namespace irxc {

class Module;

/// What is known of a function. For a declaration, this is all that the analyses know.
enum class Trait : std::uint8_t {
  Exported,     ///< Visible outside the output.
  AddressTaken, ///< The host module or other code may hold its address.
  Variadic,     ///< Takes more arguments than it lists; only a declaration may.
  NoUnwind,
  NoReturn,
  Pure,          ///< Touches no memory, and always returns.
  ReadOnly,      ///< Writes no memory.
  ArgumentsOnly, ///< Touches only what its pointer arguments address, and state that the program cannot.
  Inactive,      ///< No derivative flows through it, and it stores no pointer to the program's memory.
  Allocates,     ///< Returns a new block, whose size is the product of the `Size` parameters.
  Frees,         ///< Ends the life of the block that its first parameter addresses.
  StrictFP,      ///< May depend on the floating-point environment: its float operations are constrained.
  Inline,        ///< Always inlined.
  NoInline,      ///< Never inlined before differentiation.
};

enum class ParameterTrait : std::uint8_t {
  NoAlias,
  ReadOnly,
  NoCapture,
  Size,     ///< See `Trait::Allocates`.
  Returned, ///< The result addresses the same object.
};

/// The part that one parameter or result has in a derivative.
struct Role {
  /// As in the source, for messages.
  std::string name;
  /// In `--wrt`.
  bool input = false;
  /// In `--of`.
  bool output = false;
  /// A pointer whose derivative the calling code made for this call, so that it overlaps no other parameter.
  bool isolated = false;
  /// The width shared by all the floats that it holds or reaches; 0 if they differ or it is unknown.
  unsigned floatBits = 0;
  /// It is not flat, and the floats that it holds or reaches are known to differ in width.
  bool mixed = false;
  /// A pointer to memory that is known to hold no pointers.
  bool flat = false;
  /// Everything that it holds or addresses directly is a float.
  bool floatsOnly = false;
  /// The calling code puts back what it addresses before each further run.
  bool restored = false;
  /// The caller has no way to give its length, so the runtime's table holds the derivatives that flow through it.
  bool unmeasured = false;
  /// Writing it deserves no warning: it is a container that is passed by value, or a Hessian makes its derivative.
  bool ownCopy = false;
  /// Its derivative may be the pointer itself, which makes it constant.
  bool mayBeConstant = false;

  bool hasDerivative() const { return input || output || isolated; }
};

/// Makes a declaration the derivative of another function; `differentiate` gives it a body.
///
///   jvp: (each parameter, followed by its tangent if it has one) -> (results, tangents of the outputs among them)
///   vjp: (each parameter, a pointer followed by its shadow if it has one; adjoints of the output results)
///          -> (results, adjoints of the non-pointer inputs)
///
/// A tangent or an adjoint has its value's type.
struct Derivative {
  enum class Mode : std::uint8_t { Jvp, Vjp };

  Mode mode = Mode::Vjp;
  std::string primal;
  std::vector<Role> parameters;
  std::vector<Role> results;
  /// One call of a generated function may run it several times, so it may leave no trace but in restored memory.
  bool repeated = false;
  /// The number of directions: each tangent, adjoint and shadow in the signature stands this many times in a row.
  unsigned width = 1;
  /// Each tangent is no number, but stands for the set of the inputs that its value depends on.
  bool structural = false;
};

class Function {
public:
  struct Parameter {
    Type type;
    EnumSet<ParameterTrait> traits;
  };

  bool has(Trait trait) const { return traits.has(trait); }
  bool isDeclaration() const { return blocks.empty(); }
  /// A derivative that `differentiate` has yet to define.
  bool awaitsBody() const { return derivative && isDeclaration(); }
  /// Its arguments are the parameters.
  Block &entry() { return blocks.front(); }
  const Block &entry() const { return blocks.front(); }
  Block &addBlock(std::string name = "");
  /// Adds the entry block, with an argument for each parameter.
  Block &addEntry();
  /// Adds a parameter to a function that has its entry block.
  Value *addParameter(const Type &type, std::string name = "");
  Types parameterTypes() const;
  /// The name to use in messages.
  const std::string &displayName() const { return sourceName.empty() ? name : sourceName; }

  /// The symbol; fixed once the function is in a module.
  std::string name;
  std::string sourceName;
  std::vector<Parameter> parameters;
  Types results;
  EnumSet<Trait> traits;
  /// A host function whose target features, float options and exception personality this one shares.
  std::string like;
  std::optional<Derivative> derivative;
  IrList<Block> blocks;
  Location location;
  Module *module = nullptr;
};

/// The parameter and result types of `derivative`, a derivative of `primal`.
std::pair<Types, Types> derivativeSignature(const Function &primal, const Derivative &derivative);

} // namespace irxc
