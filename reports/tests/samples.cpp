#include "reports/tests/samples.h"

#include <array>
#include <cmath>

namespace lockstep::reports::samples {
namespace {

core::Result diverging(const std::string& name, const std::string& version,
                       core::Divergence divergence) {
  core::Result result = conforming(name, version);
  result.verdict = core::Verdict::kDiverges;
  result.severity = core::Severity::kSilent;
  result.script = result.source + "assert out.sum() == 12\n";
  result.graphs = {"def forward(self, x):\n    return (x * 2,)\n"};
  divergence.where = {result.file, 12};
  divergence.source_line = divergence.source_end_line = 8;
  divergence.statement = "out = double(x)";
  divergence.path = "out";
  result.divergences.push_back(std::move(divergence));
  return result;
}

}  // namespace

core::Result conforming(const std::string& name, const std::string& version) {
  return {.case_name = name,
          .file = "cases/views/" + name + ".yaml",
          .about = "Doubling gives a new tensor.",
          .link = "https://example.org/reports/1",
          .tags = {"views"},
          .source =
              "import torch\n\n@torch.compile\ndef double(x):\n    return x * 2  # new\n\n"
              "x = torch.ones(2, 3)\nout = double(x)\n",
          .target = {.name = "torch:aot_eager",
                     .version = version,
                     .instruction_set = "AVX2",
                     .compiles = true},
          .baseline = {.name = "torch", .version = version},
          .counts = {.graphs = 1},
          .replay = "lockstep run cases/views/" + name + ".yaml --target torch:aot_eager",
          .seconds = 0.25};
}

core::Result wrong_value(const std::string& name, const std::string& version) {
  const core::ValueDifference values = {.shape = {2, 3},
                                        .first_index = {0, 1},
                                        .count = 3,
                                        .largest_error = HUGE_VAL,
                                        .columns = 3,
                                        .baseline = {2, 2, 2, 2, 2, 2},
                                        .target = {2, 2.5, 2, NAN, 2, -HUGE_VAL},
                                        .differs = {false, true, false, true, false, true}};
  return diverging(name, version,
                   {.baseline = "2.0",
                    .target = "2.5",
                    .message = "out[0, 1] is 2.5, and should be 2.0.",
                    .values = values});
}

core::Result wrong_alias(const std::string& name, const std::string& version) {
  return diverging(name, version,
                   {.facet = core::Facet::kAlias,
                    .baseline = "its own storage",
                    .target = "shares storage with x",
                    .message = "out shares storage with x, and should not.",
                    .baseline_objects = {{"x", 1, "Tensor", 1, 0}, {"out", 2, "Tensor", 2, 0}},
                    .target_objects = {{"x", 1, "Tensor", 1, 0}, {"out", 2, "Tensor", 1, 3}}});
}

core::Result internal_error(const std::string& name, const std::string& version) {
  core::Result result = diverging(name, version,
                                  {.facet = core::Facet::kError,
                                   .baseline = "no error",
                                   .target = "AssertionError",
                                   .message = "The target raises AssertionError.",
                                   .trace = "Traceback (most recent call last):\nAssertionError"});
  result.severity = core::Severity::kCrash;
  return result;
}

core::Result awkward() {
  core::Result result = wrong_alias("../../" + kAwkward);
  result.link = "javascript:alert(1)";
  result.known = {.reason = kAwkward, .link = " javascript:alert(2)"};
  result.about = result.source = result.script = result.replay = result.target.version = kAwkward;
  result.tags = result.graphs = {kAwkward};
  core::Divergence& first = result.divergences.front();
  first.source_line = first.source_end_line = 1;
  first.statement = first.path = first.baseline = first.target = kAwkward;
  first.message = first.trace = first.rule = kAwkward;
  first.target_objects.front().path = first.target_objects.front().type = kAwkward;
  result.tolerated = {first};
  return result;
}

core::SuiteResults large_run(int cases, int diverging) {
  constexpr std::array kKinds = {wrong_value, wrong_alias, internal_error};
  core::SuiteResults suite;
  for (int i = 0; i < cases; ++i) {
    const std::string name = "case-" + std::to_string(i);
    const auto make = i % 100 < diverging ? kKinds[i % kKinds.size()] : conforming;
    suite.results.push_back(make(name, "2.13.0"));
    suite.results.back().file = "topic-" + std::to_string(i % 10) + "/" + name + ".yaml";
  }
  return suite;
}

CampaignSummary campaign() {
  CampaignSummary summary = {
      .target = conforming("").target,
      .seed = 7,
      .programs = 6000,
      .invalid = 12,
      .seconds = 1800,
      .target_seconds = 1700,
      .progress = {{0, 0, 0}, {300, 900, 1}, {900, 3100, 1}, {1800, 6000, 2}},
      .families = {{"hooks", 2500, 10, 0}, {"views", 4000, 2, 2}},
      .pairs = {{"hooks", "views", 800}, {"views", "in-place", 1500}}};
  summary.findings.push_back({.id = "silent-alias",
                              .title = "The result shares storage with the input",
                              .file = "findings/silent-alias.yaml",
                              .facet = core::Facet::kAlias,
                              .stage = "aot_eager",
                              .count = 31,
                              .first_seen_seconds = 120,
                              .shown_by = {"2.13.0"},
                              .not_shown_by = {"2.8.0"},
                              .features = {"views", "in-place"},
                              .result = wrong_alias("silent-alias")});
  summary.findings.push_back({.id = "crash-error",
                              .title = "An assertion fails",
                              .file = "findings/crash-error.yaml",
                              .severity = core::Severity::kCrash,
                              .facet = core::Facet::kError,
                              .stage = "eager",
                              .count = 2,
                              .first_seen_seconds = 1500,
                              .result = internal_error("crash-error")});
  return summary;
}

}  // namespace lockstep::reports::samples
