// The function through which C calls a Swift one.

#include "frontend/program.h"
#include "frontend/sil/entry.h"
#include "frontend/sil/marshal.h"

namespace irxc::sil {
namespace {

using llvm::ArrayRef;

class EntryWriter {
public:
  EntryWriter(Emitter &out, CViews &views, const Entry &entry, ArrayRef<Value *> arguments)
      : out(out), entry(entry), arguments(arguments), lists(out.stackBytes(8 * views.classes.size(), 8)),
        marshaller(out, views, lists) {
    for (std::size_t index = 0; index < views.classes.size(); ++index)
      out.store(out.null(), out.at(lists, 8 * index), 8);
  }

  void write() {
    const Signature &signature = entry.signature;
    std::vector<SilValue> values;
    values.reserve(signature.parameters.size());
    for (const Signature::Slot &slot : signature.parameters) values.push_back(defaultFor(slot.type));
    for (const auto [parameter, position] : llvm::zip_equal(entry.function.parameters, entry.positions))
      values[position] = takeIn(parameter, signature.parameters[position]);

    Call call = {signature};
    for (Signature::Slot &slot : call.signature.results) slot.convention.indirect = false;
    for (const auto [slot, value] : llvm::zip_equal(signature.parameters, values))
      call.operands.push_back(slot.convention.indirect ? out.spill(value) : value);
    const Values results = out.callTarget({entry.entity}, call).results;

    for (const auto [parameter, position] : llvm::zip_equal(entry.function.parameters, entry.positions)) {
      const Convention &convention = signature.parameters[position].convention;
      if (convention.inout) giveBack(parameter, values[position] = out.read(call.operands[position]));
      if (!convention.consumed) out.release(values[position]);
    }
    marshaller.finishInstances();
    finish(results);
  }

private:
  SilValue defaultFor(Ty type) {
    if (!type->is(SwiftType::Kind::Metatype)) return out.zero(type);
    if (type->arguments.front()->isClass()) out.translator.knowledge.classes.insert(type->arguments.front());
    return {type, {out.i64(type->arguments.front()->id)}};
  }

  Value *piece(const SourceParameter &parameter, std::size_t index) const {
    return arguments[parameter.passing.pieces[index].index];
  }

  SilValue takeIn(const SourceParameter &parameter, const Signature::Slot &slot) {
    const SourceType &view = *parameter.type;
    if (slot.type->isArray())
      return marshaller.arrayFrom(slot.type, *pointeeOf(view), piece(parameter, 0), piece(parameter, 1));
    if (slot.convention.inout) return marshaller.copyIn(slot.type, *view.element, piece(parameter, 0));
    if (parameter.passing.indirect) return marshaller.copyIn(slot.type, view, piece(parameter, 0));
    Values leaves;
    for (const Passing::Piece &each : parameter.passing.pieces) leaves.push_back(arguments[each.index]);
    if (typesOf(leaves) == out.layoutOf(slot.type).leafTypes() && out.layoutOf(slot.type).isTrivial())
      return {slot.type, leaves};
    Value *place = out.stackBytes(view.bytes, 16);
    for (const Passing::Piece &each : parameter.passing.pieces)
      out.store(arguments[each.index], out.at(place, each.offset), 1);
    return marshaller.copyIn(slot.type, view, place);
  }

  void giveBack(const SourceParameter &parameter, const SilValue &value) {
    if (value.type->isArray())
      marshaller.arrayTo(value, *pointeeOf(*parameter.type), piece(parameter, 0), piece(parameter, 1));
    else
      marshaller.copyOut(value, *parameter.type->element, piece(parameter, 0));
  }

  void finish(const Values &leaves) {
    const Passing &passing = entry.function.resultPassing;
    if (packed(typesOf(leaves)) == out.function.results && !passing.indirect) {
      out.finish(leaves);
      return;
    }
    const Ty type = out.types.typeOf(entry.signature.results);
    Value *place = passing.indirect ? arguments[passing.pieces[0].index] : out.temporary(type).leaf();
    out.write({type, leaves}, viewAt(type, place));
    Values results;
    for (const auto [result, each] : llvm::zip(flattened(out.function.results), passing.pieces))
      results.push_back(passing.indirect ? place : out.load(result, out.at(place, each.offset), 1));
    out.finish(results);
  }

  Emitter &out;
  const Entry &entry;
  ArrayRef<Value *> arguments;
  Value *lists;
  Marshaller marshaller;
};

} // namespace

void defineEntry(Translator &translator, CViews &views, Entry &entry) {
  const AbiSignature abi = assignPassing(entry.function, irxc::Convention::Plain, 8);
  auto fill = [&](Emitter &out, ArrayRef<Value *> arguments) {
    out.function.sourceName = entry.function.name;
    // A copy in the exported function would only be optimized a second time.
    out.function.traits.set(Trait::NoInline);
    out.location = out.function.location = entry.function.location;
    for (const SourceParameter &parameter : entry.function.parameters)
      for (const Passing::Piece &piece : parameter.passing.pieces) arguments[piece.index]->name = parameter.name;
    EntryWriter(out, views, entry, arguments).write();
  };
  const std::string name = entry.function.name + ".entry#" + entry.entity->symbol().str();
  entry.function.symbol = translator.helper(name, typesOf(abi.parameters), typesOf(abi.results), fill).name;
}

} // namespace irxc::sil
