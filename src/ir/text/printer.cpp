#include "ir/text.h"
#include "ir/text/literal.h"
#include "ir/text/spelling.h"

#include <llvm/ADT/DenseMap.h>

#include <algorithm>

namespace irxc {
namespace {

using Words = llvm::ArrayRef<spelling::Word>;

/// Deeper regions are indented no further, so that a file's size stays linear in its operations.
constexpr unsigned deepestIndent = 32;

class Printer {
public:
  explicit Printer(llvm::raw_ostream &out) : out(out) {}

  void print(Module &module) {
    out << "irx " << irxFormatVersion << "\npointer_bits " << module.pointerBits << '\n';
    for (Function &function : module.functions) {
      defineInlinedCalls(function.location);
      walk(function, [&](const Operation &operation) { defineInlinedCalls(operation.location); });
    }
    if (!module.globals.empty()) out << '\n';
    for (const Global &global : module.globals) print(global);
    for (const Function &function : module.functions) print(function);
    for (const auto &[name, text] : module.sections) printSection(name, text);
  }

private:
  void printString(llvm::StringRef text) {
    out << '"';
    llvm::printEscapedString(text, out);
    out << '"';
  }

  void printName(char sigil, llvm::StringRef name) {
    out << sigil;
    if (!name.empty() && llvm::all_of(name, spelling::isNameCharacter))
      out << name;
    else
      printString(name);
  }

  template <typename Enum> void printSet(EnumSet<Enum> set, Words words) {
    for (std::size_t index = 0; set.any() && index < words.size(); ++index)
      if (set.has(static_cast<Enum>(index))) out << ' ' << words[index];
  }

  void printIf(bool present, llvm::StringRef word) {
    if (present) out << ' ' << word;
  }

  void printUnlessZero(llvm::StringRef key, std::uint64_t number) {
    if (number != 0) out << ' ' << key << ' ' << number;
  }

  template <typename Range, typename Each> void printList(char open, const Range &range, char close, const Each &each) {
    out << open;
    llvm::interleaveComma(range, out, each);
    out << close;
  }

  /// Calls are numbered by what they say, not by where they are in memory, so that equal modules print alike.
  void defineInlinedCalls(const Location &location) {
    llvm::SmallVector<const InlinedCall *> chain;
    for (const InlinedCall *call = location ? location->inlinedCall.get() : nullptr;
         call && !callNumbers.contains(call); call = call->site ? call->site->inlinedCall.get() : nullptr)
      chain.push_back(call);
    for (const InlinedCall *call : llvm::reverse(chain)) {
      std::string text;
      llvm::raw_string_ostream stream(text);
      Printer(stream).printString(call->callee);
      printLocation(call->site, stream);
      const auto [entry, isNew] = callsByText.try_emplace(text, callsByText.size() + 1);
      callNumbers[call] = entry->second;
      if (isNew) out << (entry->second == 1 ? "\n" : "") << "inlined #" << entry->second << " = " << text << '\n';
    }
  }

  void printLocation(const Location &location, llvm::raw_ostream &stream) const {
    if (!location) return;
    stream << " at \"";
    llvm::printEscapedString(location->file, stream);
    stream << '"';
    if (location->line != 0 || location->column != 0) stream << ':' << location->line;
    if (location->column != 0) stream << ':' << location->column;
    if (location->inlinedCall) stream << " in #" << callNumbers.at(location->inlinedCall.get());
  }

  void print(const Global &global) {
    out << "global ";
    printName('@', global.name);
    printUnlessZero("bytes", global.bytes);
    if (global.alignment != 1) out << " align " << global.alignment;
    printIf(global.constant, "constant");
    printIf(global.exported, "exported");
    printIf(global.threadLocal, "thread_local");
    printIf(global.external, "external");
    if (!global.references.empty()) {
      out << " references ";
      printList('[', global.references, ']', [&](const Global::Reference &reference) {
        out << reference.offset << ": ";
        printName('@', reference.symbol);
        if (reference.addend != 0) out << (reference.addend > 0 ? " +" : " ") << reference.addend;
      });
    }
    if (!global.contents.empty()) {
      out << " contents ";
      printString(global.contents);
    }
    out << '\n';
  }

