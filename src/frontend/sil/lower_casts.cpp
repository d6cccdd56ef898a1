// `as?`, `as!` and `is`.

#include "frontend/sil/lowering.h"

namespace irxc::sil {
namespace {

using llvm::StringRef;
using Kind = SwiftType::Kind;

/// Emits the tests of a cast. Each path ends in one of the two actions, which must end its block.
class Cast {
public:
  /// Is given a copy.
  using Success = llvm::function_ref<void(const SilValue &)>;

  Cast(Lowering &lowering, Emitter::Action failure)
      : lowering(lowering), out(lowering.out), types(out.types), knowledge(lowering.knowledge), failure(failure) {}

  /// `target` is the class that `Self` is written in, if `isSelf`.
  void emit(const SilValue &value, Ty target, bool isSelf, Success success) {
    if (!isSelf) return emit(value, target, success);
    out.switchOnType(lowering.dynamicSelf(), subtypes(types, knowledge.classes, target),
                     [&](Ty self) { emit(value, self, success); });
  }

private:
  void emit(const SilValue &value, Ty target, Success success) {
    const Ty source = value.type;
    if (source == target) {
      requireCertain(target);
      success(out.retain(value));
    } else if (source->isStandard("Optional") && types.isBoxed(target) && types.isSubtype(source, target)) {
      success({target, {out.erase(out.retain(value))}});
    } else if (source->isStandard("Optional") && optionalLevels(source) >= optionalLevels(target)) {
      fromOptional(value, target, success);
    } else if (types.isBoxed(source)) {
      fromBox(value, target, success);
    } else if (target->isStandard("Optional")) {
      emit(value, target->arguments.front(),
           [&](const SilValue &inner) { success(out.makeEnum(target, 1, inner.leaves)); });
    } else if (types.isReference(source) && !source->isKeyPath()) {
      fromReference(value, target, success);
    } else if (source->is(Kind::Metatype) && target->is(Kind::Metatype)) {
      if (const Ty instance = source->arguments.front(); instance->is(Kind::Nominal) && !instance->isClass())
        knowledge.erased.insert(instance);
      auto succeed = [&](Ty) { success({target, value.leaves}); };
      out.switchOnType(value.leaf(), possibleTypes(knowledge, target->arguments.front()), succeed, failure);
    } else if (types.isBoxed(target) && types.isSubtype(source, target)) {
      success({target, {out.erase(out.retain(value))}});
    } else if (convertsElements(source, target) || target->isStandard("AnyHashable") ||
               (source->isKeyPath() && target->isKeyPath()) || target->str() == "any AnyObject") {
      throw Refusal("a cast from '" + source->str() + "' to '" + target->str() + "' is not supported");
    } else {
      failure();
    }
  }

  /// A forced cast may be taken to succeed.
  bool isUsersTest() const { return lowering.entity.file->isUser() && lowering.instruction->opcode.ends_with("_br"); }

  /// Types that are one here may still differ in Swift.
  void requireCertain(Ty type) const {
    if (type->find(Kind::Function))
      throw Refusal("a cast to a function type, or to a type that is written with one, is not supported");
    if (isUsersTest() && types.isBlurredInCast(type))
      throw Refusal("a cast to '" + type->str() +
                    "' is not supported, since the program has that tuple with other labels too");
  }

  static unsigned optionalLevels(Ty type) {
    return type->isStandard("Optional") ? 1 + optionalLevels(type->arguments.front()) : 0;
  }

  static bool convertsElements(Ty source, Ty target) {
    const bool isCollection = source->isArray() || source->isStandard("Dictionary") || source->isStandard("Set");
    return source->kind == target->kind && source->declaration == target->declaration &&
           (isCollection || source->is(Kind::Tuple) || source->is(Kind::Function));
  }

  void fromOptional(const SilValue &value, Ty target, Success success) {
    Block &none = out.newBlock();
    Block &some = out.newBlock();
    out.branch(out.isZero(out.tagOf(value)), {&none}, {&some});
    out.moveTo(none);
    if (target->isStandard("Optional"))
      success(out.zero(target));
    else
      failure();
    out.moveTo(some);
    emit(out.project(value, out.layoutOf(value.type).at(1)), target, success);
  }

  /// A box may hold an existential of its own type, so each pair of types is tested in one place, to which that leads
  /// back.
  void fromBox(const SilValue &value, Ty target, Success success) {
    const auto [known, isNew] = boxTests.try_emplace({value.type, target});
    if (isNew) known->second = &out.newBlock({Type::pointer()});
    Block &test = *known->second;
    out.branch(test, value.leaf());
    if (!isNew) return;
    out.moveTo(test);
    Value *box = test.arguments[0];
    auto unbox = [&](Ty type) { emit(out.read(out.boxContents(type, box)), target, success); };
    out.switchOnType(out.typeOf(box), subtypes(types, knowledge.erased, value.type), unbox, failure);
  }

