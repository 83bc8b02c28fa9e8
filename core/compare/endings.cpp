#include "core/compare/endings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include "core/target.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

constexpr std::size_t kMostHeadlineBytes = 240;

/// PyTorch raises its refusals under the same types as its internal errors, so only the words tell.
constexpr std::array<std::string_view, 17> kRefusalPhrases = {
    "aliased inputs that are mutated",
    "does not yet handle",
    "not possible to functionalize properly",
    "Encountered a set_ on a graph input",
    "incorrect subclass metadata",
    "guessed its",
    "tangent but got",
    "does not currently support",
    "currently not allowed",
    "not currently supported",
    "currently not supported",
    "This is currently banned",
    "non-empty donated buffers",
    "Found a graph input that had its metadata mutated in the backward",
    "Found an input to the backward that",
    "unless it is captured completely",
    "does not support RNG ops",
};

/// These are how Dynamo says that it would have to break the graph.
constexpr std::array<std::string_view, 5> kFullGraphErrors = {
    "Unsupported", "UserError", "FailOnRecompileLimitHit", "RecompileLimitExceeded",
    "UncapturedHigherOrderOpError"};

Fact fact_of(const Failure& error) { return {error.type, headline(error)}; }

std::optional<Failure> error_of(const Observation& run) {
  return run.ending == Ending::kRaised ? std::optional(run.failure) : std::nullopt;
}

Divergence divergence_at(const Failure& place, Mismatch mismatch) {
  return {.source_line = place.line,
          .source_end_line = place.end_line,
          .facet = facet_of(mismatch.kind),
          .mismatch = std::move(mismatch)};
}

std::optional<Divergence> early_exit(const Observation& baseline, const Observation& target) {
  if (baseline.snapshots.empty() || target.snapshots.empty()) return std::nullopt;
  const Snapshot& ours = baseline.snapshots.back();
  const Snapshot& theirs = target.snapshots.back();
  if (ours.statement == theirs.statement) return std::nullopt;
  const bool target_exits = theirs.statement < ours.statement;
  const Snapshot& last = target_exits ? theirs : ours;
  Mismatch mismatch{Kind::kEarlyExit};
  (target_exits ? mismatch.target : mismatch.baseline).text = "ends the program";
  return divergence_at({last.line, last.end_line}, std::move(mismatch));
}

std::optional<Divergence> other_ending(const Observation& baseline, const Observation& target,
                                       const CompareOptions& options) {
  if (target.ending == Ending::kAbandoned) return std::nullopt;
  const bool baseline_raised = baseline.ending == Ending::kRaised;
  if (target.ending == Ending::kCompleted && !baseline_raised) return early_exit(baseline, target);
  // The side that stopped first names the statement; the other ran past it.
  if (target.ending == Ending::kCompleted ||
      (baseline_raised && baseline.failure.line < target.failure.line)) {
    return divergence_at(baseline.failure, *compare_errors(baseline.failure, std::nullopt));
  }
  const auto expected =
      baseline.failure.line == target.failure.line ? error_of(baseline) : std::nullopt;
  std::optional<Mismatch> mismatch = compare_errors(expected, target.failure);
  if (target.ending != Ending::kRaised) {
    mismatch = {target.ending == Ending::kTimedOut ? Kind::kHang : Kind::kDeath,
                {},
                expected ? fact_of(*expected) : Fact(),
                {.text = target.failure.message}};
  }
  if (!mismatch) return std::nullopt;
  Divergence divergence = divergence_at(target.failure, std::move(*mismatch));
  divergence.trace = target.failure.trace;
  divergence.severity = target.ending == Ending::kRaised
                            ? severity_of(target.failure, options.asks_for_full_graph)
                            : Severity::kCrash;
  return divergence;
}

