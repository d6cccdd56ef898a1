// The parts of the shadow model that analysis could not settle statically. docs/architecture.md describes the model.

#include "runtime.h"

void irxc_rt_add_global(Tape *tape, const char *begin, size_t bytes, char *shadow) {
  *(ShadowedGlobal *)irxc_rt_extend(&tape->globals, sizeof(ShadowedGlobal)) = (ShadowedGlobal){begin, bytes, shadow};
}

/// The pointer is kept too, so that a mirror goes out of use when a library overwrites the pointer.
typedef struct {
  void *pointer, *shadow;
} Mirror;

enum { WORD = sizeof(void *) };

static uint64_t keyOf(const void *address) { return (uintptr_t)address; }
static int isAligned(uintptr_t number) { return number % WORD == 0; }

/// Each aligned word of memory has a `Mirror`, which no page boundary cuts. This is the byte of its `pointer` for
/// `address`; that of its `shadow` is a word further on.
static char *mirrorAt(Tape *tape, const char *address) {
  return irxc_rt_plane_at(&tape->mirrors, 2 * keyOf(address) - keyOf(address) % WORD);
}

/// For at most a word, which is not a whole aligned one.
static void writePiece(Tape *tape, const char *address, Mirror mirror, size_t bytes) {
  for (size_t at = 0; at < bytes; at++) {
    char *byte = mirrorAt(tape, address + at);
    byte[0] = ((char *)&mirror.pointer)[at];
    byte[WORD] = ((char *)&mirror.shadow)[at];
  }
}

static Mirror readPiece(Tape *tape, const char *address, size_t bytes) {
  Mirror mirror = {};
  for (size_t at = 0; at < bytes; at++) {
    const char *byte = mirrorAt(tape, address + at);
    ((char *)&mirror.pointer)[at] = byte[0];
    ((char *)&mirror.shadow)[at] = byte[WORD];
  }
  return mirror;
}

[[gnu::noinline]] void irxc_rt_mirror_set(Tape *tape, void *address, void *pointer, void *shadow) {
  if (isAligned((uintptr_t)address))
    __builtin_memcpy(mirrorAt(tape, address), &(Mirror){pointer, shadow}, sizeof(Mirror));
  else
    writePiece(tape, address, (Mirror){pointer, shadow}, WORD);
}

// A union or a loop over bytes may move a pointer in pieces, each of which has the same bytes of the shadow.

[[gnu::noinline]] void irxc_rt_mirror_set_piece(Tape *tape, void *address, uintptr_t piece, uintptr_t shadow,
                                                size_t bytes) {
  writePiece(tape, address, (Mirror){(void *)piece, (void *)shadow}, bytes);
}

[[gnu::noinline]] uintptr_t irxc_rt_mirror_get_piece(Tape *tape, const char *address, uintptr_t piece, size_t bytes) {
  const Mirror mirror = readPiece(tape, address, bytes);
  return (uintptr_t)mirror.pointer == piece ? (uintptr_t)mirror.shadow : piece;
}

/// The mirror recorded for the pointer at `address`, or else the one in the caller's derivative of that memory.
static Mirror recorded(Tape *tape, const char *address, const char *addressShadow) {
  Mirror mirror;
  if (isAligned((uintptr_t)address))
    __builtin_memcpy(&mirror, mirrorAt(tape, address), sizeof mirror);
  else
    mirror = readPiece(tape, address, WORD);
  if (mirror.shadow || addressShadow == address) return mirror;
  __builtin_memcpy(&mirror.pointer, address, WORD);
  __builtin_memcpy(&mirror.shadow, addressShadow, WORD);
  return mirror;
}

/// The shadow of `pointer`, which was just loaded from `address`. A pointer to constant memory is its own shadow.
[[gnu::noinline]] void *irxc_rt_mirror_get(Tape *tape, const char *address, const char *addressShadow, char *pointer) {
  const Mirror mirror = recorded(tape, address, addressShadow);
  if (mirror.shadow && mirror.pointer == pointer) return mirror.shadow;
  void *pastEnd = pointer;
  for (size_t at = 0; at < tape->globals.size; at += sizeof(ShadowedGlobal)) {
    const ShadowedGlobal *global = (ShadowedGlobal *)(tape->globals.bytes + at);
    const size_t offset = (uintptr_t)pointer - (uintptr_t)global->begin;
    if (offset < global->bytes) return global->shadow + offset;
    if (offset == global->bytes) pastEnd = global->shadow ? global->shadow + offset : NULL;
  }
  if (pointer && !pastEnd)
    irxc_rt_fail(
        "irxc: error: a stored pointer is at the end of a global that another object defines, or at the start of "
        "the next; give irxc the file that defines it");
  return pastEnd;
}

