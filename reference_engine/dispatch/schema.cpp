#include "reference_engine/dispatch/schema.h"

#include <array>
#include <stdexcept>
#include <utility>

namespace lockstep::reference {
namespace {

using enum ParameterType;

constexpr std::array<std::pair<std::string_view, ParameterType>, 15> kTypeNames = {{
    {"Tensor", kTensor},
    {"Operand", kOperand},
    {"Tensor[]", kTensorList},
    {"Tensor?[]", kIndexList},
    {"Scalar", kScalar},
    {"int", kInt},
    {"float", kFloat},
    {"bool", kBool},
    {"int[]", kIntList},
    {"int[1]", kDims},
    {"ScalarType", kDType},
    {"str", kString},
    {"Device", kDevice},
    {"Layout", kLayout},
    {"MemoryFormat", kMemoryFormat},
}};

/// Removes and returns the text before `separator`, or all of it.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::size_t end = text.find(separator);
  const std::string_view head = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + separator.size());
  return head;
}

ParameterType parse_type(std::string_view text) {
  for (const auto& [name, type] : kTypeNames) {
    if (name == text) return type;
  }
  throw std::logic_error("unknown type in a schema: " + std::string(text));
}

Arg parse_default(const std::string& text, ParameterType type) {
  if (text == "None") return {};
  if (text == "True" || text == "False") return text == "True";
  if (text == "[]") return Shape{};
  if (text == "long") return DType::kInt64;
  if (type == kString || type == kMemoryFormat) return text;
  if (type == kFloat || text.find_first_of(".e") != std::string::npos) return std::stod(text);
  return std::stoi(text);
}

Parameter parse_parameter(std::string_view text, bool keyword_only) {
  Parameter parameter;
  std::string_view type = take_until(text, " ");
  parameter.optional = type.ends_with('?');
  if (parameter.optional) type.remove_suffix(1);
  parameter.type = parse_type(type);
  parameter.name = take_until(text, "=");
  parameter.keyword_only = keyword_only;
  if (!text.empty()) parameter.fallback = parse_default(std::string(text), parameter.type);
  return parameter;
}

}  // namespace

Schema Schema::parse(std::string_view text) {
  Schema schema;
  std::string_view head = take_until(text, "(");
  schema.name = take_until(head, ".");
  schema.overload = head;

  bool keyword_only = false;
  for (std::string_view list = take_until(text, ")"); !list.empty();) {
    const std::string_view item = take_until(list, ", ");
    if (item == "*") {
      keyword_only = true;
    } else {
      schema.parameters.push_back(parse_parameter(item, keyword_only));
    }
  }

  schema.returns_list = text == " -> Tensor[]";
  take_until(text, "(");
  for (std::string_view list = take_until(text, ")"); !list.empty();) {
    schema.results.emplace_back(take_until(list, ", "));
  }
  return schema;
}

std::string Schema::full_name() const { return overload.empty() ? name : name + "." + overload; }

}  // namespace lockstep::reference
