#include "frontend/sil/translator.h"

#include "bridge/externals.h"
#include "frontend/sil/derivatives.h"
#include "frontend/sil/forecast.h"
#include "frontend/sil/intrinsics.h"
#include "frontend/sil/lowering.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace irxc::sil {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr std::size_t longestName = 60;
constexpr std::size_t specializationsBeforeForecast = 1000;

Abi::Abi(Layouts &layouts, const Signature &signature, Form form) {
  auto add = [&](Types &types, const Signature::Slot &slot) {
    types.append(slot.convention.indirect ? Types{Type::pointer()} : layouts.of(slot.type).leafTypes());
  };
  for (const Signature::Slot &slot : signature.operands()) add(parameters, slot);
  for (const Signature::Slot &slot : signature.returned()) add(results, slot);
  if (form == Form::Closure || signature.canThrow()) {
    parameters.push_back(Type::pointer());
    results.push_back(Type::boolean());
  }
  if (form == Form::Closure) parameters.push_back(Type::pointer());
}

std::string Abi::str() const {
  return Type::tuple({parameters.begin(), parameters.end()}).str() +
         Type::tuple({results.begin(), results.end()}).str();
}

std::string uniqueName(Ty type) { return type->str() + "#" + std::to_string(type->id); }

const TypeSyntax &Knowledge::readType(Scanner &in) {
  const char *start = in.rest().data();
  auto known = writtenTypes.find(start);
  if (known == writtenTypes.end()) {
    TypeSyntax syntax = parseType(in);
    known = writtenTypes.try_emplace(start, std::move(syntax), in).first;
  }
  in = known->second.second;
  return known->second.first;
}

/// Every class is printed with a deinit. One that the user wrote calls or stores something.
bool Knowledge::hasOwnDeinit(Ty type) {
  std::string symbol = findDeallocator(types, type).entity->symbol().str();
  if (!symbol.empty()) symbol.back() = 'd';
  const Entity *deinit = sources.function(symbol);
  if (!deinit) return true;
  const std::size_t calls = deinit->body.count(" apply ") + deinit->body.count("  store ");
  return calls > (types.superclass(type) ? 1 : 0);
}

Translator::Translator(Knowledge &knowledge, Module &module)
    : knowledge(knowledge), types(knowledge.types), layouts(knowledge.layouts), module(module) {}

Translator::~Translator() = default;

Signature Translator::signatureOf(const Target &target) {
  return types.resolveSignature(target.entity->type(), {target.entity->file}, target.arguments);
}

Target Translator::prelude(StringRef symbol, std::vector<Ty> arguments) const {
  const Entity *entity = knowledge.sources.function(symbol);
  if (!entity) throw Refusal("this needs Swift's standard library, and irxc was built where there is no swiftc");
  return {entity, std::move(arguments)};
}

std::string Translator::nameOf(const Target &target) {
  std::string name = target.entity->symbol().str();
  for (const Ty argument : target.arguments) name += "#" + std::to_string(argument->id);
  return name;
}

std::string Translator::freeName(const std::string &stem) {
  const unsigned uses = usesOfStem[stem]++;
  return module.freeName(uses == 0 ? stem : stem + "." + std::to_string(uses));
}

Function &Translator::declare(const std::string &key, StringRef name, const Types &parameters, const Types &results) {
  std::string plain = name.take_front(name.find_first_of("(#")).take_front(longestName).str();
  std::ranges::replace_if(plain, [](char c) { return !llvm::isAlnum(c) && c != '.'; }, '_');
  Function &function = module.addFunction(freeName("swift." + plain), parameters, packed(results));
  function.traits.set(Trait::NoUnwind);
  functions[key + context] = &function;
  return function;
}

bool Translator::needsTooManySpecializations() {
  if (specializations.size() < specializationsBeforeForecast) return false;
  const std::size_t unseen = forecast ? 1 : specializations.size();
  if (!forecast) forecast = std::make_unique<Forecast>(knowledge);
  for (const Target &target : ArrayRef(specializations).take_back(unseen)) forecast->add(target);
  return specializations.size() > limits::specializations || forecast->isPastLimit();
}

const Lineage *Translator::admit(const Target &target) {
  if (target.arguments.empty()) return nullptr;
  specializations.push_back(target);
  if (needsTooManySpecializations())
    throw Refusal("generic code needs over " + llvm::Twine(limits::specializations) + " specializations");
  Lineage own = {target.entity};
  for (const Ty argument : target.arguments)
    if (argument->lineage && argument->lineage->length >= own.length)
      own = {target.entity, argument->lineage, argument->lineage->length + 1};
  unsigned turns = 0;
  for (const Lineage *earlier = own.parent; earlier; earlier = earlier->parent)
    if (earlier->maker == target.entity) ++turns;
  if (turns > limits::recursionDepth ||
      (turns > 1 && ++recursiveSpecializations[target.entity] > limits::recursiveSpecializations))
    throw Refusal("'" + target.entity->displayName() +
                  "' is needed for ever larger types, and irxc compiles generic code for each; "
                  "let the recursion keep its types");
  return &knowledge.lineages.emplace_back(own);
}

void Translator::noteInlining() {
  if (++inlinings > limits::accessorsInFunction)
    throw Refusal("one function needs over " + llvm::Twine(limits::accessorsInFunction) +
                  " _read and _modify accessors inlined");
}

