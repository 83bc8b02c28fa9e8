#include "harness/campaign/publish.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <tuple>

#include "core/case_file.h"
#include "core/files.h"
#include "core/outputs.h"
#include "core/text.h"
#include "harness/campaign/store.h"
#include "harness/campaign/triage.h"
#include "harness/reproduce/repro.h"
#include "harness/system/exit_status.h"
#include "reports/draft.h"
#include "reports/escape.h"
#include "reports/html.h"
#include "reports/json.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

using core::Output;
using reports::CampaignSummary;
using reports::Finding;

/// A search says little of the target unless one program in so many ran.
constexpr std::int64_t kProgramsForEachValid = 4;

std::array<std::string, 3> files_of(const std::string& id) {
  return {"findings/" + id + ".yaml", "scripts/" + id + ".py", "drafts/" + id + ".md"};
}

std::array<Output, 3> outputs_of(const std::string& id, const std::string& folder) {
  const auto [file, script_file, draft_file] = files_of(id);
  return {{{folder + "/" + file, Output::Kind::kFinding},
           {folder + "/" + script_file, Output::Kind::kFinding},
           {folder + "/" + draft_file, Output::Kind::kDraft}}};
}

Output summary_in(const std::string& folder) {
  return {folder + "/summary.json", Output::Kind::kSummary};
}

std::int64_t sum_of(const std::vector<Tally>& tallies, std::int64_t Tally::* count) {
  std::int64_t sum = 0;
  for (const Tally& tally : tallies) sum += tally.*count;
  return sum;
}

bool ran_too_few(const std::vector<Tally>& tallies) {
  const std::int64_t programs = sum_of(tallies, &Tally::programs);
  const std::int64_t valid =
      programs - sum_of(tallies, &Tally::invalid) - sum_of(tallies, &Tally::unsupported);
  return valid == 0 || valid * kProgramsForEachValid < programs;
}

core::Case named_case(const Group& group) {
  core::Case test_case = case_of(group.smallest.hit);
  test_case.name = group.id;
  test_case.about = reports::account_of(group.smallest.result);
  test_case.tags = fuzz::families_of(group.smallest.hit.signature.features);
  test_case.link.clear();
  return test_case;
}

Finding finding_of(const Group& group, const Tally& tally) {
  const Reduced& shown = group.smallest;
  const auto [file, script_file, draft_file] = files_of(group.id);
  Finding finding{.id = group.id,
                  .title = shown.result.divergences[0].message,
                  .file = file,
                  .script_file = script_file,
                  .draft_file = draft_file,
                  .severity = *shown.result.severity,
                  .facet = shown.result.divergences[0].facet,
                  .stage = shown.hit.signature.stage,
                  .count = group.count,
                  .first_seen_seconds = group.first_seen,
                  .shown_by = shown.shown_by,
                  .not_shown_by = shown.not_shown_by,
                  .features = shown.hit.signature.features,
                  .fault = tally.fault,
                  .result = shown.result};
  const core::Case stored = core::parse_cases(core::to_yaml(named_case(group)), finding.file)[0];
  core::Result& result = finding.result;
  result.case_name = group.id;
  result.file = finding.file;
  result.about = result.link = "";
  result.tags = stored.tags;
  for (core::Divergence& divergence : result.divergences)
    divergence.where = stored.locate(divergence.source_line);
  result.replay = fmt::format("lockstep run {} {}", finding.file, result.replay);
  result.script = repro_script(stored, result);
  return finding;
}

/// The campaigns are taken to have run side by side.
std::vector<reports::Progress> progress_of(const std::vector<Tally>& tallies,
                                           const Groups& groups) {
  std::set<double> moments = {0};
  for (const Tally& tally : tallies) moments.insert(tally.seconds);
  const Tally& longest =
      *std::max_element(tallies.begin(), tallies.end(),
                        [](const Tally& a, const Tally& b) { return a.seconds < b.seconds; });
  for (const auto& [seconds, programs] : longest.progress) moments.insert(seconds);
  std::vector<reports::Progress> progress;
  for (const double moment : moments) {
    reports::Progress& point = progress.emplace_back(reports::Progress{moment});
    for (const Tally& tally : tallies) {
      const auto after = std::upper_bound(
          tally.progress.begin(), tally.progress.end(), moment,
          [](double seconds, const auto& sample) { return seconds < sample.first; });
      point.programs += moment >= tally.seconds           ? tally.programs
                        : after == tally.progress.begin() ? 0
                                                          : std::prev(after)->second;
    }
    point.findings = std::count_if(groups.all().begin(), groups.all().end(),
                                   [&](const Group& group) { return group.first_seen <= moment; });
  }
  return progress;
}

