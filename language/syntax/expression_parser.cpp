#include "language/syntax/expression_parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "language/objects/errors.h"
#include "language/syntax/format_string.h"
#include "language/syntax/parser.h"

namespace lockstep::language {
namespace {

constexpr std::size_t kUsualItems = 4;

[[noreturn]] void refuse_nesting(int line) {
  throw Unsupported(fmt::format("syntax nested more than {} deep", kMaxNesting), line);
}

bool is_dict_item(const Node& node) {
  return node.is(Syntax::kPair) || node.is(Syntax::kDoubleStarred);
}

}  // namespace

ExpressionParser::Nested::Nested(ExpressionParser& parser) : parser_(&parser) {
  // A level of the tree can take two levels of recursion.
  if (parser.depth_ >= 2 * kMaxNesting) {
    refuse_nesting(parser.peek().span.line);
  }
  ++parser.depth_;
}

ExpressionParser::ExpressionParser(std::string_view source) {
  if (source.size() > kMaxSourceBytes) {
    throw Unsupported(fmt::format("a program of more than {} bytes", kMaxSourceBytes), 1);
  }
  tokens_ = tokenize(source);
}

Node ExpressionParser::only_expression() {
  Node result = expression_list();
  require(Token::Kind::kNewline);
  require(Token::Kind::kEnd);
  return result;
}

const Token& ExpressionParser::peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

bool ExpressionParser::at(std::string_view text, std::size_t ahead) const {
  const Token& token = peek(ahead);
  return (token.kind == Token::Kind::kSymbol || token.kind == Token::Kind::kKeyword) &&
         token.text[0] == text[0] && token.text == text;
}

const Token& ExpressionParser::advance() {
  const Token& token = peek();
  ++position_;
  if (token.kind < Token::Kind::kNewline) {
    last_ = token.span;
  }
  return token;
}

bool ExpressionParser::accept(std::string_view text) {
  if (!at(text)) {
    return false;
  }
  advance();
  return true;
}

void ExpressionParser::require(std::string_view text) {
  if (!accept(text)) {
    fail();
  }
}

const Token& ExpressionParser::require(Token::Kind kind) {
  if (!at(kind)) {
    fail();
  }
  return advance();
}

void ExpressionParser::fail() const {
  const Token& token = peek();
  if (at("async") || at("await")) {
    throw Unsupported("asynchronous code", token.span.line);
  }
  const std::string place = token.kind < Token::Kind::kNewline && token.kind != Token::Kind::kString
                                ? fmt::format("at '{}'", token.text)
                                : "on this line";
  throw Unsupported("invalid or unsupported syntax " + place, token.span.line);
}

Node ExpressionParser::finish(Syntax kind, Span start, std::string_view text,
                              std::vector<Node> children) const {
  int height = 0;
  for (const Node& child : children) {
    height = std::max(height, child.height);
  }
  if (height >= kMaxNesting) {
    refuse_nesting(start.line);
  }
  const Span span{start.begin, std::max(start.begin, last_.end), start.line,
                  std::max(start.line, last_.last_line)};
  return {kind, std::string(text), std::move(children), span, height + 1};
}

bool ExpressionParser::at_expression() const {
  if (at(Token::Kind::kName) || at(Token::Kind::kNumber) || at(Token::Kind::kString)) {
    return true;
  }
  static constexpr std::array<std::string_view, 13> kOpeners = {
      "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "None", "True", "False"};
  return std::ranges::any_of(kOpeners, [&](std::string_view opener) { return at(opener); });
}

Node ExpressionParser::name() {
  const Token& token = require(Token::Kind::kName);
  return make(Syntax::kName, token.span, token.text);
}

Node ExpressionParser::bare_tuple(Rule item) {
  const Span start = peek().span;
  Node first = (this->*item)();
  if (!at(",")) {
    return first;
  }
  std::vector<Node> items;
  items.push_back(std::move(first));
  while (accept(",") &&
         (at_expression() || (item == &ExpressionParser::subscript_item && at(":")))) {
    items.push_back((this->*item)());
  }
  return finish(Syntax::kTuple, start, {}, std::move(items));
}

Node ExpressionParser::expression_list() {
  return at("yield") ? yield() : bare_tuple(&ExpressionParser::item);
}

Node ExpressionParser::target_list() { return bare_tuple(&ExpressionParser::target); }

Node ExpressionParser::item() { return at("*") ? target() : named_expression(); }

Node ExpressionParser::target() {
  const Span start = peek().span;
  if (accept("*")) {
    return make(Syntax::kStarred, start, {}, operand(Precedence::kBitOr));
  }
  return operand(Precedence::kBitOr);
}

Node ExpressionParser::yield() {
  const Span start = advance().span;
  if (accept("from")) {
    return make(Syntax::kYieldFrom, start, {}, expression());
  }
  return make(Syntax::kYield, start, {},
              at_expression() ? bare_tuple(&ExpressionParser::item) : Node());
}

Node ExpressionParser::named_expression() {
  if (!at(":=", 1)) {
    return expression();
  }
  const Span start = peek().span;
  Node variable = name();
  advance();
  return make(Syntax::kNamed, start, {}, std::move(variable), expression());
}

Node ExpressionParser::expression() {
  const Nested nested(*this);
  const Span start = peek().span;
  if (accept("lambda")) {
    Node signature = parameters(":");
    require(":");
    return make(Syntax::kLambda, start, {}, std::move(signature), expression());
  }
  Node value = operand(Precedence::kOr);
  if (!accept("if")) {
    return value;
  }
  Node test = operand(Precedence::kOr);
  require("else");
  return make(Syntax::kConditional, start, {}, std::move(test), std::move(value), expression());
}

// Precedence climbing: takes every operator that binds at least as tightly as `level`.
Node ExpressionParser::operand(Precedence level) {
  const Nested nested(*this);
  const Span start = peek().span;
  Node left = prefixed(level);
  while (at(Token::Kind::kSymbol) || at(Token::Kind::kKeyword)) {
    const std::string_view text = peek().text;
    const Precedence boolean = text == "or" ? Precedence::kOr : Precedence::kAnd;
    if (const auto op = binary_operator(text); op && precedence(*op) >= level) {
      advance();
      const Precedence right =
          *op == BinaryOperator::kPower ? Precedence::kUnary : tighter(precedence(*op));
      left = make(Syntax::kBinary, start, text, std::move(left), operand(right));
    } else if ((text == "or" || text == "and") && boolean >= level) {
      advance();
      left = make(Syntax::kBoolean, start, text, std::move(left), operand(tighter(boolean)));
    } else if (level <= Precedence::kComparison && !comparison_operator().empty()) {
      left = comparisons(std::move(left));
      left.span = make(Syntax::kEmpty, start, {}).span;
    } else {
      break;
    }
  }
  return left;
}

std::string_view ExpressionParser::comparison_operator() {
  if (at("not") && at("in", 1)) {
    return "not in";
  }
  if (at("is") && at("not", 1)) {
    return "is not";
  }
  return !at(Token::Kind::kString) && comparison(peek().text) ? peek().text : std::string_view();
}

Node ExpressionParser::comparisons(Node first) {
  const Span start = first.span;
  std::vector<Node> parts;
  parts.push_back(std::move(first));
  for (auto op = comparison_operator(); !op.empty(); op = comparison_operator()) {
    const Span op_start = advance().span;
    if (op.find(' ') != std::string_view::npos) {
      advance();
    }
    parts.push_back(make(Syntax::kComparand, op_start, op, operand(Precedence::kBitOr)));
  }
  return finish(Syntax::kCompare, start, {}, std::move(parts));
}

Node ExpressionParser::prefixed(Precedence level) {
  const bool negation = level <= Precedence::kNot && at("not");
  if (!negation && !at("-") && !at("+") && !at("~")) {
    return postfix();
  }
  const Token& op = advance();
  return make(Syntax::kUnary, op.span, op.text,
              operand(negation ? Precedence::kNot : Precedence::kUnary));
}

Node ExpressionParser::postfix() {
  const Span start = peek().span;
  Node value = atom();
  while (true) {
    if (accept(".")) {
      value = make(Syntax::kAttribute, start, require(Token::Kind::kName).text, std::move(value));
    } else if (accept("(")) {
      std::vector<Node> parts;
      parts.reserve(kUsualItems);
      parts.push_back(std::move(value));
      value = finish(Syntax::kCall, start, {}, arguments(std::move(parts)));
    } else if (accept("[")) {
      Node index = bare_tuple(&ExpressionParser::subscript_item);
      require("]");
      value = make(Syntax::kSubscript, start, {}, std::move(value), std::move(index));
    } else {
      return value;
    }
  }
}

Node ExpressionParser::subscript_item() {
  const Span start = peek().span;
  Node lower = at(":") ? Node() : item();
  if (!accept(":")) {
    return lower;
  }
  Node upper = at_expression() ? expression() : Node();
  Node step = accept(":") && at_expression() ? expression() : Node();
  return make(Syntax::kSlice, start, {}, std::move(lower), std::move(upper), std::move(step));
}

Node ExpressionParser::atom() {
  if (at(Token::Kind::kName)) {
    return name();
  }
  if (at(Token::Kind::kString)) {
    return strings();
  }
  if (at("(")) {
    return parenthesized();
  }
  if (at("[")) {
    return bracketed(Syntax::kList, Syntax::kListComprehension, "]", &ExpressionParser::item);
  }
  if (at("{")) {
    return braced();
  }
  const bool number = at(Token::Kind::kNumber);
  if (!number && !at("None") && !at("True") && !at("False") && !at("...")) {
    fail();
  }
  const Token& token = advance();
  return make(number ? Syntax::kNumber : Syntax::kConstant, token.span, token.text);
}

Node ExpressionParser::bracketed(Syntax display, Syntax comprehension_kind, std::string_view closer,
                                 Rule rule) {
  const Span start = advance().span;
  std::vector<Node> items;
  items.reserve(kUsualItems);
  bool comma = false;
  while (!at(closer)) {
    items.push_back((this->*rule)());
    if (items.size() == 1 && at("for")) {
      Node result = comprehension(comprehension_kind, start, std::move(items[0]));
      require(closer);
      result.span = make(Syntax::kEmpty, start, {}).span;
      return result;
    }
    if (!accept(",")) {
      break;
    }
    comma = true;
  }
  require(closer);
  if (display == Syntax::kTuple && items.size() == 1 && !comma) {
    if (items[0].is(Syntax::kStarred)) {
      fail();
    }
    return std::move(items[0]);
  }
  return finish(display, start, {}, std::move(items));
}

Node ExpressionParser::parenthesized() {
  if (!at("yield", 1)) {
    return bracketed(Syntax::kTuple, Syntax::kGenerator, ")", &ExpressionParser::item);
  }
  advance();
  Node value = yield();
  require(")");
  return value;
}

Node ExpressionParser::braced() {
  Node node =
      bracketed(Syntax::kSet, Syntax::kSetComprehension, "}", &ExpressionParser::dict_or_set_item);
  if (node.is(Syntax::kSetComprehension)) {
    node.kind = is_dict_item(node[0]) ? Syntax::kDictComprehension : node.kind;
  } else if (std::all_of(node.children.begin(), node.children.end(), is_dict_item)) {
    node.kind = Syntax::kDict;
  } else if (std::any_of(node.children.begin(), node.children.end(), is_dict_item)) {
    throw Unsupported("invalid syntax: a dict mixed with a set", node.span.line);
  }
  return node;
}

Node ExpressionParser::dict_or_set_item() {
  const Span start = peek().span;
  if (accept("**")) {
    return make(Syntax::kDoubleStarred, start, {}, operand(Precedence::kBitOr));
  }
  Node key = item();
  if (key.is(Syntax::kStarred) || !accept(":")) {
    return key;
  }
  return make(Syntax::kPair, start, {}, std::move(key), expression());
}

Node ExpressionParser::comprehension(Syntax kind, Span start, Node element) {
  if (element.is(Syntax::kStarred) || element.is(Syntax::kDoubleStarred)) {
    fail();
  }
  std::vector<Node> parts;
  parts.push_back(std::move(element));
  while (at("for")) {
    if (parts.size() > kMaxNesting) {
      refuse_nesting(start.line);
    }
    const Span clause_start = advance().span;
    std::vector<Node> clause;
    clause.push_back(target_list());
    require("in");
    do {
      clause.push_back(operand(Precedence::kOr));
    } while (accept("if"));
    parts.push_back(finish(Syntax::kForClause, clause_start, {}, std::move(clause)));
  }
  return finish(kind, start, {}, std::move(parts));
}

std::vector<Node> ExpressionParser::arguments(std::vector<Node> all) {
  while (!at(")")) {
    all.push_back(argument());
    if (!accept(",")) {
      break;
    }
  }
  require(")");
  return all;
}

Node ExpressionParser::argument() {
  const Span start = peek().span;
  if (at("*") || at("**")) {
    const Syntax kind = advance().text == "*" ? Syntax::kStarred : Syntax::kDoubleStarred;
    return make(kind, start, {}, expression());
  }
  if (at("=", 1)) {
    const std::string_view keyword = require(Token::Kind::kName).text;
    advance();
    return make(Syntax::kKeyword, start, keyword, expression());
  }
  Node value = named_expression();
  if (at("for")) {
    return comprehension(Syntax::kGenerator, start, std::move(value));
  }
  return value;
}

Node ExpressionParser::parameters(std::string_view closer) {
  const Span start = peek().span;
  std::vector<Node> all;
  while (!at(closer)) {
    all.push_back(parameter(/*annotated=*/closer != ":"));
    if (!accept(",")) {
      break;
    }
  }
  return finish(Syntax::kGroup, start, {}, std::move(all));
}

Node ExpressionParser::parameter(bool annotated) {
  const Span start = peek().span;
  std::string text;
  if (at("*") || at("**") || at("/")) {
    text = advance().text;
  }
  if (text == "/" || (text == "*" && at(","))) {
    return make(Syntax::kParameter, start, text, Node(), Node());
  }
  const bool variadic = !text.empty();
  text += require(Token::Kind::kName).text;
  Node annotation = annotated && accept(":") ? expression() : Node();
  Node fallback = !variadic && accept("=") ? expression() : Node();
  return make(Syntax::kParameter, start, text, std::move(annotation), std::move(fallback));
}

// Adjacent literals are one string.
Node ExpressionParser::strings() {
  const Span start = peek().span;
  std::vector<Node> parts;
  bool formatted = false;
  while (at(Token::Kind::kString)) {
    const Token& token = advance();
    formatted = formatted || token.formatted;
    append_string_parts(token, parts);
  }
  if (formatted) {
    return finish(Syntax::kFormatString, start, {}, std::move(parts));
  }
  return make(Syntax::kString, start, parts.empty() ? std::string() : parts[0].text);
}

}  // namespace lockstep::language