  void printRoles(llvm::ArrayRef<Role> roles) {
    printList('(', roles, ')', [&](const Role &role) {
      printString(role.name);
      printIf(role.input, "input");
      printIf(role.output, "output");
      printIf(role.isolated, "isolated");
      printUnlessZero("float_bits", role.floatBits);
      printIf(role.mixed, "mixed");
      printIf(role.flat, "flat");
      printIf(role.floatsOnly, "floats_only");
      printIf(role.restored, "restored");
      printIf(role.unmeasured, "unmeasured");
      printIf(role.ownCopy, "own_copy");
      printIf(role.mayBeConstant, "may_be_constant");
    });
  }

  void print(const Derivative &derivative) {
    out << ' ' << spelling::modes[static_cast<unsigned>(derivative.mode)];
    printUnlessZero("width", derivative.width == 1 ? 0 : derivative.width);
    printIf(derivative.repeated, "repeated");
    printIf(derivative.structural, "structural");
    out << " of ";
    printName('@', derivative.primal);
    printRoles(derivative.parameters);
    out << " -> ";
    printRoles(derivative.results);
  }

  void printSignature(const Function &function) {
    printName('@', function.name);
    printList('(', llvm::enumerate(function.parameters), ')', [&](const auto &entry) {
      const Function::Parameter &parameter = entry.value();
      if (function.isDeclaration())
        out << parameter.type.str();
      else
        printDefinition(*function.entry().arguments[entry.index()]);
      printSet(parameter.traits, spelling::parameterTraits);
    });
    if (!function.results.empty()) out << " -> ";
    llvm::interleaveComma(function.results, out, [&](const Type &type) { out << type.str(); });
  }

  void print(const Function &function) {
    out << "\nfunc ";
    printSignature(function);
    printSet(function.traits, spelling::traits);
    if (!function.sourceName.empty()) {
      out << " source ";
      printString(function.sourceName);
    }
    if (!function.like.empty()) {
      out << " like ";
      printName('@', function.like);
    }
    if (function.derivative) print(*function.derivative);
    printLocation(function.location, out);
    out << (function.isDeclaration() ? "\n" : " {\n");
    for (const Block &block : function.blocks) {
      if (&block != &function.entry()) {
        printName('^', block.name);
        printArguments(block);
        out << ":\n";
      }
      for (const Operation &operation : block.operations) print(operation, 1);
    }
    if (!function.isDeclaration()) out << "}\n";
  }

  void printDefinition(const Value &value) {
    printName('%', value.name);
    out << (value.linear ? ": linear " : ": ") << value.type.str();
    if (value.activity != Activity::Unmarked)
      out << " [" << spelling::activities[static_cast<unsigned>(value.activity)] << ']';
  }

  void printArguments(const Block &block) {
    if (!block.arguments.empty())
      printList('(', block.arguments, ')', [&](const Value *value) { printDefinition(*value); });
  }

  void printConstant(const Value &value) {
    if (value.kind == Value::Kind::Symbol) {
      printName('@', value.name);
    } else if (value.isUndefined()) {
      out << (value.kind == Value::Kind::Undef ? "undef" : "poison");
    } else if (value.kind == Value::Kind::Bits) {
      out << formatLiteral(value.type, value.bits);
    } else if (const Value *lane = value.splat()) {
      out << "splat ";
      printConstant(*lane);
    } else {
      printList('[', value.elements, ']', [&](const Value *element) { printConstant(*element); });
    }
  }

  void printUse(const Value &value) {
    if (value.isConstant() && value.kind != Value::Kind::Symbol) out << value.type.str() << ' ';
    if (value.isConstant())
      printConstant(value);
    else
      printName('%', value.name);
  }

  void printUses(llvm::ArrayRef<Value *> values) {
    llvm::interleaveComma(values, out, [&](const Value *value) { printUse(*value); });
  }

