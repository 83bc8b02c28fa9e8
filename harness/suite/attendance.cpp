#include "harness/suite/attendance.h"

#include <poll.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/json/codec.h"
#include "core/presentation.h"
#include "core/text.h"
#include "core/twins.h"
#include "harness/suite/result_text.h"
#include "harness/torch/messages.h"
#include "reports/json.h"

namespace lockstep::harness {
namespace {

using nlohmann::json;

constexpr int kLinesAround = 25;

/// All up to the next pause or note; nothing once the other side has gone.
std::optional<ObservationReader> listen(Channel& channel) {
  ObservationReader heard;
  while (!heard.paused_at && heard.note.empty()) {
    if (auto frame = channel.try_receive()) {
      if (!heard.add(std::move(*frame))) throw core::TargetError("a test broke the connection");
    } else if (channel.is_closed()) {
      return std::nullopt;
    } else {
      pollfd readable{channel.descriptor(), POLLIN};
      poll(&readable, 1, -1);
    }
  }
  return heard;
}

/// A file of tests may have thousands of lines, and each of its results would hold them all.
void keep_lines_that_matter(core::Result& result, const std::string& source) {
  if (result.divergences.empty()) return;
  const auto [low, high] =
      std::ranges::minmax_element(result.divergences, {}, &core::Divergence::source_line);
  const std::vector<std::string_view> lines = core::split_lines(source);
  const int skipped = std::max(low->source_line - kLinesAround, 0);
  const int last = std::min<int>(high->source_line + kLinesAround, std::ssize(lines));
  for (int line = skipped; line < last; ++line) result.source += std::string(lines[line]) + '\n';
  for (auto* list : {&result.divergences, &result.tolerated}) {
    for (core::Divergence& divergence : *list) {
      divergence.source_line -= skipped;
      divergence.source_end_line -= skipped;
    }
  }
}

core::Result result_of(const json& test, core::TwinFindings found) {
  const core::Case test_case{.program = {test.at("source"), {test.at("file"), 1}}};
  const core::TargetInfo eager{
      .name = "torch", .version = test.at("version"), .python = test.at("python")};
  core::Result result{.case_name = test.at("name"),
                      .file = test.at("file"),
                      .target = eager,
                      .baseline = eager,
                      .counts = {.graphs = test.at("graphs"),
                                 .calls = test.at("calls"),
                                 .eager_calls = test.at("eager_calls")},
                      .divergences = std::move(found.divergences),
                      .tolerated = std::move(found.tolerated),
                      .replay = test.at("replay"),
                      .seconds = test.at("seconds")};
  result.target.name = test.at("target");
  result.target.compiles = true;
  const auto checked = std::ranges::count_if(
      found.checked, [&](int number) { return !found.lost.contains(number); });
  result.unchecked_calls = result.counts.calls - static_cast<int>(checked);
  core::place(result.divergences, test_case, std::nullopt);
  core::place(result.tolerated, test_case, std::nullopt);
  keep_lines_that_matter(result, test_case.source());
  if (!result.divergences.empty()) {
    result.verdict = core::Verdict::kDiverges;
    result.severity = result.divergences[0].severity;
  } else if (checked == 0) {
    result.verdict = core::Verdict::kSkipped;
    result.reason = "none of its compiled calls could be checked";
  }
  return result;
}

}  // namespace

void attend(Channel& channel, const AttendanceSettings& settings, KnownFailureFiles& known) {
  const core::CompareOptions options{
      .strict = settings.strict, .tells_single_from_double = true, .goes_on = true};
  const core::Twins twins = [&](core::Look side, const core::LookOptions& how) {
    channel.send(encode_look(side, how));
    std::optional<ObservationReader> heard = listen(channel);
    if (!heard || heard->observation.calls.empty()) return std::optional<core::Snapshot>();
    return std::optional(std::move(heard->observation.calls[0]));
  };
  core::TwinFindings found;
  while (const auto heard = listen(channel)) {
    if (heard->paused_at) {
      core::check_against_twin(*heard->paused_at, twins, options, found);
      channel.send("{}");
      continue;
    }
    core::Result result = result_of(json::parse(heard->note), std::exchange(found, {}));
    KnownFailures& listed = known.for_case(result.file);
    if (settings.update_known) listed.record(result);
    listed.mark(result);
    known.save();
    const json reply{
        {"text", result_text(result, Terminal(), true)},
        {"is_unexpected", result.unexpected()},
        {"is_known", result.known && !result.unexpected()},
        {"unchecked_calls", result.unchecked_calls},
        {"results", reports::to_json({.results = {result}, .strict = settings.strict})}};
    channel.send(core::json::dump(reply));
  }
}

}  // namespace lockstep::harness
