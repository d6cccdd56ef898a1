#include "frontend/debug_types.h"

#include "frontend/descriptors.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace irxc {

using Kind = SourceType::Kind;
namespace dwarf = llvm::dwarf;

namespace {

std::uint64_t constantCount(const llvm::DINode *dimension) {
  const auto *range = llvm::dyn_cast<llvm::DISubrange>(dimension);
  const auto *count = range ? llvm::dyn_cast_if_present<llvm::ConstantInt *>(range->getCount()) : nullptr;
  return count && !count->isNegative() ? count->getZExtValue() : 0;
}

unsigned floatBitsOf(llvm::StringRef name, std::uint64_t bytes) {
  if (bytes <= 8) return 8 * bytes;
  return name.contains("128") || name.contains("kind=16") ? 128 : 80;
}

bool isPointerTag(unsigned tag) {
  return tag == dwarf::DW_TAG_pointer_type || tag == dwarf::DW_TAG_reference_type ||
         tag == dwarf::DW_TAG_rvalue_reference_type;
}

bool isRustConst(llvm::StringRef pointerName) {
  return pointerName.starts_with("*const ") || (pointerName.starts_with("&") && !pointerName.starts_with("&mut "));
}

llvm::StringRef tagOf(const llvm::DIType &type) {
  switch (type.getTag()) {
  case dwarf::DW_TAG_structure_type: return "struct";
  case dwarf::DW_TAG_class_type: return "class";
  case dwarf::DW_TAG_union_type: return "union";
  case dwarf::DW_TAG_enumeration_type: return "enum";
  default: return "";
  }
}

} // namespace

std::string qualifiedName(const llvm::DIScope *scope, llvm::StringRef name) {
  if (!scope || llvm::isa<llvm::DICompileUnit, llvm::DIFile>(scope)) return name.str();
  const auto *space = llvm::dyn_cast<llvm::DINamespace>(scope);
  if (llvm::isa<llvm::DILexicalBlockBase>(scope) || (space && space->getExportSymbols()))
    return qualifiedName(scope->getScope(), name);
  const llvm::StringRef own = scope->getName().empty() ? "(anonymous namespace)" : scope->getName();
  return qualifiedName(scope->getScope(), (own + "::" + name).str());
}

