#include "frontend/paths.h"

#include "frontend/descriptors.h"
#include "frontend/lookup.h"
#include "frontend/pointer_uses.h"

#include <llvm/ADT/StringExtras.h>

namespace irxc {

using Kind = SourceType::Kind;

namespace {

/// Shadow structs and copies of globals are on the stack.
constexpr std::uint64_t largestObject = 1 << 20;

/// Whether an object of this type may be larger than the type.
bool isOpenEnded(const SourceType &type) {
  return type.bytes == 0 || llvm::any_of(type.fields, [](const SourceType::Field &field) {
           return field.type->is(Kind::Record) ? field.type->bytes != 0 && isOpenEnded(*field.type)
                                               : field.type->bytes == 0;
         });
}

void checkPlace(const Place &place, const std::string &path, const Location &location) {
  auto fail = [&](const std::string &reason) {
    throw Error(location, "a request cannot name '" + path + "': " + reason);
  };
  if (!place.isFixed) fail("a path may subscript only an array, by a number");
  for (const Place::Hop &hop : llvm::drop_begin(place.hops, place.global ? 1 : 0))
    if (!hop.object->is(Kind::Record)) fail("it is an element behind a pointer; name the pointer");
  if (place.global && place.global->type->isConst) fail("the compiler has put that constant into the code");
  for (const Place::Hop &hop : place.hops) {
    if (isOpenEnded(*hop.object))
      fail("the size of '" + hop.object->name + "' is known only at run time; name the whole parameter");
    if (hop.object->bytes > largestObject) fail("it is part of an object of more than 1 MiB; pass its address instead");
  }
}

bool overlap(const Place &left, const Place &right) {
  if (left.root != right.root || left.global != right.global) return false;
  for (const auto [level, one, other] : llvm::enumerate(llvm::ArrayRef(left.hops).take_front(right.hops.size()),
                                                        llvm::ArrayRef(right.hops).take_front(left.hops.size()))) {
    auto end = [level](const Place &place) {
      return place.hops[level].offset + (level + 1 == place.hops.size() ? place.type->bytes : 1);
    };
    if (one.offset >= end(right) || other.offset >= end(left)) return false;
  }
  return true;
}

/// The shadow that a path gets is of one struct for each pointer on the way.
void refuseArrays(const Program &program, const SourceFunction &function, const Place &place, const std::string &path,
                  const Location &location) {
  const SourceParameter *root = place.root ? &function.parameters[*place.root] : nullptr;
  auto fail = [&](const std::string &reason) {
    throw Error(location, "a request cannot name '" + path + "': '" + function.name + "' uses " + reason);
  };
  if (root && root->type->is(Kind::Pointer) && !root->type->addressesOne && isUsedAsArray(program, function, place, 0))
    fail("'" + root->name + "' as an array; name the whole parameter");
  for (unsigned hop = 1; hop < place.hops.size(); ++hop)
    if (isUsedAsArray(program, function, place, hop))
      fail("the pointer to '" + place.hops[hop].object->name + "' as an array; name that pointer");
}

SourceParameter parameterFor(SourceTypes &types, const std::string &path, const SourceType &type) {
  SourceParameter parameter = {.name = path, .type = &type, .isPath = true};
  if (type.is(Kind::Pointer)) return parameter;
  SourceType *pointer = types.add(*types.pointerTo(type.is(Kind::Array) ? type.element : &type));
  pointer->addressesOne = !type.is(Kind::Array);
  parameter.length =
      type.isDescriptor ? lengthInDescriptor(path, type) : std::to_string(type.is(Kind::Array) ? type.count : 1);
  parameter.type = pointer;
  return parameter;
}

} // namespace

void addPaths(Program &program, SourceFunction &function, const Request &request) {
  const Location location = request.location ? request.location : function.location;
  std::vector<std::string> names = request.wrt;
  llvm::append_range(names, request.of);
  for (const Request::Length &length : request.lengths) names.push_back(length.pointer);
  for (const std::string &name : names) {
    if (name == "return" || llvm::all_of(name, llvm::isDigit) || findParameter(function, name)) continue;
    const Place place = checkPath(program, function, name, location);
    checkPlace(place, name, location);
    function.parameters.push_back(parameterFor(program.types, name, *place.type));
  }
}

Paths::Paths(Program &program, const SourceFunction &named, const Selection &chosen)
    : function(named), selection({.choices = chosen.choices, .result = chosen.result, .location = chosen.location}) {
  std::erase_if(function.parameters, [](const SourceParameter &parameter) { return parameter.isPath; });
  const unsigned count = function.parameters.size();
  selection.choices.resize(count);
  for (unsigned index = count; index < named.parameters.size(); ++index) {
    const std::string &name = named.parameters[index].name;
    const Place place = checkPath(program, named, name, chosen.location);
    if (place.global && !llvm::is_contained(globals, place.global)) globals.push_back(place.global);
    if (!chosen.choices[index].isListed() && !chosen.choices[index].scratch) continue;
    auto refuse = [&](unsigned other) {
      throw Error(chosen.location, "the request names both '" + named.parameters[other].name + "' and '" + name +
                                       "', which overlap; keep one");
    };
    if (place.root && (chosen.choices[*place.root].isListed() || chosen.choices[*place.root].scratch))
      refuse(*place.root);
    refuseArrays(program, named, place, name, chosen.location);
    for (const Path &other : paths)
      if (overlap(place, other.place)) refuse(other.index);
    const unsigned root = place.root.value_or(count + (llvm::find(globals, place.global) - globals.begin()));
    paths.push_back({index, root, place});
  }
  if (!globals.empty()) takeGlobals(program);
  for (const Path &path : paths) selection.choices[path.root] = {.input = true, .output = true};
}

/// A global's own derivative starts at zero in each call, so the function first stores its value there again.
void Paths::takeGlobals(Program &program) {
  const SourceFunction inner = function;
  function.symbol = program.freeName(function.symbol + ".globals");
  for (const SourceGlobal *global : globals)
    function.parameters.push_back({global->symbol, program.types.pointerTo(global->type)});
  selection.choices.resize(function.parameters.size());

  Frame frame(program, function, Convention::Plain, program.functionOf(inner));
  const llvm::ArrayRef<Value *> copies = llvm::ArrayRef(frame.arguments).take_back(globals.size());
  auto move = [&](const SourceType &type, Value *from, Value *to) {
    const SourceType *scalar = denseFloatOf(type);
    if (!scalar) return storeValue(frame.builder, type, loadValue(frame.builder, type, from), to);
    // Bytes that are copied might be pointers, for all that the analyses know.
    const auto bytes = static_cast<std::int64_t>(scalar->bytes);
    repeat(frame.builder, frame.builder.i64(static_cast<std::int64_t>(type.bytes) / bytes),
           [&](Builder &at, Value *index) {
             storeValue(at, *scalar, loadValue(at, *scalar, at.offset(from, index, bytes)),
                        at.offset(to, index, bytes));
           });
  };
  for (const auto [global, copy] : llvm::zip_equal(globals, copies))
    move(*global->type, copy, program.module.symbol(global->symbol));
  Value *result = frame.call(frame.builder, inner, llvm::ArrayRef(frame.arguments).drop_back(globals.size()),
                             frame.resultAddress());
  for (const auto [global, copy] : llvm::zip_equal(globals, copies))
    move(*global->type, program.module.symbol(global->symbol), copy);
  frame.finish(result);
}

Values Paths::values(Frame &frame, Builder &at, llvm::ArrayRef<Value *> given) const {
  Values values(given.take_front(realCount()));
  for (const SourceGlobal *global : globals)
    values.push_back(frame.spill(at, *global->type, loadValue(at, *global->type, at.module().symbol(global->symbol))));
  return values;
}

Values Paths::derivatives(Frame &frame, Builder &at, llvm::ArrayRef<Value *> given, std::vector<Loan> &loans) const {
  Values derivatives(given.take_front(realCount()));
  derivatives.resize(function.parameters.size());
  // By the root, and the offsets of the pointers on the way.
  std::map<std::vector<std::uint64_t>, Value *> shadows;
  for (const Path &path : paths) {
    std::vector<std::uint64_t> key = {path.root};
    Value *field = nullptr;
    for (const Place::Hop &hop : path.place.hops) {
      Value *&shadow = shadows[key];
      if (!shadow) {
        shadow = frame.slot(*hop.object);
        at.clear(shadow, at.size(static_cast<std::int64_t>(hop.object->bytes)));
        if (field) at.store(shadow, field, 1);
      }
      field = at.offset(shadow, at.size(static_cast<std::int64_t>(hop.offset)));
      key.push_back(hop.offset);
    }
    derivatives[path.root] = shadows[{path.root}];
    const SourceType &type = *path.place.type;
    if (type.is(Kind::Pointer)) {
      at.store(given[path.index], field, 1);
    } else {
      storeValue(at, type, loadValue(at, type, given[path.index]), field);
      loans.push_back({given[path.index], field, &type});
    }
  }
  return derivatives;
}

} // namespace irxc
