// Functions of strings that make or keep pointers, which the analyses must follow.

#include "model.h"

MODEL(char *, strdup, const char *text) {
  const size_t bytes = __builtin_strlen(text) + 1;
  char *block = malloc(bytes);
  return block ? copy(block, text, bytes) : nullptr;
}

MODEL(char *, strtok_r, char *text, const char *separators, char **rest) {
  char *start = text ? text : *rest;
  start += __builtin_strspn(start, separators);
  char *end = start + __builtin_strcspn(start, separators);
  if (*end) *end++ = 0;
  *rest = end;
  return *start ? start : nullptr;
}
