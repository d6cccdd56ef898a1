#pragma once

// An index of SIL text. Bodies and tables are parsed only when a request reaches them, since the standard library's
// text is large and the rest of a user's file need not be understood.

#include "frontend/sil/declarations.h"
#include "ir/diagnostic.h"

#include <llvm/Support/MemoryBuffer.h>

#include <optional>

namespace irxc::sil {

/// A line that opens at the margin, and the lines between its braces.
struct Entity {
  const SilFile *file = nullptr;
  llvm::StringRef header;
  llvm::StringRef body;
  /// swiftc's comment above it, which has its Swift name and perhaps its place.
  llvm::StringRef comment;
  /// Of the header; 0 in a library.
  unsigned line = 0;
  /// What has been read of `header`, since every call of a function asks again.
  struct Memo {
    std::optional<std::size_t> symbolPosition;
    std::unique_ptr<const TypeSyntax> type;
  };
  mutable Memo memo;

  /// What stands between the keyword and the symbol: the linkage and the bracketed attributes.
  llvm::StringRef attributes() const;
  bool has(llvm::StringRef attribute) const { return attributes().contains(attribute); }
  llvm::StringRef symbol() const;
  /// The name that C knows it by; empty if it has none.
  llvm::StringRef cName() const;
  /// From the comment; empty if there is none.
  llvm::StringRef swiftName() const;
  std::string displayName() const;
  const TypeSyntax &type() const;
  bool isGeneric() const;
  bool isCoroutine() const { return type().function && type().function->isCoroutine; }
  Location location() const;
};

/// A requirement of a protocol or a method of a class, as `witness_method` and `class_method` name it.
struct MethodName {
  /// `Cell.value!getter`
  llvm::StringRef key;
  /// Its Swift type, which is all that tells overloads apart.
  llvm::StringRef formalType;

  /// Without the types around it.
  llvm::StringRef owner() const;
};

MethodName parseMethodName(Scanner &in);
/// The symbols that a vtable or a witness table has for a method. Overloads that differ only in labels give several.
std::vector<llvm::StringRef> findImplementations(const Entity &table, const MethodName &method);
/// `loc "file":line:column`, if `text` has one that is real.
Location findLocation(llvm::StringRef text);

struct SilFile {
  /// In the order in which names are looked up.
  enum class Origin : std::uint8_t { Prelude, Library, User };

  SilFile(std::unique_ptr<llvm::MemoryBuffer> text, Origin origin);
  bool isUser() const { return origin == Origin::User; }
  llvm::StringRef text() const { return buffer->getBuffer(); }
  /// A library's lines mean nothing to the user, and are left out.
  Location locationOf(unsigned line) const;

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  Origin origin;
  /// Definite initialization has not run, as after `-emit-silgen`.
  bool isRaw = false;
  Declarations declarations;
  std::deque<Entity> functions;
  std::deque<Entity> globals;
  std::deque<Entity> vtables;
  std::deque<Entity> witnessTables;
  std::deque<Entity> differentiabilityWitnesses;
  /// Text that entities and declarations have in place of the file's.
  std::deque<std::string> rewritten;
};

void declareLocalTypes(SilFile &file);

class Sources {
public:
  /// Files must be added in the order of their origins.
  void add(std::unique_ptr<llvm::MemoryBuffer> text, SilFile::Origin origin);
  /// The first with a body, or else the first. A function of the prelude replaces the library's of the same name.
  const Entity *function(llvm::StringRef symbol) const;
  const Entity *global(llvm::StringRef symbol) const { return globals.lookup(symbol); }
  /// What `name` means in `from`, or in the standard library if that is null.
  const Declaration *declaration(llvm::StringRef name, const SilFile *from) const;
  const Declaration *nested(const Declaration &parent, llvm::StringRef name) const;
  bool hasLibrary() const;

  std::deque<SilFile> files;

private:
  llvm::StringMap<const Entity *> functions;
  llvm::StringMap<const Entity *> globals;
  llvm::StringMap<const Entity *> replacements;
};

} // namespace irxc::sil
