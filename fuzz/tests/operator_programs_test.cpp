#include "fuzz/operator_programs.h"

#include <gmock/gmock.h>

#include "fuzz/reducer/reduce.h"

namespace lockstep::fuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string kHelper = R"(def filled(shape, values, dtype):
    count = torch.Size(shape).numel()
    cycle = torch.tensor(values, dtype=dtype, device=DEVICE)
    return cycle.repeat(count // len(values) + 1)[:count].view(shape).clone()
)";

const core::Case kProgram = {.program = {"import torch\n\n" + kHelper + R"(
layer1 = torch.nn.Softplus(beta=2).to(DEVICE, torch.float64).eval()

@torch.compile(dynamic=True)
def operation(x1, x2, x3):
    y1 = torch.special.xlog1py(x1, x2)
    y2 = layer1(x3)
    y3 = y2.erfinv_()
    return y1, y3

x1 = filled((3, 67, 5), [0.5, -2.25, 7.5, torch.nan, 4.0, 0.125, 9.0], torch.float64)
x2 = filled((3, 67, 5), [1.5, 2.5, 3.5], torch.float64).mT.contiguous().mT
x3 = filled((4,), [0.25, 0.75], torch.float64)
results = operation(x1, x2, x3)
)"}};

bool has(const core::Case& candidate, std::string_view part) {
  return candidate.source().find(part) != std::string::npos;
}

TEST(OperatorPrograms, TheirFeaturesNameOperatorsAndLayersButNoHelper) {
  EXPECT_THAT(features_of(kProgram.source()),
              ElementsAre("control.dynamic", "layer.Softplus", "operator.erfinv",
                          "operator.special_xlog1py"));
}

TEST(OperatorPrograms, ShrinkToTheOneValueThatMatters) {
  const Reduction reduced = reduce(kProgram, [](const core::Case& candidate) {
    return has(candidate, "xlog1py(x1") && has(candidate, "operation(x1") &&
           has(candidate, "torch.nan") && has(candidate, "float64");
  });
  EXPECT_THAT(reduced.test_case.source(),
              HasSubstr("x1 = torch.tensor([torch.nan], dtype=torch.float64, device=DEVICE)"));
  EXPECT_THAT(reduced.test_case.source(), Not(HasSubstr("filled")));
}

TEST(OperatorPrograms, KeepALengthThatMattersAndTheHelperWhole) {
  const Reduction reduced = reduce(kProgram, [](const core::Case& candidate) {
    return has(candidate, "def filled") && has(candidate, "operation(x1") &&
           has(candidate, "x1 = filled((") && has(candidate, "67") && has(candidate, "0.5, -2.25");
  });
  EXPECT_THAT(reduced.test_case.source(), HasSubstr(kHelper));
  EXPECT_THAT(reduced.test_case.source(), HasSubstr("x1 = filled((67,), "));
}

}  // namespace
}  // namespace lockstep::fuzz
