#include "frontend/operands.h"

#include "frontend/descriptors.h"
#include "frontend/pointer_uses.h"

namespace irxc {

using Kind = SourceType::Kind;

static Values primalValues(const Frame &frame, const Generated &generated) {
  Values values(generated.primal.parameters.size());
  for (const auto [part, argument] : llvm::zip_equal(generated.parts, frame.arguments))
    if (part.use == Generated::Part::Use::Value) values[part.source] = argument;
  return values;
}

static Value *isNull(Builder &builder, Value *address) {
  return builder.compare(Predicate::Eq, address, builder.module().zero(address->type));
}

/// Debug information does not say which of Fortran's arguments are optional. One that is absent is null.
static Value *orEmptyArray(Frame &frame, const SourceType &descriptor, Value *address) {
  Value *empty = frame.zeroedSlot(descriptor);
  return frame.builder.select(isNull(frame.builder, address), empty, address);
}

static Values readableValues(Frame &frame, const SourceFunction &primal, Values values) {
  for (const auto [parameter, value] : llvm::zip_equal(primal.parameters, values))
    if (const SourceType &type = differentiatedType(*parameter.type); type.isDescriptor && !parameter.isPath)
      value = orEmptyArray(frame, type, value);
  return values;
}

Operands::Operands(Frame &frame, const SourceFunction &primal, const Selection &selection, Values values)
    : frame(frame), primal(primal), selection(selection), values(std::move(values)),
      readable(readableValues(frame, primal, this->values)),
      evaluator(frame.program, frame.builder, primal, readable, selection.location) {
  for (const auto [index, parameter] : llvm::enumerate(primal.parameters)) {
    if (!parameter.isPath) continue;
    const Place place = evaluator.place(parameter.name);
    this->values[index] = readable[index] = place.type->is(Kind::Pointer) ? place.read(frame.builder) : place.address;
  }
}

Operands::Operands(Frame &frame, const Generated &generated)
    : Operands(frame, generated.primal, generated.selection, primalValues(frame, generated)) {}

std::optional<Container> floatContainerOf(const SourceType &parameter) {
  if (pointeeOf(parameter) && !parameter.addressesOne) return std::nullopt;
  const std::optional<Container> container = containerOf(differentiatedType(parameter));
  return container && denseFloatOf(*container->element) ? container : std::nullopt;
}

const SourceType &Operands::elementAt(unsigned index) const {
  const std::optional<Container> container = floatContainerOf(typeOf(index));
  return container ? *container->element : elementOf(typeOf(index));
}

bool Operands::hasConstantElements(unsigned index) const {
  const std::optional<Container> container = floatContainerOf(typeOf(index));
  return (container && container->isView ? *container->element : elementOf(typeOf(index))).isConst;
}

static Value *wordAt(Builder &builder, Value *address, std::uint64_t offset) {
  return builder.offset(address, builder.size(static_cast<std::int64_t>(offset)));
}

Value *Operands::countIn(const Container &container, Value *address) {
  Builder &builder = frame.builder;
  auto read = [&](std::uint64_t offset) {
    return builder.resize(builder.load(builder.module().sizeType(), wordAt(builder, address, offset), 1),
                          Type::integer(64));
  };
  if (!container.ends.empty()) {
    Value *end = read(container.ends[0]);
    return builder.apply(Opcode::UDiv, {builder.sub(end, read(container.data)),
                                        builder.i64(static_cast<std::int64_t>(container.element->bytes))});
  }
  Value *count = builder.i64(static_cast<std::int64_t>(container.unit));
  for (const std::uint64_t extent : container.extents) count = builder.mul(count, read(extent));
  return count;
}

bool Operands::hasCount(unsigned index) const {
  return !selection.choices[index].length.empty() || !pointeeOf(typeOf(index)) || typeOf(index).addressesOne;
}

Value *Operands::count(unsigned index) {
  Value *declared = declaredCount(index);
  // The size of a matrix does not depend on which arguments are present.
  if (primal.language != Language::Fortran || !pointeeOf(typeOf(index)) || selection.choices[index].isListed())
    return declared;
  return frame.builder.select(isNull(frame.builder, values[index]), frame.builder.i64(0), declared);
}

Value *Operands::declaredCount(unsigned index) {
  if (const auto container = floatContainerOf(typeOf(index))) return countIn(*container, values[index]);
  const std::string &name = primal.parameters[index].name;
  if (!hasCount(index)) fail("the number of elements behind '" + name + "' is needed; add --len " + name + "=LENGTH");
  const std::string &length = selection.choices[index].length;
  return evaluator.length(length.empty() ? "1" : length);
}

Value *Operands::data(unsigned index) {
  Value *address = addressIn(frame.builder, typeOf(index), readable[index]);
  if (const auto container = floatContainerOf(typeOf(index)))
    return frame.builder.load(Type::pointer(), wordAt(frame.builder, address, container->data), 1);
  return differentiatedType(typeOf(index)).isDescriptor ? frame.builder.load(Type::pointer(), address, 1) : address;
}

Value *Operands::allocateLike(unsigned index) {
  const SourceType &element = elementAt(index);
  const bool countsBytes = element.isVoid() && primal.language != Language::Ir;
  if (element.bytes == 0 && !countsBytes)
    fail("the size of the elements behind '" + primal.parameters[index].name + "' is unknown" +
         (primal.language == Language::Ir ? "; compile with debug information" : ""));
  std::optional<Container> container = floatContainerOf(typeOf(index));
  if (!container || elementOf(typeOf(index)).isConst) return frame.allocate(declaredCount(index), element);
  // The function may append to it in the room that it has.
  if (!container->ends.empty()) container->ends = {container->ends.back()};
  if (container->capacity) container->extents = {*container->capacity};
  return frame.allocate(countIn(*container, values[index]), element);
}

Value *Operands::shadowOver(unsigned index, Value *buffer) {
  const SourceType &type = differentiatedType(typeOf(index));
  Builder &builder = frame.builder;
  if (const auto container = floatContainerOf(typeOf(index))) {
    Value *shadow = frame.spill(builder, type, values[index]);
    builder.store(buffer, wordAt(builder, shadow, container->data), 1);
    for (const std::uint64_t end : container->ends)
      builder.store(builder.offset(buffer, count(index), static_cast<std::int64_t>(container->element->bytes)),
                    wordAt(builder, shadow, end), 1);
    return shadow;
  }
  if (!type.isDescriptor) return buffer;
  Value *stride = builder.size(static_cast<std::int64_t>(elementOf(typeOf(index)).bytes));
  for (const ArrayDimension &dimension : loadDimensions(builder, type, readable[index])) {
    frame.failIf(strideDiffers(builder, dimension, stride),
                 "'" + primal.parameters[index].name + "' is not contiguous");
    stride = builder.mul(stride, dimension.extent);
  }
  Value *descriptor = frame.spill(builder, type, readable[index]);
  builder.store(buffer, descriptor, 1);
  return descriptor;
}

Value *Operands::givenDerivative(unsigned index, const SourceType &type, Value *value) {
  Builder &builder = frame.builder;
  if (type.is(Kind::Float)) return frame.spill(builder, type, value);
  if (const SourceType &array = differentiatedType(type); array.isDescriptor && index != Selection::resultIndex) {
    const std::vector<ArrayDimension> own = loadDimensions(builder, array, readable[index]);
    const std::vector<ArrayDimension> theirs = loadDimensions(builder, array, orEmptyArray(frame, array, value));
    for (const auto &[expected, given] : llvm::zip_equal(own, theirs)) {
      Value *extentDiffers = builder.compare(Predicate::Ne, given.extent, expected.extent);
      frame.failIf(builder.apply(Opcode::Or, {extentDiffers, strideDiffers(builder, given, expected.stride)}),
                   "'" + primal.parameters[index].name + "' and its derivative differ in shape or stride");
    }
  }
  return addressIn(builder, type, value);
}

Values Operands::scratchDerivatives() {
  Values derivatives(values.size());
  for (const auto [index, choice] : llvm::enumerate(selection.choices))
    if (choice.scratch) derivatives[index] = shadowOver(index, allocateLike(index));
  return derivatives;
}

unsigned scalarOutput(Program &program, const Generated &generated) {
  const Selection &selection = generated.selection;
  const SourceFunction &primal = generated.primal;
  const std::string advice = ", but --" + spelling(generated.kind).str() + " needs one float; use --vjp or --jacobian";
  if (selection.outputs.size() != 1) throw Error(selection.location, "there are several outputs" + advice);
  const unsigned index = selection.outputs.front();
  if (selection.result) {
    if (primal.result->is(Kind::Float)) return index;
    throw Error(selection.location, "the result of '" + primal.name + "' is not a scalar" + advice);
  }
  const SourceParameter &output = primal.parameters[index];
  const std::string &length = selection.choices[index].length;
  const SourceType &element = differentiatedType(*output.type);
  if (element.isVoid()) throw Error(selection.location, "the type behind '" + output.name + "' is unknown" + advice);
  if (!element.is(Kind::Float) || !output.type->is(Kind::Pointer) || (!length.empty() && length != "1"))
    throw Error(selection.location, "the output '" + output.name + "' is not a scalar" + advice);
  if (!length.empty() || output.type->addressesOne) return index;
  const PointerUses uses = usesOfElements(program, primal, index);
  if (output.isPath || uses.indexed || uses.widest > element.bytes)
    throw Error(selection.location, "'" + primal.name + "' may use '" + output.name + "' as an array" + advice +
                                        ", or add --len " + output.name + "=1");
  return index;
}

} // namespace irxc
