#include "language/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "language/objects/errors.h"
#include "language/syntax/text.h"

namespace lockstep::language {
namespace {

constexpr std::array<std::string_view, 35> kKeywords = {
    "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
    "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
    "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
    "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};

// Longest first.
constexpr std::array<std::string_view, 24> kLongSymbols = {
    "**=", "//=", "<<=", ">>=", "...", "**", "//", "<<", ">>", "<=", ">=", "==",
    "!=",  "->",  ":=",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "@="};
constexpr std::string_view kShortSymbols = "+-*/%@&|^~<>()[]{},:;.=";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_name_start(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || !is_ascii(c);
}
bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }

bool is_keyword(std::string_view name) {
  static_assert(std::ranges::is_sorted(kKeywords));
  const auto [first, last] = std::ranges::equal_range(
      kKeywords, name[0], {}, [](std::string_view keyword) { return keyword[0]; });
  return std::find(first, last, name) != last;
}

/// Leaves out the blocks of spaces, punctuation and symbols, and those that Python would normalise.
bool could_be_letter(char32_t code) {
  return code < 0x80 || (code >= 0xC0 && code < 0x2000 && code != 0xD7 && code != 0xF7) ||
         (code >= 0x3040 && code < 0xD800);
}

class Lexer {
 public:
  explicit Lexer(std::string_view source) : source_(source) {
    if (source_.starts_with("\xEF\xBB\xBF")) {
      position_ = 3;
    }
    tokens_.reserve(source.size() / 3);
  }

  std::vector<Token> run() && {
    while (position_ < source_.size()) {
      read_indentation();
      read_logical_line();
    }
    for (; indents_.size() > 1; indents_.pop_back()) {
      add(Token::Kind::kDedent, position_);
    }
    add(Token::Kind::kEnd, position_);
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : '\0';
  }

  [[noreturn]] void fail(const std::string& what) const { throw Unsupported(what, line_); }

  Token& add(Token::Kind kind, std::size_t begin) {
    const Span span{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(position_), line_,
                    line_};
    tokens_.push_back({kind, source_.substr(begin, position_ - begin), span});
    return tokens_.back();
  }

  void skip_line_end() {
    position_ += peek() == '\r' && peek(1) == '\n' ? 2 : 1;
    ++line_;
  }

  void read_indentation() {
    const std::size_t begin = position_;
    while (peek() == ' ' || peek() == '\t') {
      ++position_;
    }
    if (position_ == source_.size() || peek() == '#' || is_line_end(peek())) {
      return;
    }
    // Comparing the text itself leaves no doubt about how wide a tab is.
    const std::string_view indent = source_.substr(begin, position_ - begin);
    if (indent.size() > indents_.back().size() && indent.starts_with(indents_.back())) {
      indents_.push_back(indent);
      add(Token::Kind::kIndent, position_);
    }
    for (; indent.size() < indents_.back().size(); indents_.pop_back()) {
      add(Token::Kind::kDedent, position_);
    }
    if (indent != indents_.back()) {
      fail("invalid syntax: inconsistent indentation");
    }
  }

  void read_logical_line() {
    const std::size_t tokens_before = tokens_.size();
    while (position_ < source_.size() && (!is_line_end(peek()) || brackets_ > 0)) {
      read_token();
    }
    if (tokens_.size() > tokens_before) {
      add(Token::Kind::kNewline, position_);
    }
    if (position_ < source_.size()) {
      skip_line_end();
    }
  }

  void read_token() {
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\f') {
      ++position_;
    } else if (is_line_end(c)) {
      skip_line_end();
    } else if (c == '#') {
      position_ = std::min(source_.find_first_of("\r\n", position_), source_.size());
    } else if (c == '\\' && is_line_end(peek(1))) {
      ++position_;
      skip_line_end();
    } else if (is_name_start(c)) {
      read_name();
    } else if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
      read_number();
    } else if (c == '"' || c == '\'') {
      read_string(position_);
    } else {
      read_symbol();
    }
  }

  void read_name() {
    const std::size_t begin = position_;
    bool is_ascii_name = true;
    for (; is_name_part(peek()); ++position_) {
      is_ascii_name = is_ascii_name && is_ascii(peek());
    }
    if ((peek() == '"' || peek() == '\'') && position_ - begin <= 2) {
      const std::string_view prefix = source_.substr(begin, position_ - begin);
      if (prefix.find_first_not_of("rRfFuUbB") == std::string_view::npos) {
        read_string(begin);
        return;
      }
    }
    Token& token = add(Token::Kind::kName, begin);
    for (std::string_view rest = token.text; !is_ascii_name && !rest.empty();) {
      if (!could_be_letter(take_character(rest))) {
        fail("a character that is no letter in a name");
      }
    }
    if (is_keyword(token.text)) {
      token.kind = Token::Kind::kKeyword;
    }
  }

