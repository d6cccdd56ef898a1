#include "frontend/expression.h"

#include "frontend/descriptors.h"
#include "frontend/lookup.h"

#include <llvm/ADT/StringExtras.h>

namespace irxc {

using Kind = SourceType::Kind;

namespace {

/// The fields that `record.NAME` can mean, those of its bases and anonymous members last.
std::vector<SourceType::Field> visibleFields(const SourceType &record) {
  std::vector<SourceType::Field> fields;
  llvm::copy_if(record.fields, std::back_inserter(fields), [](auto &field) { return !field.name.empty(); });
  for (const SourceType::Field &base : record.fields) {
    if (!base.name.empty()) continue;
    for (SourceType::Field field : visibleFields(*base.type)) {
      field.offset += base.offset;
      fields.push_back(field);
    }
  }
  return fields;
}

Value *atLeastZero(Builder &builder, Value *value) {
  if (const auto known = value->asInteger()) return builder.i64(std::max<std::int64_t>(*known, 0));
  return builder.select(builder.compare(Predicate::SGt, value, builder.i64(0)), value, builder.i64(0));
}

} // namespace

Place Evaluator::place(llvm::StringRef path) {
  whole = rest = path;
  Place result = this->path();
  expectEnd();
  return result;
}

Value *Evaluator::length(llvm::StringRef expression) {
  Value *&known = lengths[expression];
  if (known) return known;
  whole = rest = expression;
  known = atLeastZero(builder, sum());
  expectEnd();
  return known;
}

Value *Evaluator::sum() {
  Value *value = product();
  while (true) {
    if (accept("+"))
      value = builder.add(value, product());
    else if (accept("-"))
      value = builder.sub(value, product());
    else
      return value;
  }
}

Value *Evaluator::product() {
  Value *value = operand();
  while (true) {
    if (accept("*")) {
      value = builder.mul(value, operand());
    } else if (accept("/")) {
      Value *divisor = operand();
      const std::optional<std::int64_t> known = divisor->asInteger();
      if (known && *known <= 0) fail("a divisor must be positive");
      value = known && value->asInteger() ? builder.i64(value->bits.getSExtValue() / *known)
                                          : builder.apply(Opcode::SDiv, {value, divisor});
    } else {
      return value;
    }
  }
}

Value *Evaluator::operand() {
  if (accept("(")) {
    Value *value = sum();
    if (!accept(")")) fail("expected ')'");
    return value;
  }
  if (!rest.empty() && llvm::isDigit(rest.front())) {
    std::int64_t number = 0;
    if (rest.consumeInteger(10, number)) fail("a number is too large");
    return builder.i64(number);
  }
  const llvm::StringRef start = rest;
  if (function.language == Language::Fortran && rest.consume_front_insensitive("size(")) return sizeOfArray();
  Place integer = path();
  while (integer.type->is(Kind::Pointer)) integer = element(integer, builder.i64(0));
  if (!integer.type->isInteger()) fail("'" + start.drop_back(rest.size()).trim().str() + "' is not an integer");
  return builder.resize(integer.read(builder), Type::integer(64), integer.type->is(Kind::Signed));
}

Value *Evaluator::sizeOfArray() {
  Place array = path();
  if (!accept(")")) fail("expected ')'");
  if (array.type->is(Kind::Pointer)) array = element(array, builder.i64(0));
  if (!array.type->isDescriptor) fail("size() takes an array of assumed or deferred shape");
  Value *size = builder.i64(1);
  for (const ArrayDimension &dimension : loadDimensions(builder, *array.type, array.address))
    size = builder.mul(size, builder.resize(dimension.extent, Type::integer(64)));
  return size;
}

Place Evaluator::path() {
  if (accept("*")) return element(path(), builder.i64(0));
  Place place = variable(name());
  while (true) {
    if (accept("->") || accept(".") || accept("%")) {
      place = field(place, name());
    } else if (accept("[")) {
      place = element(place, sum());
      if (!accept("]")) fail("expected ']'");
    } else {
      return place;
    }
  }
}

Place Evaluator::variable(llvm::StringRef name) {
  if (const auto index = findParameter(function, name); index && !function.parameters[*index].isPath) {
    const SourceType *type = function.parameters[*index].type;
    if (type->isScalar()) return {.type = type, .scalar = arguments[*index], .root = index};
    return {.type = type, .address = arguments[*index], .root = index, .hops = {{type}}};
  }
  std::vector<const SourceGlobal *> found;
  for (const SourceGlobal &global : program.globals)
    if (namesScoped(name, global.name, function.language)) found.push_back(&global);
  if (found.size() > 1)
    fail("'" + name.str() + "' may be '" + found[0]->name + "' or '" + found[1]->name + "'; give its scope");
  if (found.size() == 1) {
    if (!program.module.findGlobal(found[0]->symbol))
      fail("'" + function.name + "' never uses the variable '" + found[0]->name + "'");
    const SourceType *type = found[0]->type;
    return {.type = type, .address = program.module.symbol(found[0]->symbol), .global = found[0], .hops = {{type}}};
  }
  std::vector<std::string> names;
  for (const SourceParameter &parameter : function.parameters)
    if (!parameter.isPath) names.push_back(parameter.name);
  for (const SourceGlobal &global : program.globals)
    if (program.module.findGlobal(global.symbol)) names.push_back(global.name);
  fail("'" + function.name + "' has no parameter '" + name.str() + "'" + suggestion(name, names));
}

Place Evaluator::field(Place record, llvm::StringRef name) {
  while (record.type->is(Kind::Pointer)) record = element(record, builder.i64(0));
  if (record.type->isDescriptor && rankOf(*record.type) == 0)
    fail("its type is known only at run time; name the whole argument");
  std::vector<std::string> names;
  for (const SourceType::Field &field : visibleFields(*record.type)) {
    names.push_back(field.name);
    if (function.language == Language::Fortran ? !name.equals_insensitive(field.name) : name != field.name) continue;
    if (field.isBitField) fail("'" + field.name + "' is a bit-field, which a request cannot name");
    record.type = field.type;
    record.address = builder.offset(record.address, builder.size(static_cast<std::int64_t>(field.offset)));
    record.hops.back().offset += field.offset;
    return record;
  }
  fail("there is no field '" + name.str() + "'" + suggestion(name, names));
}

Place Evaluator::element(Place array, Value *index) {
  const SourceType *type = array.type->is(Kind::Array) ? array.type->element : pointeeOf(*array.type);
  if (!type) fail("only a pointer or an array has elements");
  if (type->bytes == 0) fail("the type behind the pointer is unknown; compile with debug information");
  const std::optional<std::int64_t> known = index->asInteger();
  if (known && array.type->count != 0 && static_cast<std::uint64_t>(*known) >= array.type->count)
    fail("the array has " + std::to_string(array.type->count) + " elements");
  Value *first = addressIn(builder, *array.type, array.read(builder));
  const bool isInside = array.type->is(Kind::Array);
  if (!isInside) array.hops.push_back({type});
  array.hops.back().offset += known.value_or(0) * type->bytes;
  array.isFixed &= isInside ? known.has_value() : known == 0 && !array.type->isSlice;
  array.type = type;
  array.address = builder.offset(first, index, static_cast<std::int64_t>(type->bytes));
  array.scalar = nullptr;
  return array;
}

bool Evaluator::accept(llvm::StringRef token) {
  rest = rest.ltrim();
  return rest.consume_front(token);
}

llvm::StringRef Evaluator::name() {
  rest = rest.ltrim();
  const llvm::StringRef word = rest.take_while(
      [](char next) { return llvm::isAlnum(next) || next == '_' || next == ':' || !llvm::isASCII(next); });
  if (word.empty()) fail(rest.empty() ? "expected a name at the end" : "expected a name before '" + rest.str() + "'");
  rest = rest.drop_front(word.size());
  return word;
}

void Evaluator::expectEnd() {
  if (!rest.trim().empty()) fail("'" + rest.trim().str() + "' was not expected");
}

void Evaluator::fail(const std::string &message) const {
  const bool isOneName = toIdentifier(whole) == whole || llvm::all_of(whole, llvm::isDigit);
  throw Error(location, isOneName ? message : "in '" + whole.str() + "': " + message);
}

/// Evaluates into a function that is then thrown away.
static void rehearse(Program &program, const SourceFunction &function, const Location &location,
                     llvm::function_ref<void(Evaluator &)> evaluate) {
  Function scratch;
  scratch.module = &program.module;
  Builder builder(scratch.addBlock());
  Values arguments;
  for (const SourceParameter &parameter : function.parameters)
    arguments.push_back(scratch.addParameter(parameter.type->isScalar() ? irTypeOf(*parameter.type) : Type::pointer()));
  Evaluator evaluator(program, builder, function, arguments, location);
  evaluate(evaluator);
}

Place checkPath(Program &program, const SourceFunction &function, llvm::StringRef path, const Location &location) {
  Place place;
  rehearse(program, function, location, [&](Evaluator &evaluator) { place = evaluator.place(path); });
  place.address = place.scalar = nullptr;
  return place;
}

void checkLength(Program &program, const SourceFunction &function, llvm::StringRef length, const Location &location) {
  rehearse(program, function, location, [&](Evaluator &evaluator) { evaluator.length(length); });
}

} // namespace irxc
