// A model stands in for a library function in the code that a derivative reaches, and is differentiated like that
// code. Calls that a model makes go to the library itself, never to another model.

#pragma once

#include <stddef.h>
#include <stdint.h>

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)

/// Opens the definition of the model of `symbol`, which other models call as `model_symbol`.
#define MODEL(result, symbol, ...)                                                                                     \
  result PASTE(model_, symbol)(__VA_ARGS__) __asm__("irxc.model." QUOTE(symbol));                                      \
  result PASTE(model_, symbol)(__VA_ARGS__)

/// Declares `value_symbol`: the library's `symbol`, which writes nothing, called with no derivative flowing through it.
#define VALUE_OF(result, symbol, ...)                                                                                  \
  [[gnu::pure, gnu::nothrow]] result PASTE(value_, symbol)(__VA_ARGS__) __asm__("irxc.value." QUOTE(symbol))

float detachf(float) __asm__("irxc.detach.f32");
double detachd(double) __asm__("irxc.detach.f64");
long double detachl(long double) __asm__("irxc.detach.f80");
int64_t detachi(int64_t) __asm__("irxc.detach.i64");
float graftf(float, float) __asm__("irxc.graft.f32");
double graftd(double, double) __asm__("irxc.graft.f64");
long double graftl(long double, long double) __asm__("irxc.graft.f80");

/// `value`, with no derivative.
#define detach(value) _Generic(value, float: detachf, double: detachd, long double: detachl, default: detachi)(value)
/// `value`, with the derivatives of `surrogate`. Those must be right to every order, but its value may be off by a
/// constant.
#define graft(value, surrogate) _Generic(value, float: graftf, double: graftd, long double: graftl)(value, surrogate)

void *malloc(size_t bytes);
void free(void *block);
[[noreturn]] void abort(void);
void *__rust_alloc(size_t bytes, size_t alignment);
void __rust_dealloc(void *block, size_t bytes, size_t alignment);

typedef ptrdiff_t Index;

/// A block for the model's own use, never null. It is a macro so that the analyses tell its uses apart, also in a
/// pipeline that inlines nothing.
#define temporary(bytes)                                                                                               \
  ({                                                                                                                   \
    void *const allocated = malloc((bytes) + 1);                                                                       \
    if (!allocated) abort();                                                                                           \
    allocated;                                                                                                         \
  })

/// A power of two that `ldexp` takes, and that has the same effect there.
static inline int clampedPower(int64_t power) {
  enum { BeyondEveryExponent = 1 << 20 };
  if (power > BeyondEveryExponent) return BeyondEveryExponent;
  return power < -BeyondEveryExponent ? -BeyondEveryExponent : (int)power;
}

/// Whether a norm of this size can be summed from squares, even in `float`, with no overflow or underflow to speak of.
#define isModerateNorm(norm) ((norm) > 1e-15 && (norm) < 1e15)

#define copy __builtin_memcpy
#define move __builtin_memmove
#define fill __builtin_memset
