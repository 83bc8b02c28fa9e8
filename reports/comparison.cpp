#include "reports/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/files.h"
#include "core/text.h"
#include "reports/escape.h"
#include "reports/matrix.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

using core::TargetInfo;
using core::Verdict;

constexpr std::size_t kMostMarkdownRows = 200;
constexpr std::size_t kMostHeadlineBytes = 200;

using Likeness = bool (*)(const TargetInfo&, const TargetInfo&);

/// From the closest match to the loosest.
constexpr std::array<Likeness, 3> kLikenesses = {
    [](const TargetInfo& a, const TargetInfo& b) { return key_of(a) == key_of(b); },
    [](const TargetInfo& a, const TargetInfo& b) { return label_of(a) == label_of(b); },
    [](const TargetInfo& a, const TargetInfo& b) {
      return a.name == b.name && a.device == b.device;
    }};

/// For each column of `after` that has one, its counterpart in `before`.
std::map<std::size_t, std::size_t> pair_columns(const Matrix& before, const Matrix& after) {
  if (before.columns.size() == 1 && after.columns.size() == 1) return {{0, 0}};
  std::map<std::size_t, std::size_t> pairs;
  std::vector<bool> taken(before.columns.size());
  for (const Likeness alike : kLikenesses) {
    for (std::size_t a = 0; a < after.columns.size(); ++a) {
      for (std::size_t b = 0; b < before.columns.size() && !pairs.contains(a); ++b) {
        if (taken[b] || !alike(before.columns[b].target, after.columns[a].target)) continue;
        pairs[a] = b;
        taken[b] = true;
      }
    }
  }
  return pairs;
}

std::string pair_label(const Matrix::Column& before, const Matrix::Column& after) {
  if (before.label == after.label) return after.label;
  return before.label + " -> " + after.label;
}

bool fails(const core::Result& result) {
  return result.verdict == Verdict::kDiverges || result.verdict == Verdict::kFlaky ||
         result.verdict == Verdict::kInvalid;
}

/// Whether `after` diverges anywhere that `before` did not, and no known failure covers that.
bool adds_divergence(const core::Result& before, const core::Result& after) {
  if (after.verdict != Verdict::kDiverges || after.known) return false;
  return before.verdict != Verdict::kDiverges ||
         std::ranges::any_of(after.divergences, [&](const core::Divergence& now) {
           // An error or a crash in place of a wrong result is the milder fault.
           return after.severity == before.severity &&
                  std::ranges::none_of(before.divergences, [&](const core::Divergence& then) {
                    return then.facet == now.facet && then.full_path() == now.full_path();
                  });
         });
}

bool fails_anew(const core::Result& result) { return fails(result) && result.unexpected(); }

std::optional<Comparison::Kind> kind_of(const Change& change) {
  if (change.before == nullptr)
    return fails_anew(*change.after) ? Comparison::kRegression : Comparison::kAdded;
  if (change.after == nullptr) return Comparison::kRemoved;
  const core::Result& before = *change.before;
  const core::Result& after = *change.after;
  if (adds_divergence(before, after) || (!fails(before) && fails_anew(after)))
    return Comparison::kRegression;
  if (outcome_of(before) == outcome_of(after)) return std::nullopt;
  const bool worse = before.severity && after.severity && *after.severity < *before.severity;
  if (worse || (before.verdict == Verdict::kConforms && fails(after)))
    return Comparison::kRegression;
  return fails(before) && after.verdict == Verdict::kConforms ? Comparison::kFix
                                                              : Comparison::kOther;
}

void compare_columns(const Matrix& before, std::size_t old_column, const Matrix& after,
                     std::size_t new_column, Comparison& comparison) {
  std::map<std::string_view, Change> cases;
  for (const Matrix::Row& row : before.rows) {
    if (const core::Result* result = row.cells[old_column])
      cases[result->case_name].before = result;
  }
  for (const Matrix::Row& row : after.rows) {
    if (const core::Result* result = row.cells[new_column]) cases[result->case_name].after = result;
  }
  comparison.pairs.push_back(pair_label(before.columns[old_column], after.columns[new_column]));
  for (auto& [name, change] : cases) {
    change.targets = comparison.pairs.back();
    if (const auto kind = kind_of(change)) {
      comparison.groups[*kind].changes.push_back(std::move(change));
    } else {
      ++comparison.unchanged;
    }
  }
}

/// A target that only the new run has: all that fails on it is new.
void add_failures(const Matrix& after, std::size_t column, Comparison& comparison) {
  for (const Matrix::Row& row : after.rows) {
    const core::Result* result = row.cells[column];
    if (result == nullptr || !fails_anew(*result)) continue;
    comparison.groups[Comparison::kRegression].changes.push_back(
        {.after = result, .targets = after.columns[column].label});
  }
}

