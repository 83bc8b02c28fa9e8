#include "harness/campaign/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/files.h"
#include "harness/campaign/publish.h"
#include "harness/campaign/store.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

void check_alike(const Tally& ours, const Tally& theirs, const std::string& input) {
  if (reports::label_of(ours.target) == reports::label_of(theirs.target) &&
      ours.fault == theirs.fault)
    return;
  throw core::InputError(
      {input},
      fmt::format("it tested {} ({}) and the others {} ({}); only campaigns on one target merge",
                  reports::label_of(theirs.target), theirs.origin, reports::label_of(ours.target),
                  ours.origin));
}

void copy_newer(const std::string& input, Store& merged) {
  Store source(input, Store::Access::kRead);
  for (const Tally& tally : source.tallies()) {
    const std::vector<Tally> present = merged.tallies();
    if (!present.empty()) check_alike(present[0], tally, input);
    if (std::any_of(present.begin(), present.end(), [&](const Tally& ours) {
          return ours.origin == tally.origin && ours.seconds >= tally.seconds;
        })) {
      continue;
    }
    merged.remove_origin(tally.origin);
    merged.save(tally);
    for (const Hit& hit : source.hits(tally.origin)) merged.save(tally.origin, hit);
    source.for_each_reduced([&](const Reduced& reduced) {
      if (reduced.origin == tally.origin) merged.save(reduced);
    });
  }
}

std::vector<std::string> ids_in(Store& store, Groups& groups) {
  store.for_each_reduced([&](Reduced reduced) { groups.add(std::move(reduced)); });
  std::vector<std::string> ids;
  for (const Group& group : groups.all()) ids.push_back(group.id);
  return ids;
}

}  // namespace

std::string merge_campaigns(const std::vector<std::string>& inputs, const std::string& folder,
                            const std::string& known_file) {
  const KnownCauses known(known_file);
  Store merged(folder, Store::Access::kWrite);
  Groups earlier;
  const std::vector<std::string> earlier_ids = ids_in(merged, earlier);
  for (const std::string& input : inputs) {
    if (!fs::equivalent(input, folder)) copy_newer(input, merged);
  }
  const std::vector<Tally> tallies = merged.tallies();
  if (tallies.empty()) throw core::InputError({inputs[0]}, "the campaign there has not started");
  merged.commit();

  Groups groups;
  const std::vector<std::string> ids = ids_in(merged, groups);
  std::string words = publish_all(tallies, groups, known, folder);
  // A finding of an earlier merge may now be part of another.
  for (const std::string& id : earlier_ids) {
    if (std::count(ids.begin(), ids.end(), id) == 0) withdraw_finding(id, folder);
  }
  return words;
}

}  // namespace lockstep::harness
