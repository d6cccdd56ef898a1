// Functions that fill the program's memory with constants. They fill a block of their own here, so that the copy from
// it clears the derivatives of what was there.

#include "fortran.h"

size_t libraryFread(void *to, size_t size, size_t count, void *file) __asm__("fread");
void _FortranARandomNumber(const Descriptor *harvest, const char *file, int line);

typedef struct {
  DESCRIPTOR_HEAD;
  Dimension dim;
} Vector;

/// Makes `vector` a new array with as many elements as `model`, and returns them.
static char *allocateLike(Vector *vector, const Descriptor *model) {
  establish((Descriptor *)vector, model->type, model->bytes, 1);
  setBounds((Descriptor *)vector, 0, 1, countOf(model));
  allocate((Descriptor *)vector);
  return vector->base;
}

MODEL(size_t, fread, void *to, size_t size, size_t count, void *file) {
  char *block = temporary(size * count);
  const size_t read = libraryFread(block, size, count, file);
  copy(to, block, size * read);
  free(block);
  return read;
}

/// A NaN that no text gives. It shows what a read has left alone.
#define UNREAD(Real) _Generic((Real)0, float: __builtin_nanf("0x1ead"), double: __builtin_nan("0x1ead"))
#define KEEP_IF_READ(Real, to, from)                                                                                   \
  if (__builtin_memcmp(from, &(Real){UNREAD(Real)}, sizeof(Real)) != 0) *(Real *)(to) = *(from)

#define READER(Result, symbol, Real)                                                                                   \
  Result symbol(void *stream, Real *to);                                                                               \
  MODEL(Result, symbol, void *stream, Real *to) {                                                                      \
    Real number = UNREAD(Real);                                                                                        \
    Result status = symbol(stream, &number);                                                                           \
    KEEP_IF_READ(Real, to, &number);                                                                                   \
    return status;                                                                                                     \
  }

// std::istream's `>>`, and Fortran's `read` of a scalar.
READER(void *, _ZNSirsERf, float)
READER(void *, _ZNSirsERd, double)
READER(void *, _ZNSi10_M_extractIfEERSiRT_, float)
READER(void *, _ZNSi10_M_extractIdEERSiRT_, double)
READER(bool, _FortranAioInputReal32, float)
READER(bool, _FortranAioInputReal64, double)

bool _FortranAioInputDescriptor(void *statement, const Descriptor *to);

#define READ_ARRAY(name, Real)                                                                                         \
  static bool name(void *statement, const Descriptor *to) {                                                            \
    Vector storage;                                                                                                    \
    Real *const numbers = (Real *)allocateLike(&storage, to);                                                          \
    for (Index position = 0; position < countOf(to); ++position) numbers[position] = UNREAD(Real);                     \
    const bool status = _FortranAioInputDescriptor(statement, (Descriptor *)&storage);                                 \
    for (Index position = 0; position < countOf(to); ++position)                                                       \
      KEEP_IF_READ(Real, elementAt(to, position), numbers + position);                                                 \
    free(numbers);                                                                                                     \
    return status;                                                                                                     \
  }

READ_ARRAY(readFloats, float)
READ_ARRAY(readDoubles, double)

RUNTIME(bool, ioInputDescriptor, void *statement, const Descriptor *to) {
  if (to->type == TypeReal4) return readFloats(statement, to);
  return to->type == TypeReal8 ? readDoubles(statement, to) : _FortranAioInputDescriptor(statement, to);
}

RUNTIME(void, RandomNumber, const Descriptor *harvest, const char *file, int line) {
  Vector storage;
  char *const numbers = allocateLike(&storage, harvest);
  _FortranARandomNumber((Descriptor *)&storage, file, line);
  for (Index position = 0; position < countOf(harvest); ++position)
    copy(elementAt(harvest, position), numbers + position * harvest->bytes, harvest->bytes);
  free(numbers);
}
