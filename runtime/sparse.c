// Sparsity patterns: their layout and colours.

#include "sets.h"

/// Fills `toStart`, which is zero, and `toIndex`, whose lines come out sorted.
static void transpose(int lines, const int *start, const int *index, int toLines, int *toStart, int *toIndex) {
  for (int entry = 0; entry < start[lines]; entry++) toStart[index[entry]]++;
  for (int line = 0; line < toLines; line++) toStart[line + 1] += toStart[line];
  for (int line = lines; line-- > 0;)
    for (int entry = start[line]; entry < start[line + 1]; entry++) toIndex[--toStart[index[entry]]] = line;
}

/// Gives each column the first colour that no column sharing a row with it has: Curtis, Powell and Reid (1974).
static void colorColumns(Pattern *pattern, const int *columnStart, const int *rowsOfColumns) {
  int *takenFor = irxc_rt_new_integers(pattern->columns);
  for (int column = 0; column < pattern->columns; column++) {
    for (int at = columnStart[column]; at < columnStart[column + 1]; at++) {
      const int *other = pattern->fullColumn + pattern->fullStart[rowsOfColumns[at]];
      for (; *other != column; other++) takenFor[pattern->color[*other]] = column + 1;
    }
    int color = 0;
    while (takenFor[color] == column + 1) color++;
    pattern->color[column] = color;
    if (color >= pattern->colors) pattern->colors = color + 1;
  }
  free(takenFor);
}

static Pattern *withArrays(Pattern *pattern, size_t entries, size_t isLower) {
  const size_t rows = pattern->rows, columns = pattern->columns, copies = isLower ? 2 : 1;
  const uint64_t integers = (uint64_t)copies * (rows + 1 + entries) + entries + columns;
  const uint64_t bytes = sizeof(Pattern) + pattern->recordCount * sizeof(Record) + integers * sizeof(int) + entries;
  pattern = irxc_rt_require(bytes < PTRDIFF_MAX ? realloc(pattern, bytes) : NULL);
  pattern->color = __builtin_memset(pattern->records + pattern->recordCount, 0, integers * sizeof(int));
  pattern->entryColor = (uint8_t *)(pattern->color + integers);
  pattern->row = pattern->color + columns;
  pattern->start = pattern->row + entries;
  pattern->column = pattern->start + rows + 1;
  pattern->fullStart = isLower ? pattern->column + entries : pattern->start;
  pattern->fullColumn = pattern->fullStart + rows + 1;
  return pattern;
}

static void listEntries(Pattern *pattern, size_t isLower) {
  for (int row = 0; row < pattern->rows; row++) {
    for (int entry = pattern->fullStart[row]; entry < pattern->fullStart[row + 1]; entry++) {
      if (isLower && pattern->fullColumn[entry] > row) break;
      const int color = pattern->color[pattern->fullColumn[entry]];
      pattern->entryColor[pattern->entries] = color < UINT8_MAX ? color : UINT8_MAX;
      pattern->row[pattern->entries] = row;
      pattern->column[pattern->entries++] = pattern->fullColumn[entry];
    }
    pattern->start[row + 1] = pattern->entries;
  }
}

Pattern *irxc_rt_sets_to_pattern(size_t rows, size_t isLower) {
  Buffer found = {(char *)irxc_rt_new_integers(4 * rows), 0, 4 * rows * sizeof(int)};
  int *start = irxc_rt_new_integers(rows);
  Pattern *pattern = irxc_rt_sets_end(rows, start, &found);
  const size_t columns = pattern->columns;

  int *columnStart = irxc_rt_new_integers(columns), *rowsOfColumns = irxc_rt_new_integers(start[rows]);
  transpose(rows, start, (int *)found.bytes, columns, columnStart, rowsOfColumns);
  pattern = withArrays(pattern, start[rows], isLower);
  free(start);
  free(found.bytes);
  transpose(columns, columnStart, rowsOfColumns, rows, pattern->fullStart, pattern->fullColumn);
  colorColumns(pattern, columnStart, rowsOfColumns);
  free(columnStart);
  free(rowsOfColumns);
  listEntries(pattern, isLower);
  return pattern;
}

INLINE size_t irxc_rt_pattern_entries(const Pattern *pattern) { return pattern->entries; }
INLINE size_t irxc_rt_pattern_colors(const Pattern *pattern) { return pattern->colors; }
INLINE int *irxc_rt_pattern_start(const Pattern *pattern) { return pattern->start; }
INLINE int *irxc_rt_pattern_column(const Pattern *pattern) { return pattern->column; }
INLINE int *irxc_rt_pattern_color(const Pattern *pattern) { return pattern->color; }

Tape *irxc_rt_workspace_begin(void) { return irxc_rt_enter(); }
void irxc_rt_workspace_end(Tape *tape) { irxc_rt_leave(tape); }

/// Room on a tape, which the thread keeps between calls: the first touch of new pages would cost more than a sweep.
void *irxc_rt_workspace(Tape *tape, size_t count, size_t elementBytes) {
  // The third line keeps arrays of one size out of each other's sets in the cache.
  enum { LINE = 64, SLACK = 3 * LINE };
  if (count > (PTRDIFF_MAX - SLACK) / elementBytes) irxc_rt_require(NULL);
  const size_t bytes = count * elementBytes / LINE * LINE + SLACK;
  char *block = irxc_rt_push(tape, bytes);
  return block + (LINE - (uintptr_t)block % LINE);
}
