#pragma once

#include "frontend/signature.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class DIBasicType;
class DICompositeType;
class DIDerivedType;
class DIFile;
class DIScope;
class DISubroutineType;
class DIType;
} // namespace llvm

namespace irxc {

/// Reads the types in one compile unit's debug information.
class DebugTypes {
public:
  DebugTypes(SourceTypes &types, Language language, const llvm::DIFile *mainFile)
      : types(types), language(language), mainFile(mainFile) {}

  /// Null stands for `void`.
  const SourceType *read(const llvm::DIType *type, bool isConst = false);

private:
  SourceType *convert(const llvm::DIType *type, bool isConst);
  SourceType *alias(const llvm::DIDerivedType &type, bool isConst);
  void fillBasic(const llvm::DIBasicType &type, SourceType &result);
  void fillPointer(const llvm::DIDerivedType &type, SourceType &result);
  void fillArray(const llvm::DICompositeType &type, SourceType &result);
  void fillDescriptor(const llvm::DICompositeType &type, SourceType &result);
  void fillRecord(const llvm::DICompositeType &type, SourceType &result);
  void addFields(const llvm::DICompositeType &type, SourceType &result);
  void fillFunction(const llvm::DISubroutineType &type, SourceType &result);
  void fillName(const llvm::DIType &type, SourceType &result) const;
  bool addHeaders(const llvm::DIType *type, std::vector<std::string> &headers) const;

  SourceTypes &types;
  Language language;
  const llvm::DIFile *mainFile;
  llvm::DenseMap<std::pair<const llvm::DIType *, unsigned>, SourceType *> known;
  /// Pointers whose targets are still to be read. Reading them last means that no type is copied half filled.
  std::vector<std::pair<SourceType *, const llvm::DIType *>> pending;
};

/// `name`, after the names of the scopes around it.
std::string qualifiedName(const llvm::DIScope *scope, llvm::StringRef name);
std::string pathOf(const llvm::DIFile &file);

} // namespace irxc
