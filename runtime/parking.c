// Large local arrays that must last until the reverse sweep. Calls take turns with the same few blocks, which are all
// zero between turns: when a call returns, the parts of its block that are not zero move to the tape, and they come
// back to the same addresses when its reverse starts. The reverse sweep nests as the forward one did, so the block is
// free by then. Forward mode borrows the same blocks for its tangents.

#include "runtime.h"

enum { PIECE_BYTES = 256 };
typedef uint64_t Piece __attribute__((vector_size(PIECE_BYTES), aligned(BLOCK_ALIGNMENT)));

/// It stands just before its block.
typedef struct Header {
  /// The list of the idle blocks of its size.
  _Alignas(BLOCK_ALIGNMENT) struct Header **list;
  struct Header *next;
  Piece *end;
  /// In this turn: the end of what came back from the tape, and of all that may not be zero.
  Piece *restoredEnd, *usedEnd;
} Header;

/// On the tape, after its bytes. One of no bytes comes first, and has the block's own address.
typedef struct {
  Piece *start;
  size_t bytes;
} Stretch;

static Header *headerOf(Piece *block) { return (Header *)block - 1; }
static int isZero(const Piece *piece) { return __builtin_reduce_or(*piece) == 0; }

/// The first stretch from `start` on that is not zero. Only reading the rest leaves its pages unmapped.
static Stretch nextStretch(Piece *start, const Piece *end) {
  while (start < end && isZero(start)) start++;
  const Piece *next = start;
  while (next < end && !isZero(next)) next++;
  return (Stretch){start, (size_t)(next - start) * PIECE_BYTES};
}

static Piece *endOf(Stretch stretch) { return stretch.start + stretch.bytes / PIECE_BYTES; }

/// `restoredEnd` is null if nothing came back.
static Piece *beginTurn(Header *header, Piece *restoredEnd) {
  Piece *block = (Piece *)(header + 1);
  header->restoredEnd = restoredEnd ? restoredEnd : block;
  header->usedEnd = header->end;
  return block;
}

static void makeIdle(Header *header) {
  header->next = *header->list;
  *header->list = header;
}

[[gnu::noinline]] Piece *irxc_rt_take_parked(Tape *tape, size_t bytes) {
  const size_t pieces = bytes / PIECE_BYTES + (bytes % PIECE_BYTES != 0);
  // The table has room for the lists above the keys of any address.
  Header **list = (Header **)irxc_rt_plane_at(&tape->slots, (1ULL << 62) + pieces * sizeof(Header *));
  Header *header = *list;
  if (header) {
    *list = header->next;
  } else {
    if (bytes > PTRDIFF_MAX) irxc_rt_require(NULL);
    header = irxc_rt_new_block(tape, sizeof(Header) + pieces * PIECE_BYTES);
    *header = (Header){.list = list, .end = (Piece *)(header + 1) + pieces};
  }
  return beginTurn(header, NULL);
}

/// This turn has written nothing past the block's first `bytes`.
[[gnu::noinline]] void irxc_rt_bound_parked(Piece *block, size_t bytes) {
  Header *header = headerOf(block);
  if (bytes / PIECE_BYTES >= (size_t)(header->end - block)) return;
  Piece *written = block + bytes / PIECE_BYTES + 1;
  header->usedEnd = written > header->restoredEnd ? written : header->restoredEnd;
}

[[gnu::noinline]] void irxc_rt_park(Tape *tape, Piece *block) {
  Header *header = headerOf(block);
  *(Stretch *)irxc_rt_push(tape, sizeof(Stretch)) = (Stretch){block, 0};
  for (Stretch stretch = {block, 0}; (stretch = nextStretch(endOf(stretch), header->usedEnd)).bytes;) {
    __builtin_memcpy(irxc_rt_push(tape, stretch.bytes), stretch.start, stretch.bytes);
    *(Stretch *)irxc_rt_push(tape, sizeof stretch) = stretch;
    __builtin_memset(stretch.start, 0, stretch.bytes);
  }
  makeIdle(header);
}

[[gnu::noinline]] Piece *irxc_rt_unpark(Tape *tape) {
  for (Piece *lastEnd = NULL;;) {
    const Stretch stretch = *(Stretch *)irxc_rt_pop(tape, sizeof stretch);
    if (!stretch.bytes) return beginTurn(headerOf(stretch.start), lastEnd);
    if (!lastEnd) lastEnd = endOf(stretch);
    __builtin_memcpy(stretch.start, irxc_rt_pop(tape, stretch.bytes), stretch.bytes);
  }
}

[[gnu::noinline]] void irxc_rt_wipe_parked(Piece *block) {
  for (Stretch stretch = {block, 0}; (stretch = nextStretch(endOf(stretch), headerOf(block)->usedEnd)).bytes;)
    __builtin_memset(stretch.start, 0, stretch.bytes);
}

[[gnu::noinline]] void irxc_rt_give_back_parked(Piece *block) {
  irxc_rt_wipe_parked(block);
  makeIdle(headerOf(block));
}
