#include <gmock/gmock.h>

#include <filesystem>

#include "core/tests/temporary_folder.h"
#include "harness/suite/discovery.h"
#include "harness/suite/shard.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> names_in(const Suite& suite) {
  std::vector<std::string> names;
  for (const core::Case& test_case : suite.cases) names.push_back(test_case.name);
  return names;
}

TEST(Discovery, FindsCasesAndNotWhatTheyInclude) {
  const core::TemporaryFolder folder;
  folder.write("a.yaml", "include: [shared.py]\ntags: [hook]\nprogram: x = 1");
  folder.write("shared.py", "y = 1");
  folder.write("deep/b.py", "x = 1");
  folder.write("deep/m.yml", "matrix: {N: [1, 2]}\nprogram: x = N");
  folder.write("prelude/unused.py", "y = 1");
  folder.write("known-failures.yaml", "format: 1");
  const Suite suite = discover({folder.path(), folder.path() + "/a.yaml"});
  EXPECT_THAT(names_in(suite), ElementsAre("a", "b", "m[N=1]", "m[N=2]"));
  EXPECT_TRUE(suite.errors.empty());
  EXPECT_THAT(names_in(discover({folder.path()}, {.tags = {"hook"}})), ElementsAre("a"));
  EXPECT_THAT(names_in(discover({folder.path()}, {.globs = {"m"}})),
              ElementsAre("m[N=1]", "m[N=2]"));
  EXPECT_THAT(names_in(discover({folder.path()}, {.globs = {"m[N=2]", "?"}, .names = {"b"}})),
              ElementsAre("b"));
}

TEST(Discovery, ADuplicateNameCostsOnlyTheSecondCase) {
  const core::TemporaryFolder folder;
  folder.write("a.yaml", "program: x = 1");
  folder.write("b.yaml", "name: a\nprogram: x = 1");
  const Suite suite = discover({folder.path()});
  EXPECT_THAT(names_in(suite), ElementsAre("a"));
  EXPECT_THAT(suite.errors.at(0).message, HasSubstr("duplicate name `a`"));
}

TEST(Discovery, FollowsLinkedFoldersOnceAndTakesExtensionsInAnyCase) {
  const core::TemporaryFolder folder;
  folder.write("suite/real/a.YAML", "program: x = 1");
  folder.write("shared/b.PY", "x = 1");
  folder.write("beside.py", "x = 1");
  const std::string suite = folder.path() + "/suite";
  std::filesystem::create_directory_symlink("../shared", suite + "/shared");
  std::filesystem::create_directory_symlink("real", suite + "/alias");
  std::filesystem::create_directory_symlink("..", suite + "/up");
  std::filesystem::create_directory_symlink("../suite", folder.path() + "/shared/back");
  std::filesystem::create_symlink("loop", suite + "/loop");
  const Suite found = discover({suite});
  EXPECT_TRUE(found.errors.empty());
  EXPECT_THAT(files_of(found.cases), ElementsAre(suite + "/real/a.YAML", suite + "/shared/b.PY"));
}

TEST(Discovery, NamesakesGetTheFewestFoldersThatTellThemApart) {
  const core::TemporaryFolder folder;
  for (const char* file :
       {"a/other.py", "a/src/train.py", "b/src/train.py", "c/d/train.py", "train.py"})
    folder.write(file, "x = 1");
  EXPECT_THAT(names_in(discover({folder.path()})),
              ElementsAre("other", "a/src/train", "b/src/train", "d/train", "train"));
  EXPECT_THAT(
      names_in(discover({folder.path() + "/b", folder.path() + "/a"}, {.globs = {"train"}})),
      ElementsAre("b/src/train", "a/src/train"));
  EXPECT_THAT(names_in(discover({folder.path()}, {.names = {"train"}})), ElementsAre("train"));
}

TEST(Shard, PartsCoverEachItemOnce) {
  for (std::uint64_t item = 0; item < 20; ++item) {
    int owners = 0;
    for (const char* part : {"1/3", "2/3", "3/3"}) owners += Shard::parse(part).owns(item) ? 1 : 0;
    EXPECT_EQ(owners, 1);
  }
  for (const char* bad : {"4/3", "1/0", "1", "1/2x"})
    EXPECT_THROW(Shard::parse(bad), core::InputError);
}

TEST(Targets, HaveTheirDefaultBaselines) {
  const auto baseline = [](const std::string& target, const std::string& device) {
    const TargetSpec spec = plan_pairs({.targets = {target}, .device = device}).at(0).baseline;
    return spec.name + " on " + spec.device;
  };
  EXPECT_EQ(baseline("compiled", "cuda"), "reference on cuda");
  EXPECT_EQ(baseline("reference", "cpu"), "torch on cpu");
  EXPECT_EQ(baseline("torch", "cuda"), "torch on cpu");
  EXPECT_EQ(baseline("torch:inductor", "cuda"), "torch on cuda");
  EXPECT_EQ(baseline("torch:openxla", "xla"), "torch on cpu");
  EXPECT_EQ(plan_pairs({.targets = {"compiled", "torch:eager"}, .pythons = {"a", "b"}}).size(), 3U);
  EXPECT_THROW(plan_pairs({.targets = {"inductor"}}), core::InputError);
}

}  // namespace
}  // namespace lockstep::harness
