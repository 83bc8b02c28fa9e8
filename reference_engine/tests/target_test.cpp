#include "reference_engine/target.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "core/case_file.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/session.h"

namespace lockstep::reference {
namespace {

using core::Ending;

core::Observation observe(const core::Request& request) { return make_target()->run(request)[0]; }

TEST(ReferenceTarget, SampleProgramsComplete) {
  for (const auto& file : std::filesystem::directory_iterator("reference_engine/tests/programs")) {
    const core::Observation run = observe({.source = core::load_cases(file.path())[0].source()});
    EXPECT_EQ(run.ending, Ending::kCompleted)
        << file.path() << run.failure.line << run.failure.message;
  }
}

TEST(ReferenceTarget, ARefusalNamesItsLineAndConstruct) {
  const core::Observation run =
      observe({.source = "import torch\ndef f():\n  torch.ones(1).svd()\nf()"});
  EXPECT_EQ(run.ending, Ending::kUnsupported);
  EXPECT_EQ(run.failure.line, 3);
  EXPECT_EQ(run.failure.message, "Tensor.svd");
}

TEST(ReferenceTarget, AnInstanceShadowsALackingMethodButNotALackingProperty) {
  const std::string start = "import torch\nt = torch.ones(1)\n";
  EXPECT_EQ(observe({.source = start + "t.inner = 1\nassert t.inner == 1"}).ending,
            Ending::kCompleted);
  EXPECT_EQ(observe({.source = start + "t.imag = 1"}).ending, Ending::kUnsupported);
}

TEST(ReferenceTarget, AHugeTensorMeetsABudget) {
  for (const char* tensor : {"torch.ones(10**6, 10**6)", "torch.ones(1).expand(10**6, 10**6)"}) {
    const core::Observation run = observe({.source = std::string("import torch\nt = ") + tensor});
    EXPECT_EQ(run.ending, Ending::kUnsupported);
    EXPECT_THAT(run.failure.message, testing::HasSubstr("budget")) << tensor;
  }
}

TEST(ReferenceTarget, ARaiseIsFollowedByASnapshotAndTheExpectLines) {
  const core::Observation run =
      observe({.source = "a = 1\n{}[0]\na = 2", .expect = {"a == 1", "b"}});
  EXPECT_EQ(run.failure.type, "KeyError");
  EXPECT_THAT(run.failure.bases, testing::Contains("LookupError"));
  EXPECT_EQ(run.snapshots.back().line, 2);
  EXPECT_TRUE(run.expects[0].holds);
  EXPECT_THAT(run.expects[1].detail, testing::StartsWith("raises NameError"));
}

TEST(ReferenceTarget, ThePathTellsWhetherWideningChangedABranch) {
  const auto paths_agree = [](const std::string& test) {
    const std::string source = "import torch\nif " + test + ":\n  a = 1";
    return observe({.source = source, .trace_path = true}).path ==
           observe({.source = source, .widen = true, .trace_path = true}).path;
  };
  EXPECT_TRUE(paths_agree("torch.ones(1) + 1 > 1"));
  EXPECT_FALSE(paths_agree("torch.ones(1) + 1e-10 > 1"));
}

TEST(Session, RunsStatementByStatementAndOutlivesAnError) {
  const auto code = compile("import torch\nt = torch.ones(2, 3).t()");
  for (int i = 0; i < 2; ++i) {
    Session session;
    session.execute(code);
    EXPECT_THROW(session.execute("t.view(6)"), language::Raised);
    EXPECT_THAT(tensor_of(session.variable("t")).strides(), testing::ElementsAre(1, 3));
    EXPECT_EQ(session.evaluate("t.sum().item()").as_float(), 6);
  }
}

}  // namespace
}  // namespace lockstep::reference
