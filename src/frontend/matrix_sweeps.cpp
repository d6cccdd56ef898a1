#include "frontend/matrix_sweeps.h"

#include "frontend/pointer_uses.h"

#include <llvm/ADT/SetVector.h>

namespace irxc {

using Kind = SourceType::Kind;

void Axis::forEach(Builder &at, Visitor visit) const {
  for (const Band &band : bands)
    repeat(at, band.count, [&](Builder &inside, Value *index) {
      Value *position = inside.add(band.first, index);
      visit(inside, position, *band.scalar, band.floatAt(inside, index));
    });
}

std::optional<unsigned> Axis::widthForAll(unsigned widest) const {
  const std::optional<std::int64_t> lines = total->asInteger();
  if (!lines || std::cmp_greater(*lines, widest)) return std::nullopt;
  return *lines;
}

Value *sweepsFor(Builder &at, Value *lines, std::int64_t width) {
  Value *further = at.apply(Opcode::SDiv, {at.sub(lines, at.i64(1)), at.i64(width)});
  return at.select(at.compare(Predicate::SGt, lines, at.i64(0)), at.add(further, at.i64(1)), at.i64(1));
}

MatrixSweeps::MatrixSweeps(Operands &operands)
    : frame(operands.frame), operands(operands), builder(frame.builder), primal(operands.primal),
      selection(operands.selection), buffers(operands.values.size()), direction{buffers} {
  columns = axisOf(selection.inputs);
  rows = axisOf(selection.outputs);
  for (const auto [index, choice] : llvm::enumerate(selection.choices))
    if (choice.scratch) bufferOf(index);
  if (primal.result) resultAt = primal.result->isScalar() ? frame.slot(*primal.result) : frame.resultAddress();
}

Value *MatrixSweeps::bytesOf(unsigned index) {
  const auto bytes = static_cast<std::int64_t>(std::max<std::uint64_t>(operands.elementAt(index).bytes, 1));
  return builder.resize(builder.mul(operands.count(index), builder.i64(bytes)), builder.module().sizeType());
}

Value *MatrixSweeps::bufferOf(unsigned index) {
  if (index == Selection::resultIndex) {
    direction.result = frame.slot(*primal.result);
    cleared.push_back({direction.result, builder.size(static_cast<std::int64_t>(primal.result->bytes))});
    return direction.result;
  }
  if (!buffers[index]) {
    buffers[index] = operands.allocateLike(index);
    direction.parameters[index] = operands.shadowOver(index, buffers[index]);
    cleared.push_back({buffers[index], bytesOf(index)});
    options.isolated.push_back(index);
  }
  return buffers[index];
}

Axis MatrixSweeps::axisOf(llvm::ArrayRef<unsigned> indices) {
  Axis axis = {.total = builder.i64(0)};
  for (const unsigned index : indices) {
    const bool isResult = index == Selection::resultIndex;
    const SourceType &element = isResult ? *primal.result : operands.elementAt(index);
    const SourceType *scalar = denseFloatOf(element);
    if (!scalar)
      operands.fail((isResult ? "the result" : "'" + primal.parameters[index].name + "'") +
                    " is not known to hold only floats of one width, so its place in a matrix is not defined");
    Value *elements = isResult ? builder.i64(1) : operands.count(index);
    Value *count = builder.mul(elements, builder.i64(static_cast<std::int64_t>(element.bytes / scalar->bytes)));
    const PointerUses uses = isResult || !pointeeOf(operands.typeOf(index)) ? PointerUses{.escapes = true}
                                                                            : usesOf(frame.program, primal, index);
    axis.bands.push_back({scalar, bufferOf(index), axis.total, count, !uses.read && !uses.escapes});
    if (!isResult && pointeeOf(operands.typeOf(index)) && direction.parameters[index] == buffers[index] &&
        selection.choices[index].input != selection.choices[index].output &&
        llvm::none_of(primal.parameters, std::mem_fn(&SourceParameter::isPath)))
      axis.bands.back().plainParameter = index;
    axis.total = builder.add(axis.total, count);
  }
  return axis;
}

/// Each parameter has a buffer of its own, which is right only if nothing that is written is also reached through
/// another.
void MatrixSweeps::refuseOverlaps() {
  auto isCallers = [&](unsigned index) {
    if (index == Selection::resultIndex || !buffers[index]) return false;
    if (pointeeOf(operands.typeOf(index))) return !operands.values[index]->definedBy(Opcode::Alloca);
    const std::optional<Container> container = floatContainerOf(operands.typeOf(index));
    return container && container->isView;
  };
  auto startsBeforeEnd = [&](unsigned left, unsigned right) {
    Value *start = operands.data(left);
    Value *other = operands.data(right);
    Value *bytes = bytesOf(right);
    Value *isBefore = builder.compare(Predicate::ULt, start, builder.offset(other, bytes, 1, {}));
    return builder.apply(Opcode::And, {isBefore, builder.compare(Predicate::Ne, bytes, builder.size(0))});
  };
  auto isSeenWritten = [&](unsigned index) {
    return usesOf(frame.program, primal, index).written ||
           (!operands.hasConstantElements(index) && usesOfElements(frame.program, primal, index).written);
  };
  std::vector<unsigned> written(selection.outputs.begin(), selection.outputs.end());
  for (unsigned index = 0; index < buffers.size(); ++index)
    if (isCallers(index) && !selection.choices[index].output && isSeenWritten(index)) written.push_back(index);
  for (const unsigned one : written)
    for (unsigned other = 0; other < buffers.size(); ++other) {
      if (other == one || !isCallers(one) || !isCallers(other)) continue;
      Value *before = startsBeforeEnd(one, other);
      frame.failIf(builder.apply(Opcode::And, {before, startsBeforeEnd(other, one)}),
                   "'" + primal.parameters[one].name + "' overlaps '" + primal.parameters[other].name + "'");
    }
}

void MatrixSweeps::save(Span original, Value *copy) {
  builder.copy(copy, original.address, original.bytes);
  saved.emplace_back(original, copy);
}

void MatrixSweeps::saveMemory() {
  options.repeated = true;
  for (unsigned index = 0; index < buffers.size(); ++index) {
    const SourceType &type = operands.typeOf(index);
    const SourceType &element = operands.elementAt(index);
    const bool isContainer = floatContainerOf(type).has_value();
    if (const SourceType &own = differentiatedType(type); isContainer) {
      if (!own.isConst)
        save({operands.values[index], builder.size(static_cast<std::int64_t>(own.bytes))}, frame.slot(own));
      // To the analyses, a gradient that is differentiated again may write even constant elements, where it adds their
      // adjoints.
      options.restored.push_back(index);
    }
    if (!(pointeeOf(type) || isContainer) || operands.hasConstantElements(index) || !operands.hasCount(index) ||
        contentsOf(element).pointers || element.is(Kind::Function) || !usesOf(frame.program, primal, index).mayWrite())
      continue;
    // This checks that an array is contiguous.
    if (!buffers[index]) operands.shadowOver(index, operands.data(index));
    const Span original = {operands.data(index), bytesOf(index)};
    save(original, operands.allocateLike(index));
    if (!isContainer) options.restored.push_back(index);
  }
  saveRootsOfPaths();
}

/// A struct or a global counts as restored if all the memory that can be written through it is. A container's pointers
/// all go with its elements.
void MatrixSweeps::saveRootsOfPaths() {
  std::vector<std::pair<Place, bool>> paths;
  for (const auto [index, parameter] : llvm::enumerate(primal.parameters))
    if (parameter.isPath)
      paths.emplace_back(checkPath(frame.program, primal, parameter.name, selection.location),
                         llvm::is_contained(options.restored, index));
  for (const Place &place : llvm::make_first_range(paths)) {
    const SourceType &root = *place.hops.front().object;
    auto isCovered = [&](const Leaf &leaf) {
      const SourceType *pointee = pointeeOf(*leaf.type);
      if (!pointee || pointee->is(Kind::Function) || (pointee->isConst && !contentsOf(*pointee).pointers)) return true;
      return llvm::any_of(paths, [&](const std::pair<Place, bool> &path) {
        const auto &[other, isRestored] = path;
        return isRestored && other.root == place.root && other.global == place.global && other.hops.size() == 1 &&
               leaf.offset >= other.hops[0].offset && leaf.offset < other.hops[0].offset + other.type->bytes;
      });
    };
    const bool isDone = place.root ? llvm::is_contained(options.restored, *place.root)
                                   : llvm::is_contained(options.restoredGlobals, place.global->symbol);
    if (isDone || (contentsOf(root).pointers && !llvm::all_of(leavesOf(root), isCovered))) continue;
    Value *address = place.root ? operands.values[*place.root] : builder.module().symbol(place.global->symbol);
    if (!root.isConst)
      save({address, builder.size(static_cast<std::int64_t>(root.bytes))}, frame.allocate(builder.i64(1), root));
    if (place.root)
      options.restored.push_back(*place.root);
    else
      options.restoredGlobals.push_back(place.global->symbol);
  }
}

Sweep MatrixSweeps::declare(Derivative::Mode mode, unsigned width, bool isStructural) const {
  Sweep::Options own = options;
  own.mode = mode;
  own.width = width;
  own.structural = isStructural;
  return {frame.program, primal, selection, own};
}

void MatrixSweeps::restoreMemory(Builder &at) const {
  for (const auto &[original, copy] : saved) at.copy(original.address, copy, original.bytes);
}

void MatrixSweeps::clearDerivatives(Builder &at, bool isLean) const {
  for (const Span &span : cleared) {
    auto isThis = [&](const Band &band) { return band.buffer == span.address; };
    const auto row = llvm::find_if(rows.bands, isThis);
    if (!isLean || (llvm::none_of(columns.bands, isThis) && (row == rows.bands.end() || !row->isOnlyWritten)))
      at.clear(span.address, span.bytes);
  }
}

std::vector<MatrixSweeps> MatrixSweeps::lanes(unsigned width) const {
  std::vector<MatrixSweeps> all = {*this};
  while (all.size() < width) all.emplace_back(operands);
  return all;
}

void MatrixSweeps::replaceBuffer(Band &band, Value *condition, Value *standIn) {
  direction.parameters[*band.plainParameter] = builder.select(condition, standIn, band.buffer);
  band.count = builder.select(condition, builder.i64(0), band.count);
  for (Span &span : cleared)
    if (span.address == band.buffer) span.bytes = builder.select(condition, builder.size(0), span.bytes);
}

unsigned MatrixSweeps::affordableWidth() const {
  constexpr std::size_t mostOperations = 16000;
  constexpr std::size_t reverseGrowth = 3;
  const Module &module = frame.program.module;
  llvm::SetVector<Function *> reached;
  reached.insert(&frame.program.functionOf(primal));
  std::size_t operations = 1;
  std::size_t growth = 1;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    if (const std::optional<Derivative> &inner = reached[next]->derivative) {
      growth = reverseGrowth;
      reached.insert(module.findFunction(inner->primal));
    }
    walk(*reached[next], [&](Operation &operation) {
      ++operations;
      if (Function *callee = operation.is(Opcode::Call) ? operation.callee() : nullptr) reached.insert(callee);
    });
  }
  return std::clamp<std::size_t>(mostOperations / (operations * growth), 1, widestSweep);
}

void MatrixSweeps::run(Builder &at, const Sweep &sweep, llvm::ArrayRef<MatrixSweeps> others) const {
  std::vector<Sweep::Direction> directions = {direction};
  for (const MatrixSweeps &other : others) directions.push_back(other.direction);
  Value *result = sweep.call(frame, at, operands.values, directions, resultAt);
  if (result && result != resultAt) storeValue(at, *primal.result, result, resultAt);
}

Value *MatrixSweeps::result() const { return resultAt ? loadValue(builder, *primal.result, resultAt) : nullptr; }

} // namespace irxc
