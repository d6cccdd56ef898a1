#include "ir/statements.h"

namespace irxc {

void onlyIf(Builder &builder, Value *condition, llvm::function_ref<void(Builder &)> body) {
  builder.ifThen(condition, [&](Builder &inside) {
    body(inside);
    return Values();
  });
}

void repeat(Builder &builder, Value *count, Repeated body) {
  auto loop = [&](Builder &at) {
    at.forLoop(count, {}, [&](Builder &inside, Value *index, llvm::ArrayRef<Value *>) {
      body(inside, index);
      return Values();
    });
  };
  const std::optional<std::int64_t> known = count->asInteger();
  if (!known)
    onlyIf(builder, builder.compare(Predicate::SGt, count, builder.i64(0)), loop);
  else if (*known == 1)
    body(builder, builder.i64(0));
  else if (*known > 1)
    loop(builder);
}

} // namespace irxc
