#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "language/runtime/protocols.h"
#include "language/syntax/text.h"

namespace lockstep::language {
namespace {

std::string text_result(Value result) {
  const auto* text = result.as<Str>();
  if (text == nullptr) {
    raise(Error::kTypeError, "the method returned a non-string");
  }
  return text->text();
}

/// The part of Python's format specification that we know: [[fill]align][+][0][width][.precision]
/// [type].
struct FormatSpec {
  char fill = ' ';
  char align = 0;
  bool plus = false;
  int width = 0;
  int precision = -1;
  std::string_view type;
};

int take_small_number(std::string_view& rest) {
  int number = 0;
  for (int digits = 0; digits < 3 && !rest.empty() && rest[0] >= '0' && rest[0] <= '9'; ++digits) {
    number = 10 * number + (rest[0] - '0');
    rest.remove_prefix(1);
  }
  return number;
}

FormatSpec parse_spec(std::string_view rest) {
  const auto is_align = [&](std::size_t i) {
    return i < rest.size() && (rest[i] == '<' || rest[i] == '>' || rest[i] == '^');
  };
  const auto take = [&](char c) {
    const bool found = rest.starts_with(c);
    rest.remove_prefix(found ? 1 : 0);
    return found;
  };
  FormatSpec spec;
  if (const std::size_t at = is_align(1) ? 1 : 0; is_align(at)) {
    spec.fill = at == 1 ? rest[0] : ' ';
    spec.align = rest[at];
    rest.remove_prefix(at + 1);
  }
  spec.plus = take('+');
  if (rest.starts_with('0')) {
    if (spec.align != 0) {
      unsupported("zero padding with an alignment");
    }
    spec.fill = '0';
    spec.align = '=';
  }
  spec.width = take_small_number(rest);
  if (rest.size() > 1 && rest[1] >= '0' && rest[1] <= '9' && take('.')) {
    spec.precision = take_small_number(rest);
  }
  spec.type = rest;
  return spec;
}

std::string format_body(Run& run, Value value, const FormatSpec& spec) {
  const bool whole = spec.precision < 0;
  const int precision = whole ? 6 : spec.precision;
  if (value.is_integral() && whole && (spec.type.empty() || spec.type == "d")) {
    return std::to_string(value.as_int());
  }
  if (value.is_number() && std::isfinite(value.as_float())) {
    if (spec.type == "f") {
      return fmt::format("{:.{}f}", value.as_float(), precision);
    }
    if (spec.type == "e") {
      return fmt::format("{:.{}e}", value.as_float(), precision);
    }
    if (spec.type == "g" && precision > 0) {
      return fmt::format("{:.{}g}", value.as_float(), precision);
    }
  }
  if (whole && spec.type.empty() && (value.is_float() || (!spec.plus && spec.align != '='))) {
    return to_str(run, value);
  }
  unsupported("this format specification");
}

std::string apply_spec(Run& run, Value value, const FormatSpec& spec) {
  std::string text = format_body(run, value, spec);
  if (spec.plus && !text.starts_with('-')) {
    text.insert(0, "+");
  }
  const std::size_t padding = std::max<int>(0, spec.width - count_characters(text));
  const char align = spec.align != 0 ? spec.align : value.is_number() ? '>' : '<';
  const std::size_t before = align == '<' ? 0 : align == '^' ? padding / 2 : padding;
  const bool after_sign = align == '=' && (text[0] == '-' || text[0] == '+');
  text.insert(after_sign ? 1 : 0, before, spec.fill);
  return text.append(padding - before, spec.fill);
}

}  // namespace

std::int64_t to_index(Run& run, Value value) {
  if (value.is_absent()) {
    refuse_argument(value);
  }
  const Value index = value.is_object() ? call_special(run, value, "__index__") : value;
  if (!index.is_integral()) {
    reject_operation(value, "use as an integer");
  }
  return index.as_int();
}

double to_float(Run& run, Value value) {
  const Value number = value.is_object() ? call_special(run, value, "__float__") : value;
  if (!number.is_number()) {
    return static_cast<double>(to_index(run, value));
  }
  return number.as_float();
}

std::string float_repr(double number) {
  if (std::isnan(number)) {
    return "nan";
  }
  std::string text = fmt::format("{}", number);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string to_repr(Run& run, Value value) {
  switch (value.tag()) {
    case Value::Tag::kObject:
      return text_result(call_special(run, value, "__repr__"));
    case Value::Tag::kBool:
      return value.as_bool() ? "True" : "False";
    case Value::Tag::kInt:
      return std::to_string(value.as_int());
    case Value::Tag::kFloat:
      return float_repr(value.as_float());
    default:
      return "None";
  }
}

std::string to_str(Run& run, Value value) {
  if (const auto* text = value.as<Str>()) {
    run.charge_bytes(std::ssize(text->text()));
    return text->text();
  }
  return value.is_object() ? text_result(call_special(run, value, "__str__")) : to_repr(run, value);
}

std::string format_value(Run& run, Value value, const std::string& spec) {
  if (value.is_number() || value.as<Str>() != nullptr) {
    return spec.empty() ? to_str(run, value) : apply_spec(run, value, parse_spec(spec));
  }
  return text_result(call_special(run, value, "__format__", {run.str(spec)}));
}

}  // namespace lockstep::language
