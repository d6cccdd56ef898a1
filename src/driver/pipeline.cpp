#include "driver/pipeline.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace irxc {
namespace {

void readOptions(const Yaml &given, Step &step, Pipeline &pipeline) {
  std::vector<std::string> names;
  names.reserve(step.stage->options.size());
  for (const StageOption &option : step.stage->options) names.push_back(option.name);
  if (names.empty() && !given.entries().empty())
    throw Error(given.entries().front().keyLocation(),
                "unknown option '" + given.entries().front().key + "'; the stage '" + step.stage->name + "' has none");
  given.expectKeys(names, step.stage->name + " option");

  for (const StageOption &option : step.stage->options) {
    const Yaml *value = given.find(option.name);
    if (!value) continue;
    switch (option.kind) {
    case StageOption::Kind::Flag: step.options[option.name] = value->flag() ? "true" : "false"; break;
    case StageOption::Kind::Choice: step.options[option.name] = value->choice(option.choices); break;
    case StageOption::Kind::Bytes: step.options[option.name] = std::to_string(value->bytes()); break;
    case StageOption::Kind::Config: pipeline.target = {value->text(), value->location()}; break;
    }
  }
}

/// `NAME`, `NAME: {OPTIONS}` or `NAME: off`.
Step readStep(const Yaml &item, Pipeline &pipeline) {
  if (!item.is(Yaml::Kind::Map))
    return {.stage = &findStage(item.text(), item.location()), .location = item.location()};
  if (item.children.empty()) item.expected("a stage");
  const Yaml &settings = item.children.front();
  Step step{.stage = &findStage(settings.key, settings.keyLocation()), .location = settings.keyLocation()};
  if (item.children.size() > 1)
    throw Error(item.children[1].keyLocation(), "expected one stage in each item, but found '" + item.children[1].key +
                                                    "' too; indent an option further, or start a stage with '-'");
  if (settings.is(Yaml::Kind::Scalar))
    step.enabled = settings.flag();
  else
    readOptions(settings, step, pipeline);
  return step;
}

void checkOrder(const Step &before, const Step &after) {
  const std::string name = "'" + after.stage->name + "'";
  if (before.stage == after.stage)
    throw Error(
        {after.location, "the stage " + name + " is listed twice", {{before.location, "it first appears here"}}});
  if (before.stage > after.stage)
    throw Error({before.location,
                 "the stage '" + before.stage->name + "' must come after " + name + ", because " + before.stage->reason,
                 {{after.location, name + " is listed here"}}});
}

void addHelpers(Pipeline &pipeline) {
  for (const Stage &helper : stages()) {
    const auto user = std::ranges::find_if(helper.neededBy, [&](auto &name) { return pipeline.find(findStage(name)); });
    if (user == helper.neededBy.end()) continue;
    const auto place = std::ranges::lower_bound(pipeline.steps, &helper, {}, &Step::stage);
    if (place == pipeline.steps.end() || place->stage != &helper)
      pipeline.steps.insert(place, {.stage = &helper});
    else if (!place->enabled && helper.kind != Stage::Kind::OptionalHelper)
      throw Error(place->location, "the stage '" + helper.name + "' cannot be off, because '" + *user + "' needs it");
  }
}

} // namespace

Step *Pipeline::find(const Stage &stage) {
  const auto found = std::ranges::find(steps, &stage, &Step::stage);
  return found != steps.end() && found->enabled ? &*found : nullptr;
}

Pipeline parsePipeline(const Yaml &file) {
  file.expectFile({"stages", "done"});
  Pipeline pipeline;
  const Yaml &list = file.at("stages");
  for (const Yaml &item : list.list()) {
    Step step = readStep(item, pipeline);
    for (const Step &earlier : pipeline.steps) checkOrder(earlier, step);
    pipeline.steps.push_back(std::move(step));
  }
  if (!pipeline.find(stages().front())) list.fail("expected 'parse' as the first stage");
  for (const Step &step : pipeline.steps) {
    const std::string &prerequisite = step.stage->prerequisite;
    if (step.enabled && !prerequisite.empty() && !pipeline.find(findStage(prerequisite)))
      throw Error(step.location, "the stage '" + step.stage->name + "' needs '" + prerequisite + "' before it");
  }
  addHelpers(pipeline);
  if (const Yaml *done = file.find("done")) pipeline.done = &findStage(done->text(), done->location());
  return pipeline;
}

std::string toString(const Pipeline &pipeline) {
  std::string text = "version: 1\n";
  if (pipeline.done) text += "done: " + pipeline.done->name + "\n";
  text += "stages:\n";
  for (const Step &step : pipeline.steps) {
    std::vector<std::string> options;
    options.reserve(step.options.size());
    for (const auto &[name, value] : step.options) options.push_back(name + ": " + value);
    text += "  - " + step.stage->name;
    if (!step.enabled)
      text += ": off";
    else if (!options.empty())
      text += ": {" + llvm::join(options, ", ") + "}";
    text += "\n";
  }
  return text;
}

} // namespace irxc
