#pragma once

// What the lowering of all functions shares. Generic code is specialized, and every dynamic call becomes a switch over
// the types that the program makes. Those are known only at the end, so the translation is repeated until they settle.

#include "frontend/sil/body.h"
#include "frontend/sil/layout.h"
#include "ir/builder.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSet.h>

#include <functional>
#include <unordered_map>

namespace irxc::sil {

class Emitter;
class Forecast;

/// A function with its generic parameters bound.
struct Target {
  const Entity *entity = nullptr;
  std::vector<Ty> arguments;

  bool operator==(const Target &) const = default;
};

/// A `sil_differentiability_witness` of the user's.
struct Differentiability {
  const Entity *witness = nullptr;
  /// Of the original function.
  llvm::StringRef symbol;
  /// Positions among its parameters in SIL, where `self` is last.
  std::vector<unsigned> parameters;
  /// Likewise among its results, which its `inout` parameters follow.
  std::vector<unsigned> results;
  /// The user's own derivatives; null if there are none.
  const Entity *vjp = nullptr;
  const Entity *jvp = nullptr;
};

/// What lasts from one translation to the next.
struct Knowledge {
  explicit Knowledge(const Sources &sources) : sources(sources), types(sources), layouts(types) {}

  const Body &bodyOf(const Entity &entity) { return bodies.try_emplace(&entity, entity).first->second; }
  /// `parseType`, but once for each place in the sources, however often that is specialized.
  const TypeSyntax &readType(Scanner &in);
  /// Whether destroying an instance may do more than release its fields.
  bool hasOwnDeinit(Ty type);
  /// Changes whenever something is learnt.
  std::size_t size() const {
    return classes.size() + erased.size() + contexts.size() + modifiedFields.size() + (usesWeakReferences ? 1 : 0) +
           (rebindsMemory ? 1 : 0) + (makesStrings ? 1 : 0) + revisions + types.relabellings;
  }

  const Sources &sources;
  TypeContext types;
  Layouts layouts;
  std::vector<Differentiability> differentiability;
  std::deque<Lineage> lineages;
  llvm::SetVector<Ty> classes;
  /// The types that are put in existentials.
  llvm::SetVector<Ty> erased;
  /// The boxes that closures keep their captures in.
  llvm::SetVector<Ty> contexts;
  /// `Class.field`
  llvm::StringSet<> modifiedFields;
  bool usesWeakReferences = false;
  /// The program binds memory to another type, so that floats, integers and pointers may overlap.
  bool rebindsMemory = false;
  /// Not all strings are literals, so their references are counted.
  bool makesStrings = false;
  /// The last instruction of `main` that must run, and how often that has moved.
  const Instruction *endOfTopLevel = nullptr;
  std::size_t revisions = 0;

private:
  std::map<const Entity *, Body> bodies;
  /// By where the text starts, with what follows it.
  std::unordered_map<const char *, std::pair<TypeSyntax, Scanner>> writtenTypes;
};

/// The irx parameters and results of a Swift function:
///
///   (each operand's address or leaves, [where an error goes], [context]) -> (tuple of leaves, [whether it threw])
///
/// A closure always has the bracketed parts, since SIL converts one that cannot throw to one that can for free.
struct Abi {
  enum class Form : std::uint8_t { Direct, Closure };

  Abi(Layouts &layouts, const Signature &signature, Form form);
  std::string str() const;

  Types parameters;
  Types results;
};

class Translator {
public:
  using Fill = std::function<void(Emitter &, llvm::ArrayRef<Value *> arguments)>;

  /// Gives no entity for a type that the call does not apply to.
  using FindTarget = std::function<Target(Ty)>;

  Translator(Knowledge &knowledge, Module &module);
  ~Translator();

