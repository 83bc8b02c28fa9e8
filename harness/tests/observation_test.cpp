// Every facet and every way of being reachable, on real PyTorch objects. Each program runs eagerly
// twice, and the word WRONG in it is False on the baseline and True on the target.

#include <gmock/gmock.h>

#include <cstdlib>

#include "core/judge.h"
#include "harness/reproduce/repro.h"
#include "harness/torch/torch_target.h"

namespace lockstep::harness {
namespace {

using core::Facet;
using core::Verdict;

core::Target& pytorch() {
  const char* python = std::getenv("LOCKSTEP_PYTHON");
  static const auto target =
      start_torch({.python = python != nullptr ? python : "python3", .preload_distributed = true});
  return *target;
}

class Side final : public core::Target {
 public:
  explicit Side(bool is_wrong) : is_wrong_(is_wrong) {}
  [[nodiscard]] const core::TargetInfo& info() const override { return pytorch().info(); }

  std::vector<core::Observation> run(const core::Request& given) override {
    core::Request request = given;
    for (std::size_t at = 0; (at = request.source.find("WRONG", at)) != std::string::npos;) {
      request.source.replace(at, 5, is_wrong_ ? "True" : "False");
    }
    return pytorch().run(request);
  }

 private:
  bool is_wrong_;
};

core::Case case_of(const std::string& program) {
  return {.name = "c", .program = {"import torch\nfrom torch import nn\n" + program + "\n"}};
}

core::Result judged(const core::Case& test_case, const core::JudgeOptions& options = {}) {
  Side baseline(false);
  Side target(true);
  return core::judge(test_case, baseline, target, options);
}

struct Example {
  Facet facet;
  std::string path;
  std::string program;
};

/// The example diverges as it should, and its script passes on the one side and fails on the other.
void check(const Example& example) {
  SCOPED_TRACE(example.program);
  const core::Case test_case = case_of(example.program);
  const core::Result result = judged(test_case);
  ASSERT_EQ(result.verdict, Verdict::kDiverges) << result.reason;
  EXPECT_EQ(core::name_of(result.divergences[0].facet), core::name_of(example.facet));
  EXPECT_EQ(result.divergences[0].path, example.path);
  const core::Request script{.source = repro_script(test_case, result),
                             .watch = core::Watch::end_only()};
  const core::Observation right = Side(false).run(script)[0];
  EXPECT_EQ(right.ending, core::Ending::kCompleted) << script.source << right.failure.message;
  EXPECT_NE(Side(true).run(script)[0].ending, core::Ending::kCompleted) << script.source;
}

const std::string kWrapper = R"(class Box(torch.Tensor):
    def __new__(cls, inner, meta=0):
        return torch.Tensor._make_wrapper_subclass(cls, inner.shape)
    def __init__(self, inner, meta=0):
        self.inner, self.meta = inner, meta
    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        raise AssertionError("the observer ran the program's code")
)";

TEST(Facets, EachIsSeen) {
  const Example examples[] = {
      {Facet::kError, "", "x = 1 / (not WRONG)"},
      {Facet::kCrash, "", "import ctypes\nWRONG and ctypes.string_at(0)"},
      {Facet::kType, "x", "x = 1.0 if WRONG else 1"},
      {Facet::kType, "x",
       "x = nn.Parameter(torch.ones(2)) if WRONG else torch.ones(2, requires_grad=True)"},
      {Facet::kType, "x", kWrapper + "x = Box(torch.ones(2))\nx._is_param = WRONG"},
      {Facet::kIdentity, "y", "x = []\ny = x if WRONG else []"},
      {Facet::kIdentity, "x[0]", "x = [torch.ones(2)]\nx[0] = x[0].clone() if WRONG else x[0]"},
      {Facet::kAlias, "y", "x = torch.ones(2)\ny = x.clone() if WRONG else x[:]"},
      {Facet::kAlias, "y", "x = torch.ones(4)\ny = x[2:] if WRONG else x[:2]"},
      {Facet::kValue, "x", "x = torch.tensor([float('nan'), 1 + WRONG])"},
      {Facet::kValue, "x", "x = torch.arange(40).reshape(5, 8).t() * (1 + WRONG)"},
      {Facet::kValue, "x", "x = torch.tensor([1 + WRONG], dtype=torch.bfloat16)"},
      {Facet::kValue, "x", "x = torch.tensor(1j * WRONG)"},
      {Facet::kValue, "x", "x = torch.tensor([WRONG])"},
      {Facet::kValue, "x", "x = 'a\"b' * (1 + WRONG)"},
      {Facet::kValue, "x", "x = 0.5 + WRONG"},
      {Facet::kValue, "x.meta", kWrapper + "x = Box(torch.ones(2), int(WRONG))"},
      {Facet::kDtype, "x", "x = torch.ones(2, dtype=torch.float64 if WRONG else torch.float32)"},
      {Facet::kShape, "x", "x = torch.ones(2 + WRONG)"},
      {Facet::kStride, "x", "x = torch.ones(2, 2).t().clone() if WRONG else torch.ones(2, 2)"},
      {Facet::kAutograd, "x", "x = torch.ones(2, requires_grad=WRONG)"},
      {Facet::kAutograd, "x",
       "x = torch.ones(2, requires_grad=True)\nx = x * 1 if WRONG else "
       "x.detach().requires_grad_()"},
      {Facet::kAutograd, "x.grad", "x = torch.ones(2)\nx.grad = torch.zeros(2) if WRONG else None"},
      {Facet::kAutograd, "v.grad_fn",
       "w = torch.ones(2, requires_grad=True) * 1\nwith torch.no_grad():\n    v = w[:]\nWRONG and "
       "w.mul_(1)"},
      {Facet::kState, "x", "x = [0] * (1 + WRONG)"},
      {Facet::kState, "x", "x = dict(b=1, a=1) if WRONG else dict(a=1, b=1)"},
      {Facet::kState, "x", "x = {1, 2 + WRONG}"},
      {Facet::kState, "y", "if WRONG:\n    y = 1"},
      {Facet::kState, "m.note", "m = nn.ReLU()\nif not WRONG:\n    m.note = 1"},
      {Facet::kState, "m.t",
       "m = nn.ReLU()\n(m.register_buffer if WRONG else m.__setattr__)('t', torch.ones(1))"},
      {Facet::kState, "m._parameters",
       "m = nn.Linear(1, 1)\nif WRONG:\n    m.weight = m._parameters.pop('weight')"},
      {Facet::kState, "m._forward_hooks",
       "m = nn.ReLU()\nWRONG and m.register_forward_hook(print)"},
      {Facet::kState, "x._backward_hooks",
       "x = torch.ones(1, requires_grad=True)\nWRONG and x.register_hook(print)"},
      {Facet::kState, "torch.is_grad_enabled()", "torch.set_grad_enabled(not WRONG)"},
      {Facet::kState, "(torch.is_autocast_cpu_enabled() or torch.is_autocast_enabled())",
       "torch.autocast('cpu', enabled=WRONG).__enter__()"},
  };
  for (const Example& example : examples) check(example);
}

TEST(Facets, TimeoutExpectAndPlacementAreSeen) {
  EXPECT_EQ(judged(case_of("while WRONG: pass"), {.timeout_seconds = 3, .confirm = false})
                .divergences.at(0)
                .facet,
            Facet::kTimeout);

  core::Case hidden = case_of("_x = 1 + WRONG");
  hidden.expect = {{"_x == 1"}};
  EXPECT_EQ(judged(hidden).divergences.at(0).target, "_x is 2");

  core::Case spread =
      case_of(R"(from torch.distributed._tensor import DTensor, Shard, init_device_mesh
x = DTensor.from_local(torch.ones(2, 2), init_device_mesh("cpu", (1,)), [Shard(int(WRONG))]))");
  spread.ranks = 1;
  EXPECT_EQ(judged(spread).divergences.at(0).target, "[Shard(1)] on mesh [0]");
}

TEST(Scripts, RanksOnCudaTakeAGpuEachIfThereAreEnough) {
  const core::Case spread{.ranks = 2, .program = {"x = 1\n"}};
  EXPECT_THAT(repro_script(spread, {.target = {.name = "torch", .device = "cuda"}}),
              testing::HasSubstr("own_gpus = torch.cuda.device_count() >= 2\n"));
  EXPECT_THAT(repro_script(spread, {.target = {.name = "torch", .device = "cpu"}}),
              testing::Not(testing::HasSubstr("nccl")));
}

TEST(Reachability, EveryWayLeadsToTheWrongValue) {
  const std::pair<std::string, std::string> ways[] = {
      {"x[0][0]", "x = [(_v,)]"},
      {"x['k']", "x = {'k': _v}"},
      {"list(x.values())[0]", "x = {object(): _v}"},
      {"list(x)[0]", "x = {_v: 0}"},
      {"x[0]", "import collections\nx = collections.deque([_v])"},
      {"x[0]", "import collections\nx = collections.namedtuple('P', 'a')(_v)"},
      {"x.a", "import types\nx = types.SimpleNamespace(a=_v)"},
      {"x._private", "class C: pass\nx = C()\nx._private = _v"},
      {"x.a", "class C:\n    __slots__ = ('a', 'b')\nx = C()\nx.a = _v"},
      {"C.shared", "class C:\n    shared = _v"},
      {"x.__class__.shared", "class _C:\n    shared = _v\nx = _C()"},
      {"x.<closure>.kept", "x = (lambda kept: lambda: kept)(_v)"},
      {"f.__defaults__[0]", "def f(a=_v): pass"},
      {"f.note", "def f(): pass\nf.note = _v"},
      {"x.keywords['end']", "import functools\nx = functools.partial(print, end=_v)"},
      {"x.__self__.a", "class C:\n    def get(self): pass\n_c = C()\n_c.a = _v\nx = _c.get"},
      {"m[0].w", "m = nn.Sequential(nn.ReLU())\nm[0].w = nn.Parameter(_v)"},
      {"m.b", "m = nn.ReLU()\nm.register_buffer('b', _v)"},
      {"m._forward_pre_hooks[0].__defaults__[0]",
       "m = nn.ReLU()\nm.register_forward_pre_hook(lambda m, a, v=_v: None)"},
      {"x.grad", "x = torch.ones(1)\nx.grad = _v"},
      {"x.note", "x = torch.ones(1)\nx.note = _v"},
      {"x.inner.inner", kWrapper + "x = Box(Box(_v))"},
      {"list(o.state.values())[0]['m']",
       "_p = torch.ones(1)\no = torch.optim.SGD([_p], lr=1)\no.state[_p]['m'] = _v"},
      {"x", "x = _v.numpy()"},
      {"x", "x = _v.numpy()[0]"},
      {"x.loc", "x = torch.distributions.Normal(_v, 1)"},
  };
  for (const auto& [path, program] : ways)
    check({Facet::kValue, path, "_v = torch.tensor([1.0 + WRONG])\n" + program});
}

TEST(Comparison, ReportsAWrongValueBesideAWrongIdentity) {
  const core::Result result = judged(case_of("x = torch.ones(2)\ny = x if WRONG else x + 1"));
  ASSERT_EQ(result.divergences.size(), 2U);
  EXPECT_EQ(result.divergences[0].facet, Facet::kValue);
  EXPECT_EQ(result.divergences[1].facet, Facet::kIdentity);
}

TEST(Comparison, DoesNotCallATensorALeafWhenItsHistoryCannotBeRead) {
  const core::Result result = judged(case_of(R"(w = torch.ones(2, requires_grad=True) * 1
v, _ = w.unbind()
WRONG and w.mul_(1))"));
  ASSERT_EQ(result.divergences.size(), 1U);
  EXPECT_EQ(result.divergences[0].path, "v.grad_fn");
  EXPECT_EQ(result.divergences[0].target, "unreadable (RuntimeError)");
}

TEST(Comparison, NamesTheFirstStatementEvenInALongProgram) {
  std::string filler;
  for (int i = 0; i < 150; ++i) filler += "n = " + std::to_string(i) + "\n";
  EXPECT_EQ(judged(case_of(filler + "x = WRONG\n" + filler)).divergences.at(0).statement,
            "x = WRONG");
}

TEST(Comparison, ToleratesRoundingButNoMore) {
  const std::string data =
      "a = torch.nn.Linear(500, 8).weight.detach() * torch.randn(8, 500) * 1e4\n"
      "a = a - a.mean(1, keepdim=True)\n";
  const core::Result reordered =
      judged(case_of(data + "x = sum(a.flip(1).t() if WRONG else a.t())"));
  EXPECT_EQ(reordered.verdict, Verdict::kConforms);
  EXPECT_EQ(reordered.tolerated.at(0).rule, "rounding");
  EXPECT_EQ(judged(case_of(data + "x = sum(a.t()) + WRONG")).verdict, Verdict::kDiverges);
  // In float64 the baseline takes the branch that the target took, which excuses nothing.
  EXPECT_EQ(
      judged(case_of("t = torch.ones(1)\nx = t * 2 if WRONG or t + 1e-9 > 1 else t * 3")).verdict,
      Verdict::kDiverges);
}

TEST(Comparison, SetsUninitialisedMemoryAsideAndJudgesTheRest) {
  const std::string garbage = "x = torch.empty(5000, dtype=torch.int32) + WRONG\n";
  EXPECT_EQ(judged(case_of(garbage)).tolerated.at(0).rule, "noise");
  EXPECT_EQ(judged(case_of(garbage + "y = WRONG")).divergences.at(0).path, "y");
}

TEST(Observing, CopesWithOddObjects) {
  const core::Result result = judged(case_of(R"(import enum, re
loop = []
loop.append(loop)
deep = None
for _ in range(3000):
    deep = [deep]
odd = [2 ** 20000, "\ud800", enum.Enum("E", "a").a, re.compile("a"), object(), iter([1]), torch, {object()}]
tensors = [torch.eye(2).to_sparse(), torch.ones(2, device="meta"), torch.ones(0), torch.tensor(1j).conj()]
freed = torch.ones(4)
freed.untyped_storage().resize_(0)
a, b = torch.ones(1), torch.zeros(1)
torch.utils.swap_tensors(a, b))"));
  EXPECT_EQ(result.verdict, Verdict::kConforms) << result.reason;
}

TEST(Observing, TakesTenMillionElements) {
  const core::Result result =
      judged(case_of("x = torch.zeros(10_000_000, dtype=torch.int32)\nx[-1] = WRONG"));
  EXPECT_THAT(result.divergences.at(0).message, testing::StartsWith("x[9999999] is 0"));
}

TEST(Observing, ALibrarysTensorsAreNumbersUnlessTheProgramHoldsThemToo) {
  const std::string held =
      "_t = torch.ones(2, 2).t() if WRONG else torch.ones(2, 2)\n"
      "x = torch.utils.data.TensorDataset(_t)\n";
  EXPECT_EQ(judged(case_of(held)).verdict, Verdict::kConforms);
  EXPECT_EQ(judged(case_of(held + "y = _t")).divergences.at(0).facet, Facet::kStride);
  EXPECT_EQ(judged(case_of(held + "_t[0, 1] += WRONG")).divergences.at(0).path, "x.tensors[0]");
}

TEST(Observing, HashesAVocabularyAndStillSeesOneWrongWord) {
  const core::Result result =
      judged(case_of("words = {str(i): i for i in range(20000)}\nwords['777'] += WRONG"));
  EXPECT_EQ(result.divergences.at(0).path, "words");
}

TEST(Observing, FetchesALargeTensorToFindItsOneWrongElement) {
  const core::Result result = judged(
      case_of("import numpy\nimage = numpy.ones((4, 1080, 1920))\nimage[3, 1079, 1918] += WRONG"));
  EXPECT_THAT(result.divergences.at(0).message, testing::StartsWith("image[3, 1079, 1918] is 1.0"));
}

}  // namespace
}  // namespace lockstep::harness
