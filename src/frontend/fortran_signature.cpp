// flang's debug information shows dummy arguments as the source declares them, and not as they are passed.

#include "frontend/descriptors.h"
#include "frontend/llvm_signature.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace irxc {

using Kind = SourceType::Kind;

namespace {

/// What is stored in a stack slot that is written once; otherwise null.
llvm::Value *onlyValueIn(llvm::Value *slot) {
  if (!llvm::isa<llvm::AllocaInst>(slot)) return nullptr;
  std::vector<llvm::Value *> stored;
  for (llvm::User *user : slot->users())
    if (auto *store = llvm::dyn_cast<llvm::StoreInst>(user)) stored.push_back(store->getValueOperand());
  return stored.size() == 1 ? stored[0] : nullptr;
}

/// An integer that the function computes from its parameters, in the source's terms.
std::string describeInteger(const llvm::Value *value, const SourceFunction &signature) {
  using namespace llvm::PatternMatch;
  auto *current = const_cast<llvm::Value *>(value);
  llvm::Value *inner = nullptr;
  if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(value))
    return constant->isNegative() ? "(0" + std::to_string(constant->getSExtValue()) + ")"
                                  : std::to_string(constant->getZExtValue());
  if (const auto *argument = llvm::dyn_cast<llvm::Argument>(value)) {
    const unsigned hidden = argument->getParent()->hasStructRetAttr() ? 1 : 0;
    return argument->getArgNo() < hidden ? "" : signature.parameters[argument->getArgNo() - hidden].name;
  }
  if (llvm::Value *stored = onlyValueIn(current))
    return llvm::isa<llvm::Argument>(stored) ? describeInteger(stored, signature) : "";
  constexpr unsigned dimensions = 7;
  constexpr unsigned extent = 1;
  if (auto *field = llvm::dyn_cast<llvm::GetElementPtrInst>(current)) {
    std::uint64_t dimension = 0;
    if (field->getNumIndices() != 4 || !match(field->getOperand(2), m_SpecificInt(dimensions)) ||
        !match(field->getOperand(3), m_ConstantInt(dimension)) || !match(field->getOperand(4), m_SpecificInt(extent)))
      return "";
    llvm::Value *descriptor = field->getPointerOperand();
    if (llvm::isa<llvm::Argument>(descriptor))
      return describeInteger(descriptor, signature) + ".dim[" + std::to_string(dimension) + "].extent";
    llvm::Value *copied = onlyValueIn(descriptor);
    inner = copied ? llvm::FindInsertedValue(copied, {dimensions, static_cast<unsigned>(dimension), extent}) : nullptr;
    return inner ? describeInteger(inner, signature) : "";
  }
  if (match(current, m_SMax(m_Value(inner), m_Zero())) || match(current, m_ZExtOrSExt(m_Value(inner))) ||
      match(current, m_Load(m_Value(inner))))
    return describeInteger(inner, signature);
  const auto *binary = llvm::dyn_cast<llvm::BinaryOperator>(value);
  static const std::map<unsigned, std::string> signs = {{llvm::Instruction::Add, "+"},
                                                        {llvm::Instruction::Sub, "-"},
                                                        {llvm::Instruction::Mul, "*"},
                                                        {llvm::Instruction::SDiv, "/"}};
  if (!binary || !signs.contains(binary->getOpcode())) return "";
  const std::string left = describeInteger(binary->getOperand(0), signature);
  const std::string right = describeInteger(binary->getOperand(1), signature);
  return left.empty() || right.empty() ? "" : "(" + left + signs.at(binary->getOpcode()) + right + ")";
}

std::string describeExtent(const llvm::Function &function, const SourceFunction &signature, const llvm::DINode &node) {
  const auto *range = llvm::dyn_cast<llvm::DISubrange>(&node);
  if (!range || !range->getCount()) return "";
  if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt *>(range->getCount()))
    return describeInteger(constant, signature);
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    for (const llvm::DbgVariableRecord &record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
      if (record.getVariable() == range->getRawCountNode() && record.getExpression()->getNumElements() == 0 &&
          !record.isKillLocation())
        return describeInteger(record.getValue(), signature);
  return "";
}

/// The length of an array whose bounds are declared, written as for `--len`; empty if it cannot be.
std::string declaredLength(const llvm::Function &function, const SourceFunction &signature,
                           const llvm::DICompositeType &array) {
  std::string length;
  for (const llvm::DINode *dimension : array.getElements()) {
    const std::string extent = describeExtent(function, signature, *dimension);
    if (extent.empty()) return "";
    length += (length.empty() ? "" : "*") + extent;
  }
  return length;
}

