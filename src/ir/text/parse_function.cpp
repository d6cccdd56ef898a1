#include "ir/rewrite.h"
#include "ir/text.h"
#include "ir/text/reader.h"

#include <deque>

namespace irxc {
namespace {

using Kind = Token::Kind;
using spelling::Word;

/// `%name: type`, before the operation or block that it belongs to exists.
struct Definition {
  Token name;
  Type type;
  bool linear = false;
};

struct Mnemonic {
  Opcode opcode = Opcode::Math;
  MathFunction math = MathFunction::Sqrt;
};

const llvm::StringMap<Mnemonic> &mnemonics() {
  static const llvm::StringMap<Mnemonic> table = [] {
    llvm::StringMap<Mnemonic> result;
    for (const OpcodeInfo &row : allOpcodes())
      if (row.opcode != Opcode::Math) result[row.spelling] = {.opcode = row.opcode};
    for (const MathInfo &row : allMathFunctions()) result[row.spelling] = {.math = row.function};
    return result;
  }();
  return table;
}

template <typename Map> std::string nearestKey(llvm::StringRef name, const Map &map, llvm::StringRef sigil = "") {
  std::vector<std::string> keys;
  for (const llvm::StringRef key : map.keys()) keys.push_back((sigil + key).str());
  llvm::sort(keys);
  return suggestion(name, keys);
}

class FunctionParser {
public:
  FunctionParser(Reader &in, Function &function) : in(in), function(function) {}

  void parse() {
    const Token start = in.peek();
    const std::vector<Definition> parameters = parseSignature();
    parseProperties();
    if (!in.accept("{")) return;
    if (parameters.size() != function.parameters.size())
      in.fail(start, "each parameter of a function with a body needs a name, as in '%x: f64'");
    addArguments(function.addBlock(), parameters);
    parseOperations(function.entry(), 0);
    while (in.at(Kind::Label)) parseOperations(parseLabel(), 0);
    in.expect("}");
    resolveForwardUses();
  }

private:
  std::vector<Definition> parseSignature() {
    std::vector<Definition> named;
    in.list("(", ")", [&] {
      Function::Parameter &parameter = function.parameters.emplace_back();
      parameter.type = in.at(Kind::Value) ? named.emplace_back(parseDefinition()).type : in.type();
      while (in.at(Kind::Word))
        if (!in.acceptMember(spelling::parameterTraits, parameter.traits))
          in.unknown("a trait of a parameter", {spelling::parameterTraits});
    });
    if (in.accept("->")) {
      do function.results.push_back(in.type());
      while (in.accept(","));
    }
    return named;
  }

  void parseProperties() {
    static constexpr Word keys[] = {"source", "like", "at"};
    while (in.at(Kind::Word)) {
      if (in.accept("source"))
        function.sourceName = in.expectString("a name in quotes");
      else if (in.accept("like"))
        function.like = in.expectSymbol();
      else if (in.accept("at"))
        function.location = in.location();
      else if (const std::optional<unsigned> mode = in.acceptOneOf(spelling::modes))
        function.derivative = parseDerivative(static_cast<Derivative::Mode>(*mode));
      else if (!in.acceptMember(spelling::traits, function.traits))
        in.unknown("a property of a function", {spelling::traits, spelling::modes, keys});
    }
  }

  Derivative parseDerivative(Derivative::Mode mode) {
    Derivative derivative = {.mode = mode};
    if (in.accept("width")) derivative.width = in.expectInteger<std::uint8_t>();
    derivative.repeated = in.accept("repeated");
    derivative.structural = in.accept("structural");
    in.expect("of");
    derivative.primal = in.expectSymbol();
    in.list("(", ")", [&] { derivative.parameters.push_back(parseRole()); });
    in.expect("->");
    in.list("(", ")", [&] { derivative.results.push_back(parseRole()); });
    return derivative;
  }

  Role parseRole() {
    static constexpr Word keys[] = {"input",      "output",   "isolated",        "flat",  "floats_only", "restored",
                                    "unmeasured", "own_copy", "may_be_constant", "mixed", "float_bits"};
    static constexpr bool Role::*switches[] = {&Role::input,         &Role::output,   &Role::isolated,   &Role::flat,
                                               &Role::floatsOnly,    &Role::restored, &Role::unmeasured, &Role::ownCopy,
                                               &Role::mayBeConstant, &Role::mixed};
    Role role = {.name = in.expectString("a name in quotes")};
    while (in.at(Kind::Word)) {
      if (in.accept("float_bits"))
        role.floatBits = in.expectInteger<unsigned>();
      else
        role.*switches[in.expectOneOf(keys, "a part of a role")] = true;
    }
    return role;
  }