  void printModifiers(const Operation &operation) {
    const Attributes &attributes = operation.attributes;
    if (attributes.fastMath == allFastMath)
      out << " fast";
    else
      printSet(attributes.fastMath, spelling::fastMath);
    printSet(attributes.flags, spelling::flags);
    if (const std::optional<Constraint> &constraint = attributes.constraint)
      out << " constrained(" << spelling::roundings[static_cast<unsigned>(constraint->rounding)] << ", "
          << spelling::exceptions[static_cast<unsigned>(constraint->exceptions)] << ')';
    if (!operation.is(Opcode::ICmp) && !operation.is(Opcode::FCmp)) return;
    const auto predicate = static_cast<unsigned>(attributes.predicate);
    constexpr auto firstInteger = static_cast<unsigned>(Predicate::Eq);
    out << ' '
        << (predicate < firstInteger ? spelling::floatPredicates[predicate]
                                     : spelling::integerPredicates[predicate - firstInteger]);
  }

  void printOperands(const Operation &operation) {
    if (!operation.operands.empty()) out << ' ';
    if (operation.is(Opcode::Call) && !operation.operands.empty()) {
      printUse(*operation.operands[0]);
      printList('(', operation.callArguments(), ')', [&](const Value *value) { printUse(*value); });
    } else {
      printUses(operation.operands);
    }
    llvm::StringRef separator = operation.operands.empty() ? " " : ", ";
    for (const Successor &successor : operation.successors) {
      out << std::exchange(separator, ", ");
      printName('^', successor.block->name);
      if (!successor.arguments.empty())
        printList('(', successor.arguments, ')', [&](const Value *value) { printUse(*value); });
    }
  }

  void printDetails(const Operation &operation) {
    const Attributes &attributes = operation.attributes;
    if (!attributes.integers.empty()) {
      out << ' ';
      printList('[', attributes.integers, ']', [&](std::int64_t integer) { out << integer; });
    }
    printUnlessZero("align", attributes.alignment);
    printUnlessZero("alias", attributes.aliasClass);
    printUnlessZero("note", attributes.hostNote);
    printUnlessZero("landing", attributes.hostLanding);
    printLocation(operation.location, out);
    if (!operation.remark.empty()) {
      out << " remark ";
      printString(operation.remark);
    }
  }

  void print(const Operation &operation, unsigned depth) {
    const unsigned indent = 2 * std::min(depth, deepestIndent);
    out.indent(indent);
    llvm::interleaveComma(operation.results, out, [&](const Value *result) { printDefinition(*result); });
    out << (operation.results.empty() ? "" : " = ") << operation.spelling();
    printModifiers(operation);
    printOperands(operation);
    if (!operation.regions.empty() && !operation.body().arguments.empty()) {
      out << ' ';
      printArguments(operation.body());
    }
    printDetails(operation);
    for (const Block &region : operation.regions) {
      out << (&region == &operation.body() ? " {\n" : " else {\n");
      for (const Operation &nested : region.operations) print(nested, depth + 1);
      out.indent(indent) << '}';
    }
    out << '\n';
  }

  void printSection(llvm::StringRef name, llvm::StringRef text) {
    out << "\nsection ";
    printString(name);
    // A carriage return in a line would be taken for a part of the line's end.
    if (text.contains('\r')) {
      out << " = ";
      printString(text);
      out << '\n';
      return;
    }
    printIf(!text.empty() && !text.ends_with("\n"), "unterminated");
    out << '\n';
    while (!text.empty()) {
      const auto [line, rest] = text.split('\n');
      out << (line.empty() ? "  |" : "  | ") << line << '\n';
      text = rest;
    }
  }

  llvm::raw_ostream &out;
  llvm::DenseMap<const InlinedCall *, unsigned> callNumbers;
  llvm::StringMap<unsigned> callsByText;
};

} // namespace

void print(Module &module, llvm::raw_ostream &out) {
  assignNames(module);
  Printer(out).print(module);
}

std::string toString(Module &module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  print(module, stream);
  return text;
}

} // namespace irxc
