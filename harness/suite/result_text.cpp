#include "harness/suite/result_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "core/files.h"
#include "core/text.h"
#include "harness/exit_status.h"
#include "reports/escape.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

using core::Result;
using core::Verdict;

constexpr std::size_t kMostDivergencesShown = 6;
constexpr std::size_t kMostStatementLines = 6;

std::string status_word(const Result& result) {
  if (!result.known) return std::string(core::name_of(result.verdict));
  return result.verdict == Verdict::kConforms ? "now passes" : "known";
}

Terminal::Colour colour_of(const Result& result) {
  if (result.unexpected()) return Terminal::Colour::kRed;
  return result.verdict == Verdict::kConforms ? Terminal::Colour::kGreen
                                              : Terminal::Colour::kYellow;
}

std::string remarks(const Result& result) {
  std::vector<std::string> parts;
  if (result.severity) parts.emplace_back(core::name_of(*result.severity));
  if (result.compiled_nothing()) {
    parts.emplace_back("compiled nothing");
  } else if (result.counts.graphs > 0) {
    parts.push_back(core::counted(result.counts.graphs, "graph"));
  }
  if (result.counts.breaks > 0) parts.push_back(core::counted(result.counts.breaks, "break"));
  if (result.counts.cache_hits > 0)
    parts.push_back(core::counted(result.counts.cache_hits, "cache hit"));
  if (!result.tolerated.empty())
    parts.push_back(fmt::format("{} tolerated", result.tolerated.size()));
  return parts.empty() ? "" : "  (" + core::join(parts, ", ") + ")";
}

std::string details(const Result& result) {
  std::string text;
  const core::Divergence* previous = nullptr;
  for (std::size_t i = 0; i < std::min(result.divergences.size(), kMostDivergencesShown); ++i) {
    const core::Divergence& divergence = result.divergences[i];
    const bool is_expect = divergence.facet == core::Facet::kExpect;
    if (!is_expect && (previous == nullptr || previous->source_line != divergence.source_line)) {
      text += fmt::format("    {}{}\n", core::to_string(divergence.where),
                          divergence.rank ? fmt::format(", on rank {}", *divergence.rank) : "");
      const std::vector<std::string_view> lines = core::split_lines(divergence.statement);
      for (std::size_t line = 0; line < std::min(lines.size(), kMostStatementLines); ++line) {
        text += fmt::format("      | {}\n", lines[line]);
      }
    }
    text += fmt::format("    {}: {}\n", core::name_of(divergence.facet), divergence.message);
    previous = &divergence;
  }
  if (result.divergences.size() > kMostDivergencesShown) {
    text += fmt::format("    and {} more\n", result.divergences.size() - kMostDivergencesShown);
  }
  return text;
}

bool was_executed(const Result& result) {
  return result.verdict != Verdict::kSkipped && result.verdict != Verdict::kUnsupported;
}

std::string totals(const std::vector<const Result*>& results) {
  std::map<std::pair<Verdict, std::string>, int> counts;
  std::map<std::string, int> absorbed;
  int compiled_nothing = 0;
  for (const Result* result : results) {
    ++counts[{result->verdict, status_word(*result)}];
    compiled_nothing += result->compiled_nothing() ? 1 : 0;
    std::set<std::string> rules;
    for (const core::Divergence& tolerated : result->tolerated) rules.insert(tolerated.rule);
    for (const std::string& rule : rules) ++absorbed[rule];
  }
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, status.second));
  std::string text =
      fmt::format("{}: {}\n", reports::label_of(results[0]->target), core::join(parts, ", "));
  if (compiled_nothing > 0) {
    text += fmt::format("  {} conformed but compiled nothing\n",
                        core::counted(compiled_nothing, "case"));
  }
  for (const auto& [rule, count] : absorbed) {
    text += fmt::format("  the rule `{}` absorbed differences in {}\n", rule,
                        core::counted(count, "case"));
  }
  return text;
}

}  // namespace

std::string result_text(const Result& result, const Terminal& terminal, bool in_detail) {
  std::string text = fmt::format("{}  {}{}\n", result.case_name, reports::label_of(result.target),
                                 remarks(result));
  if (!result.reason.empty()) text += fmt::format("    {}\n", result.reason);
  if (result.known && result.verdict == Verdict::kConforms) {
    text += "    it is listed as a known failure; --update-known takes it off the list\n";
  }
  if (in_detail) text += details(result);
  return terminal.painted(fmt::format("{:<12}", status_word(result)), colour_of(result)) +
         reports::visible(text);
}

std::string error_text(const core::CaseError& error) {
  return core::InputError(error.where, error.message).what();
}

std::string summary_text(const core::SuiteResults& suite) {
  std::vector<std::vector<const Result*>> by_target;
  for (const Result& result : suite.results) {
    auto group = std::find_if(by_target.begin(), by_target.end(), [&](const auto& results) {
      return reports::key_of(results[0]->target) == reports::key_of(result.target);
    });
    if (group == by_target.end()) group = by_target.emplace(group);
    group->push_back(&result);
  }
  std::string text = "\n";
  for (const auto& results : by_target) text += totals(results);
  if (!suite.errors.empty())
    text += core::counted(suite.errors.size(), "file") + " could not be read\n";
  if (!suite.target_errors.empty())
    text += core::counted(suite.target_errors.size(), "target") + " did not work\n";
  if (suite.interrupted) {
    text += "interrupted: these are the results so far\n";
  } else if (!suite.results.empty() &&
             std::none_of(suite.results.begin(), suite.results.end(), was_executed)) {
    text += "no case was executed: each was skipped or unsupported\n";
  }
  return reports::visible(text);
}

int exit_status(const core::SuiteResults& suite) {
  if (!suite.target_errors.empty()) return kExitNoTarget;
  if (suite.interrupted) return kExitInterrupted;
  if (!suite.errors.empty()) return kExitBadInput;
  const auto& results = suite.results;
  const bool is_fine =
      std::any_of(results.begin(), results.end(), was_executed) &&
      std::none_of(results.begin(), results.end(), std::mem_fn(&Result::unexpected));
  return is_fine ? kExitSuccess : kExitFindings;
}

}  // namespace lockstep::harness
