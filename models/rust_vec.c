// Below -Copt-level=2, Rust's IR calls the standard library's own copies of the code that grows a Vec. Their layouts
// are no contract, so these models are used only with the release that they name.

#include "model.h"

#define RAW_VEC(result, name, path, ...)                                                                               \
  result name(__VA_ARGS__) __asm__("irxc.model.rustc 1.95 <alloc::raw_vec::RawVecInner" path);                         \
  result name(__VA_ARGS__)

typedef struct {
  size_t capacity;
  char *elements;
} RawVec;

/// The layout that could not be allocated; an alignment of 0 means that its size overflowed.
typedef struct {
  size_t alignment, bytes;
} Failure;

static const size_t success = (SIZE_MAX >> 1) + 2;

typedef struct {
  size_t failed;
  union {
    Failure failure;
    RawVec vec;
    struct {
      char *start;
      size_t bytes;
    } block;
  };
} Outcome;

RAW_VEC(void, deallocate, ">::deallocate", const RawVec *vec, size_t alignment, size_t size) {
  if (vec->capacity != 0 && size != 0) __rust_dealloc(vec->elements, vec->capacity * size, alignment);
}

/// Sets `*block` to a new one with the elements of `vec`, whose own is freed.
static Failure moveToBlock(char **block, const RawVec *vec, size_t capacity, size_t alignment, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(capacity, size, &bytes) || bytes > (SIZE_MAX >> 1) + 1 - alignment) return (Failure){};
  *block = bytes == 0 ? (char *)alignment : __rust_alloc(bytes, alignment);
  if (!*block) return (Failure){alignment, bytes};
  copy(*block, vec->elements, vec->capacity * size);
  deallocate(vec, alignment, size);
  return (Failure){success, 0};
}

RAW_VEC(void, finishGrowing, ">::finish_grow", Outcome *outcome, const RawVec *vec, size_t capacity, size_t alignment,
        size_t size) {
  char *block;
  const Failure failure = moveToBlock(&block, vec, capacity, alignment, size);
  if (failure.alignment == success)
    *outcome = (Outcome){.block = {block, capacity * size}};
  else
    *outcome = (Outcome){1, .failure = failure};
}

RAW_VEC(void, tryToAllocate, ">::try_allocate_in", Outcome *outcome, size_t capacity, bool isZeroed, size_t alignment,
        size_t size) {
  char *block;
  const Failure failure = moveToBlock(&block, &(RawVec){}, capacity, alignment, size);
  if (failure.alignment != success) {
    *outcome = (Outcome){1, .failure = failure};
    return;
  }
  if (isZeroed) fill(block, 0, capacity * size);
  *outcome = (Outcome){.vec = {size == 0 ? 0 : capacity, block}};
}

RAW_VEC(Failure, grow, ">::grow_amortized", RawVec *vec, size_t length, size_t more, size_t alignment, size_t size) {
  size_t capacity;
  if (size == 0 || __builtin_add_overflow(length, more, &capacity)) return (Failure){};
  const size_t least = size == 1 ? 8 : size <= 1024 ? 4 : 1;
  if (capacity < 2 * vec->capacity) capacity = 2 * vec->capacity;
  if (capacity < least) capacity = least;
  char *block;
  const Failure failure = moveToBlock(&block, vec, capacity, alignment, size);
  if (failure.alignment == success) *vec = (RawVec){capacity, block};
  return failure;
}

RAW_VEC(void, reserve, "<_>>::reserve::do_reserve_and_handle::<alloc::alloc::Global>", RawVec *vec, size_t length,
        size_t more, size_t alignment, size_t size) {
  if (grow(vec, length, more, alignment, size).alignment != success) abort();
}

// A Vec of bytes is compiled into the library too.

#define OF_BYTES(name, path, ...)                                                                                      \
  void name(__VA_ARGS__) __asm__("irxc.model.rustc 1.95 <alloc::" path);                                               \
  void name(__VA_ARGS__)

typedef struct {
  RawVec raw;
  size_t length;
} Vec;

OF_BYTES(reserveBytes, "vec::Vec<u8>>::reserve", Vec *vec, size_t more) {
  if (more > vec->raw.capacity - vec->length) reserve(&vec->raw, vec->length, more, 1, 1);
}

OF_BYTES(dropBytes, "vec::Vec<u8> as core::ops::drop::Drop>::drop", Vec *) {}
OF_BYTES(freeBytes, "raw_vec::RawVec<u8> as core::ops::drop::Drop>::drop", RawVec *vec) { deallocate(vec, 1, 1); }
