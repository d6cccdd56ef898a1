#include "frontend/sil/tangents.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace irxc::sil {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using Visit = llvm::function_ref<void(const SilValue &, const SilValue &)>;

bool mayHoldFloats(Layouts &layouts, Ty type, llvm::SmallPtrSetImpl<Ty> &seen) {
  return seen.insert(type).second && llvm::any_of(layouts.of(type).leaves, [&](const Leaf &leaf) {
           return leaf.array ? mayHoldFloats(layouts, leaf.array->arguments.front(), seen) : !leaf.type.isInteger();
         });
}

const Layout::Member *findField(const Layout &layout, StringRef name) {
  const auto found = std::ranges::find(layout.members, name, &Layout::Member::name);
  return found == layout.members.end() ? nullptr : &*found;
}

[[noreturn]] void refusePair(const SilValue &tangent, const SilValue &value) {
  throw Refusal("cannot match the tangent '" + tangent.type->str() + "' with the fields of '" + value.type->str() +
                "'");
}

/// The stored property of that name, through any property wrappers that store their `wrappedValue`.
std::optional<SilValue> propertyOf(Emitter &out, const SilValue &whole, const Layout &fields, StringRef name) {
  if (const Layout::Member *field = findField(fields, name)) return out.project(whole, *field);
  const Layout::Member *wrapper = findField(fields, "_" + name.str());
  if (!wrapper || !findField(out.layoutOf(wrapper->type), "wrappedValue")) return std::nullopt;
  SilValue part = out.project(whole, *wrapper);
  while (const Layout::Member *inner = findField(out.layoutOf(part.type), "wrappedValue"))
    part = out.project(part, *inner);
  return part;
}

/// Visits the parts of a tangent with the parts of the value that they belong to: two arrays, two optionals, or two of
/// one type with neither.
void pairUp(Emitter &out, const SilValue &tangent, const SilValue &value, Access access, Visit visit) {
  const Layout &layout = out.layoutOf(tangent.type);
  const bool isSame = tangent.type == value.type;
  const bool isOptional = value.type->isStandard("Optional");
  if ((isSame && layout.isTrivial()) || (tangent.type->isArray() && value.type->isArray()) ||
      (tangent.type->isStandard("Optional") && isOptional)) {
    visit(tangent, value);
  } else if (isSame && !mayHoldFloats(out.translator.layouts, value.type)) {
    return;
  } else if (isSame && (value.type->isStruct() || value.type->is(SwiftType::Kind::Tuple))) {
    for (const Layout::Member &member : layout.members)
      if (!member.noDerivative) pairUp(out, out.project(tangent, member), out.project(value, member), access, visit);
  } else if ((tangent.type->isStandard("Array.DifferentiableView") && value.type->isArray()) ||
             (tangent.type->isStandard("Optional.TangentVector") && isOptional)) {
    visit(out.project(tangent, layout.at(0)), value);
  } else if (tangent.type->isStruct() && (value.type->isStruct() || value.type->isClass())) {
    const bool isClass = value.type->isClass();
    if (isClass && access == Access::Change)
      throw Refusal("a @derivative(of:) cannot give the derivative of an instance of '" + value.type->str() + "'");
    const Layout &fields = out.translator.layouts.ofFields(value.type);
    const SilValue whole = isClass ? addressOf(value.type, out.read(value).leaf()) : value;
    for (const Layout::Member &member : layout.members) {
      const std::optional<SilValue> property = propertyOf(out, whole, fields, member.name);
      if (!property) refusePair(tangent, value);
      pairUp(out, out.project(tangent, member), *property, access, visit);
    }
  } else {
    refusePair(tangent, value);
  }
}

class PairWalker {
public:
  PairWalker(Emitter &out, Access access, Visit visit) : out(out), access(access), visit(visit) {}

  void walk(const SilValue &tangent, const SilValue &value) {
    if (!open.insert(value.type).second)
      throw Refusal("a @derivative(of:) is not supported for '" + value.type->str() + "', which holds itself");
    pairUp(out, tangent, value, access, [&](const SilValue &part, const SilValue &partner) {
      if (part.type->isArray())
        arrays(part, partner);
      else if (part.type->isStandard("Optional"))
        optionals(part, partner);
      else
        scalars(part, partner);
    });
    open.erase(value.type);
  }

private:
  void arrays(const SilValue &tangent, const SilValue &value) {
    if (access == Access::Change)
      out.callTarget(out.translator.prelude("irxc.unshare", value.type->arguments), {value});
    Value *slopes = out.read(tangent).leaf();
    Value *numbers = out.read(value).leaf();
    Value *count = out.arrayCount(slopes);
    out.when(out.isNonZero(count), [&] { out.trapIf(out.compare(Predicate::Ne, count, out.arrayCount(numbers))); });
    out.repeat(count, [&](Value *index) {
      walk(out.arrayElement(tangent.type->arguments.front(), slopes, index),
           out.arrayElement(value.type->arguments.front(), numbers, index));
    });
  }

