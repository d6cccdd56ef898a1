#pragma once

// What irxc refuses to read, so that a wrong or hostile file ends in a message. irxc(1) lists these.

#include <cstdint>

namespace irxc::limits {

constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20;

constexpr std::uint64_t inputBytes = 512 * mebibyte;
/// Of the types in LLVM IR. An array in memory is no value, and may be of any size.
constexpr unsigned typeDepth = 1000;
constexpr std::uint64_t scalarsInValue = 100'000;
constexpr unsigned integerBits = 65'536;
/// In one function, with its `always_inline` callees. All other inlining stops by itself.
constexpr std::uint64_t inlinedInstructions = 10'000'000;
constexpr std::uint64_t yamlBytes = 2 * mebibyte;
constexpr unsigned yamlDepth = 64;
/// Commas and opening brackets.
constexpr std::uint64_t yamlSeparators = 300'000;
/// After aliases are expanded.
constexpr std::uint64_t yamlNodes = 1'000'000;
constexpr std::uint64_t batchJobs = 100'000;
constexpr unsigned matrixKeys = 64;
/// With placeholders expanded. Linux passes no longer argument to a program.
constexpr std::uint64_t argumentBytes = 128 << 10;
constexpr std::uint64_t bytesOfAllJobs = 256 * mebibyte;

} // namespace irxc::limits
