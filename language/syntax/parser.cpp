#include "language/syntax/parser.h"

#include "language/syntax/expression_parser.h"

namespace lockstep::language {
namespace {

class Parser : ExpressionParser {
 public:
  using ExpressionParser::ExpressionParser;

  Node program() { return statements(Token::Kind::kEnd); }

 private:
  Node statements(Token::Kind closer) {
    const Span start = peek().span;
    std::vector<Node> all;
    while (!at(closer)) {
      statement(all);
    }
    advance();
    return finish(Syntax::kBlock, start, {}, std::move(all));
  }

  Node block() {
    const Nested nested(*this);
    require(":");
    if (at(Token::Kind::kNewline)) {
      advance();
      require(Token::Kind::kIndent);
      if (at(Token::Kind::kDedent)) {
        fail();
      }
      return statements(Token::Kind::kDedent);
    }
    const Span start = peek().span;
    std::vector<Node> all;
    simple_line(all);
    return finish(Syntax::kBlock, start, {}, std::move(all));
  }

  Node block_after(std::string_view keyword) { return accept(keyword) ? block() : Node(); }

  void statement(std::vector<Node>& all) {
    if (at("if")) {
      all.push_back(if_statement());
    } else if (at("while")) {
      all.push_back(while_statement());
    } else if (at("for")) {
      all.push_back(for_statement());
    } else if (at("with")) {
      all.push_back(with_statement());
    } else if (at("try")) {
      all.push_back(try_statement());
    } else if (at("@") || at("def") || at("class")) {
      all.push_back(definition());
    } else {
      simple_line(all);
    }
  }

  void simple_line(std::vector<Node>& all) {
    do {
      all.push_back(simple_statement());
    } while (accept(";") && !at(Token::Kind::kNewline));
    require(Token::Kind::kNewline);
  }

  Node if_statement() {
    const Nested nested(*this);
    const Span start = advance().span;
    Node test = named_expression();
    Node body = block();
    const Span else_start = peek().span;
    Node otherwise =
        at("elif") ? make(Syntax::kBlock, else_start, {}, if_statement()) : block_after("else");
    return make(Syntax::kIf, start, {}, std::move(test), std::move(body), std::move(otherwise));
  }

  Node while_statement() {
    const Span start = advance().span;
    Node test = named_expression();
    Node body = block();
    return make(Syntax::kWhile, start, {}, std::move(test), std::move(body), block_after("else"));
  }

  Node for_statement() {
    const Span start = advance().span;
    Node target = target_list();
    require("in");
    Node iterable = expression_list();
    Node body = block();
    return make(Syntax::kFor, start, {}, std::move(target), std::move(iterable), std::move(body),
                block_after("else"));
  }

  /// Whether the items of a `with` are wrapped in one pair of parentheses.
  [[nodiscard]] bool at_wrapped_items() const {
    if (!at("(") || at(")", 1) || at("yield", 1)) {
      return false;
    }
    int depth = 0;
    for (std::size_t i = 0; peek(i).kind < Token::Kind::kNewline; ++i) {
      depth += at("(", i) || at("[", i) || at("{", i) ? 1 : 0;
      depth -= at(")", i) || at("]", i) || at("}", i) ? 1 : 0;
      if (depth == 1 && (at("for", i) || at(":=", i))) {
        return false;
      }
      if (depth == 0) {
        return at(":", i + 1);
      }
    }
    return false;
  }

  Node with_statement() {
    const Span start = advance().span;
    const bool wrapped = at_wrapped_items() && accept("(");
    std::vector<Node> parts;
    do {
      const Span item_start = peek().span;
      Node manager = expression();
      parts.push_back(make(Syntax::kWithItem, item_start, {}, std::move(manager),
                           accept("as") ? operand(Precedence::kBitOr) : Node()));
    } while (parts.size() < kMaxNesting && accept(",") && !(wrapped && at(")")));
    if (wrapped) {
      require(")");
    }
    parts.push_back(block());
    return finish(Syntax::kWith, start, {}, std::move(parts));
  }

  Node try_statement() {
    const Span start = advance().span;
    Node body = block();
    const Span handlers_start = peek().span;
    std::vector<Node> handlers;
    while (at("except")) {
      const Span handler_start = advance().span;
      Node type = at(":") ? Node() : expression();
      Node variable = accept("as") ? name() : Node();
      handlers.push_back(
          make(Syntax::kHandler, handler_start, {}, std::move(type), std::move(variable), block()));
    }
    if (handlers.empty() && !at("finally")) {
      fail();
    }
    Node group = finish(Syntax::kGroup, handlers_start, {}, std::move(handlers));
    Node otherwise = block_after("else");
    return make(Syntax::kTry, start, {}, std::move(body), std::move(group), std::move(otherwise),
                block_after("finally"));
  }

