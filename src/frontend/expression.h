#pragma once

// What a request may write about a function's parameters: paths such as `s->grid.n`, and lengths such as `2*(n+1)`.

#include "frontend/frame.h"

namespace irxc {

/// A value that a path names.
struct Place {
  /// An object on the way, and where the next pointer, or the value itself, is in it.
  struct Hop {
    const SourceType *object = nullptr;
    std::uint64_t offset = 0;
  };

  const SourceType *type = nullptr;
  /// Null for a scalar parameter.
  Value *address = nullptr;
  Value *scalar = nullptr;
  /// The parameter from which the path starts; nothing for a global.
  std::optional<unsigned> root;
  const SourceGlobal *global = nullptr;
  std::vector<Hop> hops;
  /// Whether `hops` tell the whole way: only arrays were subscripted, by numbers.
  bool isFixed = true;

  Value *read(Builder &builder) const { return address ? loadValue(builder, *type, address) : scalar; }
};

/// Emits the code that evaluates expressions, given the values of a function's parameters. Bad ones are errors.
class Evaluator {
public:
  Evaluator(Program &program, Builder &builder, const SourceFunction &function, llvm::ArrayRef<Value *> arguments,
            Location location)
      : program(program), builder(builder), function(function), arguments(arguments), location(std::move(location)) {}

  Place place(llvm::StringRef path);
  /// An i64 that is not negative. The same text gives the same value.
  Value *length(llvm::StringRef expression);

private:
  Value *sum();
  Value *product();
  Value *operand();
  Value *sizeOfArray();
  Place path();
  Place variable(llvm::StringRef name);
  Place field(Place record, llvm::StringRef name);
  Place element(Place array, Value *index);
  bool accept(llvm::StringRef token);
  llvm::StringRef name();
  void expectEnd();
  [[noreturn]] void fail(const std::string &message) const;

  Program &program;
  Builder &builder;
  const SourceFunction &function;
  Values arguments;
  Location location;
  llvm::StringRef whole;
  llvm::StringRef rest;
  llvm::StringMap<Value *> lengths;
};

/// Checks a path without emitting code. The result has no address and no scalar.
Place checkPath(Program &program, const SourceFunction &function, llvm::StringRef path, const Location &location);
void checkLength(Program &program, const SourceFunction &function, llvm::StringRef length, const Location &location);

} // namespace irxc
