#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/syntax/ast.h"
#include "language/syntax/lexer.h"
#include "language/syntax/operators.h"

namespace lockstep::language {

/// A cursor over tokens and the grammar of expressions. The statement parser extends it.
class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view source);

  /// The whole input as one expression.
  Node only_expression();

 protected:
  /// Bounds the parser's own recursion while it lives.
  class Nested {
   public:
    explicit Nested(ExpressionParser& parser);
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --parser_->depth_; }

   private:
    ExpressionParser* parser_;
  };

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool at(Token::Kind kind) const { return peek().kind == kind; }
  /// Whether the token is this symbol or keyword.
  [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const;
  const Token& advance();
  bool accept(std::string_view text);
  void require(std::string_view text);
  const Token& require(Token::Kind kind);
  [[noreturn]] void fail() const;

  /// A node that runs from `start` to the last token taken.
  [[nodiscard]] Node finish(Syntax kind, Span start, std::string_view text,
                            std::vector<Node> children) const;
  template <class... Children>
  [[nodiscard]] Node make(Syntax kind, Span start, std::string_view text,
                          Children... children) const {
    std::vector<Node> all;
    all.reserve(sizeof...(children));
    (all.push_back(std::move(children)), ...);
    return finish(kind, start, text, std::move(all));
  }

  Node name();
  Node expression();
  Node named_expression();
  /// An expression, a yield, or a tuple without parentheses.
  Node expression_list();
  /// What stands between `for` and `in`.
  Node target_list();
  Node operand(Precedence level);
  /// Adds them to `all`, up to and including the closing parenthesis.
  std::vector<Node> arguments(std::vector<Node> all);
  /// Up to but not including `closer`.
  Node parameters(std::string_view closer);
  [[nodiscard]] bool at_expression() const;

 private:
  using Rule = Node (ExpressionParser::*)();

  Node bare_tuple(Rule item);
  Node item();
  Node target();
  Node yield();
  Node comparisons(Node first);
  std::string_view comparison_operator();
  Node prefixed(Precedence level);
  Node postfix();
  Node atom();
  Node bracketed(Syntax display, Syntax comprehension_kind, std::string_view closer, Rule rule);
  Node parenthesized();
  Node braced();
  Node dict_or_set_item();
  Node comprehension(Syntax kind, Span start, Node element);
  Node argument();
  Node parameter(bool annotated);
  Node subscript_item();
  Node strings();

  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  Span last_;
  int depth_ = 0;
};

}  // namespace lockstep::language
