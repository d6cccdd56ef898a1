// A Python function takes what the generated one reads, and returns its result and the derivatives that it only writes.

#include "frontend/bindings/language.h"

#include "frontend/lookup.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

namespace irxc {

using Kind = SourceType::Kind;
using Use = Generated::Part::Use;

namespace {

/// A keyword, or a name that the module may use for itself.
bool isReserved(const std::string &name) {
  static const llvm::Regex reserved(
      "^(_.*|False|None|True|and|as|assert|async|await|break|class|continue|def|del|elif|else|except|finally|for|from|"
      "global|if|import|in|is|lambda|nonlocal|not|or|pass|raise|return|try|while|with|yield)$");
  return reserved.match(name);
}

std::string nameOf(const SourceParameter &parameter) {
  return toIdentifier(parameter.name) + (isReserved(parameter.name) ? "_" : "");
}

std::string quoted(const std::string &text) {
  return llvm::formatv("{0}", llvm::json::Value(llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text)));
}

class Writer {
public:
  explicit Writer(const Generated &generated) : generated(generated), parameters(generated.signature.parameters) {}

  std::string run() {
    requireDistinctNames(generated, "Python", nameOf);
    const std::string &symbol = generated.signature.symbol;
    if (isReserved(symbol) && !symbol.starts_with("_")) refuse("its name is a keyword; choose another with --name");
    const SourceType *result = generated.signature.result;
    if (result && (!result->isScalar() || result->is(Kind::Pointer))) refuse("its result is not a number");
    if (result) addReturned("_result", "the result");
    // Lengths need the integers, and derivatives their values.
    for (const bool isNumber : {true, false})
      for (const auto [part, parameter] : llvm::zip_equal(generated.parts, parameters))
        if (part.use == Use::Value && isNumber == isOneNumber(part)) convertValue(parameter, part);
    requireOutputsApart();
    std::vector<std::string> taken;
    std::vector<std::string> passed;
    for (const auto [part, parameter] : llvm::zip_equal(generated.parts, parameters)) {
      const std::string name = nameOf(parameter);
      const bool isNew = part.use != Use::Value && isOnlyWritten(part);
      if (part.use == Use::Matrix)
        allocateMatrix(parameter);
      else if (part.use != Use::Value)
        convertDerivative(parameter, part, isNew);
      if (!isNew) taken.push_back(name + ": " + annotationOf(parameter, part));
      if (isNew || (isOneNumber(part) && isWrittenBack(part)))
        addReturned(name + (isOneNumber(part) ? ".item()" : ""), name);
      passed.push_back(argumentFor(parameter));
    }
    return llvm::formatv(
        "\n\ndef {0}({1}) -> _Any:\n    {2}\n{3}    _result = _call(\"{0}\", {4}, {5})\n    return {6}\n",
        generated.signature.symbol, llvm::join(taken, ", "), quoted(summary()), body,
        result ? scalarType(*result) : "None", llvm::join(passed, ", "),
        returned.empty() ? "None" : llvm::join(returned, ", "));
  }

private:
  [[noreturn]] void refuse(const std::string &reason) const { refuseBinding(generated, "Python", reason); }

  void addReturned(const std::string &expression, const std::string &description) {
    returned.push_back(expression);
    described.push_back(description);
  }

  std::string summary() const {
    return "Runs " + generated.primal.name + (described.empty() ? "" : ", and returns ") + llvm::join(described, ", ") +
           ".";
  }

  const char *annotationOf(const SourceParameter &parameter, const Generated::Part &part) const {
    if (!isOneNumber(part)) return "_ArrayLike";
    return differentiatedType(*parameter.type).isInteger() ? "int" : "float";
  }

  const SourceType &sourceType(const Generated::Part &part) const {
    return part.source == Selection::resultIndex ? *generated.primal.result
                                                 : *generated.primal.parameters[part.source].type;
  }

  /// A Python number stands for it, whether it is passed by value or by address.
  bool isOneNumber(const Generated::Part &part) const {
    if (part.use == Use::Matrix) return false;
    const SourceType &type = sourceType(part);
    return type.is(Kind::Pointer) ? type.addressesOne && type.element->isScalar() : type.isScalar();
  }

