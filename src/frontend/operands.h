#pragma once

#include "frontend/containers.h"
#include "frontend/expression.h"
#include "frontend/generated.h"

namespace irxc {

/// The primal's arguments inside a generated function, and the memory that goes with them. All indices are the
/// primal's.
class Operands {
public:
  Operands(Frame &frame, const SourceFunction &primal, const Selection &selection, Values values);
  Operands(Frame &frame, const Generated &generated);

  const SourceType &typeOf(unsigned index) const { return *primal.parameters[index].type; }
  /// What a parameter's elements are. Those of a container of floats are the floats.
  const SourceType &elementAt(unsigned index) const;
  bool hasConstantElements(unsigned index) const;
  /// How many elements a parameter holds or addresses, as an i64; an error if that is not known.
  Value *count(unsigned index);
  bool hasCount(unsigned index) const;
  /// The first of those elements.
  Value *data(unsigned index);
  /// Zeroed room for as many.
  Value *allocateLike(unsigned index);
  /// The derivative to pass for a parameter, if the derivatives of its elements are in `buffer`.
  Value *shadowOver(unsigned index, Value *buffer);
  /// The address of the derivative that the caller passed as `value`, which is of type `type`.
  Value *givenDerivative(unsigned index, const SourceType &type, Value *value);
  /// For each parameter, a new derivative if it is scratch, and otherwise null.
  Values scratchDerivatives();
  [[noreturn]] void fail(const std::string &message) const { throw Error(selection.location, message); }

  Frame &frame;
  const SourceFunction &primal;
  const Selection &selection;
  Values values;

private:
  Value *countIn(const Container &container, Value *address);
  Value *declaredCount(unsigned index);

  /// `values`, but with an empty array's descriptor for one that is absent.
  Values readable;
  Evaluator evaluator;
};

/// The container that a parameter is or refers to, if that holds only floats.
std::optional<Container> floatContainerOf(const SourceType &parameter);

/// The index of the one output of a gradient, which must be a single float.
unsigned scalarOutput(Program &program, const Generated &generated);

} // namespace irxc