std::string pathOf(const llvm::DIFile &file) {
  llvm::SmallString<128> path = file.getFilename();
  llvm::sys::path::make_absolute(file.getDirectory(), path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

const SourceType *DebugTypes::read(const llvm::DIType *type, bool isConst) {
  const SourceType *result = convert(type, isConst);
  while (!pending.empty()) {
    const auto [pointer, source] = pending.back();
    pending.pop_back();
    const bool toConst = language == Language::Rust && isRustConst(pointer->name);
    pointer->element = convert(source, toConst);
  }
  return result;
}

SourceType *DebugTypes::convert(const llvm::DIType *type, bool isConst) {
  if (SourceType *found = known.lookup({type, isConst})) return found;
  const auto *derived = llvm::dyn_cast_if_present<llvm::DIDerivedType>(type);
  const bool isMemberPointer = derived && derived->getTag() == dwarf::DW_TAG_ptr_to_member_type;
  if (derived && !isPointerTag(derived->getTag()) && !isMemberPointer) {
    SourceType *aliased = alias(*derived, isConst);
    return known[{type, isConst}] = aliased;
  }

  SourceType *result = known[{type, isConst}] = types.add({.isConst = isConst});
  if (!type) return result;
  result->bytes = type->getSizeInBits() / 8;
  if (const auto *basic = llvm::dyn_cast<llvm::DIBasicType>(type)) {
    fillBasic(*basic, *result);
  } else if (const auto *function = llvm::dyn_cast<llvm::DISubroutineType>(type)) {
    fillFunction(*function, *result);
  } else if (const auto *composite = llvm::dyn_cast<llvm::DICompositeType>(type)) {
    if (composite->getRawDataLocation())
      fillDescriptor(*composite, *result);
    else if (type->getTag() == dwarf::DW_TAG_array_type)
      fillArray(*composite, *result);
    else
      fillRecord(*composite, *result);
  } else if (derived && !isMemberPointer) {
    fillPointer(*derived, *result);
  }
  result->alignment = std::max<std::uint64_t>(result->alignment, type->getAlignInBytes());
  return result;
}

SourceType *DebugTypes::alias(const llvm::DIDerivedType &type, bool isConst) {
  SourceType *base = convert(type.getBaseType(), isConst || type.getTag() == dwarf::DW_TAG_const_type);
  if (type.getTag() != dwarf::DW_TAG_typedef) return base;
  const bool namesAnonymous = base->name.empty() && !base->tag.empty();
  const bool isStandardInteger =
      base->isInteger() && llvm::Regex("^(size|ptrdiff|u?int(8|16|32|64|ptr))_t$").match(type.getName());
  if (!namesAnonymous && !isStandardInteger && !base->is(Kind::Vector)) return base;
  SourceType *named = types.add(*base);
  named->tag.clear();
  if (isStandardInteger)
    named->name = type.getName();
  else
    fillName(type, *named);
  return named;
}

void DebugTypes::fillBasic(const llvm::DIBasicType &type, SourceType &result) {
  const bool isConst = result.isConst;
  const std::uint64_t bytes = result.bytes;
  const unsigned encoding = type.getEncoding();
  if (type.getTag() == dwarf::DW_TAG_unspecified_type) {
    result = *types.pointerTo(types.voidType());
  } else if (bytes == 0) {
    result.kind = Kind::Record;
  } else if (encoding == dwarf::DW_ATE_float && !type.getName().contains("bf16")) {
    result = *types.floating(floatBitsOf(type.getName(), bytes));
  } else if (encoding == dwarf::DW_ATE_complex_float) {
    const SourceType *part = types.floating(floatBitsOf(type.getName(), bytes / 2));
    result = {.kind = Kind::Complex, .bytes = bytes, .alignment = part->alignment, .element = part};
  } else if (encoding == dwarf::DW_ATE_boolean && bytes == 1) {
    result.kind = Kind::Boolean;
  } else if (encoding != dwarf::DW_ATE_float && encoding < dwarf::DW_ATE_lo_user) {
    const bool isUnsigned =
        encoding == dwarf::DW_ATE_unsigned || encoding == dwarf::DW_ATE_unsigned_char || encoding == dwarf::DW_ATE_UTF;
    result = *types.integer(bytes, !isUnsigned);
    if (bytes > 8) result.alignment = bytes;
  }
  if (!result.is(Kind::Pointer)) result.name = type.getName();
  result.isConst = isConst;
}

void DebugTypes::fillPointer(const llvm::DIDerivedType &type, SourceType &result) {
  result.kind = Kind::Pointer;
  result.bytes = result.alignment = types.pointerBytes;
  result.name = type.getName();
  result.isReference = type.getTag() != dwarf::DW_TAG_pointer_type;
  result.addressesOne = result.isReference || type.isObjectPointer() || type.getName().starts_with("&");
  pending.emplace_back(&result, type.getBaseType());
}

void DebugTypes::fillArray(const llvm::DICompositeType &type, SourceType &result) {
  std::vector<const llvm::DINode *> dimensions(type.getElements().begin(), type.getElements().end());
  // The innermost comes first in Fortran.
  if (language != Language::Fortran) std::ranges::reverse(dimensions);
  const SourceType *element = convert(type.getBaseType(), result.isConst);
  const std::uint64_t statedBytes = result.bytes;
  for (const auto [index, dimension] : llvm::enumerate(dimensions)) {
    if (index != 0) element = types.add(result);
    result.kind = Kind::Array;
    result.element = element;
    result.count = constantCount(dimension);
    result.bytes = result.count * element->bytes;
    result.alignment = element->alignment;
  }
  if (!type.isVector()) return;
  result.kind = Kind::Vector;
  result.bytes = result.alignment = statedBytes;
}

void DebugTypes::fillDescriptor(const llvm::DICompositeType &type, SourceType &result) {
  const bool isConst = result.isConst;
  result = *descriptorOf(types, convert(type.getBaseType(), false), type.getElements().size());
  result.isConst = isConst;
  if (type.getRawAllocated()) result.name = "allocatable";
  if (type.getRawAssociated()) result.name = "pointer";
}

void DebugTypes::fillRecord(const llvm::DICompositeType &type, SourceType &result) {
  if (type.getTag() == dwarf::DW_TAG_enumeration_type) {
    const SourceType *base = type.getBaseType() ? convert(type.getBaseType(), false) : types.integer(result.bytes);
    result.kind = base->kind;
    result.bytes = base->bytes;
    result.alignment = base->alignment;
  } else if (!type.isForwardDecl()) {
    result.kind = Kind::Record;
    result.isNonTrivial = type.isTypePassByReference();
    addFields(type, result);
  }
  result.tag = tagOf(type);
  if (!type.getName().empty()) fillName(type, result);

  auto isMisaligned = [](const auto &field) { return !field.isBitField && field.offset % field.type->alignment != 0; };
  if (result.bytes % result.alignment != 0 || llvm::any_of(result.fields, isMisaligned)) result.alignment = 1;

  result.isSlice = language == Language::Rust && result.fields.size() == 2 && result.fields[0].name == "data_ptr" &&
                   result.fields[1].name == "length" && llvm::Regex("^&(mut )?(\\[|str$)").match(result.name);
  if (language == Language::Rust && result.name.starts_with("alloc::vec::Vec<") && !type.getTemplateParams().empty())
    pending.emplace_back(&result, type.getTemplateParams()[0]->getType());
  if (result.isSlice) {
    // Only the slice's name says whether its elements are constant.
    const auto *data =
        llvm::cast<llvm::DIDerivedType>(llvm::cast<llvm::DIDerivedType>(type.getElements()[0])->getBaseType());
    SourceType *pointer = types.add(*result.fields[0].type);
    pointer->name = isRustConst(result.name) ? "*const _" : "*mut _";
    pending.emplace_back(pointer, data->getBaseType());
    result.fields[0].type = pointer;
  }
}

void DebugTypes::addFields(const llvm::DICompositeType &type, SourceType &result) {
  std::vector<const llvm::DINode *> members(type.getElements().begin(), type.getElements().end());
  if (type.getDiscriminator()) members.push_back(type.getDiscriminator());
  for (const llvm::DINode *node : members) {
    if (node->getTag() == dwarf::DW_TAG_variant_part) addFields(*llvm::cast<llvm::DICompositeType>(node), result);
    const auto *member = llvm::dyn_cast<llvm::DIDerivedType>(node);
    const bool isBase = node->getTag() == dwarf::DW_TAG_inheritance;
    if (!member || member->isStaticMember() || (!isBase && member->getTag() != dwarf::DW_TAG_member)) continue;
    if (isBase && member->isVirtual()) {
      // Its place is known only at run time.
      result.fields.push_back({.type = types.voidType()});
      continue;
    }
    // The object may be of a derived class, which holds more.
    if (member->getName().starts_with("_vptr")) result.fields.push_back({.type = types.voidType()});
    const SourceType *own = convert(member->getBaseType(), false);
    result.fields.push_back({member->getName().str(), own, member->getOffsetInBits() / 8, member->isBitField()});
    result.alignment = std::max({result.alignment, own->alignment, std::uint64_t{member->getAlignInBytes()}});
  }
}

void DebugTypes::fillFunction(const llvm::DISubroutineType &type, SourceType &result) {
  result.kind = Kind::Function;
  result.element = types.voidType();
  for (const auto [index, part] : llvm::enumerate(type.getTypeArray())) {
    if (index == 0)
      result.element = convert(part, false);
    else
      result.fields.push_back({.type = convert(part, false)});
  }
}

void DebugTypes::fillName(const llvm::DIType &type, SourceType &result) const {
  // In C, a tag that is declared inside a struct belongs to the file.
  result.name = language == Language::C ? type.getName().str() : qualifiedName(type.getScope(), type.getName());
  result.isInNamespaces = !llvm::isa_and_present<llvm::DIType, llvm::DILocalScope>(type.getScope());
  result.headers.clear();
  if ((language == Language::C || language == Language::Cxx) && !addHeaders(&type, result.headers))
    result.headers.clear();
}

/// Whether headers define `type` and its template arguments.
bool DebugTypes::addHeaders(const llvm::DIType *type, std::vector<std::string> &headers) const {
  const auto *derived = llvm::dyn_cast_if_present<llvm::DIDerivedType>(type);
  const auto *composite = llvm::dyn_cast_if_present<llvm::DICompositeType>(type);
  if (derived && derived->getTag() != dwarf::DW_TAG_typedef) return addHeaders(derived->getBaseType(), headers);
  if (!derived && !composite) return true;
  if (type->getTag() == dwarf::DW_TAG_array_type) return addHeaders(composite->getBaseType(), headers);
  if (!type->getFile() || pathOf(*type->getFile()) == pathOf(*mainFile)) return false;
  if (const std::string path = pathOf(*type->getFile()); !llvm::is_contained(headers, path)) headers.push_back(path);
  return !composite || llvm::all_of(composite->getTemplateParams(), [&](const llvm::DITemplateParameter *argument) {
    return addHeaders(argument->getType(), headers);
  });
}

} // namespace irxc