  bool isWrittenBack(const Generated::Part &part) const {
    return part.source != Selection::resultIndex && generated.selection.choices[part.source].output &&
           (part.use == Use::Value || generated.selection.choices[part.source].input);
  }

  bool isOnlyWritten(const Generated::Part &part) const {
    if (part.use != Use::Derivative) return part.use != Use::Direction;
    const bool isResult = part.source == Selection::resultIndex;
    if (generated.kind == Request::Kind::Jvp) return isResult || !generated.selection.choices[part.source].input;
    return generated.kind != Request::Kind::Vjp || (!isResult && !generated.selection.choices[part.source].output);
  }

  std::string scalarType(const SourceType &type) const {
    if (type.is(Kind::Boolean)) return "_ctypes.c_bool";
    if (type.isInteger() && type.bytes <= 8)
      return std::string("_ctypes.c_") + (type.is(Kind::Signed) ? "int" : "uint") + std::to_string(8 * type.bytes);
    if (type.floatBits == 32) return "_ctypes.c_float";
    if (type.floatBits == 64) return "_ctypes.c_double";
    refuse("NumPy has no array for one of its types; it takes numbers, and pointers to numbers");
  }

  std::string elementType(const SourceParameter &parameter) const {
    const SourceType &element = differentiatedType(*parameter.type);
    const SourceType *scalar = pointeeOf(*parameter.type) ? denseFloatOf(element) : nullptr;
    return scalarType(scalar ? *scalar : element);
  }

  /// In NumPy's elements.
  std::string countOf(unsigned index) const {
    const SourceParameter &parameter = generated.primal.parameters[index];
    const std::string &length = generated.selection.choices[index].length;
    if (parameter.type->isSlice) return nameOf(parameter) + ".size";
    if (length.empty() && pointeeOf(*parameter.type) && !parameter.type->addressesOne)
      refuse("the length of '" + parameter.name + "' is needed to check it; add --len " + parameter.name + "=LENGTH");
    const std::string elements = translateLength(generated, length.empty() ? "1" : length, "//", [&](auto &integer) {
      return nameOf(integer) + (integer.type->isSlice ? ".size" : ".item()");
    });
    const std::uint64_t floats = floatsIn(differentiatedType(*parameter.type));
    return floats > 1 ? std::to_string(floats) + " * (" + elements + ")" : elements;
  }

  void convert(const SourceParameter &parameter, const Generated::Part &part, const std::string &count) {
    const std::string name = nameOf(parameter);
    if (isOneNumber(part)) {
      body += llvm::formatv("    {0} = _number(\"{0}\", {0}, {1})\n", name, elementType(parameter));
      return;
    }
    const bool isOutput =
        generated.selection.choices[part.source].output || generated.selection.choices[part.source].scratch;
    const bool isInPlace = part.use == Use::Value ? generated.selection.choices[part.source].output
                                                  : isOutput && generated.selection.choices[part.source].input;
    const char *access = isInPlace                                     ? "write"
                         : differentiatedType(*parameter.type).isConst ? "read"
                         : part.use == Use::Value                      ? "may write"
                                                                       : "copy";
    body += llvm::formatv("    {0} = _array(\"{0}\", {0}, {1}, {2}, \"{3}\", _{4})\n", name, elementType(parameter),
                          count, access, generated.primal.language == Language::Fortran ? "FORTRAN" : "C");
  }

  void convertValue(const SourceParameter &parameter, const Generated::Part &part) {
    if (parameter.type->isSlice && floatsIn(*pointeeOf(*parameter.type)) > 1)
      refuse("the elements of '" + parameter.name + "' are not numbers");
    convert(parameter, part, parameter.type->isSlice ? "None" : isOneNumber(part) ? "1" : countOf(part.source));
  }

  /// Arrays that overlap would need derivatives that overlap in the same way.
  void requireOutputsApart() {
    for (const auto [index, output] : llvm::enumerate(generated.primal.parameters)) {
      const Choice &choice = generated.selection.choices[index];
      if (!choice.output && !choice.scratch) continue;
      for (const SourceParameter &other : generated.primal.parameters)
        if (&other != &output && pointeeOf(*other.type))
          body += llvm::formatv("    _apart(\"{0}\", {0}, \"{1}\", {1})\n", nameOf(output), nameOf(other));
    }
  }