  Signature signatureOf(const Target &target);
  /// The prelude's function with that symbol.
  Target prelude(llvm::StringRef symbol, std::vector<Ty> arguments) const;
  /// Its body is lowered by `finish`. `site` is where the user's code calls it, if it does.
  Function &instance(const Target &target, const Location &site);
  /// The function that is known by `name`; `fill` writes its body at once if it is new.
  Function &helper(const std::string &name, const Types &parameters, const Types &results, const Fill &fill);
  /// The code of a closure. `fill` runs only if something calls a closure of this type, so that one which only makes
  /// the message of a failed assertion need not be understood.
  Function &closure(const std::string &name, const Abi &abi, const Location &site, Fill fill);
  void noteClosureCall(const Abi &abi) { calledClosures.insert(abi.str()); }
  /// A function of the C library, or an intrinsic of LLVM.
  Function &external(const std::string &name, const Types &parameters, const Types &results);
  Value *stringConstant(const std::string &text);
  /// A name for a specialization, which no other has.
  static std::string nameOf(const Target &target);
  /// A key for a helper or a closure that only one place uses.
  std::string freshKey(llvm::StringRef stem) const { return (stem + "#" + llvm::Twine(functions.size())).str(); }
  /// Counts a coroutine that is inlined in the function being written.
  void noteInlining();
  /// Says that a call switches over the subtypes of `bound` among `candidates`. Its targets for those that are learnt
  /// later are lowered in this translation too, so that a chain of types does not take one for each link.
  void noteDynamicCall(const llvm::SetVector<Ty> &candidates, Ty bound, const Location &site, FindTarget findTarget);
  /// Lowers all that is declared. False if that leads to too long a chain of types.
  bool finish();
  bool isInDerivativeOf(const Entity &entity) const { return llvm::StringRef(context).contains(contextFor(entity)); }
  static std::string contextFor(const Entity &entity) { return (" in " + entity.symbol() + ";").str(); }
  /// Places a refusal in the user's code, at `location` or else where that calls into the library.
  Error locate(const Refusal &refusal, const Location &location) const;

  Knowledge &knowledge;
  TypeContext &types;
  Layouts &layouts;
  Module &module;
  /// The functions that stand for one with a `@derivative(of:)`.
  llvm::DenseSet<const Function *> customDerivatives;
  /// What those run a second time, for a derivative that the first run does not give.
  llvm::SetVector<Function *> repeated;
  /// The functions that assign to a global or to a property of an instance.
  llvm::DenseSet<const Function *> withSideEffects;
  /// One for each type.
  llvm::MapVector<Ty, Diagnostic> warnings;
  /// Names the functions whose `@derivative(of:)` the code being written is reached from. Each context has its own
  /// copies.
  std::string context;

private:
  /// Where the user's code was left, and for which function.
  struct Origin {
    Location site;
    std::string callee;
  };
  struct Job {
    Function *function = nullptr;
    Fill fill;
    Origin origin;
    std::string context;
    /// Of the types that it makes.
    const Lineage *lineage = nullptr;
  };
  struct DynamicCall {
    const llvm::SetVector<Ty> *candidates = nullptr;
    /// How many of those it has been followed for.
    std::size_t followed = 0;
    Ty bound = nullptr;
    Location site;
    FindTarget findTarget;
    Origin origin;
    std::string context;
    const Lineage *lineage = nullptr;
  };

  /// `Module::freeName`, without trying again the numbers that are taken.
  std::string freeName(const std::string &stem);
  /// `key` tells functions apart, and `name` is for the reader.
  Function &declare(const std::string &key, llvm::StringRef name, const Types &parameters, const Types &results);
  /// Refuses a specialization that is past a limit, and returns the lineage of the types that it makes.
  const Lineage *admit(const Target &target);
  bool needsTooManySpecializations();
  void run(const Job &job);
  void runJobs();
  void follow(DynamicCall &call);

  llvm::StringMap<Function *> functions;
  llvm::StringMap<Value *> strings;
  llvm::StringMap<unsigned> usesOfStem;
  std::deque<Job> jobs;
  /// By the type that would call them.
  std::vector<std::pair<std::string, Job>> closures;
  llvm::StringSet<> calledClosures;
  Origin origin;
  std::string currentName;
  unsigned inlinings = 0;
  std::deque<DynamicCall> dynamicCalls;
  std::vector<Target> specializations;
  /// Null in a program of ordinary size.
  std::unique_ptr<Forecast> forecast;
  llvm::DenseMap<const Entity *, unsigned> recursiveSpecializations;
};

/// `type`'s name with its id, which tells apart types that are spelled alike.
std::string uniqueName(Ty type);

} // namespace irxc::sil
