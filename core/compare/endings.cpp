#include "core/compare/endings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/text.h"

namespace lockstep::core {
namespace {

constexpr std::size_t kMostHeadlineBytes = 240;

/// PyTorch raises its refusals under the same types as its internal errors, so only the words tell.
constexpr std::array<std::string_view, 15> kRefusalPhrases = {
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
};

/// These are how Dynamo says that it would have to break the graph.
constexpr std::array<std::string_view, 5> kFullGraphErrors = {
    "Unsupported", "UserError", "FailOnRecompileLimitHit", "RecompileLimitExceeded",
    "UncapturedHigherOrderOpError"};

std::string outcome(const Observation& run) {
  switch (run.ending) {
    case Ending::kRaised:
      return "raises " + run.failure.type;
    case Ending::kCrashed:
    case Ending::kTimedOut:
      return run.failure.message;
    default:
      return "runs";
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

bool is_refusal(const Failure& failure, const std::string& source) {
  if (failure.refusal) return true;
  const auto is_type = [&](std::string_view type) { return is_instance(failure, type); };
  if (source.find("fullgraph") != std::string::npos &&
      std::any_of(kFullGraphErrors.begin(), kFullGraphErrors.end(), is_type)) {
    return true;
  }
  const std::string& text = failure.cause.empty() ? failure.message : failure.cause;
  return std::any_of(kRefusalPhrases.begin(), kRefusalPhrases.end(), [&](std::string_view phrase) {
    return text.find(phrase) != std::string::npos;
  });
}

std::optional<Divergence> compare_endings(const Observation& baseline, const Observation& target,
                                          const CompareOptions& options) {
  if (target.ending == Ending::kAbandoned) return std::nullopt;
  const bool baseline_raised = baseline.ending == Ending::kRaised;
  const bool same_line = baseline.failure.line == target.failure.line;
  if (baseline.ending == target.ending &&
      (!baseline_raised || (same_line && baseline.failure.type == target.failure.type))) {
    return std::nullopt;
  }
  // The side that stopped first names the statement; the other ran past it.
  const bool target_first = target.ending != Ending::kCompleted &&
                            (!baseline_raised || target.failure.line <= baseline.failure.line);
  const Failure& first = (target_first ? target : baseline).failure;
  Divergence divergence{.source_line = first.line,
                        .source_end_line = first.end_line,
                        .facet = Facet::kError,
                        .baseline = "runs",
                        .target = "runs"};
  if (!target_first || same_line) divergence.baseline = outcome(baseline);
  if (target_first) {
    divergence.target = outcome(target);
    divergence.trace = first.trace;
    if (target.ending == Ending::kCrashed) divergence.facet = Facet::kCrash;
    if (target.ending == Ending::kTimedOut) divergence.facet = Facet::kTimeout;
  }
  divergence.message = fmt::format("the statement {} {} but {} {}", divergence.baseline,
                                   options.on_baseline, divergence.target, options.on_target);
  if (divergence.facet == Facet::kError) {
    const std::string words = headline(first);
    divergence.message +=
        words.starts_with(first.type) ? words.substr(first.type.size()) : ", from " + words;
    (target_first ? divergence.target : divergence.baseline) = "raises " + words;
  }
  return divergence;
}

}  // namespace lockstep::core
