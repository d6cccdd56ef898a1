// Allocation, pointers, assignment and array constructors in flang's runtime.

#include "fortran.h"

enum { NotAllocated = 11, AlreadyAllocated = 12 };

static int fail(int status, bool hasStatus, const char *message) {
  require(hasStatus, message);
  return status;
}

static void takeType(Descriptor *to, const Descriptor *from) {
  to->type = from->type;
  to->bytes = from->bytes;
  if (to->extra & HasAddendum) *addendumOf(to) = derivedTypeOf(from);
}

static void takeBounds(Descriptor *to, const Descriptor *from) {
  for (int k = 0; k < from->rank; ++k)
    setBounds(to, k, from->dim[k].lower, from->dim[k].lower + from->dim[k].extent - 1);
}

static void initialize(const Descriptor *array) {
  const DerivedType *type = derivedTypeOf(array);
  if (type) initializeElements(array->base, countOf(array), array->bytes, type);
}

static void release(Descriptor *array, bool finalizes) {
  const DerivedType *type = derivedTypeOf(array);
  if (finalizes) finalize(array);
  if (type && array->base) destroyElements(array->base, countOf(array), array->bytes, type);
  free(array->base);
  array->base = nullptr;
}

static void resetType(Descriptor *array, const DerivedType *declared) {
  if (!(array->extra & HasAddendum)) return;
  *addendumOf(array) = declared;
  array->type = declared ? TypeDerived : TypeOther;
  if (declared) array->bytes = sizeOfType(declared);
}

/// Copies `count` elements to contiguous storage.
static void gather(char *to, const Descriptor *from, Index count) {
  if (from->rank != 0 && isContiguous(from))
    copy(to, from->base, count * from->bytes);
  else
    for (Index position = 0; position < count; ++position)
      copy(to + position * from->bytes, elementAt(from, position), from->bytes);
}

static void scatter(const Descriptor *to, const char *from, size_t bytes) {
  const Index count = countOf(to);
  if (isContiguous(to))
    copy(to->base, from, count * bytes);
  else
    for (Index position = 0; position < count; ++position)
      copy(elementAt(to, position), from + position * bytes, bytes);
}

// Assignment

enum { Reallocates = 1, Finalizes = 2, TakesType = 4, KeepsLength = 8 };

static bool needsNewStorage(const Descriptor *to, const Descriptor *from, int options) {
  if (!to->base) return true;
  if (!(options & Reallocates) || to->attribute != IsAllocatable) return false;
  bool differs = from->type != TypeDerived && to->bytes != from->bytes && !(options & KeepsLength);
  if (options & TakesType) differs |= to->type != from->type || derivedTypeOf(to) != derivedTypeOf(from);
  for (int k = 0; k < from->rank; ++k) differs |= to->dim[k].extent != from->dim[k].extent;
  return differs;
}

/// Cuts or pads each string.
static void assignText(Descriptor *to, const Descriptor *from, int options) {
  require(options & TakesType || to->type == from->type,
          "irxc cannot differentiate code that assigns characters of another kind");
  const bool isNew = needsNewStorage(to, from, options);
  char *old = to->base;
  const Index count = countOf(isNew && from->rank != 0 ? from : to);
  char *values = allocateBytes(count * from->bytes);
  gather(values, from, count);
  if (isNew) {
    takeBounds(to, from);
    if (!(options & KeepsLength)) takeType(to, from);
    allocate(to);
    free(old);
  }
  const size_t kept = from->bytes < to->bytes ? from->bytes : to->bytes;
  for (Index position = 0; position < count; ++position) {
    // `transfer` may have put a float's bytes there.
    copy(elementAt(to, position), values + position * from->bytes, kept);
    padWithBlanks(to, position, kept);
  }
  free(values);
}