  // The compiler checks the digits; this only finds where the number ends.
  void read_number() {
    const std::size_t begin = position_;
    const bool hexadecimal = peek() == '0' && (peek(1) == 'x' || peek(1) == 'X');
    bool seen_point = false;
    while (is_name_part(peek()) || (peek() == '.' && !seen_point)) {
      const bool exponent = !hexadecimal && (peek() == 'e' || peek() == 'E');
      seen_point = seen_point || exponent || peek() == '.';
      position_ += exponent && (peek(1) == '+' || peek(1) == '-') && is_digit(peek(2)) ? 2 : 1;
    }
    add(Token::Kind::kNumber, begin);
  }

  void read_string(std::size_t begin) {
    const std::string_view prefix = source_.substr(begin, position_ - begin);
    if (prefix.find_first_of("bB") != std::string_view::npos) {
      fail("a bytes literal");
    }
    const int first_line = line_;
    const bool triple = peek(1) == peek() && peek(2) == peek();
    const std::string_view quote = source_.substr(position_, triple ? 3 : 1);
    position_ += quote.size();
    const std::size_t body = position_;
    while (!source_.substr(position_).starts_with(quote)) {
      const bool escaped = peek() == '\\';
      position_ += escaped ? 1 : 0;
      if (position_ >= source_.size() || (is_line_end(peek()) && !triple && !escaped)) {
        throw Unsupported("invalid syntax: a string that does not end", first_line);
      }
      if (is_line_end(peek())) {
        skip_line_end();
      } else {
        ++position_;
      }
    }
    const std::string_view text = source_.substr(body, position_ - body);
    position_ += quote.size();
    Token& token = add(Token::Kind::kString, begin);
    token.text = text;
    token.span.line = first_line;
    token.raw = prefix.find_first_of("rR") != std::string_view::npos;
    token.formatted = prefix.find_first_of("fF") != std::string_view::npos;
  }

  void read_symbol() {
    const std::size_t begin = position_;
    const char c = peek();
    if (kShortSymbols.find(peek(1)) != std::string_view::npos) {
      for (const std::string_view symbol : kLongSymbols) {
        if (symbol[0] == c && source_.substr(begin).starts_with(symbol)) {
          position_ += symbol.size();
          add(Token::Kind::kSymbol, begin);
          return;
        }
      }
    }
    if (kShortSymbols.find(c) == std::string_view::npos) {
      fail("invalid syntax: a stray character");
    }
    if (c == '(' || c == '[' || c == '{') {
      ++brackets_;
    } else if (c == ')' || c == ']' || c == '}') {
      --brackets_;
    }
    ++position_;
    add(Token::Kind::kSymbol, begin);
  }

  std::string_view source_;
  std::size_t position_ = 0;
  int line_ = 1;
  int brackets_ = 0;
  std::vector<std::string_view> indents_ = {""};
  std::vector<Token> tokens_;
};

/// Reads between `least` and `most` digits from the front of `rest`.
char32_t take_code_point(std::string_view& rest, std::size_t least, std::size_t most, int base,
                         int line) {
  const std::string_view digits = rest.substr(0, most);
  std::uint32_t code = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr;
  const auto count = static_cast<std::size_t>(end - digits.data());
  if (count < least || !is_scalar_value(code)) {
    throw Unsupported("a malformed escape or a surrogate in a string", line);
  }
  rest.remove_prefix(count);
  return code;
}

/// Decodes the escape whose backslash has just been taken from `rest`.
void decode_escape(std::string_view& rest, std::string& value, int line) {
  constexpr std::string_view kLetters = "\\'\"abfnrtv";
  constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
  const char c = rest.front();
  if (c >= '0' && c <= '7') {
    append_utf8(value, take_code_point(rest, 1, 3, 8, line));
  } else if (const std::size_t which = std::string_view("xuU").find(c); which < 3) {
    rest.remove_prefix(1);
    const std::size_t digits = std::size_t{2} << which;
    append_utf8(value, take_code_point(rest, digits, digits, 16, line));
  } else if (const std::size_t letter = kLetters.find(c); letter < kLetters.size()) {
    value += kMeanings[letter];
    rest.remove_prefix(1);
  } else if (is_line_end(c)) {
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  } else if (c == 'N') {
    throw Unsupported("a named character escape", line);
  } else {
    value += '\\';
  }
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  const std::size_t bad = std::min(find_invalid_utf8(source), source.find('\0'));
  if (bad != std::string_view::npos) {
    const auto line = std::count(source.begin(), source.begin() + bad, '\n') + 1;
    throw Unsupported("source that is not UTF-8 text", static_cast<int>(line));
  }
  return Lexer(source).run();
}

std::string decode_string(std::string_view body, bool raw, int line) {
  std::string value;
  while (!body.empty()) {
    const char c = body.front();
    body.remove_prefix(c == '\r' && body.starts_with("\r\n") ? 2 : 1);
    if (c == '\\' && !raw && !body.empty()) {
      decode_escape(body, value, line);
    } else {
      value += c == '\r' ? '\n' : c;
    }
  }
  return value;
}

}  // namespace lockstep::language
