#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::language {

/// Bytes [begin, end) of the source as it was given, and the lines they lie on, from 1.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  int line = 0;
  int last_line = 0;
};

/// Each comment gives a node's `text`, then its `children`. A child marked `?` may be kEmpty.
enum class Syntax : std::uint8_t {
  kEmpty,

  // Statements.
  kExpressionStatement,  // [value]
  kAssign,               // [target..., value]
  kAugmentedAssign,      // operator without "=", [target, value]
  kAnnotatedAssign,      // [target, annotation, value?]
  kReturn,               // [value?]
  kPass,
  kBreak,
  kContinue,
  kDelete,      // [target...]
  kRaise,       // [exception?, cause?]
  kAssert,      // [test, message?]
  kGlobal,      // [kName...]
  kNonlocal,    // [kName...]
  kImport,      // [kAlias...]
  kImportFrom,  // module, [kAlias...]
  kIf,          // [test, kBlock, kBlock?]; "elif" is an else block that holds one kIf
  kWhile,       // [test, kBlock, kBlock?]
  kFor,         // [target, iterable, kBlock, kBlock?]
  kWith,        // [kWithItem..., kBlock]
  kTry,         // [kBlock, kGroup of kHandler, else kBlock?, finally kBlock?]
  kFunction,    // name, [kGroup of decorators, kGroup of kParameter, annotation?, kBlock]
  kClass,       // name, [kGroup of decorators, kGroup of arguments, kBlock]

  // Expressions.
  kName,               // name
  kNumber,             // as written, without a sign
  kString,             // the value, escapes decoded
  kConstant,           // "None", "True", "False" or "..."
  kFormatString,       // [kString or kFormatted...]
  kTuple,              // [item...]
  kList,               // [item...]
  kSet,                // [item...]
  kDict,               // [kPair or kDoubleStarred...]
  kBinary,             // operator, [left, right]
  kUnary,              // operator, [operand]
  kBoolean,            // "and" or "or", [left, right]
  kCompare,            // [first, kComparand...]
  kConditional,        // [test, if true, if false]
  kLambda,             // [kGroup of kParameter, body]
  kCall,               // [callee, argument...]
  kAttribute,          // name, [owner]
  kSubscript,          // [container, index]
  kListComprehension,  // [item, kForClause...]
  kSetComprehension,   // [item, kForClause...]
  kDictComprehension,  // [kPair, kForClause...]
  kGenerator,          // [item, kForClause...]
  kNamed,              // [kName, value]
  kYield,              // [value?]
  kYieldFrom,          // [iterable]

  // Parts, which stand only where a comment above names them, or among items and arguments.
  kBlock,          // [statement...]; a whole program is one
  kGroup,          // [anything...]
  kAlias,          // dotted name, [kName?]
  kWithItem,       // [manager, target?]
  kHandler,        // [class?, kName?, kBlock]
  kParameter,      // "x", "*x", "**x", "*" or "/", [annotation?, default?]
  kFormatted,      // conversion "", "r" or "s", [value, kFormatString?]
  kPair,           // [key, value]
  kStarred,        // [value]
  kDoubleStarred,  // [value]
  kKeyword,        // name, [value]
  kComparand,      // operator, [right]
  kSlice,          // [start?, stop?, step?]
  kForClause,      // [target, iterable, condition...]
};

/// A syntax tree is a plain value: copy it, assign to any part of it, and print it.
struct Node {
  Syntax kind = Syntax::kEmpty;
  std::string text = {};
  std::vector<Node> children = {};
  Span span = {};
  int height = 0;  ///< as parsed: the parser's check on nesting

  [[nodiscard]] bool is(Syntax other) const { return kind == other; }
  [[nodiscard]] bool empty() const { return kind == Syntax::kEmpty; }
  [[nodiscard]] bool is_statement() const {
    return kind >= Syntax::kExpressionStatement && kind <= Syntax::kClass;
  }
  [[nodiscard]] bool is_expression() const {
    return kind >= Syntax::kName && kind <= Syntax::kYieldFrom;
  }

  [[nodiscard]] const Node& operator[](std::size_t i) const { return children[i]; }
  Node& operator[](std::size_t i) { return children[i]; }

  /// The same tree, wherever it stood in the source.
  bool operator==(const Node& other) const {
    return kind == other.kind && text == other.text && children == other.children;
  }
};

/// Calls `visit` on every node, parents first. `Tree` is Node or const Node.
template <class Tree, class Visit>
void walk(Tree& node, const Visit& visit) {
  visit(node);
  for (Tree& child : node.children) {
    walk(child, visit);
  }
}

}  // namespace lockstep::language
