#include "harness/campaign/known_causes.h"

#include <filesystem>

#include "harness/suite/discovery.h"

namespace lockstep::harness {
namespace {

core::Result named(core::Result result, const std::string& name) {
  result.case_name = name;
  return result;
}

}  // namespace

KnownCauses::KnownCauses(const std::string& file) : failures_(file) {
  const Selection listed{.names = failures_.case_names()};
  // Only a suite's own file says where the cases are.
  if (listed.names.empty() || std::filesystem::path(file).filename() != kKnownFailuresName) return;
  for (const core::Case& test_case :
       discover({std::filesystem::absolute(file).parent_path()}, listed).cases) {
    cases_.emplace_back(test_case.name, fuzz::features_of(test_case.source()));
  }
}

std::optional<core::KnownAs> KnownCauses::find(const Group& group) const {
  const core::Result& result = group.smallest.result;
  if (auto known = failures_.find_by_facets(named(result, group.id))) return known;
  for (const auto& [name, features] : cases_) {
    if (features.empty() || features != group.smallest.hit.signature.features) continue;
    if (auto known = failures_.find_by_facets(named(result, name))) {
      known->reason = "Like the case " + name + ": " + known->reason;
      return known;
    }
  }
  return std::nullopt;
}

void KnownCauses::record(const Groups& groups) {
  for (const Group& group : groups.all()) {
    if (!find(group))
      failures_.record(named(group.smallest.result, group.id), KnownFailures::Listing::kFacets);
  }
  failures_.save();
}

}  // namespace lockstep::harness
