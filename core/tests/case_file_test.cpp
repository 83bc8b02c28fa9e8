#include "core/case_file.h"

#include <gmock/gmock.h>

#include <random>

#include "core/needs.h"
#include "core/tests/temporary_folder.h"
#include "core/version_range.h"

namespace lockstep::core {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kEveryKey = R"(name: every-key
about: Holds.
tags: [a, b]
link: https://example.org/1
ranks: 2
needs: [cuda, torch>=2.5]
config: {torch._dynamo.config.flag: false}
tolerance: {rtol: 1e-3, atol: 1e-5}
raises: RuntimeError
program: |
  x = 1

  y = "naïve 世界"
expect:
  - x == 1
)";

std::string error_in(const std::string& yaml) {
  try {
    parse_cases(yaml, "c.yaml");
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::string error_loading(const std::string& file) {
  try {
    load_cases(file);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(CaseFile, ReadsEveryKey) {
  const Case read = parse_cases(kEveryKey, "c.yaml").at(0);
  EXPECT_EQ(read.name, "every-key");
  EXPECT_EQ(read.about, "Holds.");
  EXPECT_THAT(read.tags, ElementsAre("a", "b"));
  EXPECT_EQ(read.link, "https://example.org/1");
  EXPECT_EQ(read.ranks, 2);
  EXPECT_THAT(read.needs, ElementsAre("cuda", "torch>=2.5"));
  EXPECT_THAT(read.config, ElementsAre(Setting{"torch._dynamo.config.flag", "False"}));
  EXPECT_EQ(read.tolerance.rtol, 1e-3);
  EXPECT_EQ(read.tolerance.atol, 1e-5);
  EXPECT_EQ(read.raises, "RuntimeError");
  EXPECT_EQ(read.source(), "x = 1\n\ny = \"naïve 世界\"\n");
  EXPECT_EQ(read.locate(3).line, 13);
  EXPECT_EQ(read.expect.at(0).start.line, 15);
}

TEST(CaseFile, WritesWhatItReads) {
  const std::string written = to_yaml(parse_cases(kEveryKey, "c.yaml").at(0));
  const Case again = parse_cases(written, "c.yaml").at(0);
  EXPECT_EQ(to_yaml(again), written);
  EXPECT_EQ(again.ranks, 2);
  EXPECT_EQ(again.tolerance.atol, 1e-5);
}

TEST(CaseFile, AnyTextSurvivesWriting) {
  const std::vector<std::string> pieces = {"#", ": ", "\"", "'",    "\n", "  ", "- ",
                                           "|", "\t", "é",  "\x01", "[",  "x",  "null"};
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (int i = 0; i < 6; ++i) text += pieces[random() % pieces.size()];
    text += "x";
    const Case written{.name = "n" + text, .program = {text + "\n"}, .expect = {{"e" + text}}};
    const Case read = parse_cases(to_yaml(written), "c.yaml").at(0);
    EXPECT_EQ(read.name, written.name);
    EXPECT_EQ(read.source(), written.source());
    EXPECT_EQ(read.expect.at(0).text, written.expect[0].text);
  }
}

TEST(CaseFile, ReadsAFileAsWindowsSavesIt) {
  const TemporaryFolder folder;
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : std::string(kEveryKey))
    saved += c == '\n' ? std::string("\r\n") : std::string(1, c);
  const Case read = load_cases(folder.write("c.yaml", saved)).at(0);
  EXPECT_EQ(to_yaml(read), to_yaml(parse_cases(kEveryKey, "c.yaml").at(0)));
  EXPECT_EQ(read.locate(1).line, 11);
  EXPECT_THAT(error_loading(folder.write("latin.yaml", "program: x\nabout: caf\xE9\n")),
              HasSubstr("latin.yaml:2: this is not UTF-8"));
}

TEST(CaseFile, AScriptIsACase) {
  const TemporaryFolder folder;
  const Case read = load_cases(folder.write("bug.py", "x = 1\ny = 2")).at(0);
  EXPECT_EQ(read.name, "bug");
  EXPECT_EQ(read.locate(2).line, 2);
}

TEST(CaseFile, AMatrixGivesEveryCombination) {
  const auto cases =
      parse_cases("matrix: {A: [1, [2, 3]], B: [true, null]}\nprogram: x = A", "m.yaml");
  ASSERT_EQ(cases.size(), 4U);
  EXPECT_EQ(cases[1].name, "m[A=1,B=None]");
  EXPECT_EQ(cases[2].source(), "import torch\nA = [2, 3]\nB = True\nx = A\n");
}

TEST(CaseFile, IncludesComeOnceAndKeepTheirLines) {
  const TemporaryFolder folder;
  const std::string shared = folder.write("shared.py", "class Box:\n    pass");
  folder.write("middle.yaml", "include: shared.py\nprogram: middle = 1");
  const Case read =
      load_cases(
          folder.write(
              "c.yaml",
              "include: [middle.yaml, shared.py]\nmatrix: {K: [Box]}\nprogram: |\n  x = K()\n"))
          .at(0);
  EXPECT_EQ(read.source(), "import torch\nclass Box:\n    pass\nmiddle = 1\nK = Box\nx = K()\n");
  EXPECT_EQ(to_string(read.locate(3)), shared + ":2");
  EXPECT_EQ(read.locate(6).line, 4);
}

TEST(CaseFile, NamesAnIncludeCycleAndAMissingInclude) {
  const TemporaryFolder folder;
  folder.write("b.yaml", "program: x\ninclude: [a.yaml]");
  EXPECT_THAT(error_loading(folder.write("a.yaml", "include: [b.yaml]\nprogram: x")),
              HasSubstr("b.yaml:2: include cycle"));
  EXPECT_THAT(error_loading(folder.write("c.yaml", "include: [gone.py]\nprogram: x")),
              HasSubstr("c.yaml:1: cannot include"));
}

TEST(CaseFile, BadInputNamesItsLine) {
  const std::pair<const char*, const char*> examples[] = {
      {"program: x\ntags: [a\n", "c.yaml:3: malformed YAML"},
      {"program: x\nexpcet: [x]", "c.yaml:2: unknown key `expcet`; did you mean `expect`?"},
      {"program: x\nprogram: y", "c.yaml:2: `program` is given twice"},
      {"name:\u00A0n\nprogram: x", "a no-break space follows a colon"},
      {"name: n", "c.yaml:1: a case needs a `program`"},
      {"", "c.yaml:1: empty"},
      {"- program", "c.yaml:1: a case must be a mapping"},
      {"program: x\nranks: 99", "c.yaml:2: `ranks` must be"},
      {"program: x\ntolerance: {rtol: -1}", "c.yaml:2: `rtol` must be a number"},
      {"program: x\nneeds: [torch~2]", "c.yaml:2: a need is"},
      {"program: x\nexpect:\n  - x == {1: 2}", "c.yaml:3: an `expect` line must be text"},
      {"program: x\nmatrix: {A: []}", "c.yaml:2: `A` has no values"},
      {"program: x\n---\nprogram: y", "c.yaml:3: a second YAML document"},
      {"format: 2\nprogram: x", "c.yaml:1: format 2 is newer"},
      {"program: x\ntags: &loop [*loop]", "nested more than 32 deep"}};
  for (const auto& [yaml, message] : examples) EXPECT_THAT(error_in(yaml), HasSubstr(message));
}

TEST(CaseFile, RefusesWhatIsPastItsLimits) {
  std::string bomb = "program: x\nmatrix:\n  A0: &a0 [" + std::string(1000, 'x') + "]\n";
  std::string matrix = "program: x\nmatrix:\n";
  for (int i = 1; i < 30; ++i) {
    const std::string alias = "*a" + std::to_string(i - 1);
    bomb += "  A" + std::to_string(i) + ": &a" + std::to_string(i) + " [" + alias + ", " + alias +
            "]\n";
    matrix += "  A" + std::to_string(i) + ": [0, 1]\n";
  }
  EXPECT_THAT(error_in(bomb), HasSubstr("aliases expand"));
  EXPECT_THAT(error_in(matrix), HasSubstr("over 1000 combinations"));
  EXPECT_THAT(error_in("tags: " + std::string(100, '[') + std::string(100, ']')),
              HasSubstr("nested"));
  const TemporaryFolder folder;
  EXPECT_THAT(error_loading(folder.write("big.py", std::string(kMostCaseBytes + 1, '#'))),
              HasSubstr("the limit is 1 MiB"));
}

TEST(VersionRange, CountsOnlyThePartsThatItNames) {
  const auto holds = [](const char* range, const char* version) {
    return VersionRange::parse(range).value().contains(version);
  };
  EXPECT_TRUE(holds("2.13", "2.13.1+cpu"));
  EXPECT_FALSE(holds("2.1", "2.13.0"));
  EXPECT_TRUE(holds(">=2.5, <2.10", "2.9.0a0"));
  EXPECT_FALSE(holds(">=2.5, <2.10", "2.10.0"));
  EXPECT_TRUE(holds("<=2.8", "2.8.1"));
  EXPECT_FALSE(holds(">2.8", "2.8.1"));
  EXPECT_FALSE(holds("!=2.8", "2.8.0"));
  EXPECT_FALSE(VersionRange::parse("=>2").has_value());
}

TEST(CaseFile, AnUnclosedQuoteIsAnErrorAtItsLine) {
  for (const char* rest :
       {"about: \"why\nraises: KeyError\n", "about: 'it''s\n", "about: &a \"why\nlink: there\"\n",
        "expect:\n- 'x\n- y'\n", "config:\n  a: \"1\n  b: 2\"\n"}) {
    EXPECT_THAT(error_in(std::string("program: x = 1\n") + rest),
                testing::ContainsRegex(":[23]: the quote that opens here is not closed"))
        << rest;
  }
  EXPECT_EQ(parse_cases("about: \"a \\\"\n  note: b\nc\"\nprogram: |\n  'x\n", "f")[0].about,
            "a \" note: b c");
}

TEST(Needs, ThatAreNearlyACommonNameAreMistakes) {
  for (const auto& [need, meant] : {std::pair("cdua", "cuda"),
                                    {"CUDA", "cuda"},
                                    {"distribted", "distributed"},
                                    {"trasformers", "transformers"},
                                    {"torchvison", "torchvision"}}) {
    EXPECT_THAT(mistake_in_need(need).value(), HasSubstr(std::string("mean `") + meant));
  }
  for (const char* need : {"cuda", "transformers", "numba", "cupy", "ours", "import cudf"})
    EXPECT_EQ(mistake_in_need(need), std::nullopt);
  const TargetInfo torch{.capabilities = {"cudf"}};
  EXPECT_EQ(unmet_need({.needs = {"import cudf"}}, torch, torch), std::nullopt);
}

TEST(Needs, AreHeldAgainstTheTarget) {
  const TargetInfo torch{
      .name = "torch", .version = "2.4.1", .python = "python3", .capabilities = {"numpy"}};
  EXPECT_EQ(unmet_need({.needs = {"cpu", "numpy", "torch<2.5"}}, torch, torch), std::nullopt);
  EXPECT_EQ(unmet_need({.needs = {"torch>=2.5"}}, torch, torch),
            "needs torch>=2.5, and this is 2.4.1");
  EXPECT_THAT(unmet_need({.needs = {"cuda"}}, torch, torch).value(), HasSubstr("needs cuda"));
}

}  // namespace
}  // namespace lockstep::core
