#include "language/syntax/printer.h"

#include <span>

#include "language/syntax/operators.h"
#include "language/syntax/text.h"

namespace lockstep::language {
namespace {

using Nodes = std::span<const Node>;

Precedence precedence_of(const Node& node) {
  switch (node.kind) {
    case Syntax::kLambda:
      return Precedence::kLambda;
    case Syntax::kConditional:
      return Precedence::kConditional;
    case Syntax::kBoolean:
      return node.text == "or" ? Precedence::kOr : Precedence::kAnd;
    case Syntax::kUnary:
      return node.text == "not" ? Precedence::kNot : Precedence::kUnary;
    case Syntax::kCompare:
      return Precedence::kComparison;
    case Syntax::kBinary:
      return precedence(binary_operator(node.text).value_or(BinaryOperator::kOr));
    default:
      return Precedence::kAtom;
  }
}

class ExpressionPrinter {
 public:
  /// Prints nothing for kEmpty, and parentheses if the node binds more loosely than `level`.
  void expression(const Node& node, Precedence level = Precedence::kLambda) {
    const bool wrap = precedence_of(node) < level;
    write(wrap ? "(" : "");
    bare(node);
    write(wrap ? ")" : "");
  }

  /// Where a tuple or a yield needs no parentheses.
  void expression_list(const Node& node, Precedence level = Precedence::kLambda) {
    if (node.is(Syntax::kTuple) && !node.children.empty()) {
      items(node.children, level);
      write(node.children.size() == 1 ? "," : "");
    } else {
      expression(node, level);
    }
  }

  void value(const Node& node) {
    if (node.is(Syntax::kYield) || node.is(Syntax::kYieldFrom)) {
      yield(node);
    } else {
      expression_list(node);
    }
  }

  void items(Nodes nodes, Precedence level = Precedence::kLambda) {
    for (const Node& node : nodes) {
      write(&node == nodes.data() ? "" : ", ");
      expression(node, level);
    }
  }

  void optional(std::string_view prefix, const Node& node, Precedence level = Precedence::kLambda) {
    if (!node.empty()) {
      write(prefix);
      expression(node, level);
    }
  }

  void write(std::string_view text) { text_ += text; }
  std::string take() { return std::move(text_); }

 private:
  void bare(const Node& node) {
    switch (node.kind) {
      case Syntax::kString:
        write(quote_ + escape(node.text, quote_) + quote_);
        return;
      case Syntax::kFormatString:
        write("f\"");
        format_parts(node);
        write("\"");
        return;
      case Syntax::kTuple:
        enclosed("(", node.children, node.children.size() == 1 ? ",)" : ")");
        return;
      case Syntax::kList:
      case Syntax::kListComprehension:
        enclosed("[", node.children, "]");
        return;
      case Syntax::kSet:
      case Syntax::kDict:
      case Syntax::kSetComprehension:
      case Syntax::kDictComprehension:
        enclosed("{", node.children, "}");
        return;
      case Syntax::kGenerator:
        enclosed("(", node.children, ")");
        return;
      case Syntax::kCall:
        call(node);
        return;
      case Syntax::kAttribute:
        attribute(node);
        return;
      case Syntax::kSubscript:
        expression(node[0], Precedence::kAtom);
        write("[");
        expression_list(node[1]);
        write("]");
        return;
      case Syntax::kNamed:
        write("(" + node[0].text);
        optional(" := ", node[1]);
        write(")");
        return;
      case Syntax::kYield:
      case Syntax::kYieldFrom:
        write("(");
        yield(node);
        write(")");
        return;
      default:
        operation(node);
    }
  }

  void operation(const Node& node) {
    const Precedence level = precedence_of(node);
    switch (node.kind) {
      case Syntax::kBinary:
      case Syntax::kBoolean: {
        const bool power = level == Precedence::kPower;
        expression(node[0], power ? Precedence::kAtom : level);
        optional(" " + node.text + " ", node[1], power ? Precedence::kUnary : tighter(level));
        return;
      }
      case Syntax::kUnary:
        optional(node.text == "not" ? "not " : node.text, node[0], level);
        return;
      case Syntax::kCompare:
        for (const Node& part : node.children) {
          expression(part, Precedence::kBitOr);
        }
        return;
      case Syntax::kConditional:
        expression(node[1], Precedence::kOr);
        optional(" if ", node[0], Precedence::kOr);
        optional(" else ", node[2]);
        return;
      case Syntax::kLambda:
        write(node[0].children.empty() ? "lambda" : "lambda ");
        items(node[0].children);
        optional(": ", node[1]);
        return;
      default:
        part(node);
    }
  }

