#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "core/files.h"
#include "core/text.h"
#include "reports/draft.h"
#include "reports/html.h"
#include "reports/html/absorbed.h"
#include "reports/html/result_page.h"
#include "reports/html/site.h"
#include "reports/matrix.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

using core::Verdict;
using Rows = std::span<const Matrix::Row>;

constexpr std::size_t kMostListedFirst = 6;
constexpr std::size_t kMostHeadlineBytes = 200;
constexpr std::array<std::string_view, 8> kTones = {
    "conforms", "silent", "crash", "refusal", "flaky", "invalid", "unsupported", "skipped"};

/// A plain pass has nothing to show.
bool has_page(const core::Result& result) {
  return result.verdict != Verdict::kConforms || result.known || !result.tolerated.empty() ||
         result.compiled_nothing();
}

std::string address_of(const core::Result& result) {
  return has_page(result) ? Site::address(result.case_name, key_of(result.target)) : "";
}

std::string brief_headline(const core::Result& result) {
  return has_page(result) ? core::shorten(headline_of(result), kMostHeadlineBytes) : "";
}

/// Silent divergences come first, and known failures that now pass last.
std::ptrdiff_t rank_of(const core::Result& result) {
  return std::find(kTones.begin() + 1, kTones.end(), tone_of(result)) - kTones.begin();
}

/// How many of some rows conform in one column, out of those that ran.
View totals(Rows rows, std::size_t column) {
  std::map<std::string_view, std::int64_t> counts;
  std::int64_t total = 0;
  for (const Matrix::Row& row : rows) {
    if (row.cells[column] == nullptr) continue;
    ++counts[tone_of(*row.cells[column])];
    ++total;
  }
  std::vector<View> shares;
  for (const std::string_view tone : kTones) {
    if (counts[tone] > 0) shares.emplace_back().text("tone", tone).number("count", counts[tone]);
  }
  View view;
  view.text("conforming", grouped(counts["conforms"]))
      .text("ran", grouped(total - counts["skipped"] - counts["unsupported"]))
      .list("shares", std::move(shares));
  return view;
}

class RunReport {
 public:
  RunReport(const core::SuiteResults& suite, const std::string& folder)
      : suite_(suite), matrix_(suite.results), site_(folder) {}

  std::string write() {
    View view;
    view.list("topics", topics());  // also gathers what the rest sums up
    const std::string title = verdict();
    view.text("verdict", title)
        .flag("passed", title == kAllAsExpected)
        .text("cases", core::counted(matrix_.rows.size(), "case"))
        .text("targets", core::counted(matrix_.columns.size(), "target"))
        .text("known", known_ > 0 ? core::counted(known_, "divergence") : "")
        .flag("single", matrix_.columns.size() == 1)
        .flag("strict", suite_.strict)
        .flag("interrupted", suite_.interrupted)
        .list("columns", columns())
        .list("errors", errors())
        .list("unexpected", worst_unexpected())
        .flag("more_unexpected", unexpected_.size() > kMostListedFirst)
        .list("tones", names(tones_))
        .list("facets", names(facets_))
        .list("rules", absorbed_.rules())
        .list("known_failures", absorbed_.known_failures());
    return site_.finish(title, "run.html", view);
  }

 private:
  static constexpr std::string_view kAllAsExpected = "Everything is as expected";

  [[nodiscard]] std::string verdict() const {
    if (!suite_.target_errors.empty())
      return core::counted(suite_.target_errors.size(), "target") + " did not work";
    if (!unexpected_.empty()) return core::counted(unexpected_.size(), "unexpected result");
    if (!suite_.errors.empty()) return core::counted(suite_.errors.size(), "unreadable file");
    if (suite_.interrupted) return "The run was interrupted";
    const bool any_ran = std::any_of(tones_.begin(), tones_.end(), [](std::string_view tone) {
      return tone != "skipped" && tone != "unsupported";
    });
    return std::string(any_ran ? kAllAsExpected : "No case ran");
  }

  std::vector<View> topics() {
    std::vector<View> views;
    for (auto first = matrix_.rows.begin(); first != matrix_.rows.end();) {
      const auto end = std::find_if(first, matrix_.rows.end(), [&](const Matrix::Row& row) {
        return row.topic != first->topic;
      });
      views.push_back(topic(Rows(first, end)));
      first = end;
    }
    return views;
  }

