#pragma once

// What the Swift front end refuses to go past. docs/swift.md states these.

#include <cstddef>

namespace irxc::sil::limits {

/// Levels of a type as it is written, of aliases, of fields in fields, and of superclasses.
constexpr unsigned nesting = 200;
/// Of a type, once its aliases and generic parameters are replaced.
constexpr std::size_t typeParts = 1000;
constexpr std::size_t typeDepth = 64;
constexpr std::size_t scalarsInValue = 10'000;

/// Of `_read` and `_modify` accessors, which are inlined: their levels, and their number in one function.
constexpr unsigned accessorDepth = 24;
constexpr unsigned accessorsInFunction = 20'000;

constexpr std::size_t specializations = 20'000;
/// Of one function, for types that it has had a part in making: see `Lineage`. The first counts those that follow from
/// one another. The second counts all from the second turn on, and ends a recursion that branches.
constexpr unsigned recursionDepth = 8;
constexpr unsigned recursiveSpecializations = 50;
/// Each round finds the types that are made in the methods of those that the last one found.
constexpr unsigned rounds = 100;

} // namespace irxc::sil::limits