  void part(const Node& node) {
    switch (node.kind) {
      case Syntax::kComparand:
        optional(" " + node.text + " ", node[0], Precedence::kBitOr);
        return;
      case Syntax::kPair:
        expression(node[0], Precedence::kConditional);
        optional(": ", node[1]);
        return;
      case Syntax::kStarred:
      case Syntax::kDoubleStarred:
        optional(node.is(Syntax::kStarred) ? "*" : "**", node[0], Precedence::kBitOr);
        return;
      case Syntax::kKeyword:
        optional(node.text + "=", node[0]);
        return;
      case Syntax::kSlice:
        expression(node[0], Precedence::kConditional);
        write(":");
        expression(node[1], Precedence::kConditional);
        optional(":", node[2]);
        return;
      case Syntax::kParameter:
        write(node.text);
        optional(": ", node[0]);
        optional(node[0].empty() ? "=" : " = ", node[1]);
        return;
      case Syntax::kAlias:
        write(node.text);
        optional(" as ", node[0]);
        return;
      case Syntax::kWithItem:
        with_item(node);
        return;
      case Syntax::kForClause:
        for_clause(node);
        return;
      default:
        write(node.text);
    }
  }

  void with_item(const Node& node) {
    // `with (a, b):` would be two managers.
    const bool wrap = node[0].is(Syntax::kTuple) && !node[0].children.empty();
    write(wrap ? "(" : "");
    expression(node[0]);
    write(wrap ? ")" : "");
    optional(" as ", node[1], Precedence::kBitOr);
  }

  void for_clause(const Node& node) {
    write("for ");
    expression_list(node[0], Precedence::kBitOr);
    for (std::size_t i = 1; i < node.children.size(); ++i) {
      optional(i == 1 ? " in " : " if ", node[i], Precedence::kOr);
    }
  }

  void enclosed(std::string_view opener, Nodes nodes, std::string_view closer) {
    write(opener);
    for (const Node& node : nodes) {
      if (&node != nodes.data()) {
        write(node.is(Syntax::kForClause) ? " " : ", ");
      }
      expression(node);
    }
    write(closer);
  }

  void call(const Node& node) {
    expression(node[0], Precedence::kAtom);
    if (node.children.size() == 2 && node[1].is(Syntax::kGenerator)) {
      bare(node[1]);
    } else {
      enclosed("(", Nodes(node.children).subspan(1), ")");
    }
  }

  void attribute(const Node& node) {
    if (node[0].is(Syntax::kNumber)) {
      write("(" + node[0].text + ")");
    } else {
      expression(node[0], Precedence::kAtom);
    }
    write("." + node.text);
  }

  void yield(const Node& node) {
    if (node.is(Syntax::kYieldFrom)) {
      optional("yield from ", node[0]);
      return;
    }
    write(node[0].empty() ? "yield" : "yield ");
    expression_list(node[0]);
  }

  void format_parts(const Node& node) {
    for (const Node& piece : node.children) {
      if (piece.is(Syntax::kFormatted)) {
        field(piece);
        continue;
      }
      for (const char c : escape(piece.text, '"')) {
        text_.append(c == '{' || c == '}' ? 2 : 1, c);
      }
    }
  }

  void field(const Node& node) {
    write("{");
    const std::size_t start = text_.size();
    quote_ = '\'';
    expression(node[0], Precedence::kOr);
    quote_ = '"';
    if (text_[start] == '{') {
      text_.insert(start, " ");
    }
    write(node.text.empty() ? "" : "!" + node.text);
    if (!node[1].empty()) {
      write(":");
      format_parts(node[1]);
    }
    write("}");
  }

  std::string text_;
  char quote_ = '"';
};

class Printer : public ExpressionPrinter {
 public:
  void statements(Nodes nodes) {
    bool after_definition = false;
    for (const Node& node : nodes) {
      const bool definition = node.is(Syntax::kFunction) || node.is(Syntax::kClass);
      write(&node != nodes.data() && (definition || after_definition) ? "\n" : "");
      statement(node);
      after_definition = definition;
    }
  }

