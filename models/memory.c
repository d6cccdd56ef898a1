// Allocation and copying, in terms of allocators that only allocate.

#include "model.h"

void *aligned_alloc(size_t alignment, size_t bytes);
size_t malloc_usable_size(void *block);
[[noreturn]] void __chk_fail(void);

enum { OutOfMemory = 12, InvalidArgument = 22 };

static size_t smaller(size_t left, size_t right) { return left < right ? left : right; }

MODEL(void *, calloc, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) return nullptr;
  void *block = malloc(bytes);
  if (block) fill(block, 0, bytes);
  return block;
}

/// The shadow of each block stays on the tape, so one that grows in small steps gets room for many of them.
MODEL(void *, realloc, void *old, size_t bytes) {
  if (!old) return malloc(bytes);
  const size_t held = malloc_usable_size(old);
  // An allocator's rounding is less than this, so the block and its shadow were asked for with at least `bytes`.
  const size_t margin = held / 4 + 32;
  if (bytes > held / 4 && bytes < held && held - bytes >= margin) return old;
  void *block = bytes == 0 ? nullptr : malloc(bytes < held + margin ? 2 * bytes : bytes);
  if (!block && bytes != 0) return nullptr;
  if (block) copy(block, old, smaller(held, bytes));
  free(old);
  return block;
}

MODEL(void *, reallocarray, void *old, size_t count, size_t size) {
  size_t bytes;
  return __builtin_mul_overflow(count, size, &bytes) ? nullptr : model_realloc(old, bytes);
}

MODEL(int, posix_memalign, void **result, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) return InvalidArgument;
  void *block = aligned_alloc(alignment, (bytes + alignment - 1) & -alignment);
  if (!block) return OutOfMemory;
  *result = block;
  return 0;
}

MODEL(void *, __rust_alloc_zeroed, size_t bytes, size_t alignment) {
  void *block = __rust_alloc(bytes, alignment);
  if (block) fill(block, 0, bytes);
  return block;
}

MODEL(void *, __rust_realloc, void *old, size_t oldBytes, size_t alignment, size_t bytes) {
  void *block = __rust_alloc(bytes, alignment);
  if (!block) return nullptr;
  copy(block, old, smaller(oldBytes, bytes));
  __rust_dealloc(old, oldBytes, alignment);
  return block;
}

// These are calls only under -fno-builtin or _FORTIFY_SOURCE.

MODEL(void *, memcpy, void *to, const void *from, size_t bytes) { return copy(to, from, bytes); }
MODEL(void *, memmove, void *to, const void *from, size_t bytes) { return move(to, from, bytes); }
MODEL(void *, mempcpy, void *to, const void *from, size_t bytes) { return (char *)copy(to, from, bytes) + bytes; }
MODEL(void *, memset, void *to, int byte, size_t bytes) { return fill(to, byte, bytes); }
MODEL(void, bzero, void *to, size_t bytes) { fill(to, 0, bytes); }
MODEL(void, bcopy, const void *from, void *to, size_t bytes) { move(to, from, bytes); }

static size_t checked(size_t bytes, size_t room) {
  if (bytes > room) __chk_fail();
  return bytes;
}

MODEL(void *, __memcpy_chk, void *to, const void *from, size_t bytes, size_t room) {
  return copy(to, from, checked(bytes, room));
}

MODEL(void *, __memmove_chk, void *to, const void *from, size_t bytes, size_t room) {
  return move(to, from, checked(bytes, room));
}

MODEL(void *, __memset_chk, void *to, int byte, size_t bytes, size_t room) {
  return fill(to, byte, checked(bytes, room));
}
