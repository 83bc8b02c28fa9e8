#include <fmt/core.h>

#include <map>
#include <set>

#include "core/text.h"
#include "reports/draft.h"
#include "reports/html.h"
#include "reports/html/result_page.h"
#include "reports/html/site.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

using Counts = std::map<Outcome, std::int64_t>;
using Row = std::map<std::string, const Cell*>;  // by target
using Rows = std::map<std::string, Row>;         // by operator

/// The style sheet's colours are named for severities and verdicts.
std::string_view tone_of(Outcome outcome) {
  constexpr std::string_view kTones[] = {"silent", "crash", "refusal", "conforms", "skipped"};
  return kTones[static_cast<int>(outcome)];
}

View sum_of(Counts counts) {
  std::vector<View> shares;
  std::int64_t tested = 0;
  for (const auto& [outcome, count] : counts) {
    if (count == 0) continue;
    shares.emplace_back()
        .text("tone", tone_of(outcome))
        .text("outcome", name_of(outcome))
        .number("count", count);
    tested += outcome == Outcome::kUntested ? 0 : count;
  }
  View view;
  view.text("conforming", grouped(counts[Outcome::kConforms]))
      .text("tested", grouped(tested))
      .list("shares", std::move(shares));
  return view;
}

class ScoreboardReport {
 public:
  ScoreboardReport(const Scoreboard& board, const std::string& folder)
      : board_(board), folder_(folder), site_(folder) {}

  std::string write() {
    std::map<std::string, Rows> by_dtype;
    std::set<std::string> operators;
    for (const Cell& cell : board_.cells) {
      by_dtype[cell.dtype][cell.op][cell.target] = &cell;
      operators.insert(cell.op);
    }
    std::vector<View> topics;
    topics.reserve(by_dtype.size());
    for (const auto& [dtype, rows] : by_dtype) topics.push_back(topic_of(dtype, rows));
    const std::string title = fmt::format(
        "{} in {} on {}", core::counted(operators.size(), "operator"),
        core::counted(by_dtype.size(), "dtype"), core::counted(board_.columns.size(), "target"));
    View view;
    view.text("title", title)
        .text("samples", core::counted(board_.samples, "call"))
        .number("seed", board_.seed)
        .flag("strict", board_.strict)
        .flag("single", board_.columns.size() == 1)
        .list("columns", columns())
        .list("topics", std::move(topics));
    return site_.finish(title, "scoreboard.html", view);
  }

 private:
  [[nodiscard]] std::vector<View> columns() const {
    std::vector<View> views;
    for (const Column& column : board_.columns) {
      Counts counts;
      for (const Outcome outcome : kOutcomes) counts[outcome] = board_.count(column, outcome);
      views.push_back(sum_of(counts));
      views.back()
          .number("column", views.size())
          .text("label", label_of(column.target))
          .text("target", column.target.name)
          .text("release", column.target.version)
          .text("shards", core::join(column.shards, ", "))
          .flag("complete", column.is_complete);
    }
    return views;
  }

  View topic_of(const std::string& dtype, const Rows& rows) {
    std::vector<Counts> counts(board_.columns.size());
    std::vector<View> lines;
    for (const auto& [op, row] : rows) {
      std::vector<View> cells(board_.columns.size());
      std::set<Outcome> outcomes;
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const auto found = row.find(label_of(board_.columns[i].target));
        if (found == row.end()) continue;
        const Cell& cell = *found->second;
        ++counts[i][cell.outcome];
        if (cell.outcome != Outcome::kUntested) outcomes.insert(cell.outcome);
        cells[i] = view_of(cell);
      }
      lines.emplace_back()
          .text("name", op)
          .flag("disagree", outcomes.size() > 1)
          .list("cells", std::move(cells));
    }
    std::vector<View> sums;
    sums.reserve(counts.size());
    for (const Counts& each : counts) sums.push_back(sum_of(each));
    View view;
    view.text("topic", dtype).list("sums", std::move(sums)).list("rows", std::move(lines));
    return view;
  }

  View view_of(const Cell& cell) {
    const bool is_bad = cell.outcome < Outcome::kConforms;
    View view;
    view.text("tone", tone_of(cell.outcome))
        .text("outcome", name_of(cell.outcome))
        .flag("loud", cell.outcome == Outcome::kWrong)
        .text("marks", std::string(name_of(cell.outcome)) + (is_bad ? " differs" : ""))
        .text("headline", core::shorten(cell.reason, 300));
    const core::Output file{folder_ + "/" + cell.case_file(), core::Output::Kind::kReducedCase};
    if (cell.case_yaml.empty()) {
      file.remove_unless_edited();
      return view;
    }
    std::ignore = file.write_unless_edited(cell.case_yaml);
    if (!cell.result || cell.result->divergences.empty())
      return view.text("page", cell.case_file());
    const core::Result& result = *cell.result;
    if (cell.outcome == Outcome::kWrong)
      view.text("standing", core::name_of(result.divergences[0].facet));
    const std::string address = Site::address(result.case_name, cell.target);
    site_.add_page(address, result.case_name, result_view(result, to_draft(result)));
    return view.text("page", address);
  }

  const Scoreboard& board_;
  const std::string& folder_;
  Site site_;
};

}  // namespace

std::string write_html(const Scoreboard& board, const std::string& folder) {
  return ScoreboardReport(board, folder).write();
}

}  // namespace lockstep::reports