/// The sides may overlap, so the new contents are complete before the old ones go.
[[gnu::always_inline]] static inline void assign(Descriptor *to, const Descriptor *from, int options) {
  if (characterKind(from) && (options & TakesType || characterKind(to))) return assignText(to, from, options);
  const bool takesType = options & TakesType && to->attribute == IsAllocatable;
  const DerivedType *type = takesType || !derivedTypeOf(from) ? derivedTypeOf(from) : derivedTypeOf(to);
  const bool isNew = needsNewStorage(to, from, options);
  const Index count = countOf(isNew && from->rank != 0 ? from : to);
  require(from->rank == 0 || count == countOf(from), "the two sides of an assignment differ in size");
  if (!type && !isNew && from->rank != 0 && isContiguous(from) && isContiguous(to))
    return (void)move(to->base, from->base, count * from->bytes);

  // A polymorphic right side may be larger than the left.
  const size_t bytes = type ? sizeOfType(type) : from->bytes;
  char *values = allocateBytes(count * bytes);
  for (Index position = 0; position < count; ++position)
    copy(values + position * bytes, elementAt(from, position), bytes);
  if (type) {
    requireIntrinsicAssignment(type);
    unshareElements(values, count, bytes, type);
  }
  const DerivedType *oldType = options & TakesType && options & Finalizes ? derivedTypeOf(to) : type;
  if (oldType && to->base) {
    if (options & Finalizes) finalize(to);
    for (Index position = 0; position < countOf(to); ++position)
      destroyElements(elementAt(to, position), 1, 0, oldType);
  }
  if (!isNew) {
    scatter(to, values, bytes);
    return free(values);
  }
  free(to->base);
  if (options & TakesType) takeType(to, from);
  takeBounds(to, from);
  layOut(to);
  to->base = values;
}

RUNTIME(void, Assign, Descriptor *to, const Descriptor *from) { assign(to, from, Reallocates | Finalizes); }

RUNTIME(void, AssignPolymorphic, Descriptor *to, const Descriptor *from) {
  assign(to, from, Reallocates | Finalizes | TakesType);
}

RUNTIME(void, AssignExplicitLengthCharacter, Descriptor *to, const Descriptor *from) {
  assignText(to, from, Reallocates | KeepsLength);
}

/// Its left side holds garbage, if it is allocated.
RUNTIME(void, AssignTemporary, Descriptor *to, const Descriptor *from) {
  const DerivedType *type = derivedTypeOf(from) ? derivedTypeOf(to) : nullptr;
  for (Index position = 0; type && to->base && position < countOf(to); ++position)
    initializeElements(elementAt(to, position), 1, 0, type);
  assign(to, from, Reallocates | TakesType);
}

RUNTIME(void, ShallowCopy, Descriptor *copied, const Descriptor *array) {
  establishLike(copied, array, array->rank);
  takeBounds(copied, array);
  allocate(copied);
  gather(copied->base, array, countOf(array));
}

RUNTIME(void, ShallowCopyDirect, const Descriptor *to, const Descriptor *from) {
  for (Index position = 0; position < countOf(from); ++position)
    copy(elementAt(to, position), elementAt(from, position), from->bytes);
}

RUNTIME(void, CopyInAssign, Descriptor *copied, const Descriptor *array) { model__FortranAShallowCopy(copied, array); }

RUNTIME(void, CopyOutAssign, const Descriptor *array, Descriptor *copied) {
  if (array) scatter(array, copied->base, copied->bytes);
  free(copied->base);
  copied->base = nullptr;
}

// Allocatables

RUNTIME(void, AllocatableSetBounds, Descriptor *array, int k, Index lower, Index upper) {
  if (!array->base) setBounds(array, k, lower, upper);
}

static void applyMold(Descriptor *array, const Descriptor *mold, int rank) {
  array->rank = rank;
  takeType(array, mold);
  if (mold->rank == rank) takeBounds(array, mold);
}

RUNTIME(void, AllocatableApplyMold, Descriptor *array, const Descriptor *mold, int rank) {
  if (!array->base) applyMold(array, mold, rank);
}

RUNTIME(void, AllocatableInitDerivedForAllocate, Descriptor *array, const DerivedType *type, int rank) {
  if (array->base) return;
  establish(array, TypeDerived, sizeOfType(type), rank);
  setDerivedType(array, type);
}

