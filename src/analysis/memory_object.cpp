#include "analysis/memory_object.h"

#include <llvm/Support/Path.h>

namespace irxc {

unsigned ExtentIndex::insert(const Extent &extent, unsigned number) {
  return (extent.start.isExact() && extent.bytes <= smallBytes ? small : spread)
      .try_emplace(extent, number)
      .first->second;
}

void ExtentIndex::forEachOverlapping(const Extent &extent, llvm::function_ref<void(unsigned)> visit) const {
  auto first = small.begin();
  auto last = small.end();
  if (extent.start.isExact()) {
    first = small.lower_bound({{extent.start.base - smallBytes, 0}, 0});
    last = small.lower_bound({{extent.start.base + extent.bytes, 0}, 0});
  }
  for (const auto &range : {llvm::make_range(first, last), llvm::make_range(spread.begin(), spread.end())})
    for (const auto &[other, number] : range)
      if (other.overlaps(extent)) visit(number);
}

bool ExtentIndex::overlaps(const Extent &extent) const {
  bool found = false;
  forEachOverlapping(extent, [&](unsigned) { found = true; });
  return found;
}

/// Every container allocates at the same line of its library, so the line that made the container says more: the
/// innermost one in the folder of the function that all were inlined into.
static Location outsideLibraries(const Location &location) {
  llvm::SmallVector<Location> chain;
  for (Location place = location; place; place = place->inlinedCall ? place->inlinedCall->site : nullptr)
    chain.push_back(place);
  auto folderOf = [](const Location &place) {
    return llvm::sys::path::parent_path(llvm::sys::path::remove_leading_dotslash(place->file));
  };
  for (const Location &place : chain)
    if (folderOf(place) == folderOf(chain.back())) return place;
  return nullptr;
}

std::string MemoryObject::describe() const {
  switch (kind) {
  case Kind::Stack: return site->result()->name.empty() ? "a local variable" : "'" + site->result()->name + "'";
  case Kind::Heap: return "the block allocated at " + toString(outsideLibraries(site->location));
  case Kind::Global: return "'" + global->name + "'";
  case Kind::Code: return "'" + function->displayName() + "'";
  case Kind::Parameter: return "'" + role->name + "'";
  case Kind::Indirect: return "memory reached through '" + role->name + "'";
  case Kind::Slots: return "the mirrors of an inner derivative";
  case Kind::Unknown: break;
  }
  return "memory that was there before the call";
}

} // namespace irxc
