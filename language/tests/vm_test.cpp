#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "language/tests/programs.h"

namespace lockstep::language {
namespace {

using testing::HasSubstr;

constexpr Budget kSmall{.steps = 100'000, .bytes = 4 << 20};

TEST(Vm, SampleProgramsComplete) {
  for (const auto& path : sample_programs()) {
    EXPECT_THAT(output_of(read_text(path) + "print('the end')\n"), testing::EndsWith("the end\n"))
        << path;
  }
}

TEST(Vm, AnErrorNamesItsInnermostLine) {
  EXPECT_EQ(output_of("def f():\n    return [][0]\nf()"), "IndexError on line 2");
}

TEST(Vm, ARefusalCannotBeCaught) {
  EXPECT_EQ(
      output_of("try:\n    'a'.zfill(3)\nexcept BaseException:\n    pass\nfinally:\n    print(1)"),
      "refused on line 2: str.zfill");
}

TEST(Vm, RefusesWhatItCannotAnswerAsCPythonDoes) {
  for (const char* source :
       {"2 ** 64", "list({'a', 'b'})", "hash('a')", "repr(object())", "import os", "1000 is 1000",
        "import math; hasattr(math, 'gamma')", "class A:\n  def __del__(self): pass", "list.x = 1",
        "def f(): return 1, 2\nf() is f()", "t = ([],); t[:] is t",
        "d = {1: 1, 2: 2}\nfor k in d: d[k + 2] = d.pop(k)",
        "s = {1, 2}\nfor x in s: s.discard(x); s.add(x + 2)",
        "import collections\nclass D(collections.deque): pass\nD().copy()",
        "class I:\n  def __index__(self): return 2\n'a' * I()",
        "try: [][0]\nexcept IndexError as e: str(e)",
        "def g():\n  try: yield\n  finally: print(1)\nnext(g())"}) {
    EXPECT_THAT(output_of(source), testing::StartsWith("refused")) << source;
  }
}

TEST(Vm, EndlessWorkMeetsTheStepBudget) {
  for (const char* source : {"while True: pass", "sum(range(10 ** 12))",
                             "while True:\n  try: 1 / 0\n  except Exception: pass"}) {
    EXPECT_THAT(output_of(source, kSmall), HasSubstr("budget of 100000 steps")) << source;
  }
}

TEST(Vm, HugeObjectsMeetTheByteBudget) {
  for (const char* source : {"[0] * 10 ** 12", "'ab' * 10 ** 9", "s = 'a'\nwhile True: s += s"}) {
    EXPECT_THAT(output_of(source, kSmall), HasSubstr("bytes of objects")) << source;
  }
}

TEST(Vm, IndexingTextAndGrowingASetCopyNeither) {
  constexpr Budget kFewBytes{.bytes = 4 << 20};
  EXPECT_EQ(
      output_of("s = 'ab' * 1000\nprint(sum(s[i] == s[i:i + 1] for i in range(2000)))", kFewBytes),
      "2000\n");
  EXPECT_EQ(output_of("s = set()\nfor i in range(2000): s |= {i}\nprint(len(s))", kFewBytes),
            "2000\n");
}

TEST(Vm, DeepRecursionMeetsTheDepthBudget) {
  for (const char* source : {"def f(): f()\nf()", "a = []; a.append(a); repr(a)",
                             "t = ()\nfor i in range(999): t = (t,)\n{t}",
                             "i = iter([])\nfor _ in range(999): i = map(abs, i)\nnext(i)"}) {
    EXPECT_THAT(output_of(source), HasSubstr("deeper than the budget of 200 calls")) << source;
  }
}

TEST(Vm, AFrameStopsAndResumesAnywhere) {
  language::Run run(test_library());
  const auto code = compile(parse_expression("(1 + 2) * len([4, 5]) if 1 < 2 < 3 else 0"));
  Frame frame{.code = code.get(), .locals = Values(code->locals.size())};
  Value result;
  while (result.is_absent()) {
    Frame copy = frame;
    result = advance(run, copy, copy.executed + 1);
    frame = copy;
  }
  EXPECT_EQ(result.as_int(), 6);
  EXPECT_GT(frame.executed, 10);
}

TEST(Vm, NativeFunctionsWriteThroughTheHeap) {
  struct CountingHeap : Heap {
    void append(List& list, Value value) override {
      ++appends;
      Heap::append(list, value);
    }
    int appends = 0;
  } heap;
  language::Run run(test_library());
  run.swap_heap(heap);
  execute(run, compile(parse("a = []; a.append(1); a += (2, 3); a.extend([4])")));
  EXPECT_EQ(heap.appends, 4);
}

}  // namespace
}  // namespace lockstep::language
