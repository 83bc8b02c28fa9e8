#include "harness/targets/whole_tensors.h"

#include <fmt/core.h>

#include <algorithm>

#include "fuzz/syntax/undistribute.h"
#include "language/syntax/printer.h"

namespace lockstep::harness {
namespace {

using core::Ending;
using Runs = std::vector<core::Observation>;

constexpr std::string_view kGathered = "gathered_tensors";

constexpr std::string_view kGather = R"(import torch as _torch
def _gather(name, value):
    if isinstance(value, _torch.nn.Module):
        for key, member in [*value.named_parameters(), *value.named_buffers()]:
            _gather(name + "." + key, member)
    elif isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            _gather(name + "[" + str(index) + "]", item)
    elif isinstance(value, _torch.Tensor) and type(value.detach()).__name__ in ("Tensor", "DTensor"):
        data = value.detach()
        data = data.full_tensor() if type(data).__name__ == "DTensor" else data
        _gathered[name] = data.clone(memory_format=_torch.contiguous_format)
        if value.is_leaf:
            _gather(name + ".grad", value.grad)
_gathered = {}
)";

/// A redistribution returns its input's memory if nothing has to move, and else a copy. These are
/// what stands in for it, in each of those ways.
constexpr std::string_view kMarker = "_whole";
constexpr std::string_view kStandIn = R"(def _whole(tensor, is_leaf):
    moved = tensor.{}
    return moved.detach().requires_grad_(tensor.requires_grad) if is_leaf else moved
)";
constexpr std::string_view kCopy = "clone()";
constexpr std::string_view kAlias = "view_as(tensor)";

int count_lines(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

Runs unsupported(const core::Request& request, const std::string& why) {
  return Runs(std::max(request.ranks, 1),
              {.ending = Ending::kUnsupported, .failure = {.line = 1, .message = why}});
}

/// Leaves one variable, as of the program's last statement.
void keep_gathered(core::Observation& run, const language::Span& last) {
  for (core::Snapshot& snapshot : run.snapshots) {
    std::erase_if(snapshot.nodes[0].edges, [&](const core::Edge& variable) {
      return variable.key != kGathered || run.ending != Ending::kCompleted;
    });
    snapshot.statement = 0;
    snapshot.line = last.line;
    snapshot.end_line = last.last_line;
  }
}

bool exits_early(const core::Observation& run) {
  return run.ending == Ending::kCompleted && run.snapshots.back().nodes[0].edges.empty();
}

std::vector<std::string> gathered_bytes(const core::Observation& run) {
  std::vector<std::string> bytes;
  if (run.ending != Ending::kCompleted) return bytes;
  const std::vector<core::Node>& nodes = run.snapshots.back().nodes;
  for (const core::Edge& entry : nodes[nodes[0].edges.at(0).node].edges) {
    const std::optional<core::TensorFacts>& tensor = nodes[entry.node].tensor;
    bytes.push_back(tensor && tensor->data ? *tensor->data : "");  // a meta tensor has none
  }
  return bytes;
}

class Side final : public core::Target {
 public:
  Side(std::shared_ptr<core::Target> engine, WholeCheck side)
      : engine_(std::move(engine)), info_(engine_->info()), side_(side) {
    if (side == WholeCheck::kBaseline) info_.name = kWholeTensors;
  }

  [[nodiscard]] const core::TargetInfo& info() const override { return info_; }

  Runs run(const core::Request& given) override {
    std::optional<fuzz::Node> program = fuzz::try_parse(given.source);
    if (given.ranks == 0) return unsupported(given, "a case without `ranks` has no shards");
    if (!program || program->children.empty()) {
      return unsupported(given, "a program that cannot be rewritten for whole tensors");
    }
    if (const auto word = fuzz::undistribute(*program, kMarker)) {
      return unsupported(given, fmt::format("`{}` has no meaning for whole tensors", *word));
    }
    core::Request request = given;
    request.expect.clear();
    request.records_calls = false;  // those on shards and those on whole tensors are not alike
    request.watch = core::Watch::end_only();
    if (side_ == WholeCheck::kTarget) return run_spread(request, program->children.back().span);

    const core::Observation copying = run_whole(request, *program, kCopy);
    const core::Observation aliasing = run_whole(request, *program, kAlias);
    if (exits_early(copying) || exits_early(aliasing)) {
      return unsupported(given, "it exits before its tensors can be gathered");
    }
    if (gathered_bytes(copying) != gathered_bytes(aliasing)) {
      return unsupported(given, "its results depend on whether a redistribution copies");
    }
    return Runs(given.ranks, copying);
  }

 private:
  Runs run_spread(core::Request request, const language::Span& last) {
    request.source += "\n" + gathering_code(request.source);
    Runs runs = engine_->run(request);
    for (core::Observation& run : runs) {
      keep_gathered(run, last);
      run.failure.line = std::min(run.failure.line, last.line);
      run.failure.end_line = std::min(run.failure.end_line, last.last_line);
    }
    return runs;
  }

  core::Observation run_whole(core::Request request, const fuzz::Node& program,
                              std::string_view move) {
    std::string text = fmt::format(kStandIn, move);
    std::vector<int> last_lines;
    for (const fuzz::Node& statement : program.children) {
      text += language::print(statement);
      last_lines.push_back(count_lines(text));
    }
    request.source = text + gathering_code(request.source);
    request.ranks = 0;
    core::Observation run = std::move(engine_->run(request)[0]);
    keep_gathered(run, program.children.back().span);
    last_lines.pop_back();
    const auto failed = std::ranges::lower_bound(last_lines, run.failure.line) - last_lines.begin();
    run.failure.line = program[failed].span.line;
    run.failure.end_line = program[failed].span.last_line;
    return run;
  }

  std::shared_ptr<core::Target> engine_;
  core::TargetInfo info_;
  WholeCheck side_;
};

}  // namespace

std::shared_ptr<core::Target> make_whole_check(std::shared_ptr<core::Target> engine,
                                               WholeCheck side) {
  return std::make_shared<Side>(std::move(engine), side);
}

std::string gathering_code(const std::string& source) {
  fuzz::Node program = fuzz::try_parse(source).value_or(fuzz::Node());
  fuzz::undistribute(program);
  std::string code(kGather);
  for (const fuzz::Node& statement : program.children) {
    if (fuzz::is_definition(statement)) continue;
    for (const std::string& name : fuzz::bound_names(statement)) {
      if (name.starts_with('_')) continue;
      code += fmt::format("try:\n    _gather(\"{0}\", {0})\nexcept NameError:\n    pass\n", name);
    }
  }
  return code + fmt::format("{} = _gathered\n", kGathered);
}

}  // namespace lockstep::harness
