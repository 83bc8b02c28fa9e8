#include "reports/draft.h"
#include "reports/html.h"
#include "reports/html/result_page.h"
#include "reports/html/site.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

/// One side of a change, with a page unless it conforms.
View side(Site& site, const core::Result* result, std::string_view run) {
  if (result == nullptr) return {};
  View view = chip_of(*result);
  if (result->verdict == core::Verdict::kConforms) return view;
  const std::string address =
      Site::address(result->case_name, key_of(result->target) + std::string(run));
  site.add_page(address, result->case_name,
                result_view(*result, result->script.empty() ? "" : to_draft(*result)));
  return view.text("page", address);
}

View change_row(Site& site, const Change& change) {
  View view;
  view.text("name", change.case_name())
      .text("targets", change.targets)
      .text("headline", change.headline())
      .list("sides", {side(site, change.before, "old"), side(site, change.after, "new")});
  return view;
}

}  // namespace

std::string write_html(const Comparison& comparison, const std::string& folder) {
  Site site(folder);
  std::vector<View> groups;
  for (const ChangeGroup& group : comparison.groups) {
    if (group.changes.empty()) continue;
    std::vector<View> rows;
    for (const Change& change : group.changes) rows.push_back(change_row(site, change));
    groups.emplace_back()
        .text("heading", group.heading)
        .number("count", rows.size())
        .list("rows", std::move(rows));
  }
  std::vector<View> notes;
  for (const std::string& note : comparison.notes) notes.emplace_back().text("note", note);
  View view;
  view.text("verdict", comparison.verdict())
      .flag("passed", !comparison.has_regression() && !comparison.is_incomplete)
      .flag("single", comparison.pairs.size() == 1 && comparison.notes.empty())
      .text("scope", comparison.scope())
      .list("notes", std::move(notes))
      .list("groups", std::move(groups));
  return site.finish(comparison.verdict(), "comparison.html", view);
}

}  // namespace lockstep::reports
