// What flang's runtime does to derived types, by the tables that the compiler emits: see its __fortran_type_info
// module.

#include "fortran.h"

#define TABLE(rank, addendum)                                                                                          \
  struct {                                                                                                             \
    DESCRIPTOR_HEAD;                                                                                                   \
    Dimension dim[rank];                                                                                               \
    int64_t rest[2 * (addendum)];                                                                                      \
  }

typedef TABLE(0, 1) ScalarDescriptor;

typedef struct {
  int64_t genre, value;
} TypeValue;

enum { Data = 1, Pointer, Allocatable };
enum { Integer, Unsigned, Real, Complex, Character, Logical, Derived };
enum { ElementalFinal = 7, AssumedRankFinal, ScalarFinal };

typedef struct {
  TABLE(0, 0) name;
  unsigned char genre, category, kind, rank, padding[4];
  int64_t offset;
  TypeValue length;
  TABLE(0, 1) derived;
  TABLE(1, 1) lengthValues;
  TABLE(2, 1) bounds;
  const char *initialization;
} Component;

typedef struct {
  TABLE(0, 0) name;
  int64_t offset;
  void *initialization;
} ProcedureComponent;

typedef struct {
  unsigned char which, descriptorArguments, padding[6];
  void *procedure;
} SpecialBinding;

struct DerivedType {
  TABLE(1, 1) bindings;
  TABLE(0, 0) name;
  int64_t bytes;
  TABLE(0, 1) uninstantiated;
  TABLE(1, 0) kindParameters, lengthParameters;
  TABLE(1, 1) components, procedures, specials;
  uint32_t specialSet;
  bool hasParent, needsNoInitialization, needsNoDestruction, needsNoFinalization, hasNoDefinedAssignment;
};

#define FOR_EACH(Row, row, table)                                                                                      \
  for (const Row *row = (const Row *)(table).base, *end = row + (table).dim[0].extent; row != end; ++row)

static const DerivedType *typeOfComponent(const Component *component) {
  return component->category == Derived ? (const DerivedType *)component->derived.base : nullptr;
}

static Index countOfComponent(const Component *component) {
  const TypeValue *bounds = (const TypeValue *)component->bounds.base;
  Index count = 1;
  for (int k = 0; k < component->rank; ++k) count *= bounds[2 * k + 1].value - bounds[2 * k].value + 1;
  return count < 0 ? 0 : count;
}

size_t sizeOfType(const DerivedType *type) { return type->bytes; }

void establishIntrinsic(Descriptor *array, int category, int kind, int rank) {
  const int doublings = __builtin_ctz(kind);
  const int real = kind == 4    ? TypeReal4
                   : kind == 8  ? TypeReal8
                   : kind == 10 ? TypeReal10
                   : kind == 16 ? 31
                                : 23 + kind;
  const size_t realBytes = kind == 10 ? 16 : kind == 3 ? 2 : kind;
  if (category == Real) return establish(array, real, realBytes, rank);
  if (category == Complex) return establish(array, real + TypeComplex4 - TypeReal4, 2 * realBytes, rank);
  if (category == Logical) return establish(array, kind == 1 ? TypeLogical1 : TypeLogical2 + doublings - 1, kind, rank);
  if (category == Character) return establish(array, characterType(kind), 0, rank);
  establish(array, (category == Unsigned ? 45 : TypeInteger1) + doublings, kind, rank);
}

static size_t bytesOfElement(const Component *component) {
  if (component->category == Derived) return typeOfComponent(component) ? typeOfComponent(component)->bytes : 0;
  if (component->category == Character) return component->kind * component->length.value;
  return (component->kind == 10  ? 16
          : component->kind == 3 ? 2
                                 : component->kind) *
         (component->category == Complex ? 2 : 1);
}

static void establishComponent(Descriptor *array, const Component *component) {
  if (component->category == Derived) {
    establish(array, typeOfComponent(component) ? TypeDerived : TypeOther, 0, component->rank);
    setDerivedType(array, typeOfComponent(component));
  } else {
    establishIntrinsic(array, component->category, component->kind, component->rank);
  }
  array->bytes = bytesOfElement(component);
  array->attribute = component->genre == Pointer ? IsPointer : IsAllocatable;
  for (int k = 0; k < component->rank; ++k) array->dim[k] = (Dimension){1, 0, 0};
}

void initializeElements(char *base, Index count, Index stride, const DerivedType *type) {
  if (type->needsNoInitialization) return;
  for (Index position = 0; position < count; ++position) {
    char *element = base + position * stride;
    FOR_EACH(Component, component, type->components) {
      char *part = element + component->offset;
      const DerivedType *nested = typeOfComponent(component);
      if (component->genre != Data) {
        establishComponent((Descriptor *)part, component);
        if (component->genre == Pointer && component->initialization)
          copy(part, component->initialization, sizeof(Descriptor) + component->rank * sizeof(Dimension));
      } else if (component->initialization) {
        copy(part, component->initialization, countOfComponent(component) * bytesOfElement(component));
      } else if (nested) {
        initializeElements(part, countOfComponent(component), nested->bytes, nested);
      }
    }
    FOR_EACH(ProcedureComponent, procedure, type->procedures)
    *(void **)(element + procedure->offset) = procedure->initialization;
  }
}

void unshareElements(char *base, Index count, Index stride, const DerivedType *type) {
  if (type->needsNoDestruction) return;
  for (Index position = 0; position < count; ++position) FOR_EACH(Component, component, type->components) {
      char *part = base + position * stride + component->offset;
      const DerivedType *nested = typeOfComponent(component);
      if (component->genre == Data && nested) unshareElements(part, countOfComponent(component), nested->bytes, nested);
      Descriptor *array = (Descriptor *)part;
      if (component->genre != Allocatable || !array->base) continue;
      const size_t bytes = countOf(array) * array->bytes;
      array->base = copy(allocateBytes(bytes), array->base, bytes);
      nested = component->category == Derived ? derivedTypeOf(array) : nullptr;
      if (nested) unshareElements(array->base, countOf(array), array->bytes, nested);
    }
}

