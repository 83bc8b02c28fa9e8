#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "language/syntax/ast.h"

namespace lockstep::language {

struct Token {
  enum class Kind : std::uint8_t {
    kName,
    kKeyword,
    kNumber,
    kString,
    kSymbol,
    kNewline,
    kIndent,
    kDedent,
    kEnd,
  };

  Kind kind = Kind::kEnd;
  std::string_view text;  ///< of a string: what lies between the quotes, not yet decoded
  Span span;
  bool raw = false;
  bool formatted = false;
};

/// Splits source into tokens, which point into it. Throws Unsupported.
std::vector<Token> tokenize(std::string_view source);

/// The value of a string literal's body. Throws Unsupported.
std::string decode_string(std::string_view body, bool raw, int line);

}  // namespace lockstep::language
