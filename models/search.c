// Sorting and searching, which call back into the program.

#include "model.h"

typedef int Compare(const void *, const void *);
typedef int CompareWith(const void *, const void *, void *);

/// A stable merge sort, as glibc's is. It sorts positions, so that each element moves only once.
[[gnu::always_inline]] static inline void sort(char *base, size_t count, size_t size, CompareWith *compare,
                                               void *with) {
  if (count < 2) return;
  size_t *positions = temporary(2 * count * sizeof(size_t));
  char *unsorted = temporary(count * size);
  size_t *order = positions, *merged = positions + count;
  for (size_t index = 0; index < count; ++index) order[index] = index;
  for (size_t run = 1; run < count; run *= 2) {
    for (size_t start = 0; start < count; start += 2 * run) {
      const size_t middle = start + run < count ? start + run : count;
      const size_t end = middle + run < count ? middle + run : count;
      for (size_t out = start, left = start, right = middle; out < end; ++out) {
        const bool takesLeft = right == end || (left < middle && compare(base + order[left] * size,
                                                                         base + order[right] * size, with) <= 0);
        merged[out] = order[takesLeft ? left++ : right++];
      }
    }
    size_t *const spare = order;
    order = merged;
    merged = spare;
  }
  copy(unsorted, base, count * size);
  for (size_t index = 0; index < count; ++index) copy(base + index * size, unsorted + order[index] * size, size);
  free(unsorted);
  free(positions);
}

static int compareAlone(const void *left, const void *right, void *compare) {
  return ((Compare *)compare)(left, right);
}

MODEL(void, qsort, void *base, size_t count, size_t size, Compare *compare) {
  sort(base, count, size, compareAlone, (void *)compare);
}

MODEL(void, qsort_r, void *base, size_t count, size_t size, CompareWith *compare, void *with) {
  sort(base, count, size, compare, with);
}

MODEL(const void *, bsearch, const void *key, const char *base, size_t count, size_t size, Compare *compare) {
  for (size_t low = 0, high = count; low < high;) {
    const size_t middle = (low + high) / 2;
    const int order = compare(key, base + middle * size);
    if (order == 0) return base + middle * size;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return nullptr;
}
