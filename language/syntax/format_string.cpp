#include "language/syntax/format_string.h"

#include <algorithm>

#include "language/objects/errors.h"
#include "language/syntax/parser.h"
#include "language/syntax/text.h"

namespace lockstep::language {
namespace {

void append_text(const std::string& text, Span span, std::vector<Node>& parts) {
  if (text.empty()) {
    return;
  }
  if (!parts.empty() && parts.back().is(Syntax::kString)) {
    parts.back().text += text;
  } else {
    parts.push_back({Syntax::kString, text, {}, span, 1});
  }
}

int height_above(const std::vector<Node>& children) {
  int height = 0;
  for (const Node& child : children) {
    height = std::max(height, child.height);
  }
  return height + 1;
}

/// Follows the rules from before Python 3.12, so that what it accepts runs on every release.
class FormatStringParser {
 public:
  explicit FormatStringParser(const Token& token) : token_(&token), rest_(token.text) {}

  /// `depth` is the number of replacement fields that are open.
  void read(std::vector<Node>& parts, int depth) {
    while (!rest_.empty()) {
      const std::string_view literal = rest_.substr(0, rest_.find_first_of("{}"));
      append_text(decode_string(literal, token_->raw, token_->span.line), token_->span, parts);
      rest_.remove_prefix(literal.size());
      if (depth == 0 && (rest_.starts_with("{{") || rest_.starts_with("}}"))) {
        append_text(std::string(1, rest_[0]), token_->span, parts);
        rest_.remove_prefix(2);
      } else if (take('{')) {
        parts.push_back(field(depth + 1));
      } else if (depth > 0) {
        return;
      } else if (!rest_.empty()) {
        fail();
      }
    }
  }

 private:
  [[noreturn]] void fail() const { throw Unsupported("this form of f-string", token_->span.line); }

  bool take(char c) {
    const bool found = rest_.starts_with(c);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  Node field(int depth) {
    if (depth > 2) {
      fail();
    }
    Node node{Syntax::kFormatted, {}, {value(), Node()}, token_->span};
    if (take('!')) {
      node.text = rest_.substr(0, 1);
      if (!take('r') && !take('s')) {
        fail();
      }
    }
    if (take(':')) {
      node[1] = {Syntax::kFormatString, {}, {}, token_->span};
      read(node[1].children, depth);
      node[1].height = height_above(node[1].children);
      for (const Node& part : node[1].children) {
        check_needs_no_escape(part);
      }
    }
    if (!take('}')) {
      fail();
    }
    node.height = height_above(node.children);
    return node;
  }

  [[nodiscard]] std::size_t expression_length() const {
    int brackets = 0;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
      const char c = rest_[i];
      if (brackets == 0 && (c == '}' || c == ':' || (c == '!' && rest_.substr(i, 2) != "!="))) {
        return i;
      }
      if (c == '\'' || c == '"') {
        i = std::min(rest_.find(c, i + 1), rest_.size());
      } else if (c == '(' || c == '[' || c == '{') {
        ++brackets;
      } else if (c == ')' || c == ']' || c == '}') {
        --brackets;
      }
    }
    fail();
  }

  Node value() {
    const std::string_view source = rest_.substr(0, expression_length());
    rest_.remove_prefix(source.size());
    if (source.find_first_of("\\#") != std::string_view::npos ||
        source.find_first_not_of(" \t\r\n") == std::string_view::npos) {
      fail();
    }
    Node node;
    try {
      node = parse_expression("(" + std::string(source) + ")");
    } catch (const Unsupported& refusal) {
      throw Unsupported(std::string(refusal.what()) + ", in an f-string", token_->span.line);
    }
    walk(node, [&](Node& part) {
      part.span = token_->span;
      check_needs_no_escape(part);
    });
    return node;
  }

  void check_needs_no_escape(const Node& node) const {
    if (node.is(Syntax::kFormatString) ||
        (node.is(Syntax::kString) && (escape(node.text, '"') != node.text ||
                                      node.text.find_first_of("'{}") != std::string::npos))) {
      fail();
    }
  }

  const Token* token_;
  std::string_view rest_;
};

}  // namespace

void append_string_parts(const Token& token, std::vector<Node>& parts) {
  if (token.formatted) {
    FormatStringParser(token).read(parts, 0);
  } else {
    append_text(decode_string(token.text, token.raw, token.span.line), token.span, parts);
  }
}

}  // namespace lockstep::language
