#include "ir/text.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace irxc {
namespace {

/// `x` for `x.12`, and nothing for `12`, so that the copies of copies keep short names.
llvm::StringRef stemOf(llvm::StringRef name) {
  const llvm::StringRef rest = name.rtrim("0123456789");
  if (rest.empty()) return rest;
  return rest.size() < name.size() && rest.ends_with(".") ? rest.drop_back() : name;
}

/// The first holder of a name keeps it; the others, and the nameless, are numbered.
void makeUnique(llvm::ArrayRef<std::string *> names) {
  llvm::DenseSet<llvm::StringRef> taken;
  taken.reserve(names.size());
  std::vector<std::string *> clashing;
  for (std::string *name : names)
    if (name->empty() || !taken.insert(*name).second) clashing.push_back(name);
  llvm::StringMap<unsigned> lastNumber;
  for (std::string *name : clashing) {
    const llvm::StringRef stem = stemOf(*name);
    const std::string prefix = stem.empty() ? "" : stem.str() + ".";
    unsigned &number = lastNumber[prefix];
    do *name = prefix + llvm::utostr(++number);
    while (!taken.insert(*name).second);
  }
}

void gatherValueNames(Block &block, std::vector<std::string *> &names) {
  for (Value *argument : block.arguments) names.push_back(&argument->name);
  for (Operation &operation : block.operations) {
    for (Value *result : operation.results) names.push_back(&result->name);
    for (Block &region : operation.regions) {
      region.name.clear();
      gatherValueNames(region, names);
    }
  }
}

} // namespace

void assignNames(Module &module) {
  for (Function &function : module.functions) {
    if (function.isDeclaration()) continue;
    std::vector<std::string *> values;
    for (Block &block : function.blocks) gatherValueNames(block, values);
    makeUnique(values);

    function.entry().name.clear();
    std::vector<std::string *> labels;
    for (Block &block : llvm::drop_begin(function.blocks)) labels.push_back(&block.name);
    makeUnique(labels);
  }
}

} // namespace irxc
