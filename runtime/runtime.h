// What generated code needs at run time. These files are compiled to bitcode and linked into each object that uses
// them, so they include no system header: the machine that builds irxc need not have the target's.

#pragma once

#include <stddef.h>
#include <stdint.h>

void *malloc(size_t bytes);
void *calloc(size_t count, size_t bytes);
void *realloc(void *block, size_t bytes);
void free(void *block);

#define COLD __attribute__((noinline, cold))
#define INLINE __attribute__((always_inline))

/// A piece of the tape. Its bytes follow it.
typedef struct Chunk {
  struct Chunk *previous, *next;
  /// Where the tape stood when it went on to the next chunk.
  char *top;
  char *end;
  /// The bytes in use in the chunks before it.
  size_t before;
} Chunk;

/// A growing array of bytes.
typedef struct {
  char *bytes;
  size_t size, capacity;
} Buffer;

enum { PAGE_BYTES = 1024 };

typedef struct Page {
  uint64_t number;
  struct Page *next;
  char bytes[PAGE_BYTES];
} Page;

/// Holds a byte for every key, zero until it is written.
typedef struct {
  Page **buckets;
  size_t bucketCount, pageCount;
  Page *spare;
} Plane;

enum { BLOCK_ALIGNMENT = 64 };

/// It stands just before each block of `irxc_rt_new_block`.
typedef struct Block {
  struct Block *previous, *next;
  void *allocation;
} Block;

typedef struct {
  const char *begin;
  size_t bytes;
  /// Null in an entry of no bytes that marks where another object may start; see src/bridge/global_ends.h.
  char *shadow;
} ShadowedGlobal;

/// The state of one call of a derivative. A thread keeps it, empty, between calls.
typedef struct Tape {
  char *top, *begin, *end;
  Chunk *chunk;
  /// Under a budget, the most that a new chunk holds; otherwise 0.
  size_t chunkLimit;
  /// Blocks that the function freed, and that the reverse sweep still reads.
  Buffer deferred;
  /// What the reverse sweep overwrote in memory that outlives the call.
  Buffer redo;
  /// Globals with shadows, for pointers to them that were stored before the call.
  Buffer globals;
  /// Empty between calls of the runtime.
  Buffer scratch;
  /// Each pointer in memory and its shadow, by twice the pointer's address.
  Plane mirrors;
  /// The width of each adjoint whose type is not known statically, by its address.
  Plane widths;
  /// The derivatives of memory that was there before the call and came with none.
  Plane keyed;
  /// Copies of the mirrors, where an outer derivative can see them, and the lists of parking.c.
  Plane slots;
  Block *blocks;
  /// See `irxc_rt_adjoint_tape`.
  struct Tape *adjoints;
  /// A tape for a derivative that is called while this one is in use.
  struct Tape *spare;
} Tape;

_Noreturn void irxc_rt_fail(const char *message);
/// Ends the program if `block` is null.
void *irxc_rt_require(void *block);
void *irxc_rt_extend(Buffer *buffer, size_t bytes);
static inline size_t tapeSize(const Tape *tape) { return tape->chunk->before + (size_t)(tape->top - tape->begin); }
/// `bytes` is a multiple of 8.
void *irxc_rt_push(Tape *tape, size_t bytes);
void *irxc_rt_pop(Tape *tape, size_t bytes);
/// Drops all that was pushed since the tape stood there.
void irxc_rt_rewind(Tape *tape, Chunk *chunk, char *top);
void irxc_rt_free_later(Tape *tape, void (*release)(void *, size_t, size_t), void *block, size_t first, size_t second);
void irxc_rt_free_deferred(Tape *tape, size_t mark);
/// Zeros, which last until they are deleted or the derivative returns.
void *irxc_rt_new_block(Tape *tape, size_t bytes);
void irxc_rt_delete_block(void *tangents, Tape *tape);

Tape *irxc_rt_enter(void);
void irxc_rt_leave(Tape *tape);
void irxc_rt_add_global(Tape *tape, const char *begin, size_t bytes, char *shadow);
void irxc_rt_mirror_set(Tape *tape, void *address, void *pointer, void *shadow);
void *irxc_rt_mirror_get(Tape *tape, const char *address, const char *addressShadow, char *pointer);
void irxc_rt_mirror_copy(Tape *tape, char *to, const char *from, const char *fromShadow, size_t bytes);

/// The plane's bytes from `key` to the end of its page.
char *irxc_rt_plane_at(Plane *plane, uint64_t key);
void irxc_rt_plane_read(Plane *plane, uint64_t key, void *to, size_t bytes);
void irxc_rt_plane_write(Plane *plane, uint64_t key, const void *from, size_t bytes);
void irxc_rt_plane_clear(Plane *plane);
void irxc_rt_plane_free(Plane *plane);
