#pragma once

#include <string>
#include <string_view>

namespace lockstep::language {

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_ascii(std::string_view text);

/// A code point that UTF-8 can hold: in range, and not a surrogate.
constexpr bool is_scalar_value(char32_t code) {
  return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
}

void append_utf8(std::string& text, char32_t code);
/// The offset of the first byte that is not part of valid UTF-8, or npos.
std::size_t find_invalid_utf8(std::string_view text);
/// Removes the first character from valid, non-empty UTF-8 and returns it.
char32_t take_character(std::string_view& text);
std::size_t count_characters(std::string_view text);

/// The body of a string literal that stands between two of `quote`.
std::string escape(std::string_view text, char quote);

}  // namespace lockstep::language
