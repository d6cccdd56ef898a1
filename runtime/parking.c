// Large local arrays that must last until the reverse sweep. Calls take turns with the same few blocks, which are all
// zero between turns: when a call returns, the parts of its block that are not zero move to the tape, and they come
// back to the same addresses when its reverse starts. The reverse sweep nests as the forward one did, so the block is
// free by then.

#include "runtime.h"

enum { PIECE_BYTES = 256 };
typedef uint64_t Piece __attribute__((vector_size(PIECE_BYTES), aligned(BLOCK_ALIGNMENT)));

/// It stands just before its block.
typedef struct Header {
  /// The list of the idle blocks of its size.
  _Alignas(BLOCK_ALIGNMENT) struct Header **list;
  struct Header *next;
  Piece *end;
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
  return (Piece *)(header + 1);
}

[[gnu::noinline]] void irxc_rt_park(Tape *tape, Piece *block) {
  Header *header = headerOf(block);
  *(Stretch *)irxc_rt_push(tape, sizeof(Stretch)) = (Stretch){block, 0};
  for (Stretch stretch = {block, 0}; (stretch = nextStretch(endOf(stretch), header->end)).bytes;) {
    __builtin_memcpy(irxc_rt_push(tape, stretch.bytes), stretch.start, stretch.bytes);
    *(Stretch *)irxc_rt_push(tape, sizeof stretch) = stretch;
    __builtin_memset(stretch.start, 0, stretch.bytes);
  }
  header->next = *header->list;
  *header->list = header;
}

[[gnu::noinline]] Piece *irxc_rt_unpark(Tape *tape) {
  for (;;) {
    const Stretch stretch = *(Stretch *)irxc_rt_pop(tape, sizeof stretch);
    if (!stretch.bytes) return stretch.start;
    __builtin_memcpy(stretch.start, irxc_rt_pop(tape, stretch.bytes), stretch.bytes);
  }
}

[[gnu::noinline]] void irxc_rt_wipe_parked(Piece *block) {
  for (Stretch stretch = {block, 0}; (stretch = nextStretch(endOf(stretch), headerOf(block)->end)).bytes;)
    __builtin_memset(stretch.start, 0, stretch.bytes);
}