/// Runs before the copy itself, whose sides may overlap.
[[gnu::noinline]] void irxc_rt_mirror_copy(Tape *tape, char *to, const char *from, const char *fromShadow,
                                           size_t bytes) {
  if (fromShadow == from && isAligned((uintptr_t)to | (uintptr_t)from | bytes)) {
    char *mirrors = irxc_rt_extend(&tape->scratch, 2 * bytes + 1);
    irxc_rt_plane_read(&tape->mirrors, 2 * keyOf(from), mirrors, 2 * bytes);
    irxc_rt_plane_write(&tape->mirrors, 2 * keyOf(to), mirrors, 2 * bytes);
    tape->scratch.size = 0;
    return;
  }
  // In parts that end with the words of the source.
  const size_t lead = (uintptr_t)from % WORD, parts = (lead + bytes + WORD - 1) / WORD;
  for (size_t done = 0; done < parts; done++) {
    const size_t part = (uintptr_t)to > (uintptr_t)from ? parts - 1 - done : done;
    const size_t start = part == 0 ? 0 : part * WORD - lead, end = part == parts - 1 ? bytes : (part + 1) * WORD - lead;
    if (end - start == WORD) {
      const Mirror mirror = recorded(tape, from + start, fromShadow + start);
      irxc_rt_mirror_set(tape, to + start, mirror.pointer, mirror.shadow);
    } else {
      writePiece(tape, to + start, readPiece(tape, from + start, end - start), end - start);
    }
  }
}

/// Records that the adjoints in `bytes` bytes at `shadow` have this width. A width of 0 forgets them.
[[gnu::noinline]] void irxc_rt_note_width(Tape *tape, char *shadow, size_t width, size_t bytes) {
  irxc_rt_plane_write(&tape->widths, keyOf(shadow), NULL, bytes);
  for (size_t at = 0; width && at < bytes; at += width)
    *irxc_rt_plane_at(&tape->widths, keyOf(shadow) + at) = (char)width;
}

static int isZero(const char *bytes, size_t count) {
  while (count > 0)
    if (bytes[--count]) return 0;
  return 1;
}

#define ADD_AS(Float, count, to, from)                                                                                 \
  do {                                                                                                                 \
    Float sum = 0, term = 0;                                                                                           \
    __builtin_memcpy(&sum, to, count);                                                                                 \
    __builtin_memcpy(&term, from, count);                                                                              \
    sum += term;                                                                                                       \
    __builtin_memcpy(to, &sum, count);                                                                                 \
  } while (0)

static void addAdjoint(char *to, const char *from, size_t width, const char *message) {
  if (isZero(to, width))
    __builtin_memcpy(to, from, width);
  else if (width == 4)
    ADD_AS(float, 4, to, from);
  else if (width == 8)
    ADD_AS(double, 8, to, from);
  else if (width == 10)
    ADD_AS(long double, 10, to, from);
  else
    irxc_rt_fail(message);
}

/// Whether eight bytes are subnormal as one float and as two, as a count is that a derivative copies from its struct.
static int isCount(const char *bytes) {
  uint64_t word;
  __builtin_memcpy(&word, bytes, sizeof word);
  return (word & 0xfff00000ff800000) == 0;
}

/// Adds two adjoints whose floats' width is unknown, which is possible only if they fill different bytes.
void irxc_rt_merge(char *to, const char *from, size_t bytes, const char *message) {
  for (size_t at = 0; at < bytes; at++) {
    if (at % 8 == 0 && bytes - at >= 8 && !isZero(to + at, 8) && isCount(to + at) && isCount(from + at))
      at += 7;
    else if (from[at])
      addAdjoint(to + at, from + at, 1, message);
  }
}

[[gnu::noinline]] void irxc_rt_keyed_read(Tape *tape, const void *address, void *to, size_t bytes) {
  irxc_rt_plane_read(&tape->keyed, keyOf(address), to, bytes);
}

/// A null `from` writes zeros.
[[gnu::noinline]] void irxc_rt_keyed_write(Tape *tape, const void *address, const void *from, size_t bytes) {
  irxc_rt_plane_write(&tape->keyed, keyOf(address), from, bytes);
}