  void optionals(const SilValue &tangent, const SilValue &value) {
    auto payload = [&](const SilValue &optional) { return out.project(optional, out.layoutOf(optional.type).at(1)); };
    out.when(out.apply(Opcode::And, {out.isNonZero(out.tagOf(tangent)), out.isNonZero(out.tagOf(value))}),
             [&] { walk(payload(tangent), payload(value)); });
  }

  void scalars(const SilValue &tangent, const SilValue &value) {
    for (const Leaf &leaf : out.layoutOf(tangent.type).leaves) {
      if (!leaf.type.isFloat() || leaf.noDerivative) continue;
      const Ty lane = out.types.builtin("FPIEEE" + std::to_string(leaf.type.scalar().bits()));
      for (unsigned index = 0; index < std::max(1U, leaf.type.lanes()); ++index) {
        const std::uint64_t offset = leaf.offset + index * out.layoutOf(lane).stride();
        visit(addressOf(lane, out.at(tangent.leaf(), offset)), addressOf(lane, out.at(value.leaf(), offset)));
      }
    }
  }

  Emitter &out;
  Access access;
  Visit visit;
  llvm::SmallPtrSet<Ty, 4> open;
};

} // namespace

bool mayHoldFloats(Layouts &layouts, Ty type) {
  llvm::SmallPtrSet<Ty, 4> seen;
  return mayHoldFloats(layouts, type, seen);
}

bool holdsReferences(Layouts &layouts, Ty type) {
  llvm::SmallSetVector<Ty, 4> held;
  held.insert(type);
  for (std::size_t next = 0; next < held.size(); ++next)
    for (const Leaf &leaf : layouts.of(held[next]).leaves) {
      if (!leaf.type.isPointer() || leaf.noDerivative) continue;
      if (!leaf.array) return true;
      held.insert(leaf.array->arguments.front());
    }
  return false;
}

Value *resizeFloat(Emitter &out, Value *value, const Type &type) {
  return out.cast(type.bits() < value->type.bits() ? Opcode::FPTrunc : Opcode::FPExt, value, type);
}

void updateFloats(Emitter &out, const SilValue &address, llvm::function_ref<Value *(Value *)> transform,
                  StringRef forArrays, ArrayRef<SilValue> extra) {
  for (const Leaf &leaf : out.layoutOf(address.type).leaves) {
    if (leaf.noDerivative) continue;
    Value *place = out.at(address.leaf(), leaf.offset);
    auto load = [&] { return out.load(leaf.type, place, leaf.alignment, out.aliasClass(address, leaf)); };
    if (leaf.type.isFloat()) out.store(transform(load()), place, leaf.alignment, out.aliasClass(address, leaf));
    if (!leaf.array || !mayHoldFloats(out.translator.layouts, leaf.array)) continue;
    std::vector<SilValue> operands = {addressOf(leaf.array, place)};
    llvm::append_range(operands, extra);
    // An array is null in the payload of an enum's other cases.
    out.when(out.isNonZero(load()),
             [&] { out.callTarget(out.translator.prelude(forArrays, leaf.array->arguments), operands); });
  }
}

void shapeLike(Emitter &out, const SilValue &tangent, const SilValue &value) {
  // Such a tangent has one shape, however its fields are named.
  if (out.layoutOf(tangent.type).isTrivial() &&
      llvm::all_of(out.layoutOf(tangent.type).leaves, [](const Leaf &leaf) { return leaf.type.isFloat(); }))
    return;
  pairUp(out, tangent, value, Access::Read, [&](const SilValue &part, const SilValue &partner) {
    if (!part.type->isArray() && !part.type->isStandard("Optional")) return;
    const Target shape = out.translator.prelude(part.type->isArray() ? "irxc.shape.array" : "irxc.shape.optional",
                                                {part.type->arguments.front(), partner.type->arguments.front()});
    out.callTarget(shape, {part, part.type->isArray() ? out.read(partner) : partner});
  });
}

void forEachPair(Emitter &out, const SilValue &tangent, const SilValue &value, Access access, Visit visit) {
  PairWalker(out, access, visit).walk(tangent, value);
}

} // namespace irxc::sil
