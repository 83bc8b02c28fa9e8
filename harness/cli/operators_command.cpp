#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "core/files.h"
#include "core/outputs.h"
#include "harness/cli/command.h"
#include "harness/scoreboard/join.h"
#include "harness/scoreboard/survey.h"
#include "harness/system/exit_status.h"
#include "harness/system/interrupt.h"
#include "reports/escape.h"
#include "reports/html.h"
#include "reports/json.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

using reports::Outcome;

constexpr int kMostSamples = 20;

class OperatorsCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "operators",
        "Score compilers on each of PyTorch's operators, in each dtype; the same command resumes",
        {"lockstep operators --target torch:aot_eager --target torch:inductor --html board/",
         "lockstep operators --target torch:inductor --dtype float32 --shard 1/2 --json one.json",
         "lockstep operators --join one.json --join two.json --html board/"},
        {{"--json", &json_, "FILE", "Write the board here (default: scoreboard.json in --html)"},
         {"--html", &html_, "DIR",
          "Write the matrix here, with a page and a case for each bad cell"},
         {"--operator", &settings_.operators, "GLOB", "Only these, like `fft_*`; repeatable"},
         {"--dtype", &settings_.dtypes, "GLOB", "Only these, like `float32`; repeatable"},
         {"--samples", &board_.samples, "N", "Calls for each cell (default: 4)"},
         {"--seed", &board_.seed, "N", "For the calls (default: 0)"},
         {"--shard", &shard_, "I/N", "Score the I-th of every N cells, counting from 1"},
         {"--join", &joined_, "FILE",
          "Run nothing, and join these boards: shards, dtypes, compilers or releases; "
          "repeatable"}}};
    usage.add_target_options(settings_.targets);
    return usage;
  }

  int run() override {
    if (board_.samples < 1 || board_.samples > kMostSamples)
      throw core::InputError({}, fmt::format("--samples takes 1 to {}", kMostSamples));
    if (!joined_.empty() && !settings_.targets.targets.empty())
      throw core::InputError({}, "--join runs nothing, so it takes no --target");
    settings_.shard = Shard::parse(shard_);
    board_.strict = settings_.targets.judge.strict;
    if (json_.empty() && !html_.empty()) json_ = std::filesystem::path(html_) / "scoreboard.json";
    std::vector<core::Output> outputs;
    if (!html_.empty()) outputs = reports::html_outputs(html_);
    if (!json_.empty()) outputs.push_back(json_output());
    core::check_outputs(outputs, joined_);
    return joined_.empty() ? measure() : join_boards();
  }

 private:
  [[nodiscard]] core::Output json_output() const {
    return {json_, core::Output::Kind::kScoreboard, is_finished_ ? "" : std::string(kUnfinished)};
  }

  int measure() {
    // A finished board is made anew, since a compiler may have changed under the same version.
    if (!json_.empty() && json_output().earlier_maker() == kUnfinished) {
      reports::Scoreboard earlier = reports::read_scoreboard(json_);
      check_alike(board_, earlier, json_);
      board_ = std::move(earlier);
    }
    try {
      survey(settings_, board_, terminal_, [&] { save(); });
    } catch (const core::Interrupted&) {  // while a target started
      publish();
      return kExitInterrupted;
    } catch (const core::TargetError&) {
      publish();
      throw;
    }
    is_finished_ = !is_interrupted();
    publish();
    return is_finished_ ? status() : kExitInterrupted;
  }

  int join_boards() {
    board_ = reports::read_scoreboard(joined_[0]);
    for (const std::string& file : std::span(joined_).subspan(1)) {
      reports::Scoreboard other = reports::read_scoreboard(file);
      check_alike(board_, other, file);
      join(board_, std::move(other));
    }
    is_finished_ = true;
    publish();
    bool is_whole = true;
    for (const reports::Column& column : board_.columns) {
      const std::string missing = missing_shards(column.shards);
      if (missing.empty() && column.is_complete) continue;
      is_whole = false;
      print_error(reports::label_of(column.target) +
                  (missing.empty() ? " was cut short" : " lacks the shards " + missing));
    }
    return is_whole ? status() : kExitBadInput;
  }

  void save() {
    std::ranges::stable_sort(board_.cells, {}, [](const reports::Cell& cell) {
      return std::tie(cell.op, cell.dtype, cell.target);
    });
    if (!json_.empty()) json_output().write(reports::to_json(board_));
  }

  void publish() {
    terminal_.set_status("");
    if (board_.cells.empty()) return;  // which leaves an earlier board as it is
    save();
    std::string text = "\n";
    for (const reports::Column& column : board_.columns) {
      text += reports::label_of(column.target) + ":";
      for (const Outcome outcome : reports::kOutcomes)
        text += fmt::format(" {} {},", board_.count(column, outcome), name_of(outcome));
      text.back() = '\n';
    }
    if (!html_.empty()) text += "report: " + reports::write_html(board_, html_) + "\n";
    terminal_.print(reports::visible(text));
  }

  /// A refusal is no bug, but a target on which nothing conforms has not passed.
  [[nodiscard]] int status() const {
    const auto fails = [&](const reports::Column& column) {
      return board_.count(column, Outcome::kWrong) + board_.count(column, Outcome::kCrashes) > 0 ||
             board_.count(column, Outcome::kConforms) == 0;
    };
    return board_.cells.empty() || std::ranges::any_of(board_.columns, fails) ? kExitFindings
                                                                              : kExitSuccess;
  }

  static constexpr std::string_view kUnfinished = "unfinished";

  SurveySettings settings_;
  reports::Scoreboard board_{.samples = 4};
  std::string json_;
  std::string html_;
  std::string shard_;
  std::vector<std::string> joined_;
  bool is_finished_ = false;
  Terminal terminal_;
};

}  // namespace

std::unique_ptr<Command> make_operators_command() { return std::make_unique<OperatorsCommand>(); }

}  // namespace lockstep::harness