  void fromReference(const SilValue &value, Ty target, Success success) {
    auto succeed = [&](Ty type) {
      if (target->isClass() && isUsersTest()) requireCertain(target);
      const SilValue object = out.retain({type, value.leaves});
      success({target, types.isBoxed(target) ? Values{out.erase(object)} : object.leaves});
    };
    std::vector<Ty> cases = subtypes(types, knowledge.classes, target);
    std::erase_if(cases, [&](Ty type) { return !types.isSubtype(type, value.type); });
    out.switchOnType(out.typeOf(value.leaf()), cases, succeed, failure);
  }

  Lowering &lowering;
  Emitter &out;
  TypeContext &types;
  Knowledge &knowledge;
  Emitter::Action failure;
  llvm::DenseMap<std::pair<Ty, Ty>, Block *> boxTests;
};

/// `Type in %value`; older compilers leave out the type of an object.
SilValue typedOperand(Lowering &lowering) {
  if (!lowering.in.sees("%")) {
    parseType(lowering.in);
    lowering.in.expect("in");
  }
  return lowering.operand();
}

/// Skips the `to` before a cast's target, and says whether that is the `Self` of a class.
bool castsToSelf(Scanner &in) {
  in.expect("to");
  in.accept("$");
  const bool isSelf = in.sees("@dynamic_self") && !in.rest().contains(".Type");
  if (!isSelf && in.rest().contains("@dynamic_self"))
    throw Refusal("a cast to a type that is written with a class's 'Self' is not supported");
  return isSelf;
}

std::pair<StringRef, StringRef> labels(Lowering &lowering) {
  lowering.in.expect(",");
  const StringRef first = lowering.in.expectWord();
  lowering.in.expect(",");
  return {first, lowering.in.expectWord()};
}

/// These pass the ownership of their operand on, so the cast's copy is given up.
void castObject(Lowering &lowering) {
  Emitter &out = lowering.out;
  const bool isExact = lowering.flag("exact");
  const SilValue value = typedOperand(lowering);
  const bool isSelf = castsToSelf(lowering.in);
  const Ty target = lowering.formalType();
  Block *rest = lowering.instruction->opcode == "checked_cast_br" ? nullptr : &out.newBlock();
  const auto [success, failure] = rest ? std::pair<StringRef, StringRef>() : labels(lowering);
  const SilValue result = {target, value.leaves};
  auto fail = [&] { rest ? out.trap() : lowering.jump(failure, value); };
  auto succeed = [&] { rest ? static_cast<void>(out.branch(*rest)) : lowering.jump(success, result); };
  if (isExact) {
    out.switchOnType(out.typeOf(value.leaf()), target, [&](Ty) { succeed(); }, fail);
  } else {
    Cast(lowering, fail).emit(value, target, isSelf, [&](const SilValue &copy) {
      out.release(copy);
      succeed();
    });
  }
  if (!rest) return;
  out.moveTo(*rest);
  lowering.define(result);
}

void castAddress(Lowering &lowering) {
  Emitter &out = lowering.out;
  lowering.in.flags();
  Block *rest = lowering.instruction->opcode == "checked_cast_addr_br" ? nullptr : &out.newBlock();
  const StringRef mode = rest ? "take_always" : lowering.in.word();
  const SilValue value = out.read(typedOperand(lowering));
  const bool isSelf = castsToSelf(lowering.in);
  const SilValue destination = typedOperand(lowering);
  const auto [success, failure] = rest ? std::pair<StringRef, StringRef>() : labels(lowering);
  auto fail = [&] {
    if (mode == "take_always" && !rest) out.release(value);
    rest ? out.trap() : lowering.jump(failure, {});
  };
  Cast(lowering, fail).emit(value, destination.type, isSelf, [&](const SilValue &copy) {
    out.write(copy, destination);
    if (mode != "copy_on_success") out.release(value);
    rest ? static_cast<void>(out.branch(*rest)) : lowering.jump(success, {});
  });
  if (rest) out.moveTo(*rest);
}

void moveReference(Lowering &lowering) {
  const SilValue value = lowering.out.read(typedOperand(lowering));
  lowering.in.expect("to");
  lowering.out.write(value, typedOperand(lowering));
}

} // namespace

void addCastRules(Rules &rules) {
  rules["checked_cast_br"] = rules["unconditional_checked_cast"] = castObject;
  rules["checked_cast_addr_br"] = rules["unconditional_checked_cast_addr"] = castAddress;
  rules["unchecked_ref_cast_addr"] = moveReference;
}

} // namespace irxc::sil