RUNTIME(void, AllocatableInitIntrinsicForAllocate, Descriptor *array, int category, int kind, int rank) {
  if (!array->base) establishIntrinsic(array, category, kind, rank);
}

RUNTIME(void, AllocatableInitCharacterForAllocate, Descriptor *array, Index length, int kind, int rank) {
  if (!array->base) establish(array, characterType(kind), length < 0 ? 0 : length * kind, rank);
}

RUNTIME(int, AllocatableAllocate, Descriptor *array, void *, bool hasStatus) {
  if (array->base) return fail(AlreadyAllocated, hasStatus, "ALLOCATE of an object that is already allocated");
  allocate(array);
  initialize(array);
  return 0;
}

static void fillFrom(Descriptor *array, const Descriptor *source) {
  if (characterKind(source)) return assignText(array, source, KeepsLength);
  // A polymorphic source may be larger than the object.
  if (source->type == TypeDerived && source->bytes != array->bytes)
    for (Index position = 0; position < countOf(array); ++position)
      copy(array->base + position * array->bytes, elementAt(source, position), array->bytes);
  else
    gather(array->base, source, countOf(array));
  if (source->type == TypeDerived) unshare(array);
}

RUNTIME(int, AllocatableAllocateSource, Descriptor *array, const Descriptor *source, bool hasStatus) {
  if (array->base) return fail(AlreadyAllocated, hasStatus, "ALLOCATE of an object that is already allocated");
  allocate(array);
  fillFrom(array, source);
  return 0;
}

RUNTIME(int, AllocatableDeallocate, Descriptor *array, bool hasStatus) {
  if (!array->base) return fail(NotAllocated, hasStatus, "DEALLOCATE of an object that is not allocated");
  release(array, true);
  return 0;
}

RUNTIME(int, AllocatableDeallocatePolymorphic, Descriptor *array, const DerivedType *declared, bool hasStatus) {
  const int status = model__FortranAAllocatableDeallocate(array, hasStatus);
  if (status == 0) resetType(array, declared);
  return status;
}

RUNTIME(void, AllocatableDeallocateNoFinal, Descriptor *array) { release(array, false); }

static void associate(Descriptor *to, const Descriptor *from) {
  to->base = from->base;
  takeType(to, from);
  for (int k = 0; k < from->rank; ++k) to->dim[k] = from->dim[k];
}

RUNTIME(int, MoveAlloc, Descriptor *to, Descriptor *from, const DerivedType *declared) {
  release(to, true);
  if (!from->base) return 0;
  associate(to, from);
  from->base = nullptr;
  if (declared) resetType(from, declared);
  return 0;
}

// Pointers

RUNTIME(void, PointerSetBounds, Descriptor *array, int k, Index lower, Index upper) {
  setBounds(array, k, lower, upper);
}
RUNTIME(void, PointerApplyMold, Descriptor *array, const Descriptor *mold, int rank) { applyMold(array, mold, rank); }
RUNTIME(void, PointerAssociate, Descriptor *pointer, const Descriptor *target) { associate(pointer, target); }
RUNTIME(void, PointerAssociateScalar, Descriptor *pointer, char *target) { pointer->base = target; }

RUNTIME(void, PointerAssociateLowerBounds, Descriptor *pointer, const Descriptor *target, const Descriptor *lower) {
  associate(pointer, target);
  for (int k = 0; k < pointer->rank; ++k) pointer->dim[k].lower = pointer->dim[k].extent ? integerAt(lower, k) : 1;
}

RUNTIME(void, PointerNullifyDerived, Descriptor *pointer, const DerivedType *type, int rank) {
  establish(pointer, TypeDerived, sizeOfType(type), rank);
  setDerivedType(pointer, type);
  pointer->attribute = IsPointer;
}

/// DEALLOCATE checks that the word after the elements is the complement of their address.
static void allocateTarget(Descriptor *pointer) {
  const size_t bytes = (layOut(pointer) + sizeof(uintptr_t) - 1) & -sizeof(uintptr_t);
  pointer->base = allocateBytes(bytes + sizeof(uintptr_t));
  *(uintptr_t *)(pointer->base + bytes) = ~(uintptr_t)pointer->base;
}