  void convertDerivative(const SourceParameter &parameter, const Generated::Part &part, bool isNew) {
    const std::string value = isOneNumber(part) ? "" : nameOf(generated.primal.parameters[part.source]);
    if (!isNew)
      convert(parameter, part, value + ".size");
    else if (value.empty())
      body += llvm::formatv("    {0} = _numpy.zeros((), {1})\n", nameOf(parameter), elementType(parameter));
    else
      body += llvm::formatv("    {0} = _numpy.zeros_like({1})\n", nameOf(parameter), value);
  }

  void allocateMatrix(const SourceParameter &parameter) {
    const auto [rows, columns] =
        matrixShape(generated, [&](unsigned index) { return nameOf(generated.primal.parameters[index]) + ".size"; });
    body += llvm::formatv("    {0} = _numpy.zeros(({1}, {2}), {3}, _{4})\n", nameOf(parameter), rows, columns,
                          elementType(parameter), generated.layout == Request::Layout::Row ? "C" : "FORTRAN");
  }

  std::string argumentFor(const SourceParameter &parameter) const {
    const std::string name = nameOf(parameter);
    if (parameter.type->isSlice) return "_Slice(" + name + ".ctypes.data, " + name + ".size)";
    return parameter.type->is(Kind::Pointer) ? name + ".ctypes" : elementType(parameter) + "(" + name + ".item())";
  }

  const Generated &generated;
  const std::vector<SourceParameter> &parameters;
  std::string body;
  std::vector<std::string> returned;
  std::vector<std::string> described;
};

std::string moduleText(const std::string & /*name*/, const std::string &library, const std::string &functions) {
  return R"("""Generated by irxc."""

import builtins as _builtins
import ctypes as _ctypes
import operator as _operator
from pathlib import Path as _Path
from typing import Any as _Any

import numpy as _numpy
from numpy.typing import ArrayLike as _ArrayLike

_library = _ctypes.CDLL(_builtins.str(_Path(__file__).resolve().parent / )" +
         quoted(library) + R"py())
_C, _FORTRAN = "C", "F"


class _Slice(_ctypes.Structure):
    _fields_ = [("data", _ctypes.c_void_p), ("length", _ctypes.c_size_t)]


def _number(name, value, kind):
    dtype = _numpy.dtype(kind)
    if _numpy.ndim(value) != 0 or _numpy.asarray(value).dtype.kind not in ("biuf" if dtype.kind == "f" else "biu"):
        raise TypeError(f"{name} must be one {dtype}, not {value!r}")
    if dtype.kind in "iu" and not _numpy.iinfo(dtype).min <= _operator.index(value) <= _numpy.iinfo(dtype).max:
        raise ValueError(f"{name} does not fit in {dtype}: {value}")
    return _numpy.array(value, dtype)


def _array(name, value, kind, size, access, order):
    dtype = _numpy.dtype(kind)
    array = _numpy.asarray(value)
    usable = array is value and array.dtype == dtype and array.flags[order] and array.flags.aligned
    if access == "write" and not (usable and array.flags.writeable):
        raise TypeError(f"{name} is written, so it must be a writable, contiguous NumPy array of {dtype}")
    if not _numpy.can_cast(array.dtype, dtype, "same_kind"):
        raise TypeError(f"{name} must hold {dtype}, not {array.dtype}")
    if size is not None and array.size != size:
        raise ValueError(f"{name} must have {size} elements, not {array.size}")
    if usable and (access == "read" or (access != "copy" and array.flags.writeable)):
        return array
    converted = _numpy.array(array, dtype, order=order)
    if dtype.kind != "f" and not _numpy.array_equal(converted, array):
        raise ValueError(f"{name} has an element that does not fit in {dtype}")
    return converted


def _apart(name, array, other_name, other):
    if _numpy.may_share_memory(array, other):
        raise ValueError(f"{name} is written, so it must not overlap {other_name}")


def _call(name, result, *arguments):
    function = _library[name]
    function.restype = result
    return function(*arguments)
)py" + functions;
}

} // namespace

const BindingLanguage pythonBindings = {".py", [](const Generated &generated) { return Writer(generated).run(); },
                                        moduleText};

} // namespace irxc