  void statement(const Node& node) {
    switch (node.kind) {
      case Syntax::kIf:
        if_statement("if ", node);
        return;
      case Syntax::kWhile:
        begin_line("while ");
        expression(node[0]);
        block(node[1]);
        clause("else", node[2]);
        return;
      case Syntax::kFor:
        begin_line("for ");
        expression_list(node[0], Precedence::kBitOr);
        optional(" in ", node[1]);
        block(node[2]);
        clause("else", node[3]);
        return;
      case Syntax::kWith:
        begin_line("with ");
        items(Nodes(node.children).first(node.children.size() - 1));
        block(node.children.back());
        return;
      case Syntax::kTry:
        try_statement(node);
        return;
      case Syntax::kFunction:
      case Syntax::kClass:
        definition(node);
        return;
      default:
        begin_line("");
        simple_statement(node);
        write("\n");
    }
  }

 private:
  void begin_line(std::string_view text) {
    write(std::string(4 * depth_, ' '));
    write(text);
  }

  void block(const Node& node) {
    write(":\n");
    ++depth_;
    if (node.children.empty()) {
      begin_line("pass\n");
    }
    statements(node.children);
    --depth_;
  }

  void clause(std::string_view keyword, const Node& body) {
    if (!body.empty()) {
      begin_line(keyword);
      block(body);
    }
  }

  void if_statement(std::string_view keyword, const Node& node) {
    begin_line(keyword);
    expression(node[0]);
    block(node[1]);
    if (node[2].children.size() == 1 && node[2][0].is(Syntax::kIf)) {
      if_statement("elif ", node[2][0]);
    } else {
      clause("else", node[2]);
    }
  }

  void try_statement(const Node& node) {
    clause("try", node[0]);
    for (const Node& handler : node[1].children) {
      begin_line("except");
      optional(" ", handler[0]);
      optional(" as ", handler[1]);
      block(handler[2]);
    }
    clause("else", node[2]);
    clause("finally", node[3]);
  }

  void definition(const Node& node) {
    for (const Node& decorator : node[0].children) {
      begin_line("@");
      expression(decorator);
      write("\n");
    }
    const bool function = node.is(Syntax::kFunction);
    begin_line((function ? "def " : "class ") + node.text);
    if (function || !node[1].children.empty()) {
      write("(");
      items(node[1].children);
      write(")");
    }
    if (function) {
      optional(" -> ", node[2]);
    }
    block(node.children.back());
  }

  void assignment(const Node& node) {
    const std::string sign = " " + node.text + "= ";
    for (const Node& part : node.children) {
      write(&part == node.children.data() ? "" : sign);
      value(part);
    }
  }

  void listing(std::string_view keyword, const Node& node) {
    write(keyword);
    items(node.children, Precedence::kBitOr);
  }

  void simple_statement(const Node& node) {
    switch (node.kind) {
      case Syntax::kAnnotatedAssign:
        value(node[0]);
        optional(": ", node[1]);
        write(node[2].empty() ? "" : " = ");
        value(node[2]);
        return;
      case Syntax::kReturn:
        write(node[0].empty() ? "return" : "return ");
        expression_list(node[0]);
        return;
      case Syntax::kRaise:
        write("raise");
        optional(" ", node[0]);
        optional(" from ", node[1]);
        return;
      case Syntax::kAssert:
        optional("assert ", node[0]);
        optional(", ", node[1]);
        return;
      case Syntax::kPass:
        return write("pass");
      case Syntax::kBreak:
        return write("break");
      case Syntax::kContinue:
        return write("continue");
      case Syntax::kDelete:
        return listing("del ", node);
      case Syntax::kGlobal:
        return listing("global ", node);
      case Syntax::kNonlocal:
        return listing("nonlocal ", node);
      case Syntax::kImport:
        return listing("import ", node);
      case Syntax::kImportFrom:
        return listing("from " + node.text + " import ", node);
      default:
        return assignment(node);
    }
  }

  std::size_t depth_ = 0;
};

}  // namespace

std::string print(const Node& node) {
  Printer printer;
  if (node.is(Syntax::kBlock)) {
    printer.statements(node.children);
  } else if (node.is_statement()) {
    printer.statement(node);
  } else {
    printer.expression(node);
  }
  return printer.take();
}

}  // namespace lockstep::language
