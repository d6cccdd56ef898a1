#pragma once

// Where the output of some library calls goes, as text or as bytes.
//
// The points-to analysis takes all the buffers of strings and streams for one object, so it cannot tell a log from a
// file of settings. Here memory is named by the path to it, and operations are taken in order, since programs reuse
// their buffers. The answer may lack a flow, as between two names for one file.

#include "analysis/points_to.h"
#include "passes/differentiate/callee_facts.h"

#include <llvm/ADT/MapVector.h>

namespace irxc {

/// Some bytes, and all that the pointers among them lead to.
struct TextPlace {
  /// An allocation, a global, a parameter, or a handle that a library gave.
  const Value *root = nullptr;
  /// The offset of each pointer to follow, and then that of the bytes. Subscripts count as 0.
  llvm::SmallVector<std::int64_t, 2> path;
  std::int64_t bytes = 0;
  /// There was no subscript.
  bool isExact = true;

  bool overlaps(const TextPlace &other) const;
  bool operator==(const TextPlace &) const = default;
};
using TextPlaces = llvm::SmallVector<TextPlace, 1>;

class PlaceFinder {
public:
  PlaceFinder(const PointsTo &pointsTo, const CalleeFacts &factsOf) : pointsTo(pointsTo), factsOf(factsOf) {}

  /// Of a load, a store or a copy, by one of its addresses.
  TextPlaces accessed(const Operation &access, const Value *address) const;
  /// The text that a library function is given in `argument`.
  TextPlaces passed(const Operation &call, const Value *argument) const;

  const PointsTo &pointsTo;
  const CalleeFacts &factsOf;

private:
  TextPlaces find(const Value *pointer, std::int64_t bytes) const;
  const Value *argumentBehind(const Operation &call) const;
};

/// What `pointer` leads to through the program's own allocations. Through unknown memory, it would lead to too much.
AddressSet addressesBehind(const PointsTo &pointsTo, const Value *pointer);

using Calls = llvm::DenseSet<const Operation *>;

struct TextReach {
  /// The values that are made of the output, each with a call that it comes from.
  llvm::MapVector<const Value *, const Operation *> values;
  /// The calls that parse it.
  Calls parsers;
};

/// Follows what `origins` write or return. With `onlyRaw`, that is bytes, which no C string can hold.
TextReach followText(const PlaceFinder &places, const Calls &origins, bool onlyRaw);

} // namespace irxc
