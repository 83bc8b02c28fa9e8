// Holds DTensor's sharding rules against PyTorch on gloo. Ranks are slow to start, so all the
// probes that the reference does not refuse run as one program.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <sstream>

#include "compiled_engine/engine.h"
#include "core/files.h"
#include "core/judge.h"
#include "harness/torch/torch_target.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/target.h"

namespace lockstep::reference {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* kPrelude = R"(
import torch
import torch.nn.functional as F
from torch.distributed.tensor import DTensor, Partial, Replicate, Shard
from torch.distributed.tensor import distribute_tensor, init_device_mesh
R, S0, S1, SUM, AVG = Replicate(), Shard(0), Shard(1), Partial(), Partial('avg')
def _grid(size, start):
    return (torch.arange(size * size).reshape(size, size) * 3 + start) % 7 / 8 + 0.125
def _spread(size, placements, start):
    if any(each.is_partial() for each in placements) and len(placements) == 1:
        local = _grid(size, start + torch.distributed.get_rank()) / 2
        return DTensor.from_local(local, mesh, placements)
    return distribute_tensor(_grid(size, start), mesh, placements)
def _probe(function, size, left, right, differentiates):
    a = _spread(size, left, 0).requires_grad_(differentiates)
    b = _spread(size, right, 2).requires_grad_(differentiates)
    try:
        result = torch.compile(function)(a, b)
        if differentiates and getattr(result, 'requires_grad', False):
            whole = result.full_tensor() if isinstance(result, DTensor) else result
            (whole * whole).sum().backward()
    except RuntimeError:
        return 'raises'
    return result, a, b
)";

Texts listed_expressions() {
  std::istringstream lines(core::read_text("reference_engine/tests/dtensor_probes.txt", 1 << 16));
  Texts expressions;
  for (std::string line; std::getline(lines, line);) expressions.push_back(line);
  return expressions;
}

/// A call of each pointwise operator in the table.
Texts pointwise_expressions(Effect effect) {
  Texts expressions;
  for (const Operator& op : all_operators()) {
    if (!op.pointwise || op.effect != effect) continue;
    std::string arguments;
    for (const Parameter& parameter : op.schema.parameters) {
      if (parameter.fallback) break;
      const bool is_tensor = parameter.type <= ParameterType::kOperand;
      arguments += !is_tensor ? "0.5, " : arguments.empty() ? "a, " : "b, ";
    }
    expressions.push_back(fmt::format("torch.ops.aten.{}({})", op.name, arguments));
  }
  return expressions;
}

class Sweep {
 public:
  Sweep(std::string mesh, int ranks) : mesh_(std::move(mesh)), ranks_(ranks) {}

  /// With its backward pass, unless the reference refuses that.
  void add(const std::string& expression, int size, const std::string& left,
           const std::string& right) {
    for (const char* differentiates : {"True", "False"}) {
      const std::string entry = fmt::format(
          "\"{0}\": _probe(lambda a, b: {0}, {1}),\n",
          fmt::format("{}, {}, [{}], [{}]", expression, size, left, right), differentiates);
      const core::Request request{
          .source = program(entry), .ranks = ranks_, .watch = core::Watch::end_only()};
      const std::vector<core::Observation> runs = make_target()->run(request);
      if (std::ranges::count(runs, core::Ending::kUnsupported, &core::Observation::ending) == 0) {
        entries_.push_back(entry);
        return;
      }
    }
  }

  void expect_conformance(std::size_t least) const {
    EXPECT_GE(entries_.size(), least);
    GTEST_LOG_(INFO) << entries_.size() << " probes";
    std::string all;
    for (const std::string& entry : entries_) all += entry;
    const core::Case test_case{.name = "probes", .ranks = ranks_, .program = {program(all)}};
    const auto torch = harness::start_torch({.python = std::getenv("LOCKSTEP_PYTHON")});
    core::JudgeOptions options{.strict = true, .confirm = false};
    options.timeout_seconds = 600;
    expect_conforms(core::judge(test_case, *make_target(), *compiled::make_target(), options));
    options.strict = false;
    expect_conforms(core::judge(test_case, *torch, *make_target(), options));
  }

 private:
  static void expect_conforms(const core::Result& result) {
    std::string text = result.reason;
    for (const core::Divergence& found : result.divergences) {
      text += "\n" + found.path + ": " + found.baseline + " against " + found.target;
    }
    EXPECT_EQ(result.verdict, core::Verdict::kConforms) << text;
  }

  [[nodiscard]] std::string program(const std::string& entries) const {
    return fmt::format("{}mesh = init_device_mesh(DEVICE, {})\nresults = {{{}}}\n", kPrelude, mesh_,
                       entries);
  }

  std::string mesh_;
  int ranks_;
  Texts entries_;
};

const Texts& placements() {
  static const Texts kNames{"R", "S0", "S1", "SUM", "AVG"};
  return kNames;
}

TEST(DTensorAgainstTorch, OnALine) {
  Sweep sweep("(2,)", 2);
  int turn = 0;
  for (const std::string& expression : listed_expressions()) {
    const bool is_binary = expression.find(" b") != std::string::npos;
    for (const std::string& left : placements()) {
      for (const std::string& right : is_binary ? placements() : Texts{"R"}) {
        sweep.add(expression, 3 + turn++ % 2, left, right);
      }
    }
  }
  for (const std::string& expression : pointwise_expressions(Effect::kFresh)) {
    sweep.add(expression, 4, "SUM", "S1");
  }
  for (const std::string& expression : pointwise_expressions(Effect::kInPlace)) {
    sweep.add("(lambda a: " + expression + ")(a * 1)", 4, "S0", "R");
  }
  sweep.expect_conformance(500);
}

/// A shard on one rank is the whole, and some rules then take it for a replica.
TEST(DTensorAgainstTorch, OnOneRank) {
  Sweep sweep("(1,)", 1);
  for (const std::string& expression : listed_expressions()) sweep.add(expression, 3, "S0", "R");
  sweep.expect_conformance(40);
}

TEST(DTensorAgainstTorch, OnASquare) {
  Sweep sweep("(2, 2)", 4);
  std::mt19937 random(1);  // NOLINT(cert-*): the test is seeded.
  const auto draw = [&] {
    const std::string& outer = placements()[random() % 4];
    return outer + ", " + placements()[random() % 4];
  };
  for (const std::string& expression : listed_expressions()) {
    const int size = random() % 4 == 0 ? 5 : 4;
    const std::string left = draw();
    sweep.add(expression, size, left, draw());
  }
  sweep.expect_conformance(40);
}

}  // namespace
}  // namespace lockstep::reference
