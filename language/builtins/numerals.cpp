#include "language/builtins/numerals.h"

#include <cctype>
#include <charconv>
#include <string>

namespace lockstep::language {
namespace {

template <class Number, class... Base>
bool read_all(std::string_view text, Number& number, Base... base) {
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && stop == text.end();
}

int base_of(std::string_view text) {
  const int letter = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

}  // namespace

Value number_literal(std::string_view text) {
  const int base = base_of(text);
  text.remove_prefix(base == 10 ? 0 : 2);
  const auto is_digit = [&](std::size_t i) {
    const auto c = static_cast<unsigned char>(i < text.size() ? text[i] : ' ');
    return (base == 16 ? std::isxdigit(c) : std::isdigit(c)) != 0;
  };
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_' || !is_digit(i - 1) || !is_digit(i + 1)) {
      digits += text[i];
    }
  }
  if (!is_digit(0) && !text.starts_with('.')) {
    return {};
  }
  if (base == 10 && digits.find_first_of(".eE") != std::string::npos) {
    double real = 0;
    return read_all(digits, real) ? Value::real(real) : Value();
  }
  std::int64_t integer = 0;
  const bool valid =
      read_all(digits, integer, base) && (base != 10 || digits[0] != '0' || integer == 0);
  return valid ? Value::integer(integer) : Value();
}

}  // namespace lockstep::language
