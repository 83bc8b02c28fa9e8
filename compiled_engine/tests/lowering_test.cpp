// The contract of `__tensor_flatten__` and `__tensor_unflatten__`.

#include "compiled_engine/tests/explained.h"

namespace lockstep::compiled {
namespace {

using testing::HasSubstr;

/// It keeps the contract. Each test derives a class that does not.
const std::string kGood = R"(import torch
from torch.utils._pytree import tree_map_only
class Good(torch.Tensor):
    def __new__(cls, body, scale=None, unit="m", size=None, stride=None):
        return torch.Tensor._make_wrapper_subclass(cls, size or body.shape, stride)
    def __init__(self, body, scale=None, unit="m", size=None, stride=None):
        self.body, self.scale, self.unit = body, scale, unit
    def __tensor_flatten__(self):
        return ["body"] if self.scale is None else ["body", "scale"], self.unit
    @classmethod
    def __tensor_unflatten__(cls, parts, unit, size, stride):
        return cls(parts["body"], parts.get("scale"), unit, size, stride)
    @classmethod
    def __torch_dispatch__(cls, func, types, args, kwargs=None):
        body = func(*tree_map_only(cls, lambda t: t.body, args))
        return cls(body, args[0].scale, args[0].unit, args[0].shape)
x = torch.ones(2, 2)
negate = torch.compile(lambda t: t.neg())
)";

std::string complaint(const std::string& members, const std::string& use) {
  const std::string program = kGood + "class Bad(Good):\n    " + members + "\n" + use + "\n";
  EXPECT_EQ(reference::make_target()->run({.source = program})[0].ending, core::Ending::kCompleted);
  const core::Failure failure = make_target()->run({.source = program})[0].failure;
  EXPECT_EQ(failure.type, "SubclassContractError");
  return failure.message;
}

const std::string kForgetsUnit = "def __tensor_flatten__(self): return ['body'], 'm'";

std::string unflattening(const std::string& result) {
  return "@staticmethod\n    def __tensor_unflatten__(parts, unit, size, stride): return " + result;
}

TEST(Lowering, MetadataThatIsLeftOutIsNamed) {
  const std::string message = complaint(kForgetsUnit, "negate(Bad(x, None, 'km'))");
  EXPECT_EQ(message,
            "Bad.unit is 'km', but 'm' after __tensor_flatten__ and __tensor_unflatten__: the "
            "metadata leaves it out");
  for (const char* use : {"torch.compile(lambda t: Bad(t, None, 'km'))(x)",
                          "negate(Bad(x))\nnegate(Bad(x, None, 'km'))",
                          "negate(Good(x, Good(x, Bad(x, None, 'km'))))",
                          "try: negate(Bad(x, None, 'km'))\nexcept Exception: pass"}) {
    EXPECT_EQ(complaint(kForgetsUnit, use), message) << use;
  }
}

TEST(Lowering, AnInnerTensorThatIsNotListedIsNamed) {
  const std::string expected = "Bad.scale is an inner tensor that __tensor_flatten__ does not list";
  EXPECT_EQ(complaint(kForgetsUnit, "negate(Bad(x, x * 2))"), expected);
  EXPECT_EQ(complaint("def __tensor_flatten__(self): return ['body'], self.scale\n    " +
                          unflattening("Bad(parts['body'], unit)"),
                      "negate(Bad(x, x * 2))"),
            expected);
}

TEST(Lowering, IgnoredSizesAndStridesAreNamed) {
  const std::string ignores = unflattening("Bad(parts['body'])");
  EXPECT_THAT(complaint(ignores, "negate(Bad(x, size=(4,)))"), HasSubstr("Bad.shape is [4], but"));
  EXPECT_THAT(complaint(ignores, "negate(Bad(x, stride=(1, 2)))"),
              HasSubstr("Bad.stride() is [1, 2], but"));
}

TEST(Lowering, APartThatTheProgramResizesIsNoBreachAndHidesNone) {
  const std::string mirror = R"(def __new__(cls, body, scale=None, unit="m"):
        return Good.__new__(cls, body)
    @classmethod
    def __torch_dispatch__(cls, func, types, args, kwargs=None): return func(args[0].body)
    )";
  const std::string use = "\nt = Bad(x, None, 'km')\nx.unsqueeze_(0)\nout = negate(t)";
  explained(kGood + "class Bad(Good):\n    " + mirror +
            unflattening("Bad(parts['body'], None, unit)") + use);
  EXPECT_THAT(complaint(mirror + unflattening("Bad(parts['body'])"), use), HasSubstr("Bad.unit"));
}