void note_gaps(std::string_view age, const core::SuiteResults& run, const Matrix& matrix,
               const std::vector<bool>& paired, std::vector<std::string>& notes) {
  for (std::size_t i = 0; i < paired.size(); ++i) {
    if (paired[i]) continue;
    notes.push_back(fmt::format("Only the {} run has {}.", age, matrix.columns[i].label));
  }
  if (run.interrupted) notes.push_back(fmt::format("The {} run was interrupted.", age));
  if (!run.target_errors.empty())
    notes.push_back(fmt::format("A target of the {} run did not work.", age));
  if (!run.errors.empty()) {
    notes.push_back(fmt::format("The {} run had {}.", age,
                                core::counted(run.errors.size(), "unreadable file")));
  }
}

std::string outcome_or_dash(const core::Result* result) {
  return result != nullptr ? outcome_of(*result) : "-";
}

/// A case's name, and its targets where there are several pairs.
std::string subject(const Comparison& comparison, const Change& change) {
  if (comparison.pairs == std::vector{change.targets}) return change.case_name();
  return fmt::format("{} ({})", change.case_name(), change.targets);
}

}  // namespace

const std::string& Change::case_name() const {
  return (after != nullptr ? after : before)->case_name;
}

std::string Change::headline() const {
  for (const core::Result* result : {after, before}) {
    if (result == nullptr || result->verdict == Verdict::kConforms) continue;
    return (result == before ? "Was: " : "") +
           core::shorten(headline_of(*result), kMostHeadlineBytes);
  }
  return "";
}

std::string Comparison::verdict() const {
  const std::size_t fixes = groups[kFix].changes.size();
  return fmt::format("{}, {} {}", core::counted(groups[kRegression].changes.size(), "regression"),
                     fixes, fixes == 1 ? "fix" : "fixes");
}

std::string Comparison::scope() const {
  return fmt::format("{}: {} unchanged.", core::join(pairs, "; "),
                     core::counted(unchanged, "result"));
}

Comparison compare(const core::SuiteResults& before, const core::SuiteResults& after) {
  const Matrix old_matrix(before.results);
  const Matrix new_matrix(after.results);
  Comparison comparison;
  std::vector<bool> old_paired(old_matrix.columns.size());
  std::vector<bool> new_paired(new_matrix.columns.size());
  for (const auto& [new_column, old_column] : pair_columns(old_matrix, new_matrix)) {
    compare_columns(old_matrix, old_column, new_matrix, new_column, comparison);
    old_paired[old_column] = new_paired[new_column] = true;
  }
  std::size_t compared = comparison.unchanged;
  for (const auto kind : {Comparison::kRegression, Comparison::kFix, Comparison::kOther}) {
    compared += std::ranges::count_if(comparison.groups[kind].changes, [](const Change& change) {
      return change.before != nullptr;
    });
  }
  if (compared == 0) throw core::InputError({}, "the two runs have no case and target in common");
  for (std::size_t column = 0; column < new_paired.size(); ++column) {
    if (!new_paired[column]) add_failures(new_matrix, column, comparison);
  }
  comparison.is_incomplete = after.interrupted || !after.target_errors.empty() ||
                             after.errors.size() > before.errors.size();
  note_gaps("old", before, old_matrix, old_paired, comparison.notes);
  note_gaps("new", after, new_matrix, new_paired, comparison.notes);
  if (before.strict != after.strict) comparison.notes.emplace_back("Only one run used --strict.");
  return comparison;
}

std::string to_text(const Comparison& comparison) {
  std::string text;
  for (const ChangeGroup& group : comparison.groups) {
    if (group.changes.empty()) continue;
    text += fmt::format("{} ({})\n", group.heading, group.changes.size());
    for (const Change& change : group.changes) {
      text += fmt::format("  {}: {} -> {}\n", visible_line(subject(comparison, change)),
                          outcome_or_dash(change.before), outcome_or_dash(change.after));
      const std::string headline = visible_line(change.headline());
      if (!headline.empty()) text += fmt::format("      {}\n", headline);
    }
    text += '\n';
  }
  for (const std::string& note : comparison.notes) text += visible_line(note) + '\n';
  return text + fmt::format("{}\n{}\n", visible_line(comparison.scope()), comparison.verdict());
}

std::string to_markdown(const Comparison& comparison) {
  std::string text = fmt::format("## Lockstep: {}\n\n{}\n", comparison.verdict(),
                                 markdown_escaped(comparison.scope()));
  for (const std::string& note : comparison.notes) text += "\n> " + markdown_escaped(note) + '\n';
  for (const auto& [heading, changes] : comparison.groups) {
    if (changes.empty()) continue;
    text += fmt::format("\n### {} ({})\n\n| Case | Old | New | Difference |\n|---|---|---|---|\n",
                        heading, changes.size());
    const std::size_t shown = std::min(changes.size(), kMostMarkdownRows);
    for (std::size_t i = 0; i < shown; ++i) {
      const Change& change = changes[i];
      text += fmt::format("| {} | {} | {} | {} |\n", markdown_escaped(subject(comparison, change)),
                          outcome_or_dash(change.before), outcome_or_dash(change.after),
                          markdown_escaped(change.headline()));
    }
    if (shown < changes.size()) text += fmt::format("\nAnd {} more.\n", changes.size() - shown);
  }
  return text;
}

}  // namespace lockstep::reports
