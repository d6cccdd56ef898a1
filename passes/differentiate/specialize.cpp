// Each derivative changes its functions in place, so it starts from copies of its own.

#include "passes/differentiate/derivation.h"
#include "passes/differentiate/products.h"

namespace irxc {
namespace {

class Specializer {
public:
  explicit Specializer(std::string stem) : stem(std::move(stem)) {}

  std::vector<Function *> run(Function &primal) {
    copy(primal, stem + ".body");
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t next = 0; next < copies.size(); ++next)
      for (Operation *operation : operationsOf(copies[next]->entry())) adopt(*operation);
    for (Function *function : copies) renumberTapes(*function);
    return copies;
  }

private:
  Function &copy(Function &function, const std::string &name) {
    ValueMap values;
    Function &copied = *copies.emplace_back(&cloneFunction(function, function.module->freeName(name), values));
    for (const Trait trait : {Trait::Pure, Trait::ReadOnly, Trait::ArgumentsOnly, Trait::NoInline})
      copied.traits.set(trait, false);
    for (auto [original, value] : values) {
      value->linear = false;
      value->activity = Activity::Unmarked;
    }
    walk(copied, [](Operation &operation) {
      // What LLVM knew of aliasing does not cover the accesses that derivative code adds.
      if (operation.has(Reads) || operation.has(Writes)) operation.attributes.hostNote = 0;
      const bool isOfOneValue = operation.is(Opcode::Load) || operation.is(Opcode::Store);
      if (!isOfOneValue || operation.attributes.aliasClass < firstSourceAliasClass) operation.attributes.aliasClass = 0;
      if (!operation.is(Opcode::If)) operation.remark.clear();
    });
    return copied;
  }

  void adopt(Operation &call) {
    Function *callee = Subprogram::bodyOf(call);
    if (!callee || (call.has(Flag::Unwind) && !leavesWhenUnwound(call))) return;
    if (!copyOf.contains(callee) || isProduct(*callee)) {
      Function &copied = copy(*callee, stem + "." + callee->name);
      copyOf[callee] = &copied;
      for (Function::Parameter &parameter : copied.parameters) parameter.traits = {};
    }
    call.operands[0] = callee->module->symbol(copyOf.at(callee)->name);
    call.attributes.hostNote = 0;
  }

  /// The tape operations of an inner derivative must not share their numbers with the originals'.
  void renumberTapes(Function &function) {
    walk(function, [&](Operation &operation) {
      if (!usesTape(operation)) return;
      if (!tapeOffset) tapeOffset = firstFreeTapeNumber(*function.module);
      operation.attributes.integers[0] += *tapeOffset;
    });
  }

  std::string stem;
  std::vector<Function *> copies;
  llvm::DenseMap<const Function *, Function *> copyOf;
  std::optional<std::int64_t> tapeOffset;
};

} // namespace

std::vector<Function *> specialize(Function &primal, const std::string &stem) { return Specializer(stem).run(primal); }

} // namespace irxc
