#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "language/syntax/printer.h"
#include "language/tests/programs.h"

namespace lockstep::language {
namespace {

using testing::HasSubstr;

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) {
    all += text;
  }
  return all;
}

TEST(Syntax, SampleProgramsRoundTrip) {
  for (const auto& path : sample_programs()) {
    const Node tree = parse(read_text(path));
    EXPECT_TRUE(parse(print(tree)) == tree) << path;
  }
}

TEST(Syntax, PrintsTidySourceUnchanged) {
  for (const std::string source :
       {"a = b = -(1 + 2) ** -3 * (4 - (5 - 6))\n", "x[1:2, ::3, ...], *y = (1).real, (a,), ()\n",
        "f(*a, k=lambda x, *, y=1: x if y else (z := 2), **b)\n",
        "print(f\"{a!r:>{w}} {{ {b['k']}\")\n",
        "if a not in b is not c:\n    pass\nelif not (a or b) and c:\n    del a, b[0]\n",
        "if a:\n    pass\nelse:\n    raise X from y\n", "from a.b import c as d, e\n",
        "sum(x for x, y in z if x)\n"}) {
    EXPECT_EQ(print(parse(source)), source);
  }
}

/// Fully parenthesised, so that the printer has to work out which parentheses are needed.
std::string random_expression(std::mt19937& random, int depth) {
  static const std::vector<std::string> kShapes = {
      "_ + _",         "_ - _",     "_ * _",       "_ ** _", "_ << _",   "_ | _",
      "_ & _",         "-_",        "not _",       "_ or _", "_ and _",  "_ < _",
      "_ in _ == _",   "_.a",       "_[_]",        "_[_:_]", "_(_, *_)", "_, _",
      "_ if _ else _", "lambda: _", "{_: _, **_}", "v := _", "yield _",  "[_ for a in _ if _]",
      "_(k=_)"};
  if (depth == 0) {
    return random() % 2 == 0 ? "x" : "1";
  }
  std::string text = "(";
  for (const char c : kShapes[random() % kShapes.size()]) {
    text += c == '_' ? random_expression(random, static_cast<int>(random() % depth))
                     : std::string(1, c);
  }
  return text + ")";
}

TEST(Syntax, RandomExpressionsRoundTrip) {
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    const std::string source = random_expression(random, 5);
    const Node tree = parse(source);
    ASSERT_TRUE(parse(print(tree)) == tree) << source << "\n" << print(tree);
  }
}

TEST(Syntax, LineEndsAndByteOrderMarkChangeNothing) {
  const Node clean = parse("if a:\n    s = '''x\ny'''\n");
  EXPECT_TRUE(parse("\xEF\xBB\xBFif a:  # é\r\n\r\n\ts = \\\r\n '''x\r\ny'''") == clean);
}

TEST(Syntax, SpansCoverTheSource) {
  const std::string source = "a = 1\n@d\ndef f():\n    return (g(1) +\n        2)\n\nb = 2\n";
  const Node tree = parse(source);
  const auto text = [&](const Node& node) {
    return source.substr(node.span.begin, node.span.end - node.span.begin);
  };
  EXPECT_EQ(text(tree[1]), "@d\ndef f():\n    return (g(1) +\n        2)");
  EXPECT_EQ(text(tree[1][3][0][0][0]), "g(1)");
  EXPECT_EQ(tree[1].span.line, 2);
  EXPECT_EQ(tree[1].span.last_line, 5);
}

TEST(Syntax, BadSourceIsRefusedWithItsLine) {
  for (const char* line : {"x = (1 2)", "x = 'open", "  indented", "1 = x", "return", "break",
                           "x = $", "\xEF\xBB\xBFx = 1", "x\u00A0= 1", "def f(a, a): pass",
                           "def f(a=1, b): pass", "f(a=1, a=2)", "nonlocal x", "x = 1j", "x = b''",
                           "x = 09", "x = f'{'", "async def f(): pass", "x = '\xFF'"}) {
    EXPECT_THAT(output_of(std::string("print(1)\n") + line),
                testing::StartsWith("refused on line 2"))
        << line;
  }
}

TEST(Syntax, DeepNestingMeetsTheLimit) {
  for (const std::string& source :
       {repeated("(", 20000), repeated("-", 20000) + "1", "1" + repeated("+1", 20000),
        "f" + repeated("()", 20000), repeated("lambda:", 20000),
        "if a: b\n" + repeated("elif a: b\n", 5000)}) {
    EXPECT_THAT(output_of(source), HasSubstr("nested more than 150 deep"));
  }
  EXPECT_EQ(output_of("print(" + repeated("(", 100) + "1" + repeated(")", 101)), "1\n");
}

}  // namespace
}  // namespace lockstep::language
