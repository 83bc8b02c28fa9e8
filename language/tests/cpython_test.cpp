// Holds the language against the CPython that runs PyTorch.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <memory>

#include "language/syntax/printer.h"
#include "language/tests/programs.h"

namespace lockstep::language {
namespace {

std::string cpython_output(const std::string& source) {
  const std::string path = testing::TempDir() + "lockstep_" + std::to_string(getpid()) + ".py";
  std::ofstream(path) << source;
  const std::string command = "\"$LOCKSTEP_PYTHON\" -X utf8 -W ignore '" + path + "' 2>&1";
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe.get())) != EOF;) {
    output += static_cast<char>(c);
  }
  std::filesystem::remove(path);
  return output;
}

TEST(CPython, PrintsWhatTheSampleProgramsPrintHere) {
  ASSERT_THAT(sample_programs(), testing::Not(testing::IsEmpty()));
  for (const auto& path : sample_programs()) {
    const std::string source = read_text(path);
    EXPECT_EQ(output_of(source), cpython_output(source)) << path;
  }
}

TEST(CPython, ReadsPrintedProgramsAsTheOriginals) {
  for (const auto& path : sample_programs()) {
    const std::string source = read_text(path);
    EXPECT_EQ(cpython_output(print(parse(source))), cpython_output(source)) << path;
  }
}

// A member that we lack must be refused: a program that probes for it would take the wrong branch.
TEST(CPython, HasNoMemberThatWeCallMissing) {
  const std::string prelude =
      "import collections, dataclasses, functools, types\n"
      "class Plain: pass\n"
      "@dataclasses.dataclass\nclass Data: x: int = 0\n";
  for (const std::string value : {"None",
                                  "1",
                                  "True",
                                  "1.5",
                                  "''",
                                  "()",
                                  "[]",
                                  "{}",
                                  "set()",
                                  "frozenset()",
                                  "range(1)",
                                  "slice(1)",
                                  "object()",
                                  "Plain()",
                                  "Plain",
                                  "Data()",
                                  "Data",
                                  "int",
                                  "(lambda: 0)",
                                  "len",
                                  "iter([])",
                                  "iter(range(1))",
                                  "(x for x in ())",
                                  "{}.keys()",
                                  "{}.items()",
                                  "zip()",
                                  "KeyError()",
                                  "StopIteration()",
                                  "AttributeError()",
                                  "collections.deque()",
                                  "collections.OrderedDict()",
                                  "collections.defaultdict()",
                                  "functools.partial(len)",
                                  "collections.namedtuple('P', 'x')(1)",
                                  "types.SimpleNamespace()",
                                  "property()"}) {
    std::istringstream names(cpython_output(prelude + "print(*dir(" + value + "))"));
    for (std::string name; names >> name;) {
      EXPECT_THAT(output_of(prelude + "print(hasattr(" + value + ", '" + name + "'))"),
                  testing::AnyOf("True\n", testing::StartsWith("refused")))
          << value << "." << name;
    }
  }
}

TEST(CPython, HasNoBuiltinThatWeCallUndefined) {
  std::istringstream names(cpython_output("import builtins\nprint(*dir(builtins), *dir())"));
  for (std::string name; names >> name;) {
    EXPECT_THAT(output_of("import builtins\n" + name),
                testing::Not(testing::HasSubstr("NameError on")))
        << name;
  }
}

}  // namespace
}  // namespace lockstep::language
