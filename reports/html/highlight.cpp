#include "reports/html/highlight.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "reports/escape.h"

namespace lockstep::reports {
namespace {

struct Token {
  std::size_t size;
  std::string_view style;  // empty for plain text
};

bool is_keyword(std::string_view word) {
  constexpr std::string_view kKeywords =
      " False None True and as assert async await break class continue def del elif else except "
      "finally for from global if import in is lambda nonlocal not or pass raise return try while "
      "with yield ";
  return kKeywords.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

bool is_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

std::size_t word_size(std::string_view text, bool with_dots) {
  const auto continues = [with_dots](char c) { return is_word(c) || (with_dots && c == '.'); };
  return std::find_if_not(text.begin(), text.end(), continues) - text.begin();
}

std::size_t string_size(std::string_view text) {
  const bool triple = text.starts_with("\"\"\"") || text.starts_with("'''");
  const std::string_view quote = text.substr(0, triple ? 3 : 1);
  for (std::size_t i = quote.size(); i < text.size(); ++i) {
    if (text.substr(i).starts_with(quote)) return i + quote.size();
    if (text[i] == '\n' && !triple) return i;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

Token first_token(std::string_view text) {
  const unsigned char first = text.front();
  if (first == '#') return {std::min(text.find('\n'), text.size()), "comment"};
  if (first == '"' || first == '\'') return {string_size(text), "string"};
  if (first == '@') return {1 + word_size(text.substr(1), true), "decorator"};
  if (std::isdigit(first) != 0) return {word_size(text, true), "number"};
  if (!is_word(first)) return {1, ""};
  const std::size_t size = word_size(text, false);
  return {size, is_keyword(text.substr(0, size)) ? "keyword" : ""};
}

void append(std::string& line, std::string_view text, std::string_view style) {
  if (style.empty() || text.empty()) {
    line += markup_escaped(text);
  } else {
    line += fmt::format("<span class=\"{}\">{}</span>", style, markup_escaped(text));
  }
}

}  // namespace

std::vector<std::string> highlight_python(std::string_view source) {
  if (source.ends_with('\n')) source.remove_suffix(1);
  std::vector<std::string> lines(1);
  while (!source.empty()) {
    const auto [size, style] = first_token(source);
    std::string_view token = source.substr(0, size);
    source.remove_prefix(size);
    for (std::size_t end = token.find('\n'); end != std::string_view::npos;
         end = token.find('\n')) {
      append(lines.back(), token.substr(0, end), style);
      lines.emplace_back();
      token.remove_prefix(end + 1);
    }
    append(lines.back(), token, style);
  }
  return lines;
}

}  // namespace lockstep::reports