/// The sides of a copy whose derivatives, if they have no shadow, are keyed rather than zero.
enum { KEYED_TARGET = 1, KEYED_SOURCE = 2 };

static void fetch(Tape *tape, const char *pointer, const char *shadow, size_t isKeyed, char *to, size_t bytes) {
  if (shadow != pointer)
    __builtin_memcpy(to, shadow, bytes);
  else if (isKeyed)
    irxc_rt_keyed_read(tape, pointer, to, bytes);
  else
    __builtin_memset(to, 0, bytes);
}

static void put(Tape *tape, const char *pointer, char *shadow, size_t isKeyed, const char *from, size_t bytes) {
  if (shadow != pointer)
    __builtin_memcpy(shadow, from, bytes);
  else if (isKeyed)
    irxc_rt_keyed_write(tape, pointer, from, bytes);
}

[[gnu::noinline]] void irxc_rt_copy_tangents(Tape *tape, char *to, char *toShadow, char *from, char *fromShadow,
                                             size_t bytes, size_t keyed) {
  char *tangents = irxc_rt_extend(&tape->scratch, bytes + 1);
  fetch(tape, from, fromShadow, keyed & KEYED_SOURCE, tangents, bytes);
  put(tape, to, toShadow, keyed & KEYED_TARGET, tangents, bytes);
  tape->scratch.size = 0;
}

/// Reverses a copy whose floats' places are known only at run time. An adjoint with no recorded width, such as the
/// caller supplies, has `usualWidth`, if that is not 0.
[[gnu::noinline]] void irxc_rt_reverse_copy(Tape *tape, char *to, char *toShadow, char *from, char *fromShadow,
                                            size_t bytes, size_t keyed, size_t usualWidth, const char *message) {
  char *adjoints = irxc_rt_extend(&tape->scratch, 3 * bytes + 1), *widths = adjoints + bytes, *sums = widths + bytes;
  fetch(tape, to, toShadow, keyed & KEYED_TARGET, adjoints, bytes);
  __builtin_memset(sums, 0, bytes);
  put(tape, to, toShadow, keyed & KEYED_TARGET, sums, bytes);
  irxc_rt_plane_read(&tape->widths, keyOf(toShadow), widths, bytes);
  irxc_rt_note_width(tape, toShadow, 0, bytes);
  fetch(tape, from, fromShadow, keyed & KEYED_SOURCE, sums, bytes);
  for (size_t at = 0, width; at < bytes; at += width) {
    width = widths[at];
    const int isRecorded = width != 0;
    if (!width && usualWidth && (uintptr_t)(to + at) % usualWidth == 0 && at + usualWidth <= bytes &&
        isZero(widths + at, usualWidth))
      width = usualWidth;
    if (!width || at + width > bytes || isZero(adjoints + at, width)) width = 1;
    if (isZero(adjoints + at, width)) continue;
    addAdjoint(sums + at, adjoints + at, width, message);
    if (isRecorded && width > 1) irxc_rt_note_width(tape, fromShadow + at, width, width);
  }
  put(tape, from, fromShadow, keyed & KEYED_SOURCE, sums, bytes);
  tape->scratch.size = 0;
}

void *irxc_rt_new_block(Tape *tape, size_t bytes) {
  char *allocation = irxc_rt_require(bytes < PTRDIFF_MAX ? calloc(1, sizeof(Block) + BLOCK_ALIGNMENT + bytes) : NULL);
  char *tangents = allocation + sizeof(Block);
  tangents += -(uintptr_t)tangents % BLOCK_ALIGNMENT;
  Block *block = (Block *)tangents - 1;
  *block = (Block){.next = tape->blocks, .allocation = allocation};
  if (tape->blocks) tape->blocks->previous = block;
  tape->blocks = block;
  return tangents;
}

void irxc_rt_delete_block(void *tangents, Tape *tape) {
  const Block *block = (Block *)tangents - 1;
  *(block->previous ? &block->previous->next : &tape->blocks) = block->next;
  if (block->next) block->next->previous = block->previous;
  free(block->allocation);
}

static void deleteDeferred(void *tangents, size_t owner, size_t) { irxc_rt_delete_block(tangents, (Tape *)owner); }

/// For the tangents of a block whose freeing the derivative with the tape `inner` puts off.
void irxc_rt_delete_block_later(Tape *inner, void *tangents, Tape *owner) {
  irxc_rt_free_later(inner, deleteDeferred, tangents, (size_t)owner, 0);
}