/// A test that fails on the baseline is about the compiler itself, or broken, and says nothing.
void add_failed_tests(const Observation& baseline, const Observation& target,
                      const CompareOptions& options, std::vector<Divergence>& found) {
  std::set<std::string_view> passed;
  for (const TestOutcome& test : baseline.tests) {
    if (!test.failure) passed.insert(test.name);
  }
  for (const TestOutcome& test : target.tests) {
    if (!test.failure || !passed.contains(test.name)) continue;
    Divergence& divergence = found.emplace_back(
        divergence_at(*test.failure, *compare_errors(std::nullopt, test.failure)));
    divergence.path = test.name;
    divergence.trace = test.failure->trace;
    divergence.severity = severity_of(*test.failure, options.asks_for_full_graph);
  }
}

}  // namespace

std::string headline(const Failure& failure) {
  const std::string text = failure.cause.empty()
                               ? failure.type + ": " + std::string(trim(failure.message))
                               : failure.cause;
  std::string_view line = trim(std::string_view(text).substr(0, text.find('\n')));
  if (line.ends_with(':')) line.remove_suffix(1);
  // Dynamo's first line is the same for every operator that fails on its fake tensors.
  constexpr std::string_view kReason = "): got ";
  if (const std::size_t at = text.find(kReason); at != std::string::npos && at > line.size()) {
    const std::size_t start = at + kReason.size();
    return shorten(fmt::format("{}: {}", line, text.substr(start, text.find('\n', start) - start)),
                   kMostHeadlineBytes);
  }
  // Some messages break their line in mid-sentence.
  const std::size_t next = line.size() + 1;
  if (next < text.size() && text[next - 1] == '\n' &&
      std::islower(static_cast<unsigned char>(text[next])) != 0 &&
      std::isalpha(static_cast<unsigned char>(line.back())) != 0) {
    return shorten(fmt::format("{} {}", line, text.substr(next, text.find('\n', next) - next)),
                   kMostHeadlineBytes);
  }
  return shorten(line, kMostHeadlineBytes);
}

bool is_instance(const Failure& failure, std::string_view dotted_name) {
  const std::string_view name = dotted_name.substr(dotted_name.rfind('.') + 1);
  return failure.type == name || std::count(failure.bases.begin(), failure.bases.end(), name) > 0;
}

Severity severity_of(const Failure& failure, bool asks_for_full_graph) {
  const auto is_type = [&](std::string_view type) { return is_instance(failure, type); };
  const std::string& text = failure.cause.empty() ? failure.message : failure.cause;
  const auto says = [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; };
  if (failure.refusal || (asks_for_full_graph && std::ranges::any_of(kFullGraphErrors, is_type)) ||
      std::ranges::any_of(kRefusalPhrases, says)) {
    return Severity::kRefusal;
  }
  // The program's own check caught a wrong result that the compiler had kept quiet about.
  return failure.is_own_check ? Severity::kSilent : Severity::kCrash;
}

std::optional<Mismatch> compare_errors(const std::optional<Failure>& baseline,
                                       const std::optional<Failure>& target) {
  if (!baseline && !target) return std::nullopt;
  if (!target) return Mismatch{Kind::kErrorLost, {}, fact_of(*baseline)};
  if (!baseline) return Mismatch{Kind::kErrorGained, {}, {}, fact_of(*target)};
  if (baseline->type == target->type) return std::nullopt;
  return Mismatch{Kind::kErrorClass, {}, fact_of(*baseline), fact_of(*target)};
}

std::vector<Divergence> compare_endings(const Observation& baseline, const Observation& target,
                                        const std::vector<Fragment>& expect,
                                        const CompareOptions& options) {
  std::vector<Divergence> found;
  add_failed_tests(baseline, target, options, found);
  const std::optional<Divergence> ending = other_ending(baseline, target, options);
  if (ending) found.push_back(*ending);
  for (std::size_t i = 0; i < target.expects.size() && !ending; ++i) {
    if (target.expects[i].holds) continue;
    found.push_back({.where = expect[i].start,
                     .statement = expect[i].text,
                     .path = expect[i].text,
                     .facet = Facet::kExpect,
                     .mismatch = {Kind::kExpect, {}, {}, {.text = target.expects[i].detail}}});
  }
  for (Divergence& divergence : found) {
    divergence.statement_index = Watch::kEnd;
    put_into_words(divergence, options.sides);
  }
  return found;
}

}  // namespace lockstep::core