  Definition parseDefinition() {
    Definition definition = {.name = in.expect(Kind::Value, "a name, such as %x")};
    if (!in.accept(":")) in.expected("':' and the type of " + definition.name.text.str());
    definition.linear = in.accept("linear");
    definition.type = in.type();
    if (in.accept("[")) {
      in.expectOneOf(Lexer::Words(spelling::activities).drop_front(), "an activity");
      in.expect("]");
    }
    return definition;
  }

  std::vector<Definition> parseArguments() {
    std::vector<Definition> arguments;
    if (in.at("(")) in.list("(", ")", [&] { arguments.push_back(parseDefinition()); });
    return arguments;
  }

  void define(Value *value, const Definition &definition) {
    value->name = definition.name.decoded();
    value->linear = definition.linear;
    if (!values.try_emplace(value->name, value).second)
      in.fail(definition.name, definition.name.text.str() + " is defined twice");
  }

  void addArguments(Block &block, llvm::ArrayRef<Definition> arguments) {
    for (const Definition &argument : arguments) define(block.addArgument(argument.type), argument);
  }

  Block &parseLabel() {
    const Token label = in.take();
    Block &block = function.addBlock(label.decoded());
    if (!blocks.try_emplace(block.name, &block).second) in.fail(label, label.text.str() + " is defined twice");
    addArguments(block, parseArguments());
    in.expect(":");
    return block;
  }

  void parseOperations(Block &block, unsigned depth) {
    for (in.endLine(); !in.at("}") && !in.at(Kind::Label) && !in.at(Kind::End); in.endLine()) {
      Operation &operation = parseOperation(block);
      if (in.at("{")) parseRegions(operation, depth);
    }
  }

  void parseRegions(Operation &operation, unsigned depth) {
    if (depth == irx_limits::regionDepth)
      in.fail(in.peek(), "regions nest more than " + std::to_string(depth) + " deep");
    Block *region = operation.regions.empty() ? &operation.addRegion() : &operation.body();
    for (; region; region = in.accept("else") ? &operation.addRegion() : nullptr) {
      in.expect("{");
      parseOperations(*region, depth + 1);
      in.expect("}");
    }
  }

  /// Up to its first region's opening brace.
  Operation &parseOperation(Block &block) {
    llvm::SmallVector<Definition, 1> results;
    if (in.at(Kind::Value)) {
      do results.push_back(parseDefinition());
      while (in.accept(","));
      in.expect("=");
    }
    const Token name = in.expect(Kind::Word, "an operation");
    const auto found = mnemonics().find(name.text);
    if (found == mnemonics().end())
      in.fail(name, "'" + name.text.str() + "' is not an operation" + nearestKey(name.text, mnemonics()));
    Operation &operation = Builder(block).create(found->second.opcode, {}, {}, {.math = found->second.math});
    in.places[&operation] = name;
    for (const Definition &result : results) define(operation.addResult(result.type), result);
    parseModifiers(operation);
    parseOperands(operation);
    if (operation.isLoop()) {
      addArguments(operation.addRegion(), parseArguments());
      parseDetails(operation);
      if (!in.at("{")) in.expected("'{' and the loop's body");
    } else {
      parseDetails(operation);
    }
    return operation;
  }

  bool acceptFloatMode(Attributes &attributes) {
    if (in.accept("fast")) {
      attributes.fastMath = allFastMath;
    } else if (in.accept("constrained")) {
      in.expect("(");
      const auto rounding = static_cast<Rounding>(in.expectOneOf(spelling::roundings, "a rounding mode"));
      in.expect(",");
      const auto exceptions = static_cast<Exceptions>(in.expectOneOf(spelling::exceptions, "an exception mode"));
      in.expect(")");
      attributes.constraint = {rounding, exceptions};
    } else {
      return in.acceptMember(spelling::fastMath, attributes.fastMath);
    }
    return true;
  }

