// flang's descriptors: see its ISO_Fortran_binding.h. The models of its runtime are written for any rank and type;
// once inlined, they fold to the ones at hand.

#pragma once

#include "model.h"

#define RUNTIME(result, name, ...) MODEL(result, PASTE(_FortranA, name), __VA_ARGS__)

enum { DescriptorVersion = 20240719, MostDimensions = 15, HasAddendum = 1 };
enum { IsPointer = 1, IsAllocatable = 2 };
enum {
  TypeInteger1 = 7,
  TypeLogical2 = 13,
  TypeReal4 = 27,
  TypeReal8 = 28,
  TypeReal10 = 29,
  TypeComplex4 = 34,
  TypeComplex8 = 35,
  TypeLogical1 = 39,
  TypeCharacter = 40,
  TypeDerived = 42,
  TypeCharacter2 = 43,
  TypeCharacter4 = 44,
  TypeOther = -1,
};

typedef struct DerivedType DerivedType;

typedef struct {
  Index lower, extent, stride;
} Dimension;

#define DESCRIPTOR_HEAD                                                                                                \
  char *base;                                                                                                          \
  size_t bytes;                                                                                                        \
  int version;                                                                                                         \
  unsigned char rank;                                                                                                  \
  signed char type;                                                                                                    \
  unsigned char attribute, extra

/// With `HasAddendum`, the address of a `DerivedType` follows the dimensions.
typedef struct {
  DESCRIPTOR_HEAD;
  Dimension dim[];
} Descriptor;

[[noreturn]] void _FortranAReportFatalUserError(const char *message, const char *file, int line);
#define require(condition, message) ((condition) ? (void)0 : _FortranAReportFatalUserError(message, nullptr, 0))

static inline const DerivedType **addendumOf(const Descriptor *array) {
  return (const DerivedType **)&array->dim[array->rank];
}

/// A symbol that no program has.
#define SHARED(name) __asm__("irxc.fortran." #name)

/// Whether the program names any derived type's table. Defined as the models are linked.
extern const bool hasDerivedTypes SHARED(hasDerivedTypes);
/// Likewise for a table of final subroutines and other special bindings.
extern const bool hasSpecialBindings SHARED(hasSpecialBindings);

static inline const DerivedType *derivedTypeOf(const Descriptor *array) {
  if (array->type != TypeDerived || !(array->extra & HasAddendum)) return nullptr;
  require(hasDerivedTypes, "irxc cannot differentiate code on a derived type that none of its inputs defines");
  return *addendumOf(array);
}

static inline int characterType(int kind) {
  return kind == 1 ? TypeCharacter : kind == 2 ? TypeCharacter2 : TypeCharacter4;
}

/// The bytes of one character; 0 if the elements are not text.
static inline size_t characterKind(const Descriptor *array) {
  return array->type == TypeCharacter ? 1 : array->type == TypeCharacter2 ? 2 : array->type == TypeCharacter4 ? 4 : 0;
}

static inline Index countOf(const Descriptor *array) {
  Index count = 1;
  for (int k = 0; k < array->rank; ++k) count *= array->dim[k].extent;
  return count;
}

/// By its position in array element order. A scalar is at every position.
static inline char *elementAt(const Descriptor *array, size_t position) {
  if (array->rank == 0) return array->base;
  Index offset = 0;
  for (int k = 0; k + 1 < array->rank; ++k) {
    offset += (Index)(position % array->dim[k].extent) * array->dim[k].stride;
    position /= array->dim[k].extent;
  }
  return array->base + (offset + (Index)position * array->dim[array->rank - 1].stride);
}

/// From the byte `start` of one string.
static inline void padWithBlanks(const Descriptor *text, size_t position, size_t start) {
  for (size_t index = start; index < text->bytes; ++index)
    elementAt(text, position)[index] = (index & (characterKind(text) - 1)) == 0 ? ' ' : 0;
}

static inline bool isContiguousUpTo(const Descriptor *array, int rank) {
  Index stride = array->bytes;
  bool holds = true;
  for (int k = 0; k < rank; stride *= array->dim[k++].extent)
    holds &= array->dim[k].extent == 1 || array->dim[k].stride == stride;
  return holds || stride == 0;
}

