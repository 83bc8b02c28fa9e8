// Holds the language against the CPython that runs PyTorch.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <memory>
#include <random>

#include "language/syntax/printer.h"
#include "language/tests/programs.h"

namespace lockstep::language {
namespace {

std::string cpython_output(const std::string& source) {
  const std::string path = testing::TempDir() + "lockstep_" + std::to_string(getpid()) + ".py";
  std::ofstream(path) << source;
  const std::string command = "\"$LOCKSTEP_PYTHON\" -X utf8 -W ignore '" + path + "' 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor): the shell finds the interpreter.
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

/// Every method of the built-in containers, every built-in function and every operator, with
/// arguments of right and wrong types. Each expression gives its result and then its receiver.
std::vector<std::string> random_calls(int per_callee) {
  const std::vector<std::string> values = {"None",     "True",     "0",
                                           "1",        "-2",       "7",
                                           "2.5",      "-0.0",     "''",
                                           "'a'",      "'a b,a'",  "()",
                                           "(1, 'a')", "[]",       "[3, 1, 2]",
                                           "[(1, 2)]", "{}",       "{'a': 1, 2: 3}",
                                           "{1, 2}",   "range(3)", "slice(1, None)",
                                           "int",      "abs",      "deque([1, 2], 3)"};
  std::mt19937 random(1);
  std::vector<std::string> calls;
  const auto add = [&](const std::string& receiver, const std::string& callee, std::size_t fewest) {
    for (int i = 0; i < per_callee; ++i) {
      std::string arguments;
      for (std::size_t count = fewest + (random() % 5 + 1) / 2 % 3; count > 0; --count) {
        arguments += values[random() % values.size()] + ", ";
      }
      calls.push_back("(lambda r: (" + callee + "(" + arguments + "), r))(" + receiver + ")");
    }
  };
  const auto each_function = [](const Object& owner, const auto& visit) {
    for (const Table::Entry& member : Shared::members(owner)) {
      const std::string& name = member.key.as<Str>()->text();
      if ((member.value.as<NativeFunction>() || member.value.as<Class>()) && name[0] != '<' &&
          name[0] != '_' && name != "id" && name != "print" && name != "globals") {
        visit(name);
      }
    }
  };
  for (const auto& [type, receiver] :
       {std::pair<Class*, std::string>{&types().list, "[1, 'a', 0, 1]"},
        {&types().tuple, "(1, 'a', 1)"},
        {&types().str, "' a b,a'"},
        {&types().dict, "{1: 2, 'a': 3}"},
        {&types().set, "{1, 7}"},
        {&types().deque, "deque([1, 0], 3)"}}) {
    each_function(*type,
                  [&, held = receiver](const std::string& name) { add(held, "r." + name, 0); });
  }
  for (const std::string module : {"builtins", "math", "operator", "itertools"}) {
    each_function(*test_library().find(module), [&](const std::string& name) {
      add("0", module + "." + name, module == "operator" ? 1 : 0);
    });
  }
  return calls;
}

TEST(CPython, AgreesOnRandomCallsThatWeDoNotRefuse) {
  const std::string prelude =
      "import builtins, itertools, math, operator\nfrom collections import deque\n"
      "def plain(x):\n"
      "  if isinstance(x, (set, frozenset)): return type(x), sorted(map(repr, list(x)))\n"
      "  if type(x) is tuple: return [plain(part) for part in x]\n"
      "  return list(itertools.islice(x, 5)) if hasattr(x, '__next__') and type(x) is not type "
      "else x\n"
      "def show(f):\n"
      "  try: print(plain(f()))\n"
      "  except Exception as error: print(type(error))\n";
  std::string batch = prelude;
  std::vector<std::pair<std::string, std::string>> ours;
  for (const std::string& call : random_calls(80)) {
    const std::string line = "show(lambda: " + call + ")\n";
    if (const std::string output = output_of(prelude + line); !output.starts_with("refused")) {
      ours.emplace_back(call, output);
      batch += line;
    }
  }
  ASSERT_GT(ours.size(), 3000);
  std::istringstream theirs(cpython_output(batch));
  for (const auto& [call, output] : ours) {
    std::string line;
    std::getline(theirs, line);
    EXPECT_EQ(output, line + "\n") << call;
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
