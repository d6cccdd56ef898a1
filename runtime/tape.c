// The tape: a stack in chunks that never move, kept from call to call.

#include "runtime.h"

_Noreturn void abort(void);
long write(int descriptor, const void *bytes, size_t count);
int pthread_key_create(unsigned *key, void (*destructor)(void *));
int pthread_setspecific(unsigned key, const void *value);
int pthread_once(int *once, void (*run)(void));

// Weak, so that all the objects of a program share one tape for each thread. A change to `Tape` needs new names.
__attribute__((weak)) _Thread_local Tape *irxc_rt_idle_tape_1;
__attribute__((weak)) unsigned irxc_rt_exit_key_1;
__attribute__((weak)) int irxc_rt_exit_once_1;

enum { FIRST_CHUNK_BYTES = 1 << 16, LARGEST_CHUNK_BYTES = 1 << 26 };

COLD _Noreturn void irxc_rt_fail(const char *message) {
  write(2, message, __builtin_strlen(message));
  write(2, "\n", 1);
  abort();
}

void *irxc_rt_require(void *block) {
  if (!block) irxc_rt_fail("irxc: error: out of memory for a derivative's tape");
  return block;
}

void *irxc_rt_extend(Buffer *buffer, size_t bytes) {
  if (bytes > buffer->capacity - buffer->size) {
    buffer->capacity = 2 * (buffer->size + bytes);
    buffer->bytes = irxc_rt_require(realloc(buffer->bytes, buffer->capacity));
  }
  buffer->size += bytes;
  return buffer->bytes + buffer->size - bytes;
}

void irxc_rt_rewind(Tape *tape, Chunk *chunk, char *top) {
  tape->chunk = chunk;
  tape->begin = (char *)(chunk + 1);
  tape->top = top;
  tape->end = chunk->end;
}