static inline bool isContiguous(const Descriptor *array) { return isContiguousUpTo(array, array->rank); }

/// Of an integer or logical array.
static inline int64_t integerAt(const Descriptor *array, size_t position) {
  const char *element = elementAt(array, position);
  if (array->bytes == 1) return *(const int8_t *)element;
  if (array->bytes == 2) return *(const int16_t *)element;
  return array->bytes == 4 ? *(const int32_t *)element : *(const int64_t *)element;
}

static inline void setInteger(char *element, size_t bytes, int64_t value) {
  if (bytes == 1) *(int8_t *)element = (int8_t)value;
  if (bytes == 2) *(int16_t *)element = (int16_t)value;
  if (bytes == 4) *(int32_t *)element = (int32_t)value;
  if (bytes == 8) *(int64_t *)element = value;
}

static inline bool isChosen(const Descriptor *mask, size_t position) { return !mask || integerAt(mask, position) != 0; }

static inline void setBounds(Descriptor *array, int k, Index lower, Index upper) {
  array->dim[k].lower = upper < lower ? 1 : lower;
  array->dim[k].extent = upper < lower ? 0 : upper - lower + 1;
}

/// Sets the strides for contiguous storage, and returns its bytes.
static inline size_t layOut(Descriptor *array) {
  Index stride = array->bytes;
  for (int k = 0; k < array->rank; stride *= array->dim[k++].extent) array->dim[k].stride = stride;
  return stride;
}

static inline char *allocateBytes(size_t bytes) {
  char *block = malloc(bytes ? bytes : 1);
  require(block, "out of memory");
  return block;
}

static inline void allocate(Descriptor *array) { array->base = allocateBytes(layOut(array)); }

/// Makes `array` an unallocated array of an intrinsic type, with no bounds yet.
static inline void establish(Descriptor *array, int type, size_t bytes, int rank) {
  array->base = nullptr;
  array->bytes = bytes;
  array->version = DescriptorVersion;
  array->rank = rank;
  array->type = type;
  array->attribute = IsAllocatable;
  array->extra = 0;
}

static inline void setDerivedType(Descriptor *array, const DerivedType *type) {
  array->extra |= HasAddendum;
  *addendumOf(array) = type;
}

static inline void establishLike(Descriptor *array, const Descriptor *model, int rank) {
  const DerivedType *type = derivedTypeOf(model);
  establish(array, model->type, model->bytes, rank);
  if (type) setDerivedType(array, type);
}

/// How the positions of an array split around one dimension.
typedef struct {
  Index before, extent, after;
} Split;

/// `dimension` counts from 1.
static inline Split splitAt(const Descriptor *array, int dimension) {
  Split split = {1, array->dim[dimension - 1].extent, 1};
  for (int k = 0; k < array->rank; ++k) {
    if (k < dimension - 1) split.before *= array->dim[k].extent;
    if (k > dimension - 1) split.after *= array->dim[k].extent;
  }
  return split;
}

/// The position of element `index` of one line along the dimension.
static inline Index positionIn(Split split, Index line, Index index) {
  return line % split.before + split.before * (index + split.extent * (line / split.before));
}

// In fortran_derived.c. The first three work on `count` elements, `stride` bytes apart.

void initializeElements(char *base, Index count, Index stride, const DerivedType *type) SHARED(initializeElements);
/// After a copy of their bytes: gives them allocatable components of their own.
void unshareElements(char *base, Index count, Index stride, const DerivedType *type) SHARED(unshareElements);
void destroyElements(char *base, Index count, Index stride, const DerivedType *type) SHARED(destroyElements);
void finalize(const Descriptor *array) SHARED(finalize);
void requireIntrinsicAssignment(const DerivedType *type) SHARED(requireIntrinsicAssignment);
size_t sizeOfType(const DerivedType *type) SHARED(sizeOfType);
/// The descriptor's type code and element size, from the runtime's category and kind.
void establishIntrinsic(Descriptor *array, int category, int kind, int rank) SHARED(establishIntrinsic);

/// For a contiguous array that was filled by copying bytes.
static inline void unshare(const Descriptor *array) {
  const DerivedType *type = derivedTypeOf(array);
  if (type) unshareElements(array->base, countOf(array), array->bytes, type);
}
