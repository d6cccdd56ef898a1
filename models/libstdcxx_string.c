// The members of std::string that move its bytes, which may be those of floats. Its storage is still the library's to
// make, as it is for the members that have no model.

#include "model.h"

enum { LocalCapacity = 15 };

typedef struct {
  char *data;
  size_t size;
  union {
    char local[LocalCapacity + 1];
    size_t capacity;
  };
} String;

#if __SIZEOF_SIZE_T__ == 8
#define SIZE "m"
#else
#define SIZE "j"
#endif
#define CLASS "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"

/// Opens the model of the member whose symbol ends in `member`, which other models call as `name`.
#define MEMBER(result, name, member, ...)                                                                              \
  result name(__VA_ARGS__) __asm__("irxc.model._ZN" CLASS member);                                                     \
  result name(__VA_ARGS__)

char *create(String *string, size_t *capacity, size_t oldCapacity) __asm__("_ZN" CLASS "9_M_createER" SIZE SIZE);
void operatorDelete(void *block) __asm__("_ZdlPv");
[[noreturn]] void throwLengthError(const char *text) __asm__("_ZSt20__throw_length_errorPKc");
[[noreturn]] void throwOutOfRange(const char *text) __asm__("_ZSt20__throw_out_of_rangePKc");

static size_t capacityOf(const String *string) {
  return string->data == string->local ? LocalCapacity : string->capacity;
}

static void setSize(String *string, size_t size) {
  string->size = size;
  string->data[size] = 0;
}

/// Moves to new storage, with `added` bytes in place of `removed`. They are left unset if `bytes` is null.
static void relocate(String *string, size_t capacity, size_t start, size_t removed, const char *bytes, size_t added) {
  char *block = create(string, &capacity, capacityOf(string));
  copy(block, string->data, start);
  if (bytes) copy(block + start, bytes, added);
  copy(block + start + added, string->data + start + removed, string->size - start - removed);
  if (string->data != string->local) operatorDelete(string->data);
  string->data = block;
  string->capacity = capacity;
}

MEMBER(void, stringMutate, "9_M_mutateE" SIZE SIZE "PKc" SIZE, String *string, size_t start, size_t removed,
       const char *bytes, size_t added) {
  relocate(string, string->size + added - removed, start, removed, bytes, added);
}

MEMBER(String *, stringReplace, "10_M_replaceE" SIZE SIZE "PKc" SIZE, String *string, size_t start, size_t removed,
       const char *bytes, size_t added) {
  if (added > PTRDIFF_MAX - string->size) throwLengthError("basic_string::_M_replace");
  const size_t size = string->size + added - removed;
  if (size > capacityOf(string)) {
    relocate(string, size, start, removed, bytes, added);
  } else {
    // The bytes may be the string's own, and those past the removed ones move with the rest.
    char *const gap = string->data + start, *const rest = gap + removed;
    size_t early = added;
    if (added > removed && (uintptr_t)bytes - (uintptr_t)string->data <= string->size && bytes + added > rest)
      early = bytes < rest ? (size_t)(rest - bytes) : 0;
    if (added > removed) move(gap + added, rest, string->size - start - removed);
    if (bytes) move(gap, bytes, early);
    if (early < added) move(gap + early, bytes + early + (added - removed), added - early);
    if (added < removed) move(gap + added, rest, string->size - start - removed);
  }
  setSize(string, size);
  return string;
}

MEMBER(String *, stringAppend, "9_M_appendEPKc" SIZE, String *string, const char *bytes, size_t count) {
  const size_t size = string->size + count;
  if (size > capacityOf(string))
    relocate(string, size, string->size, 0, bytes, count);
  else
    copy(string->data + string->size, bytes, count);
  setSize(string, size);
  return string;
}

MEMBER(String *, stringFill, "14_M_replace_auxE" SIZE SIZE SIZE "c", String *string, size_t start, size_t removed,
       size_t added, char byte) {
  stringReplace(string, start, removed, nullptr, added);
  fill(string->data + start, byte, added);
  return string;
}

MEMBER(void, stringErase, "8_M_eraseE" SIZE SIZE, String *string, size_t start, size_t count) {
  move(string->data + start, string->data + start + count, string->size - start - count);
  setSize(string, string->size - count);
}

MEMBER(void, stringAssign, "9_M_assignERKS4_", String *string, const String *other) {
  if (other->size > capacityOf(string))
    relocate(string, other->size, 0, string->size, other->data, other->size);
  else
    move(string->data, other->data, other->size);
  setSize(string, other->size);
}

MEMBER(void, stringReserve, "7reserveE" SIZE, String *string, size_t capacity) {
  if (capacity <= capacityOf(string)) return;
  relocate(string, capacity, string->size, 0, nullptr, 0);
  setSize(string, string->size);
}

MEMBER(void, stringShrink, "7reserveEv", String *string) {
  char *const old = string->data;
  if (old == string->local || string->size == string->capacity) return;
  size_t capacity = string->size;
  string->data = capacity > LocalCapacity ? create(string, &capacity, 0) : string->local;
  string->capacity = capacity;
  copy(string->data, old, string->size + 1);
  operatorDelete(old);
}

MEMBER(void, stringResize, "6resizeE" SIZE "c", String *string, size_t size, char byte) {
  if (size > string->size)
    stringFill(string, string->size, 0, size - string->size, byte);
  else
    setSize(string, size);
}

static void take(String *to, const String *from) {
  to->size = from->size;
  to->data = from->data == from->local ? to->local : from->data;
  copy(to->local, from->local, sizeof to->local);
}

MEMBER(void, stringSwap, "4swapERS4_", String *string, String *other) {
  if (string == other) return;
  String spare;
  take(&spare, string);
  take(string, other);
  take(other, &spare);
}

size_t stringCopy(const String *string, char *to, size_t count,
                  size_t start) __asm__("irxc.model._ZNK" CLASS "4copyEPc" SIZE SIZE);
size_t stringCopy(const String *string, char *to, size_t count, size_t start) {
  if (start > string->size) throwOutOfRange("basic_string::copy");
  if (count > string->size - start) count = string->size - start;
  copy(to, string->data + start, count);
  return count;
}
