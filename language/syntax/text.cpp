#include "language/syntax/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace lockstep::language {
namespace {

constexpr std::array<char32_t, 5> kSmallestOfLength = {0, 0, 0x80, 0x800, 0x10000};

bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80; }

std::size_t encoded_length(char lead) {
  return std::max(1, std::countl_one(static_cast<unsigned char>(lead)));
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return is_ascii(c); });
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned tail = 1;
  while (tail < 3 && code >= kSmallestOfLength[tail + 2]) {
    ++tail;
  }
  text += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
  while (tail-- > 0) {
    text += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3FU));
  }
}

std::size_t find_invalid_utf8(std::string_view text) {
  for (std::size_t i = 0; i < text.size();) {
    if (is_ascii(text[i])) {
      ++i;
      continue;
    }
    const std::size_t length = encoded_length(text[i]);
    std::string_view encoded = text.substr(i, length);
    if (length < 2 || length > 4 || encoded.size() < length ||
        !std::all_of(encoded.begin() + 1, encoded.end(), is_continuation)) {
      return i;
    }
    const char32_t code = take_character(encoded);
    if (code < kSmallestOfLength[length] || !is_scalar_value(code)) {
      return i;
    }
    i += length;
  }
  return std::string_view::npos;
}

char32_t take_character(std::string_view& text) {
  const std::size_t length = encoded_length(text[0]);
  char32_t code = static_cast<unsigned char>(text[0]) & (0xFFU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    code = (code << 6U) | (static_cast<unsigned char>(text[i]) & 0x3FU);
  }
  text.remove_prefix(length);
  return code;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::string escape(std::string_view text, char quote) {
  constexpr std::string_view kControls = "\n\r\t";
  constexpr std::string_view kLetters = "nrt";
  std::string body;
  for (const char c : text) {
    if (c == quote || c == '\\') {
      body += {'\\', c};
    } else if (const std::size_t i = kControls.find(c); i != std::string_view::npos) {
      body += {'\\', kLetters[i]};
    } else if (is_ascii(c) && (c < ' ' || c == 0x7F)) {
      body += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      body += c;
    }
  }
  return body;
}

}  // namespace lockstep::language
