#include "harness/suite/result_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>

#include "core/compare/rules.h"
#include "core/files.h"
#include "core/text.h"
#include "harness/system/exit_status.h"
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
  std::ranges::move(reports::notes_on_calls(result), std::back_inserter(parts));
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
    if (divergence.call && (previous == nullptr || !previous->call ||
                            previous->call->number != divergence.call->number)) {
      const std::string site = core::to_string({divergence.call->file, divergence.call->line});
      if (!divergence.is_of_call || site != core::to_string(divergence.where))
        text += fmt::format("    {}\n", reports::place_of(*divergence.call));
    }
    text += fmt::format("    {}{}: {}\n", divergence.is_known && !result.known ? "known " : "",
                        core::name_of(divergence.facet), divergence.message);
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

/// A pass proves nothing where a compiler compiled nothing, unless a device is under test as well.
bool is_evidence(const Result& result) {
  return was_executed(result) &&
         !(result.compiled_nothing() && result.target.device == result.baseline.device);
}

std::vector<std::vector<const Result*>> by_target(const core::SuiteResults& suite) {
  std::vector<std::vector<const Result*>> groups;
  for (const Result& result : suite.results) {
    auto group = std::ranges::find_if(groups, [&](const auto& results) {
      return reports::key_of(results[0]->target) == reports::key_of(result.target);
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(&result);
  }
  return groups;
}

bool compiled_nothing_at_all(const std::vector<const Result*>& results) {
  return std::ranges::any_of(results, [](const Result* one) { return was_executed(*one); }) &&
         std::ranges::none_of(results, [](const Result* one) { return is_evidence(*one); });
}

std::string cause_of(const core::Cause& cause) {
  std::string text = fmt::format("    cause: {}\n", reports::sentence_of(cause));
  if (cause.code) text += fmt::format("      | {}\n", *cause.code);
  for (const std::string& step : cause.search) text += fmt::format("      {}\n", step);
  for (const std::string& function : cause.functions.value_or(std::vector<std::string>()))
    text += fmt::format("        {}\n", function);
  if (cause.case_file) text += fmt::format("      A case of it alone: {}\n", *cause.case_file);
  return text;
}

std::string noise_of(const Result& result) {
  std::vector<std::string> paths;
  for (const core::Divergence& tolerated : result.tolerated) {
    const std::string path = tolerated.full_path();
    if (tolerated.rule == core::kNoiseRule && std::ranges::count(paths, path) == 0)
      paths.push_back(path);
  }
  if (paths.empty()) return "";
  return fmt::format("    set aside as noise: {}\n", core::shorten(core::join(paths, ", "), 200));
}

std::string totals(const std::vector<const Result*>& results) {
  std::map<std::pair<Verdict, std::string>, int> counts;
  std::map<std::string, int> absorbed;
  int compiled_nothing = 0;
  Result all;
  for (const Result* result : results) {
    ++counts[{result->verdict, status_word(*result)}];
    compiled_nothing += result->compiled_nothing() ? 1 : 0;
    all.counts.calls += result->counts.calls;
    all.counts.eager_calls += result->counts.eager_calls;
    all.unchecked_calls += result->unchecked_calls;
    for (const std::string& name : result->not_compared) {
      if (std::ranges::count(all.not_compared, name) == 0) all.not_compared.push_back(name);
    }
    std::set<std::string> rules;
    for (const core::Divergence& tolerated : result->tolerated) rules.insert(tolerated.rule);
    for (const std::string& rule : rules) ++absorbed[rule];
  }
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, status.second));
  std::string text =
      fmt::format("{}: {}\n", reports::label_of(results[0]->target), core::join(parts, ", "));
  if (all.counts.calls > 0)
    text += fmt::format("  {}\n", core::join(reports::notes_on_calls(all), ", "));
  if (compiled_nothing_at_all(results)) {
    text += "nothing was compiled, so nothing was checked\n";
  } else if (compiled_nothing > 0) {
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
  if (result.cause) text += cause_of(*result.cause);
  text += noise_of(result);
  return terminal.painted(fmt::format("{:<12}", status_word(result)), colour_of(result)) +
         reports::visible(text);
}

std::string error_text(const core::CaseError& error) {
  return core::InputError(error.where, error.message).what();
}

std::string summary_text(const core::SuiteResults& suite) {
  std::string text = "\n";
  for (const auto& results : by_target(suite)) text += totals(results);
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
      std::ranges::none_of(by_target(suite), compiled_nothing_at_all) &&
      std::none_of(results.begin(), results.end(), std::mem_fn(&Result::unexpected));
  return is_fine ? kExitSuccess : kExitFindings;
}

}  // namespace lockstep::harness