  View topic(Rows rows) {
    std::vector<View> sums;
    for (std::size_t i = 0; i < matrix_.columns.size(); ++i) sums.push_back(totals(rows, i));
    std::vector<View> cases;
    for (const Matrix::Row& row : rows) cases.push_back(case_row(row));
    View view;
    view.text("topic", rows.front().topic)
        .list("sums", std::move(sums))
        .list("rows", std::move(cases));
    return view;
  }

  View case_row(const Matrix::Row& row) {
    std::vector<View> cells;
    std::set<std::string> outcomes;
    for (const core::Result* result : row.cells) {
      cells.push_back(result != nullptr ? cell(*result) : View());
      if (result == nullptr) continue;
      outcomes.insert(outcome_of(*result));
      if (has_page(*result)) add_page(*result, row);
    }
    View view;
    view.text("name", row.any->case_name)
        .text("about", row.any->about)
        .text("tags", core::join(row.any->tags, " "))
        .flag("disagree", outcomes.size() > 1)
        .list("cells", std::move(cells));
    return view;
  }

  View cell(const core::Result& result) {
    tones_.insert(tone_of(result));
    if (result.unexpected()) unexpected_.emplace(rank_of(result), &result);
    if (result.known && !result.unexpected()) ++known_;
    View view = chip_of(result);
    view.text("marks", marks(result))
        .text("page", address_of(result))
        .text("headline", brief_headline(result));
    return view;
  }

  /// The words by which the page's filters select a cell.
  std::string marks(const core::Result& result) {
    std::string marks = std::string(tone_of(result)) + absorbed_.add(result);
    if (result.unexpected()) marks += " unexpected";
    if (result.unexpected() || result.verdict == Verdict::kDiverges) marks += " differs";
    if (result.compiled_nothing()) marks += " no-graph";
    for (const core::Divergence& divergence : result.divergences) {
      facets_.insert(name_of(divergence.facet));
      marks += fmt::format(" facet-{}", name_of(divergence.facet));
    }
    return marks;
  }

  void add_page(const core::Result& result, const Matrix::Row& row) {
    std::vector<View> neighbours;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const core::Result* other = row.cells[i];
      if (other == nullptr || other == &result) continue;
      neighbours.push_back(
          chip_of(*other).text("label", matrix_.columns[i].label).text("page", address_of(*other)));
    }
    View view = result_view(result, result.script.empty() ? "" : to_draft(result));
    site_.add_page(address_of(result), result.case_name,
                   view.list("neighbours", std::move(neighbours)));
  }

  [[nodiscard]] std::vector<View> columns() const {
    std::vector<View> views;
    for (const Matrix::Column& column : matrix_.columns) {
      const std::size_t index = views.size();
      views.push_back(totals(matrix_.rows, index)
                          .number("column", index + 1)
                          .text("label", column.label)
                          .text("target", column.target.name)
                          .text("release", column.label.substr(column.target.name.size()))
                          .text("device", column.target.device)
                          .text("instruction_set", column.target.instruction_set)
                          .text("baseline", label_of(column.baseline)));
    }
    return views;
  }

  [[nodiscard]] std::vector<View> errors() const {
    std::vector<View> views;
    for (const std::string& message : suite_.target_errors) {
      views.emplace_back().text("where", "target").text("message", message);
    }
    for (const auto& [where, message] : suite_.errors) {
      views.emplace_back().text("where", core::to_string(where)).text("message", message);
    }
    return views;
  }

  [[nodiscard]] std::vector<View> worst_unexpected() const {
    std::vector<View> views;
    for (const auto& [rank, result] : unexpected_) {
      if (views.size() == kMostListedFirst) break;
      views.push_back(chip_of(*result)
                          .text("name", result->case_name)
                          .text("label", label_of(result->target))
                          .text("page", address_of(*result))
                          .text("headline", brief_headline(*result)));
    }
    return views;
  }

  static std::vector<View> names(const std::set<std::string_view>& names) {
    std::vector<View> views;
    for (const std::string_view name : names) views.emplace_back().text("name", name);
    return views;
  }

  const core::SuiteResults& suite_;
  const Matrix matrix_;
  Site site_;
  Absorbed absorbed_;
  std::size_t known_ = 0;
  std::multimap<std::ptrdiff_t, const core::Result*> unexpected_;
  std::set<std::string_view> tones_;
  std::set<std::string_view> facets_;
};

}  // namespace

std::string write_html(const core::SuiteResults& suite, const std::string& folder) {
  return RunReport(suite, folder).write();
}

}  // namespace lockstep::reports
