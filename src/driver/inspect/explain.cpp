#include "driver/inspect/explain.h"

#include "driver/compilation.h"
#include "driver/files.h"
#include "driver/inspect/decisions.h"
#include "driver/inspect/flow_story.h"
#include "driver/inspect/source_lines.h"
#include "driver/inspect/variables.h"
#include "driver/messages.h"
#include "driver/usage.h"

namespace irxc::inspect {
namespace {

void say(const std::string &line) { writeFile(standardStream.str(), printable(line) + "\n"); }

bool isSameLine(const Location &one, const Location &other) {
  return one && other && one->line == other->line && one->file == other->file;
}

std::vector<Value *> valuesOf(const Subprogram &program) {
  std::vector<Value *> values;
  for (Function *function : program.functions) llvm::append_range(values, function->entry().arguments);
  for (Operation *operation : program.operations) {
    llvm::append_range(values, operation->results);
    for (const Block &region : operation->regions) llvm::append_range(values, region.arguments);
  }
  return values;
}

class Explainer {
public:
  Explainer(const Invocation &invocation, const Questions &questions)
      : compilation(invocation), questions(questions), variables(compilation.module()) {}

  void run() {
    const Stage &differentiate = findStage("differentiate");
    if (!compilation.includes(differentiate))
      throw Error(nullptr, "there is nothing to explain: the pipeline has no stage 'differentiate'");
    compilation.runThrough(findStage("activity"));
    Module &module = compilation.module();
    if (llvm::none_of(module.functions, std::mem_fn(&Function::awaitsBody)))
      badUsage("name a derivative to explain, as in --grad FUNCTION, or a stage file up to 03-activity.irx");
    if (questions.empty() || !questions.values.empty() || !questions.lines.empty())
      for (const Function &function : module.functions)
        if (function.awaitsBody())
          explainActivity(*module.findFunction(function.derivative->primal), *function.derivative);
    if (!questions.empty() && !questions.tape && !questions.loops) return;

    compilation.runThrough(differentiate);
    const std::vector<Decision> decisions = decisionsIn(module);
    if (questions.empty() || questions.tape) list("The tape", decisions, /*aboutLoops=*/false, "nothing is saved");
    if (questions.empty() || questions.loops) list("Loops", decisions, /*aboutLoops=*/true, "none is reversed");
  }

private:
  /// Each source line once, with what there is to say of it below.
  void show(llvm::ArrayRef<Note> notes, const std::string &indent) {
    Location shown;
    std::string said;
    for (Note note : notes) {
      note.location = inOwnCode(note.location);
      if (note.location && !isSameLine(note.location, shown)) {
        const std::string place = toString(makeLocation(note.location->file, note.location->line));
        say(llvm::StringRef(indent + place + ": " + llvm::StringRef(sources.at(note.location)).trim().str())
                .rtrim()
                .str());
        said.clear();
      }
      shown = note.location;
      if (!note.message.empty() && note.message != std::exchange(said, note.message)) say(indent + "  " + note.message);
    }
  }

  void tell(const std::string &subject, const Story &story) {
    say("  " + subject + " is " + story.verdict);
    show(story.steps, "    ");
  }

  void list(const std::string &title, llvm::ArrayRef<Decision> decisions, bool aboutLoops, const std::string &ifNone) {
    std::vector<Note> notes;
    for (const Decision &decision : decisions) {
      if (decision.isAboutLoop != aboutLoops) continue;
      const unsigned column = decision.location && !aboutLoops ? decision.location->column : 0;
      notes.push_back(
          {decision.location, (column == 0 ? "" : "column " + std::to_string(column) + ": ") + decision.text});
    }
    say(title + ":" + (notes.empty() ? " " + ifNone : ""));
    show(notes, "  ");
  }

  void explainActivity(Function &primal, const Derivative &derivative) {
    // A higher derivative's primal is itself still to be made.
    if (primal.isDeclaration()) return;
    const Subprogram program(primal, derivative);
    const PointsTo pointsTo(program);
    const ActivityAnalysis activity(pointsTo);
    const FlowTeller teller(activity);
    say("'" + primal.displayName() + "' in " + (derivative.mode == Derivative::Mode::Vjp ? "reverse" : "forward") +
        " mode:");

    std::vector<std::string> parameters;
    for (const Role &role : derivative.parameters)
      if (!role.name.empty() && !llvm::is_contained(parameters, role.name)) parameters.push_back(role.name);
    for (const std::string &name : questions.empty() ? parameters : questions.values)
      tell("'" + name + "'",
           llvm::is_contained(parameters, name) ? teller.ofParameter(name) : ofVariable(name, program, teller));
    for (const unsigned line : questions.lines) tell("line " + std::to_string(line), ofLine(line, program, teller));
  }

  Story ofVariable(const std::string &name, const Subprogram &program, const FlowTeller &teller) const {
    std::vector<Value *> values = valuesOf(program);
    std::erase_if(values, [&](const Value *value) { return variables.nameOf(*value) != name; });
    for (const Global &global : program.module.globals)
      if (global.name == name) values.push_back(program.module.symbol(name));
    if (!values.empty()) return teller.ofValues(values);
    if (variables.names.contains(name))
      return {"not a value of its own after simplifying; ask for a --line that uses it"};
    const std::vector<std::string> known(variables.names.begin(), variables.names.end());
    throw Error(program.root.location, "there is no parameter or variable '" + name + "'" + suggestion(name, known));
  }

  static Story ofLine(unsigned line, const Subprogram &program, const FlowTeller &teller) {
    const Location wanted = makeLocation(program.root.location ? program.root.location->file : "", line);
    std::vector<Value *> values;
    for (Operation *operation : llvm::reverse(program.operations)) {
      Location at = operation->location;
      while (at && !isSameLine(at, wanted)) at = at->inlinedCall ? at->inlinedCall->site : nullptr;
      if (!at || !operation->regions.empty()) continue;
      if (operation->is(Opcode::Store)) values.push_back(operation->operands[0]);
      llvm::copy_if(operation->results, std::back_inserter(values),
                    [](const Value *value) { return !value->type.isPointer(); });
    }
    return values.empty() ? Story{"not active: it computes nothing after simplifying"} : teller.ofValues(values);
  }

  Compilation compilation;
  const Questions &questions;
  Variables variables;
  SourceLines sources;
};

} // namespace

void explain(const Invocation &invocation, const Questions &questions) { Explainer(invocation, questions).run(); }

} // namespace irxc::inspect