CampaignSummary totals_of(const std::vector<Tally>& tallies, const Groups& groups) {
  CampaignSummary summary{.target = tallies[0].target, .seed = tallies[0].seed};
  std::map<std::string, reports::FamilyYield> families;
  std::map<std::pair<std::string, std::string>, std::int64_t> pairs;
  double search_seconds = 0;
  for (const Tally& tally : tallies) {
    summary.programs += tally.programs;
    summary.invalid += tally.invalid;
    summary.unsupported += tally.unsupported;
    summary.unreduced += tally.unreduced + tally.dropped;
    summary.seconds = std::max(summary.seconds, tally.seconds);
    summary.target_seconds += tally.target_seconds;
    search_seconds += tally.search_seconds;
    for (const auto& [name, counts] : tally.families) {
      families[name].programs += counts.first;
      families[name].invalid += counts.second;
    }
    for (const auto& [first, seconds] : tally.pairs) {
      for (const auto& [second, programs] : seconds) pairs[{first, second}] += programs;
    }
  }
  // The report sets this against the elapsed time, so it is scaled to the search's share of that.
  if (search_seconds > 0) summary.target_seconds *= summary.seconds / search_seconds;
  for (const Group& group : groups.all()) {
    for (const std::string& family : fuzz::families_of(group.smallest.hit.signature.features))
      ++families[family].findings;
    for (const std::string& drawn : group.smallest.hit.drawn) {
      if (drawn.starts_with("source:")) ++families[drawn].findings;
    }
  }
  for (auto& [name, yield] : families) {
    yield.name = name;
    summary.families.push_back(yield);
  }
  for (const auto& [names, programs] : pairs)
    summary.pairs.push_back({names.first, names.second, programs});
  summary.progress = progress_of(tallies, groups);
  return summary;
}

std::string closing_words(const CampaignSummary& summary, const std::string& folder) {
  std::string text = "\n";
  for (const Finding& finding : summary.findings) {
    text +=
        fmt::format("{:<8}{:>5}x  {:<10} {}/{}{}\n{:16}{}\n", core::name_of(finding.severity),
                    finding.count, finding.stage, folder, finding.file,
                    finding.result.known ? "  (known)" : "", "", core::shorten(finding.title, 200));
  }
  text += fmt::format("\n{}: {} in {}, {} invalid, {} unsupported, {}\n",
                      reports::label_of(summary.target), core::counted(summary.programs, "program"),
                      reports::duration_text(summary.seconds), summary.invalid, summary.unsupported,
                      core::counted(summary.findings.size(), "distinct finding"));
  if (!summary.findings.empty() && !summary.findings[0].fault.empty()) {
    text += fmt::format("the fault `{}` was planted on purpose\n", summary.findings[0].fault);
  }
  return text;
}

/// The divergences that no finding counts.
std::string losses_of(const std::vector<Tally>& tallies) {
  std::string text;
  const auto add = [&](std::int64_t Tally::* count, std::string_view fate) {
    if (const std::int64_t sum = sum_of(tallies, count); sum > 0)
      text += fmt::format("{} {}\n", core::counted(sum, "divergence"), fate);
  };
  add(&Tally::flaky, "did not repeat");
  add(&Tally::dropped, "found no room in the queue");
  add(&Tally::unreduced, "not yet reduced; resuming the campaign goes on with them");
  if (ran_too_few(tallies)) text += "too few programs were valid for this to count as a pass\n";
  return text;
}