static void freeChunks(Chunk *chunk) {
  for (Chunk *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
}

static Chunk *newChunk(Chunk *previous, size_t bytes) {
  Chunk *chunk = irxc_rt_require(bytes < PTRDIFF_MAX - sizeof(Chunk) ? malloc(sizeof(Chunk) + bytes) : NULL);
  *chunk = (Chunk){.previous = previous, .end = (char *)(chunk + 1) + bytes};
  return chunk;
}

COLD static void advance(Tape *tape, size_t bytes) {
  Chunk *chunk = tape->chunk;
  chunk->top = tape->top;
  if (!chunk->next || (size_t)(chunk->next->end - (char *)(chunk->next + 1)) < bytes) {
    size_t doubled = 2 * (size_t)(tape->end - tape->begin);
    if (doubled > LARGEST_CHUNK_BYTES) doubled = LARGEST_CHUNK_BYTES;
    if (tape->chunkLimit) doubled = tape->chunkLimit - tape->chunkLimit % bytes;
    freeChunks(chunk->next);
    chunk->next = newChunk(chunk, bytes > doubled ? bytes : doubled);
  }
  chunk->next->before = tapeSize(tape);
  irxc_rt_rewind(tape, chunk->next, (char *)(chunk->next + 1));
}

/// A chunk stays empty if the block that came next was too large for it.
COLD static void retreat(Tape *tape) {
  Chunk *chunk = tape->chunk->previous;
  while (chunk->previous && chunk->top == (char *)(chunk + 1)) chunk = chunk->previous;
  irxc_rt_rewind(tape, chunk, chunk->top);
}

INLINE void *irxc_rt_push(Tape *tape, size_t bytes) {
  if (__builtin_expect(bytes > (size_t)(tape->end - tape->top), 0)) advance(tape, bytes);
  char *block = tape->top;
  tape->top = block + bytes;
  return block;
}

INLINE void *irxc_rt_pop(Tape *tape, size_t bytes) {
  if (__builtin_expect(bytes > (size_t)(tape->top - tape->begin), 0)) retreat(tape);
  return tape->top -= bytes;
}

/// Accesses to blocks have alias classes, and a block reuses the bytes of released ones: none may move across this.
INLINE void *irxc_rt_reserve(Tape *tape, size_t bytes) {
  __asm__ volatile("" ::: "memory");
  return irxc_rt_push(tape, bytes);
}

/// Frees this thread's tape now, rather than when the thread exits.
__attribute__((weak)) void irxc_release_tape(void) {
  for (Tape *tape; (tape = irxc_rt_idle_tape_1);) {
    irxc_rt_idle_tape_1 = tape->spare;
    freeChunks(tape->chunk);
    free(tape->deferred.bytes);
    free(tape->redo.bytes);
    free(tape->globals.bytes);
    free(tape->scratch.bytes);
    irxc_rt_plane_free(&tape->mirrors);
    irxc_rt_plane_free(&tape->widths);
    irxc_rt_plane_free(&tape->keyed);
    irxc_rt_plane_free(&tape->slots);
    free(tape);
  }
}

static void releaseAtExit(void *unused) {
  (void)unused;
  irxc_release_tape();
}

static void createExitKey(void) {
  if (pthread_key_create(&irxc_rt_exit_key_1, releaseAtExit) != 0) irxc_rt_require(NULL);
}

COLD static Tape *newTape(void) {
  Tape *tape = irxc_rt_require(calloc(1, sizeof(Tape)));
  Chunk *chunk = newChunk(NULL, FIRST_CHUNK_BYTES);
  irxc_rt_rewind(tape, chunk, (char *)(chunk + 1));
  pthread_once(&irxc_rt_exit_once_1, createExitKey);
  pthread_setspecific(irxc_rt_exit_key_1, tape);
  return tape;
}

Tape *irxc_rt_enter(void) {
  Tape *tape = irxc_rt_idle_tape_1;
  if (!tape) return newTape();
  irxc_rt_idle_tape_1 = tape->spare;
  return tape;
}

typedef struct {
  void (*release)(void *block, size_t first, size_t second);
  void *block;
  size_t first, second;
} DeferredFree;

void irxc_rt_free_later(Tape *tape, void (*release)(void *, size_t, size_t), void *block, size_t first, size_t second) {
  *(DeferredFree *)irxc_rt_extend(&tape->deferred, sizeof(DeferredFree)) =
      (DeferredFree){release, block, first, second};
}

size_t irxc_rt_deferred_mark(Tape *tape) { return tape->deferred.size; }

void irxc_rt_free_deferred(Tape *tape, size_t mark) {
  for (; tape->deferred.size > mark; tape->deferred.size -= sizeof(DeferredFree)) {
    const DeferredFree *last = (DeferredFree *)(tape->deferred.bytes + tape->deferred.size) - 1;
    last->release(last->block, last->first, last->second);
  }
}

typedef struct {
  void *address;
  size_t bytes;
} RedoEntry;

/// Has the present contents of this memory written back when the derivative returns.
INLINE void irxc_rt_redo_later(Tape *tape, void *address, size_t bytes) {
  const RedoEntry entry = {address, bytes};
  char *record = irxc_rt_extend(&tape->redo, bytes + sizeof entry);
  __builtin_memcpy(record, address, bytes);
  __builtin_memcpy(record + bytes, &entry, sizeof entry);
}

__attribute__((noinline)) static void finish(Tape *tape) {
  for (RedoEntry entry; tape->redo.size > 0;) {
    __builtin_memcpy(&entry, tape->redo.bytes + tape->redo.size - sizeof entry, sizeof entry);
    tape->redo.size -= entry.bytes + sizeof entry;
    __builtin_memcpy(entry.address, tape->redo.bytes + tape->redo.size, entry.bytes);
  }
  irxc_rt_free_deferred(tape, 0);
  for (Block *block; (block = tape->blocks); free(block->allocation)) tape->blocks = block->next;
  irxc_rt_plane_clear(&tape->mirrors);
  irxc_rt_plane_clear(&tape->widths);
  irxc_rt_plane_clear(&tape->keyed);
  irxc_rt_plane_clear(&tape->slots);
  if (tape->adjoints) irxc_rt_leave(tape->adjoints);
  tape->adjoints = NULL;
  // An exception leaves the tape as the forward sweep filled it.
  while (tape->chunk->previous) retreat(tape);
}

void irxc_rt_leave(Tape *tape) {
  if (tape->redo.size || tape->deferred.size || tape->blocks || tape->mirrors.pageCount || tape->widths.pageCount ||
      tape->keyed.pageCount || tape->slots.pageCount || tape->adjoints || tape->chunk->previous)
    finish(tape);
  tape->top = tape->begin;
  tape->globals.size = tape->chunkLimit = 0;
  tape->spare = irxc_rt_idle_tape_1;
  irxc_rt_idle_tape_1 = tape;
}
