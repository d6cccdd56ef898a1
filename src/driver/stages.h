#pragma once

// The table of stages. Adding one takes a pass, a row in stages.cpp, and a paragraph in irxc-pipeline(5).

#include "ir/module.h"

#include <algorithm>
#include <map>

namespace irxc {

struct StageOption {
  enum class Kind : std::uint8_t { Flag, Choice, Bytes, Config };

  std::string name;
  Kind kind = Kind::Flag;
  /// As YAML spells it.
  std::string byDefault;
  std::vector<std::string> choices;
};

struct Step;

/// What a stage works with.
struct StageRun {
  Module &module;
  const Step &step;
  /// All of the pipeline's, its own included.
  const std::vector<Step> &steps;
  Warnings &warnings;
};

struct Stage {
  enum class Kind : std::uint8_t {
    Main,
    Helper,        ///< Runs by itself wherever a stage in `neededBy` does.
    OptionalHelper ///< Likewise, unless the pipeline switches it off.
  };

  std::string name;
  Kind kind = Kind::Main;
  /// The main stage that must have run before this one.
  std::string prerequisite;
  /// Why it cannot run before the stages above it in the table; completes "because".
  std::string reason;
  std::vector<std::string> neededBy;
  std::vector<StageOption> options;
  /// Null for the first and last stages, which read and write files.
  void (*run)(const StageRun &run) = nullptr;

  bool isHelper() const { return kind != Kind::Main; }
};

/// In the only order in which they can run, so that their addresses compare as they run.
llvm::ArrayRef<Stage> stages();
std::vector<std::string> stageNames();
/// Throws an `Error` with the nearest name. The location is null for the command line.
const Stage &findStage(llvm::StringRef name, const Location &location = nullptr);
/// "03-activity". A helper shares the number of the main stage above it, so that new helpers renumber nothing.
std::string fileStem(const Stage &stage);

/// A stage, with the options that a pipeline gives it.
struct Step {
  const StageOption &declaration(llvm::StringRef option) const;
  const std::string &text(llvm::StringRef option) const;
  bool flag(llvm::StringRef option) const { return text(option) == "true"; }
  std::uint64_t bytes(llvm::StringRef option) const { return std::stoull(text(option)); }
  template <typename Enum> Enum choice(llvm::StringRef option) const {
    const std::vector<std::string> &choices = declaration(option).choices;
    return static_cast<Enum>(std::ranges::find(choices, text(option)) - choices.begin());
  }

  const Stage *stage = nullptr;
  /// Checked, and in one spelling: `true` or `false`, a number of bytes.
  std::map<std::string, std::string> options;
  bool enabled = true;
  Location location;
};

} // namespace irxc