void destroyElements(char *base, Index count, Index stride, const DerivedType *type) {
  if (type->needsNoDestruction) return;
  for (Index position = 0; position < count; ++position) FOR_EACH(Component, component, type->components) {
      char *part = base + position * stride + component->offset;
      const DerivedType *nested = typeOfComponent(component);
      if (component->genre == Data && nested) destroyElements(part, countOfComponent(component), nested->bytes, nested);
      Descriptor *array = (Descriptor *)part;
      if (component->genre != Allocatable || !array->base) continue;
      nested = component->category == Derived ? derivedTypeOf(array) : nullptr;
      if (nested) destroyElements(array->base, countOf(array), array->bytes, nested);
      free(array->base);
      array->base = nullptr;
    }
}

static const SpecialBinding *findSpecial(const DerivedType *type, int which) {
  if (((type->specialSet >> which) & 1) == 0) return nullptr;
  return (const SpecialBinding *)type->specials.base + __builtin_popcount(type->specialSet & ((1U << which) - 1));
}

/// What a special procedure takes for `element`: its address, or that of `scratch`.
static void *argumentFor(const SpecialBinding *special, int position, char *element, const DerivedType *type,
                         ScalarDescriptor *scratch) {
  if (((special->descriptorArguments >> position) & 1) == 0) return element;
  establish((Descriptor *)scratch, TypeDerived, type->bytes, 0);
  setDerivedType((Descriptor *)scratch, type);
  scratch->base = element;
  scratch->attribute = 0;
  return scratch;
}

/// The procedure for each element of an object of this rank, if there is one.
static const SpecialBinding *finalProcedure(const DerivedType *type, int rank) {
  const SpecialBinding *ofRank = findSpecial(type, ScalarFinal + rank);
  require(ofRank ? rank == 0 : !findSpecial(type, AssumedRankFinal),
          "irxc cannot differentiate a final subroutine that takes an array");
  return ofRank ? ofRank : findSpecial(type, ElementalFinal);
}

static void finalizeArray(const Descriptor *array);

/// The type's own procedure, then its components, then its parent, which is its first component.
static void finalizeElement(char *element, const DerivedType *type, int rank) {
  if (type->needsNoFinalization) return;
  const SpecialBinding *special = finalProcedure(type, rank);
  ScalarDescriptor scratch;
  if (special) ((void (*)(void *))special->procedure)(argumentFor(special, 0, element, type, &scratch));
  const Index count = type->components.dim[0].extent;
  for (Index index = 0; index < count; ++index) {
    const Component *component = (const Component *)type->components.base + (index + type->hasParent) % count;
    const DerivedType *nested = typeOfComponent(component);
    char *part = element + component->offset;
    if (component->genre == Allocatable && component->category == Derived) finalizeArray((Descriptor *)part);
    if (component->genre != Data || !nested) continue;
    const bool isParent = type->hasParent && index == count - 1;
    for (Index position = 0; position < countOfComponent(component); ++position)
      finalizeElement(part + position * nested->bytes, nested, isParent ? rank : component->rank);
  }
}

static void finalizeArray(const Descriptor *array) {
  const DerivedType *type = derivedTypeOf(array);
  if (!type || type->needsNoFinalization || !array->base) return;
  // One that takes an array is refused even for an empty one.
  finalProcedure(type, array->rank);
  for (Index position = 0; position < countOf(array); ++position)
    finalizeElement(elementAt(array, position), type, array->rank);
}

void finalize(const Descriptor *array) {
  const DerivedType *type = derivedTypeOf(array);
  if (!type || type->needsNoFinalization) return;
  // A polymorphic component makes a type need finalization, in case its dynamic type does.
  if (hasSpecialBindings)
    finalizeArray(array);
  else
    require(type->specialSet >> ElementalFinal == 0,
            "irxc cannot call a final subroutine that none of its inputs defines");
}

void requireIntrinsicAssignment(const DerivedType *type) {
  if (type->hasNoDefinedAssignment) return;
  FOR_EACH(Component, component, type->components) {
    const DerivedType *nested = typeOfComponent(component);
    require(!nested || component->genre == Pointer || nested->hasNoDefinedAssignment,
            "irxc cannot differentiate the assignment of a type whose components have a defined assignment");
  }
}

RUNTIME(void, Initialize, const Descriptor *array) {
  const DerivedType *type = derivedTypeOf(array);
  for (Index position = 0; type && position < countOf(array); ++position)
    initializeElements(elementAt(array, position), 1, 0, type);
}

RUNTIME(void, Finalize, const Descriptor *array) { finalize(array); }

RUNTIME(void, DestroyWithoutFinalization, const Descriptor *array) {
  const DerivedType *type = derivedTypeOf(array);
  for (Index position = 0; type && array->base && position < countOf(array); ++position)
    destroyElements(elementAt(array, position), 1, 0, type);
}

RUNTIME(void, Destroy, const Descriptor *array) {
  finalize(array);
  model__FortranADestroyWithoutFinalization(array);
}

RUNTIME(bool, ClassIs, const Descriptor *array, const DerivedType *wanted) {
  for (const DerivedType *type = derivedTypeOf(array); type;
       type = type->hasParent ? typeOfComponent((const Component *)type->components.base) : nullptr)
    if (type == wanted) return true;
  return false;
}