TEST(Lowering, OtherBreachesAreNamed) {
  const std::string use = "negate(Bad(x, x * 2))";
  EXPECT_THAT(complaint(unflattening("Bad(parts['scale'], parts['body'])"), use),
              HasSubstr("Bad.body comes back from __tensor_unflatten__ as another inner tensor"));
  EXPECT_THAT(complaint(unflattening("Good(parts['body'])"), use), HasSubstr("Bad.__class__"));
  EXPECT_THAT(complaint(unflattening("parts['gone']"), use),
              HasSubstr("Bad.__tensor_unflatten__ raises KeyError"));
  EXPECT_THAT(complaint("def __tensor_flatten__(self): return ['unit'], None", use),
              HasSubstr("Bad.unit is 'm', but __tensor_flatten__ lists it as a tensor"));
  EXPECT_THAT(complaint("def __tensor_flatten__(self): return ['body']", use),
              HasSubstr("Bad.__tensor_flatten__ must return"));
}

TEST(Lowering, AProgramsOwnAttributeIsKeptAndHidesNoBreach) {
  const std::string tagging = R"(
@torch.compile
def tag(t):
    out = t.neg()
    out.note, out.source = "kept", t
    return out, t, t.body
)";
  explained(kGood + tagging + "first = Good(x)\nfirst.extra = x * 3\nresults = tag(first)");
  EXPECT_THAT(complaint(kForgetsUnit, tagging + "tag(Bad(x, None, 'km'))"), HasSubstr("Bad.unit"));
}

TEST(Lowering, AnAttributeThatOnlySomeInstancesGetIsTheClasssOwn) {
  EXPECT_THAT(complaint(R"(def __init__(self, body, scale=None, unit="m", *rest):
        super().__init__(body, scale)
        if unit != "m": self.odd_unit = unit)",
                        "negate(Bad(x, None, 'km'))"),
              HasSubstr("Bad.odd_unit is 'km', but missing"));
}

TEST(Lowering, MetadataIsGuardedEvenIfNoOperatorReadsIt) {
  const std::string text = explained(kGood + R"(
size = torch.compile(lambda t: t.dim())
sizes = [size(Good(x, None, unit)) for unit in ("m", "km", "m")])");
  EXPECT_EQ(count_of("subclasses:", text), 2);
  EXPECT_THAT(text, HasSubstr("t is body = t.body, with metadata 'km'"));
}

TEST(Lowering, FlatteningLeavesNoTrace) {
  const std::string text = explained(kGood + R"(
calls = []
class Noisy(Good):
    def __tensor_flatten__(self):
        calls.append(torch.rand(1))
        self.flattened = True
        return super().__tensor_flatten__()
out = negate(Noisy(x))
later = torch.rand(1))");
  EXPECT_THAT(text, HasSubstr("(Noisy) is body = "));
  EXPECT_EQ(count_of("rand", text), 0);
}

TEST(Lowering, AWrapperIsNotFlattenedWhileItIsBeingBuilt) {
  const std::string slow = R"(def __init__(self, *args):
        if "km" in args[1:]: torch._dynamo.graph_break()
        super().__init__(*args)
)";
  const std::string use = "out = torch.compile(lambda t: Bad(t, None, 'km').dim())(x)";
  explained(kGood + "class Bad(Good):\n    " + slow + use);
  EXPECT_THAT(complaint(kForgetsUnit + "\n    " + slow, use), HasSubstr("Bad.unit"));
}

}  // namespace
}  // namespace lockstep::compiled