RUNTIME(int, PointerAllocate, Descriptor *pointer) {
  allocateTarget(pointer);
  initialize(pointer);
  return 0;
}

RUNTIME(int, PointerAllocateSource, Descriptor *pointer, const Descriptor *source) {
  allocateTarget(pointer);
  fillFrom(pointer, source);
  return 0;
}

RUNTIME(int, PointerDeallocate, Descriptor *pointer, bool hasStatus) {
  return model__FortranAAllocatableDeallocate(pointer, hasStatus);
}

RUNTIME(int, PointerDeallocatePolymorphic, Descriptor *pointer, const DerivedType *declared, bool hasStatus) {
  return model__FortranAAllocatableDeallocatePolymorphic(pointer, declared, hasStatus);
}

enum { KeepsLowerBounds, LowerBoundsOfOne, LowerBoundsOfZero };

/// Makes the descriptor of an assumed-rank argument.
RUNTIME(void, CopyAndUpdateDescriptor, Descriptor *to, const Descriptor *from, const DerivedType *type,
        unsigned char attribute, int lowerBounds) {
  establishLike(to, from, from->rank);
  to->base = from->base;
  to->attribute = attribute;
  if (type) {
    setDerivedType(to, type);
    to->bytes = sizeOfType(type);
  }
  for (int k = 0; k < from->rank; ++k) {
    to->dim[k] = from->dim[k];
    if (lowerBounds != KeepsLowerBounds) to->dim[k].lower = lowerBounds == LowerBoundsOfOne;
  }
}

// Inquiries, which would otherwise keep descriptors in memory

RUNTIME(bool, IsContiguous, const Descriptor *array) { return isContiguous(array); }
RUNTIME(bool, IsContiguousUpTo, const Descriptor *array, int rank) { return isContiguousUpTo(array, rank); }
RUNTIME(int64_t, Size, const Descriptor *array) { return countOf(array); }
RUNTIME(int64_t, SizeDim, const Descriptor *array, int dimension) { return array->dim[dimension - 1].extent; }

// Array constructors. The caller's storage for one has room for ten words.

typedef struct {
  Descriptor *to;
  Index count, capacity;
  bool takesLength;
} Constructor;

RUNTIME(void, InitArrayConstructorVector, Constructor *constructor, Descriptor *to, bool takesLength) {
  *constructor = (Constructor){to, 0, to->base ? to->dim[0].extent : 0, takesLength};
}

/// Returns where the next `count` elements go.
static char *extend(Constructor *constructor, Index count) {
  Descriptor *to = constructor->to;
  const Index needed = constructor->count + count;
  if (!to->base || needed > constructor->capacity) {
    char *larger = allocateBytes(2 * needed * to->bytes);
    if (to->base) copy(larger, to->base, constructor->count * to->bytes);
    free(to->base);
    to->base = larger;
    to->dim[0] = (Dimension){1, needed, to->bytes};
    constructor->capacity = 2 * needed;
  }
  if (needed > to->dim[0].extent) to->dim[0].extent = needed;
  constructor->count = needed;
  return to->base + (needed - count) * to->dim[0].stride;
}

RUNTIME(void, PushArrayConstructorValue, Constructor *constructor, const Descriptor *from) {
  if (constructor->takesLength && !constructor->to->base) constructor->to->bytes = from->bytes;
  require(constructor->to->bytes == from->bytes, "irxc cannot differentiate code that pads strings in a constructor");
  char *first = extend(constructor, countOf(from));
  gather(first, from, countOf(from));
  if (derivedTypeOf(from)) unshareElements(first, countOf(from), from->bytes, derivedTypeOf(from));
}

RUNTIME(void, PushArrayConstructorSimpleScalar, Constructor *constructor, const char *from) {
  copy(extend(constructor, 1), from, constructor->to->bytes);
}
