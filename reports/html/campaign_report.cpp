#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"
#include "reports/draft.h"
#include "reports/html.h"
#include "reports/html/figures.h"
#include "reports/html/result_page.h"
#include "reports/html/site.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

constexpr int kThroughputSteps = 40;
constexpr std::size_t kMostFeaturesDrawn = 250;

double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

std::string percent(double part, double whole) {
  return fmt::format("{:.1f}%", 100 * ratio(part, whole));
}

std::string rate_text(double rate) {
  return rate < 100 ? fmt::format("{:.3g}", rate) : fmt::format("{:.0f}", rate);
}

std::vector<View> labelled(const std::vector<std::string>& labels) {
  std::vector<View> views;
  for (const std::string& label : labels) views.emplace_back().text("label", label);
  return views;
}

View finding_facts(const Finding& finding) {
  View view;
  view.text("title", finding.title.empty() ? finding.id : finding.title)
      .text("stage", finding.stage)
      .text("count", grouped(finding.count))
      .text("first_seen", duration_text(finding.first_seen_seconds))
      .text("fault", finding.fault)
      .text("features", core::join(finding.features, ", "))
      .text("case_file", finding.file)
      .list("shown_by", labelled(finding.shown_by))
      .list("not_shown_by", labelled(finding.not_shown_by));
  return view;
}

/// Writes a finding's page, and returns its row in the table.
View add_finding(Site& site, const Finding& finding) {
  const std::string address = Site::address(finding.id, finding.file);
  View page = result_view(finding.result, to_draft(finding));
  site.add_page(address, finding.title, page.child("finding", finding_facts(finding)));
  const std::string headline = headline_of(finding.result);
  View row = finding_facts(finding);
  row.text("page", address)
      .text("headline", headline == finding.title ? "" : core::shorten(headline, 200))
      .text("marks", fmt::format("{} {}", name_of(finding.severity),
                                 finding.result.known ? "known" : "unexpected"))
      .child("chip", chip_of(finding.result));
  return row;
}

std::vector<View> charts(const CampaignSummary& campaign) {
  std::vector<Point> found;
  std::vector<Point> throughput;
  Progress since;
  for (const Progress& now : campaign.progress) {
    const auto findings = static_cast<double>(now.findings);
    if (found.empty() || found.back().value != findings) found.push_back({now.seconds, findings});
    if (now.seconds - since.seconds <= campaign.seconds / kThroughputSteps) continue;
    const double programs = static_cast<double>(now.programs) - static_cast<double>(since.programs);
    throughput.push_back({since.seconds, ratio(programs, now.seconds - since.seconds)});
    since = now;
  }
  if (campaign.progress.empty()) return {};
  return {step_chart(found, campaign.seconds).text("heading", "Distinct findings"),
          step_chart(throughput, campaign.seconds).text("heading", "Programs per second")};
}

std::vector<View> families(const CampaignSummary& campaign) {
  const auto yield = [](const FamilyYield& family) {
    return 1000 * ratio(family.findings, family.programs);
  };
  double best = 0;
  for (const FamilyYield& family : campaign.families) best = std::max(best, yield(family));
  std::vector<View> views;
  for (const FamilyYield& family : campaign.families) {
    views.emplace_back()
        .text("name", family.name)
        .text("programs", grouped(family.programs))
        .text("invalid", grouped(family.invalid))
        .text("found", grouped(family.findings))
        .text("yield", fmt::format("{:.1f}", yield(family)))
        .text("width", percent(yield(family), best));
  }
  return views;
}

/// A triangle with a square for each pair of features, shaded by the logarithm of its count.
View pair_grid(const std::vector<FeaturePair>& pairs) {
  std::map<std::string_view, std::map<std::string_view, std::int64_t>> counts;
  std::int64_t most = 1;
  std::int64_t tried = 0;
  for (const auto& [first, second, programs] : pairs) {
    counts[first][second] = counts[second][first] = programs;
    most = std::max(most, programs);
    tried += programs > 0 && first != second ? 1 : 0;
  }
  std::vector<View> rows;
  for (auto& [feature, partners] : counts) {
    if (rows.size() == kMostFeaturesDrawn) break;
    std::vector<View> cells;
    for (auto other = counts.begin(); other->first != feature; ++other) {
      const std::int64_t programs = partners[other->first];
      cells.emplace_back()
          .text("other", other->first)
          .text("programs", grouped(programs))
          .number("shade", programs > 0 ? shade(std::log1p(programs) / std::log1p(most)) : 0);
    }
    rows.emplace_back().text("feature", feature).list("cells", std::move(cells));
  }
  View view;
  view.text("tried", grouped(tried))
      .text("possible", grouped(std::ssize(counts) * (std::ssize(counts) - 1) / 2))
      .text("most", grouped(most))
      .flag("is_cut", counts.size() > rows.size())
      .list("rows", std::move(rows));
  return view;
}

}  // namespace

std::string write_html(const CampaignSummary& campaign, const std::string& folder) {
  Site site(folder);
  std::vector<View> findings;
  std::size_t unknown = 0;
  for (const Finding& finding : campaign.findings) {
    findings.push_back(add_finding(site, finding));
    unknown += finding.result.known ? 0 : 1;
  }
  const bool any_ran = campaign.programs > campaign.invalid + campaign.unsupported;
  const std::string title = !findings.empty() ? core::counted(findings.size(), "distinct finding")
                            : any_ran         ? "No findings"
                                              : "No program ran";
  View view;
  view.text("verdict", title)
      .flag("passed", any_ran && unknown == 0)
      .number("unknown", unknown)
      .text("target", label_of(campaign.target))
      .text("device", campaign.target.device)
      .text("instruction_set", campaign.target.instruction_set)
      .number("seed", campaign.seed)
      .text("duration", duration_text(campaign.seconds))
      .text("programs", grouped(campaign.programs))
      .text("rate", rate_text(ratio(campaign.programs, campaign.seconds)))
      .text("invalid", grouped(campaign.invalid))
      .text("unsupported", grouped(campaign.unsupported))
      .text("inside", percent(campaign.target_seconds, campaign.seconds))
      .list("findings", std::move(findings))
      .list("charts", charts(campaign))
      .list("families", families(campaign));
  if (!campaign.pairs.empty()) view.child("pairs", pair_grid(campaign.pairs));
  return site.finish(title, "campaign.html", view);
}

}  // namespace lockstep::reports
