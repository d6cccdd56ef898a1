#include "frontend/listing.h"

#include "frontend/c_types.h"
#include "frontend/descriptors.h"
#include "frontend/lookup.h"

#include <llvm/Support/FormatVariadic.h>

namespace irxc {

namespace {

bool mayHaveDerivative(const SourceFunction &function, const SourceType &type) {
  return function.language == Language::Ir ? mayReachFloats(type) : reachesFloats(type);
}

std::string spelled(const SourceFunction &function, const SourceType &type) {
  if (function.language == Language::Rust && !type.name.empty()) return type.name;
  if (differentiatedType(type).isDescriptor) {
    const bool isScalar = rankOf(differentiatedType(type)) == 0;
    return (isScalar ? "descriptor of " : "array of ") + spelled(function, elementOf(type));
  }
  std::string text = CTypes(function, function.language != Language::C).declare(type, "").value_or(type.name);
  const SourceType *pointee = pointeeOf(type);
  if (pointee && !pointee->name.empty() && llvm::StringRef(text).ends_with("void *"))
    return (pointee->isConst ? "const " : "") + pointee->name + (type.isReference ? " &" : " *");
  return text;
}

} // namespace

bool isWorthListing(const SourceFunction &function) {
  if (isOfLibrary(function) || function.name.find("{closure") != std::string::npos) return false;
  return llvm::any_of(function.parameters,
                      [&](const SourceParameter &parameter) { return mayHaveDerivative(function, *parameter.type); }) ||
         (function.result && reachesFloats(*function.result));
}

std::string listingOf(const SourceFunction &function) {
  std::string text = function.name + function.overload;
  if (function.location) text += "  (" + toString(function.location) + ")";
  if (!function.problem.empty()) return text + "\n  cannot be requested: " + function.problem + "\n";
  text += "\n";
  std::size_t width = std::string("return").size();
  for (const SourceParameter &parameter : function.parameters) width = std::max(width, parameter.name.size());
  auto addRow = [&](const std::string &position, std::string name, const SourceType &type) {
    name.resize(width, ' ');
    text += llvm::formatv("  {0,2} {1}  {2}{3}\n", position, name, spelled(function, type),
                          mayHaveDerivative(function, type) ? "" : "  (no derivative)");
  };
  unsigned position = function.firstPosition;
  for (const SourceParameter &parameter : function.parameters)
    addRow(parameter.isReceiver ? "" : std::to_string(position++), parameter.name, *parameter.type);
  if (function.result) addRow("", "return", *function.result);
  return text;
}

} // namespace irxc