Function &Translator::instance(const Target &target, const Location &site) {
  const std::string name = nameOf(target);
  if (Function *known = functions.lookup(name + context)) return *known;
  const Entity &entity = *target.entity;
  if (entity.isCoroutine()) throw Refusal("cannot read this SIL: a coroutine is called as a function");
  const Lineage *lineage = admit(target);
  const Signature signature = signatureOf(target);
  const Abi abi(layouts, signature, Abi::Form::Direct);
  Function &function = declare(name, entity.displayName(), abi.parameters, abi.results);
  function.sourceName = entity.displayName();
  function.location = entity.location();
  function.traits.set(Trait::Inline,
                      !entity.file->isUser() && (entity.has("[transparent]") || entity.has("always_inline")));
  if (entity.file->origin == SilFile::Origin::Prelude && entity.has("irxc.text")) {
    function.traits.set(Trait::Inactive);
    function.traits.set(Trait::NoInline);
    knowledge.makesStrings = true;
  }
  const Fill fill = [target, signature](Emitter &out, ArrayRef<Value *> arguments) {
    if (isIntrinsic(*target.entity))
      defineIntrinsic(out, target, signature, arguments);
    else
      lowerFunction(out, target, signature, arguments);
  };
  jobs.push_back({&function, fill, site ? Origin{site, function.sourceName} : origin, context, lineage});
  return function;
}

Function &Translator::helper(const std::string &name, const Types &parameters, const Types &results, const Fill &fill) {
  if (Function *known = functions.lookup(name + context)) return *known;
  Function &function =
      declare(name, StringRef(name).starts_with("swift.") ? name.substr(6) : name, parameters, results);
  Emitter out(*this, function);
  fill(out, function.entry().arguments);
  return function;
}

Function &Translator::closure(const std::string &name, const Abi &abi, const Location &site, Fill fill) {
  if (Function *known = functions.lookup(name + context)) return *known;
  Function &function = declare(name, "closure", abi.parameters, abi.results);
  function.traits.set(Trait::Inline);
  function.sourceName = "closure";
  function.location = site;
  closures.emplace_back(abi.str(), Job{&function, std::move(fill), origin, context, types.lineage});
  return function;
}

Function &Translator::external(const std::string &name, const Types &parameters, const Types &results) {
  if (Function *known = module.findFunction(name)) {
    if (known->parameterTypes() != parameters || known->results != packed(results))
      throw Refusal("the C function '" + name + "' is declared with two types");
    return *known;
  }
  Function &function = module.addFunction(name, parameters, packed(results));
  const ExternalFacts facts = factsForType(externalFacts(name, name), parameters, function.results);
  function.traits = facts.traits | EnumSet<Trait>{Trait::NoUnwind};
  for (const ExternalFacts::Parameter &fact : facts.parameters)
    for (const auto [index, parameter] : llvm::enumerate(function.parameters))
      if (fact.index ? *fact.index == index : parameter.type.isPointer()) parameter.traits.set(fact.trait, fact.holds);
  return function;
}

Value *Translator::stringConstant(const std::string &text) {
  Value *&address = strings[text];
  if (!address) {
    const Global global = {
        .name = freeName("swift.string"), .bytes = text.size() + 1, .constant = true, .contents = text};
    address = module.symbol(module.addGlobal(global).name);
  }
  return address;
}

Error Translator::locate(const Refusal &refusal, const Location &location) const {
  if (location || !origin.site) return {location, refusal.what()};
  Diagnostic diagnostic = {origin.site, "cannot translate this call of '" + origin.callee + "': " + refusal.what()};
  if (currentName != origin.callee)
    diagnostic.notes.push_back({nullptr, "the call reaches that in '" + currentName + "'"});
  return Error(std::move(diagnostic));
}

void Translator::run(const Job &job) {
  origin = job.origin;
  context = job.context;
  inlinings = 0;
  const llvm::SaveAndRestore inside(types.lineage, job.lineage);
  currentName = job.function->displayName();
  try {
    Emitter out(*this, *job.function);
    out.location = job.function->location;
    job.fill(out, job.function->entry().arguments);
  } catch (const Refusal &refusal) {
    throw locate(refusal, job.function->location);
  }
}

void Translator::runJobs() {
  while (!jobs.empty()) {
    for (; !jobs.empty(); jobs.pop_front()) run(jobs.front());
    std::erase_if(closures, [&](const auto &closure) {
      if (calledClosures.contains(closure.first)) jobs.push_back(closure.second);
      return calledClosures.contains(closure.first);
    });
  }
}

void Translator::noteDynamicCall(const llvm::SetVector<Ty> &candidates, Ty bound, const Location &site,
                                 FindTarget findTarget) {
  dynamicCalls.push_back(
      {&candidates, candidates.size(), bound, site, std::move(findTarget), origin, context, types.lineage});
}

void Translator::follow(DynamicCall &call) {
  origin = call.origin;
  context = call.context;
  const llvm::SaveAndRestore inside(types.lineage, call.lineage);
  while (call.followed < call.candidates->size()) {
    const Ty type = (*call.candidates)[call.followed++];
    try {
      const Target target = types.isSubtype(type, call.bound) ? call.findTarget(type) : Target();
      if (target.entity && isLoweredAsWritten(knowledge, *target.entity)) instance(target, call.site);
    } catch (const Refusal &) {
      continue; // A coroutine, or a fault that the next translation finds at its place.
    }
  }
}

bool Translator::finish() {
  runJobs();
  auto isBehind = [](const DynamicCall &call) { return call.followed < call.candidates->size(); };
  for (unsigned round = 0; llvm::any_of(dynamicCalls, isBehind); ++round) {
    if (round == limits::rounds) return false;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t next = 0; next < dynamicCalls.size(); ++next) {
      follow(dynamicCalls[next]);
      runJobs();
    }
  }
  for (const Job &job : llvm::make_second_range(closures)) Emitter(*this, *job.function).trap();
  closures.clear();
  context.clear();
  return true;
}

} // namespace irxc::sil