  Node definition() {
    const Span start = peek().span;
    std::vector<Node> applied;
    while (accept("@")) {
      applied.push_back(named_expression());
      require(Token::Kind::kNewline);
    }
    Node decorators = finish(Syntax::kGroup, start, {}, std::move(applied));
    if (accept("class")) {
      const std::string_view title = require(Token::Kind::kName).text;
      const Span bases_start = peek().span;
      Node bases = finish(Syntax::kGroup, bases_start, {},
                          accept("(") ? arguments({}) : std::vector<Node>());
      return make(Syntax::kClass, start, title, std::move(decorators), std::move(bases), block());
    }
    require("def");
    const std::string_view title = require(Token::Kind::kName).text;
    require("(");
    Node signature = parameters(")");
    require(")");
    Node annotation = accept("->") ? expression() : Node();
    return make(Syntax::kFunction, start, title, std::move(decorators), std::move(signature),
                std::move(annotation), block());
  }

  Node simple_statement() {
    const Span start = peek().span;
    if (!at(Token::Kind::kKeyword)) {
      return assignment_or_expression();
    }
    if (accept("pass")) {
      return make(Syntax::kPass, start, {});
    }
    if (accept("break")) {
      return make(Syntax::kBreak, start, {});
    }
    if (accept("continue")) {
      return make(Syntax::kContinue, start, {});
    }
    if (accept("return")) {
      return make(Syntax::kReturn, start, {}, at_expression() ? expression_list() : Node());
    }
    if (accept("raise")) {
      Node exception = at_expression() ? expression() : Node();
      Node cause = !exception.empty() && accept("from") ? expression() : Node();
      return make(Syntax::kRaise, start, {}, std::move(exception), std::move(cause));
    }
    if (accept("assert")) {
      Node test = expression();
      return make(Syntax::kAssert, start, {}, std::move(test), accept(",") ? expression() : Node());
    }
    if (accept("del")) {
      return finish(Syntax::kDelete, start, {},
                    separated([&] { return operand(Precedence::kBitOr); }));
    }
    if (at("global") || at("nonlocal")) {
      const Syntax kind = advance().text == "global" ? Syntax::kGlobal : Syntax::kNonlocal;
      return finish(kind, start, {}, separated([&] { return name(); }));
    }
    if (accept("import")) {
      return finish(Syntax::kImport, start, {}, separated([&] { return alias(); }));
    }
    return at("from") ? import_from() : assignment_or_expression();
  }

  template <class Rule>
  std::vector<Node> separated(const Rule& rule) {
    std::vector<Node> all;
    do {
      all.push_back(rule());
    } while (accept(",") && at_expression());
    return all;
  }

  std::string dotted_name() {
    std::string text(require(Token::Kind::kName).text);
    while (accept(".")) {
      text += '.';
      text += require(Token::Kind::kName).text;
    }
    return text;
  }

  Node alias() {
    const Span start = peek().span;
    const std::string text = dotted_name();
    return make(Syntax::kAlias, start, text, accept("as") ? name() : Node());
  }

  Node import_from() {
    const Span start = advance().span;
    const std::string module = dotted_name();
    require("import");
    const bool wrapped = accept("(");
    std::vector<Node> aliases = separated([&] { return alias(); });
    if (wrapped) {
      require(")");
    }
    return finish(Syntax::kImportFrom, start, module, std::move(aliases));
  }

  Node assignment_or_expression() {
    const Span start = peek().span;
    Node first = expression_list();
    if (accept(":")) {
      Node annotation = expression();
      return make(Syntax::kAnnotatedAssign, start, {}, std::move(first), std::move(annotation),
                  accept("=") ? expression_list() : Node());
    }
    if (at(Token::Kind::kSymbol) && peek().text.size() > 1 && peek().text.back() == '=') {
      const std::string_view op = peek().text.substr(0, peek().text.size() - 1);
      if (!binary_operator(op)) {
        fail();
      }
      advance();
      return make(Syntax::kAugmentedAssign, start, op, std::move(first), expression_list());
    }
    std::vector<Node> parts;
    parts.push_back(std::move(first));
    while (accept("=")) {
      parts.push_back(expression_list());
    }
    const Syntax kind = parts.size() > 1 ? Syntax::kAssign : Syntax::kExpressionStatement;
    return finish(kind, start, {}, std::move(parts));
  }
};

}  // namespace

Node parse(std::string_view source) { return Parser(source).program(); }

Node parse_expression(std::string_view source) {
  return ExpressionParser(source).only_expression();
}

}  // namespace lockstep::language
