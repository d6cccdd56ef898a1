#pragma once

// The facts in configs/externals, whose opening comment gives its format.

#include "ir/function.h"

namespace irxc {

struct ExternalFacts {
  struct Parameter {
    /// Nothing for every pointer.
    std::optional<unsigned> index;
    ParameterTrait trait;
    bool holds = true;
  };

  EnumSet<Trait> traits;
  /// Calling it again shows, or gives something else.
  bool interacts = false;
  bool onlyIfUnseen = false;
  bool writesFloats = false;
  bool usesDescriptors = false;
  bool scans = false;
  bool readsBinary = false;
  bool isInMemory = false;
  bool joinsStreams = false;
  bool startsBinary = false;
  bool prints = false;
  bool isRaw = false;
  bool replacesText = false;
  bool takesHandles = false;
  bool leadsToText = false;
  bool throws = false;
  bool isOpenMP = false;
  bool startsThread = false;
  bool isAtomic = false;
  bool isConstant = false;
  bool isReplaced = false;
  bool isZeroCase = false;
  bool onlyInspects = false;
  /// A pattern for the type of the library's function; empty for any.
  llvm::StringRef type;
  /// The parameter whose bytes go to a file; for an item, only in a binary statement.
  std::optional<unsigned> saved;
  std::optional<unsigned> savedItem;
  /// The parameters that text goes to, and that floats are read from.
  std::optional<unsigned> textTarget;
  std::optional<unsigned> parsed;
  /// Later ones override earlier ones.
  std::vector<Parameter> parameters;
};

/// Those listed for a pattern that matches the symbol, or the source name if that is qualified.
ExternalFacts externalFacts(llvm::StringRef symbol, llvm::StringRef sourceName);

/// `facts`, or none if they are for a function of another type.
ExternalFacts factsForType(const ExternalFacts &facts, llvm::ArrayRef<Type> parameters, llvm::ArrayRef<Type> results,
                           bool isVariadic = false);

} // namespace irxc