/// Writes the samples of invalid and unsupported programs, and says where.
std::string publish_left_out(const std::vector<Tally>& tallies, const std::string& folder) {
  std::string text;
  for (const Tally& tally : tallies) {
    for (const auto& [name, case_yaml] : tally.left_out) {
      const Output sample{fmt::format("{}/left-out/{}.yaml", folder, name), Output::Kind::kFinding};
      if (sample.write_unless_edited(case_yaml))
        text = fmt::format("the first invalid and unsupported programs: {}/left-out\n", folder);
    }
  }
  return text;
}

}  // namespace

void check_campaign_folder(const std::string& folder, const std::string& known_file) {
  std::vector<Output> outputs = reports::html_outputs(folder + "/report");
  outputs.push_back(summary_in(folder));
  core::check_outputs(outputs, {known_file});
  // Without the database, they are all that is left of whatever wrote them.
  for (const Output& output : {summary_in(folder), outputs[0]}) {
    if (Store::exists_in(folder) || !output.is_occupied()) continue;
    throw core::InputError({output.file},
                           "not replaced, since its campaign is not here; choose another --out");
  }
}

void adopt_findings(const Groups& groups, const std::string& folder) {
  for (const Group& group : groups.all())
    outputs_of(group.id, folder)[0].adopt(core::to_yaml(named_case(group)));
  if (!summary_in(folder).is_occupied()) return;
  for (const Finding& finding : reports::read_summary(summary_in(folder).file).findings) {
    const auto [file, script, draft] = outputs_of(finding.id, folder);
    script.adopt(finding.result.script);
    draft.adopt(reports::to_draft(finding));
  }
}

std::vector<std::string> publish_finding(const Group& group, const Tally& tally,
                                         const std::string& folder) {
  const Finding finding = finding_of(group, tally);
  const std::array outputs = outputs_of(group.id, folder);
  const std::array texts = {core::to_yaml(named_case(group)), finding.result.script,
                            reports::to_draft(finding)};
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].write_unless_edited(texts[i])) kept.push_back(outputs[i].file);
  }
  return kept;
}

void withdraw_finding(const std::string& id, const std::string& folder) {
  for (const Output& output : outputs_of(id, folder)) output.remove_unless_edited();
}

CampaignSummary publish_summary(const std::vector<Tally>& tallies, const Groups& groups,
                                const KnownCauses& known, const std::string& folder) {
  CampaignSummary summary = totals_of(tallies, groups);
  for (const Group& group : groups.all()) {
    summary.findings.push_back(finding_of(group, tallies[0]));
    summary.findings.back().result.known = known.find(group);
  }
  const auto rank = [](const Finding& finding) {
    return std::tuple(finding.result.known.has_value(), finding.severity, finding.facet,
                      -finding.count, finding.id);
  };
  std::sort(summary.findings.begin(), summary.findings.end(),
            [&](const Finding& a, const Finding& b) { return rank(a) < rank(b); });
  summary_in(folder).write(reports::to_json(summary));
  return summary;
}

std::string publish_all(const std::vector<Tally>& tallies, const Groups& groups,
                        const KnownCauses& known, const std::string& folder) {
  std::error_code ignored;
  std::filesystem::create_directories(folder + "/findings", ignored);
  std::string kept;
  for (const Group& group : groups.all()) {
    for (const std::string& file : publish_finding(group, tallies[0], folder))
      kept += fmt::format("{} seems edited, so it stays as it is\n", file);
  }
  const CampaignSummary summary = publish_summary(tallies, groups, known, folder);
  const std::string report = reports::write_html(summary, folder + "/report");
  return reports::visible(closing_words(summary, folder) + losses_of(tallies) + kept +
                          publish_left_out(tallies, folder) + "report: " + report + "\n");
}

int campaign_status(const std::vector<Tally>& tallies, const Groups& groups,
                    const KnownCauses& known) {
  const bool all_reduced =
      sum_of(tallies, &Tally::unreduced) + sum_of(tallies, &Tally::dropped) == 0;
  const bool all_known =
      std::all_of(groups.all().begin(), groups.all().end(),
                  [&](const Group& group) { return known.find(group).has_value(); });
  return all_known && all_reduced && !ran_too_few(tallies) ? kExitSuccess : kExitFindings;
}

}  // namespace lockstep::harness
