// What `print` and string interpolation make of a value. Swift finds that out by reflection; here each type has a body.

#include "frontend/sil/dispatch.h"
#include "frontend/sil/intrinsics.h"

namespace irxc::sil {
namespace {

using Kind = SwiftType::Kind;

class Describer {
public:
  Describer(Emitter &out, const SilValue &isNested, const SilValue &text) : out(out), isNested(isNested), text(text) {}

  void describe(const SilValue &address) {
    const Ty type = address.type;
    if (type->is(Kind::Existential)) return open(address);
    if (type->isStandard("String")) return callPrelude("irxc.describe.string", {}, {out.read(address), isNested});
    if (type->isArray()) return callPrelude("irxc.describe.array", type->arguments, {out.read(address)});
    if (type->isStandard("Array.DifferentiableView")) return part(out.project(address, out.layoutOf(type).at(0)));
    if (isConvertible(type)) return callPrelude("irxc.describe.convertible", {type}, {address});
    if (type->isClass() && !type->isKeyPath()) return instance(address);
    if (type->is(Kind::Metatype)) return metatype(address);
    if (type->is(Kind::Box)) return part(out.boxContents(type->arguments.front(), out.read(address).leaf()));
    if (type->isEnum()) return cases(address);
    if (type->isStruct()) append(type->declaration->simpleName().str());
    if (type->isStruct() || type->is(Kind::Tuple)) return fields(address);
    append(type->str());
  }

private:
  bool isConvertible(Ty type) { return out.types.isSubtype(type, out.types.standard("CustomStringConvertible")); }

  void callPrelude(llvm::StringRef symbol, const std::vector<Ty> &arguments, std::vector<SilValue> operands) {
    operands.push_back(text);
    out.callTarget(out.translator.prelude(symbol, arguments), std::move(operands));
  }

  void append(const std::string &literal) {
    callPrelude("irxc.describe.literal", {},
                {{out.types.builtin("RawPointer"), {out.translator.stringConstant(literal)}}});
  }

  void part(const SilValue &address) {
    callPrelude("irxc.describe", {address.type}, {address, {isNested.type, {out.boolean(true)}}});
  }

  void open(const SilValue &address) {
    Value *object = out.read(address).leaf();
    const Knowledge &knowledge = out.translator.knowledge;
    const bool isBoxed = out.types.isBoxed(address.type);
    auto visit = [&](Ty type) {
      callPrelude("irxc.describe", {type},
                  {isBoxed ? out.boxContents(type, object) : addressOf(type, address.leaf()), isNested});
    };
    out.whenType(out.typeOf(object), subtypes(out.types, isBoxed ? knowledge.erased : knowledge.classes, address.type),
                 visit);
  }

  /// Visits the type that `id` stands for, which is `declared` or a subtype.
  void withVeryType(Value *id, Ty declared, llvm::function_ref<void(Ty)> visit) {
    out.whenType(id, possibleTypes(out.translator.knowledge, declared), visit, [&] { visit(declared); });
  }

  void instance(const SilValue &address) {
    withVeryType(out.typeOf(out.read(address).leaf()), address.type, [&](Ty type) {
      isConvertible(type) ? describe(addressOf(type, address.leaf())) : append(type->str());
    });
  }

  void metatype(const SilValue &address) {
    withVeryType(out.read(address).leaf(), address.type->arguments.front(), [&](Ty type) {
      append(type->is(Kind::Nominal) && type->arguments.empty() ? type->declaration->simpleName().str() : type->str());
    });
  }

  void fields(const SilValue &address) {
    std::string separator = "(";
    for (const Layout::Member &member : out.layoutOf(address.type).members) {
      append(std::exchange(separator, ", ") + (member.name.empty() ? "" : member.name.str() + ": "));
      part(out.project(address, member));
    }
    append(separator == "(" ? "()" : ")");
  }

  void cases(const SilValue &address) {
    const bool isOptional = address.type->isStandard("Optional");
    for (const auto [index, member] : llvm::enumerate(out.layoutOf(address.type).members)) {
      out.when(out.isCase(address, index), [&] {
        append(!isOptional ? member.name.str() : index == 0 ? "nil" : "Optional");
        if (member.type == out.types.tuple({})) return;
        const bool needsParentheses = isOptional || !member.type->is(Kind::Tuple);
        if (needsParentheses) append("(");
        part(out.project(address, member));
        if (needsParentheses) append(")");
      });
    }
  }

  Emitter &out;
  const SilValue &isNested;
  const SilValue &text;
};

} // namespace

void describe(Emitter &out, const SilValue &address, const SilValue &isNested, const SilValue &text) {
  Describer(out, isNested, text).describe(address);
}

} // namespace irxc::sil