  void parseModifiers(Operation &operation) {
    static constexpr Word modes[] = {"fast", "constrained"};
    Attributes &attributes = operation.attributes;
    while (acceptFloatMode(attributes) || in.acceptMember(spelling::flags, attributes.flags)) continue;
    if (operation.is(Opcode::FCmp))
      attributes.predicate = static_cast<Predicate>(in.expectOneOf(spelling::floatPredicates, "a float predicate"));
    if (operation.is(Opcode::ICmp))
      attributes.predicate = static_cast<Predicate>(
          static_cast<unsigned>(Predicate::Eq) + in.expectOneOf(spelling::integerPredicates, "an integer predicate"));
    if (in.at(Kind::Word) && llvm::isAlpha(in.peek().text[0]) && !atOperand() && !atDetail())
      in.unknown("a flag or an operand", {spelling::fastMath, spelling::flags, modes});
  }

  bool atDetail() const { return llvm::is_contained(details, in.peek().text); }

  bool atOperand() const {
    const bool atArguments = in.at("(") && in.characterAfter() == '%';
    return in.at(Kind::Value) || in.at(Kind::Symbol) || in.at(Kind::Label) || (in.atType() && !atArguments);
  }

  Value *parseUse() {
    if (in.at(Kind::Symbol)) return in.module.symbol(in.expectSymbol());
    if (in.atType()) return in.constant(in.type());
    const Token name = in.expect(Kind::Value, "an operand, such as %x, @name or 'f64 2.0'");
    if (Value *value = values.lookup(name.decoded())) return value;
    return &forwardUses.emplace_back(name, Value()).second;
  }

  void parseOperands(Operation &operation) {
    if (operation.is(Opcode::Call)) {
      operation.operands.push_back(parseUse());
      in.list("(", ")", [&] { operation.operands.push_back(parseUse()); });
      return;
    }
    if (!atOperand() && (!in.at(Kind::Word) || atDetail())) return;
    do {
      if (!in.at(Kind::Label) && operation.successors.empty()) {
        operation.operands.push_back(parseUse());
        continue;
      }
      branches.push_back({in.expect(Kind::Label, "a block, such as ^name"), &operation, operation.successors.size()});
      Values &arguments = operation.successors.emplace_back().arguments;
      if (in.at("(")) in.list("(", ")", [&] { arguments.push_back(parseUse()); });
    } while (in.accept(","));
  }

  void parseDetails(Operation &operation) {
    Attributes &attributes = operation.attributes;
    if (in.at("[")) in.list("[", "]", [&] { attributes.integers.push_back(in.expectInteger<std::int64_t>()); });
    while (in.at(Kind::Word)) {
      if (in.accept("align"))
        attributes.alignment = in.expectInteger<std::uint64_t>();
      else if (in.accept("alias"))
        attributes.aliasClass = in.expectInteger<unsigned>();
      else if (in.accept("note"))
        attributes.hostNote = in.expectInteger<unsigned>();
      else if (in.accept("landing"))
        attributes.hostLanding = in.expectInteger<unsigned>();
      else if (in.accept("at"))
        operation.location = in.location();
      else if (in.accept("remark"))
        operation.remark = in.expectString("a remark in quotes");
      else
        in.unknown("a detail of an operation", {details});
    }
  }

  template <typename Target> Target *find(const llvm::StringMap<Target *> &defined, const Token &name) const {
    if (Target *target = defined.lookup(name.decoded())) return target;
    in.fail(name, name.text.str() + " is not defined" + nearestKey(name.text, defined, name.text.take_front()));
  }

  void resolveForwardUses() {
    ValueMap replacements;
    for (auto &[name, placeholder] : forwardUses) replacements[&placeholder] = find(values, name);
    replaceUses(function, replacements);
    for (const Branch &branch : branches) branch.operation->successors[branch.index].block = find(blocks, branch.label);
  }

  struct Branch {
    Token label;
    Operation *operation;
    std::size_t index;
  };

  static constexpr Word details[] = {"align", "alias", "note", "landing", "at", "remark"};

  Reader &in;
  Function &function;
  llvm::StringMap<Value *> values;
  llvm::StringMap<Block *> blocks;
  std::deque<std::pair<Token, Value>> forwardUses;
  std::vector<Branch> branches;
};

} // namespace

Function &parseFunction(Reader &in, const std::string &name) {
  Function &function = in.module.addFunction(name);
  FunctionParser(in, function).parse();
  return function;
}

} // namespace irxc