/// The variables that live at the addresses that the function takes, by the IR's positions.
std::map<unsigned, const llvm::DILocalVariable *> addressedVariables(const llvm::Function &function) {
  std::map<unsigned, const llvm::DILocalVariable *> variables;
  for (const llvm::Instruction &instruction : llvm::instructions(function))
    for (const llvm::DbgVariableRecord &record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
      if (const auto *argument = llvm::dyn_cast_if_present<llvm::Argument>(record.getVariableLocationOp(0));
          argument && argument->getType()->isPointerTy() && !record.getDebugLoc().getInlinedAt() &&
          (record.isDbgDeclare() || record.getVariable()->isParameter()))
        variables.emplace(argument->getArgNo(), record.getVariable());
  return variables;
}

bool isText(const llvm::DIType *type) {
  const auto *array = llvm::dyn_cast_if_present<llvm::DICompositeType>(type);
  return llvm::isa_and_present<llvm::DIStringType>(array && !array->getRawDataLocation() ? array->getBaseType() : type);
}

void passByReference(SourceParameter &parameter, SourceTypes &types) {
  const SourceType *element = parameter.type;
  if (element->is(Kind::Pointer)) {
    // It is a procedure, or else a scalar that is polymorphic, a pointer or allocatable.
    if (element->element->is(Kind::Function)) return;
    parameter.type = types.pointerTo(descriptorOf(types, element->element, /*rank=*/0));
    return;
  }
  while (element->is(Kind::Array)) element = element->element;
  SourceType *pointer = types.add(*types.pointerTo(element));
  pointer->addressesOne = element == parameter.type && !element->isDescriptor;
  if (pointer->addressesOne) parameter.length = "1";
  if (element->isDescriptor && element->name.empty()) parameter.length = lengthInDescriptor(parameter.name, *element);
  parameter.type = pointer;
}

} // namespace

void matchFortran(const llvm::Function &function, std::map<unsigned, const llvm::DILocalVariable *> variables,
                  SourceTypes &types, SourceFunction &signature) {
  const unsigned first = function.hasStructRetAttr() ? 1 : 0;
  const auto addressed = addressedVariables(function);
  // The room for an array or a derived type that it returns is among the parameters' types, but has no position.
  const bool takesResult = first == 0 && addressed.contains(0) && !addressed.at(0)->isParameter();
  if (takesResult) variables[0] = addressed.at(0);
  const unsigned firstPosition = takesResult ? 0 : 1;
  const std::size_t shown = signature.parameters.size();
  for (unsigned index = 0; index < shown; ++index) {
    const llvm::DILocalVariable *variable = variables[index + firstPosition];
    const auto declared = addressed.find(first + index);
    const auto *array = variable ? llvm::dyn_cast_if_present<llvm::DICompositeType>(variable->getType()) : nullptr;
    if (first + index >= function.arg_size() || (declared != addressed.end() && declared->second != variable) ||
        (array && array->getRawRank())) {
      signature.problem = "it has a character result or an assumed-rank array, or irxc cannot match its arguments";
      return;
    }
    SourceParameter &parameter = signature.parameters[index];
    parameter.name = variable ? variable->getName().str() : "arg" + std::to_string(index + firstPosition - 1);
    if (variable && isText(variable->getType())) {
      parameter.type = types.pointerTo(types.add({.kind = Kind::Signed, .bytes = 1, .name = "char", .isConst = true}));
      if (function.arg_size() > first + shown)
        signature.parameters.push_back({parameter.name + "_len", types.integer(sizeof(std::int64_t))});
    } else if (array && array->getName() == "__builtin_c_ptr" && parameter.type->is(Kind::Signed)) {
      // flang lists one that is passed by value as an integer.
      parameter.type = types.pointerTo(types.add({}));
    } else if (const llvm::Argument &argument = *function.getArg(first + index);
               argument.getType()->isPointerTy() && !argument.hasByValAttr()) {
      passByReference(parameter, types);
    }
  }
  matchWithIr(function, signature);
  if (!signature.problem.empty()) return;
  for (unsigned index = 0; index < shown; ++index) {
    const llvm::DILocalVariable *variable = variables[index + firstPosition];
    const auto *array = variable ? llvm::dyn_cast_if_present<llvm::DICompositeType>(variable->getType()) : nullptr;
    if (array && array->getTag() == llvm::dwarf::DW_TAG_array_type && !array->getRawDataLocation() && !isText(array))
      signature.parameters[index].length = declaredLength(function, signature, *array);
  }
  if (takesResult) std::ranges::rotate(signature.parameters, signature.parameters.begin() + 1);
  if (takesResult && signature.parameters.size() == 1) signature.problem = "it has no arguments";
}

} // namespace irxc
