#include "harness/campaign/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include "core/files.h"
#include "harness/campaign/publish.h"
#include "harness/campaign/store.h"
#include "harness/suite/shard.h"
#include "harness/system/exit_status.h"
#include "reports/escape.h"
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

/// Origins are keys, so a second campaign with the same options gets a number after this.
constexpr std::string_view kRepeatMark = "\n#";

std::string options_of(const Tally& tally) {
  return tally.origin.substr(0, tally.origin.rfind(kRepeatMark));
}

/// Whether `later` is the same campaign, and has got at least as far. Equal options do not show
/// that, but the moments of its progress do: no two campaigns have the same.
bool continues(const Tally& later, const Tally& earlier) {
  return options_of(later) == options_of(earlier) && later.seconds >= earlier.seconds &&
         later.programs >= earlier.programs &&
         std::ranges::mismatch(earlier.progress, later.progress).in1 == earlier.progress.end();
}

/// The origin under which a campaign goes among those present. Nothing if they have all of it.
std::optional<std::string> place_for(const Tally& tally, const std::vector<Tally>& present) {
  if (std::ranges::any_of(present, [&](const Tally& ours) { return continues(ours, tally); }))
    return std::nullopt;
  int namesakes = 0;
  for (const Tally& ours : present) {
    if (continues(tally, ours)) return ours.origin;
    namesakes += options_of(ours) == options_of(tally) ? 1 : 0;
  }
  if (namesakes == 0) return options_of(tally);
  return fmt::format("{}{}{}", options_of(tally), kRepeatMark, namesakes + 1);
}

void copy_newer(const std::string& input, Store& merged) {
  Store source(input, Store::Access::kRead);
  const std::vector<Tally> tallies = source.tallies();
  if (tallies.empty()) throw core::InputError({input}, "the campaign there has not started");
  for (const Tally& tally : tallies) {
    const std::vector<Tally> present = merged.tallies();
    if (!present.empty()) check_alike(present[0], tally, input);
    const std::optional<std::string> origin = place_for(tally, present);
    if (!origin) continue;
    Tally copy = tally;
    copy.origin = *origin;
    copy.is_copy = true;
    merged.remove_origin(*origin);
    merged.save(copy);
    for (const Hit& hit : source.hits(tally.origin)) merged.save(*origin, hit);
    source.for_each_reduced([&](Reduced reduced) {
      if (std::exchange(reduced.origin, *origin) == tally.origin) merged.save(reduced);
    });
  }
}

/// A line for each set of options that lacks some of its shards.
std::string missing_shards_of(const std::vector<Tally>& tallies) {
  constexpr std::string_view kOption = " --shard ";
  std::map<std::string, std::vector<std::string>> shards_by_options;
  for (const Tally& tally : tallies) {
    std::string options = options_of(tally);
    const std::size_t at = options.find(kOption);
    if (at == std::string::npos) continue;
    const std::size_t start = at + kOption.size();
    const std::string shard = options.substr(start, options.find(' ', start) - start);
    options.erase(at, kOption.size() + shard.size());
    // Weights, which come last, only change how often a program is drawn.
    shards_by_options[options.substr(0, options.find(" --weight "))].push_back(shard);
  }
  std::string text;
  for (const auto& [options, shards] : shards_by_options) {
    if (const std::string missing = missing_shards(shards); !missing.empty())
      text += fmt::format("these shards of `{}` are missing: {}\n", options, missing);
  }
  return text;
}

std::vector<std::string> ids_in(Store& store, Groups& groups) {
  store.for_each_reduced([&](Reduced reduced) { groups.add(std::move(reduced)); });
  std::vector<std::string> ids;
  for (const Group& group : groups.all()) ids.push_back(group.id);
  return ids;
}

}  // namespace

void check_holds_no_original(const std::string& folder, const std::vector<std::string>& sources) {
  if (!Store::exists_in(folder)) return;
  const std::vector<Tally> present = Store(folder, Store::Access::kRead).tallies();
  if (present.size() != 1 || present[0].is_copy) return;
  for (const std::string& source : sources) {
    for (const Tally& tally : Store(source, Store::Access::kRead).tallies()) {
      if (continues(tally, present[0])) return;
    }
  }
  throw core::InputError({folder}, "it holds a campaign of its own; choose another --out");
}

MergedCampaigns merge_campaigns(const std::vector<std::string>& inputs, const std::string& folder,
                                const std::string& known_file) {
  const KnownCauses known(known_file);
  check_campaign_folder(folder, known_file);
  Store merged(folder, Store::Access::kWrite);
  std::vector<std::string> sources = inputs;
  std::erase_if(sources, [&](const std::string& input) { return fs::equivalent(input, folder); });
  check_holds_no_original(folder, sources);  // which could then no longer be resumed
  Groups earlier;
  const std::vector<std::string> earlier_ids = ids_in(merged, earlier);
  for (const std::string& source : sources) copy_newer(source, merged);
  std::vector<Tally> tallies = merged.tallies();
  if (tallies.empty()) throw core::InputError({inputs[0]}, "the campaign there has not started");
  adopt_findings(earlier, folder);
  merged.commit();

  Groups groups;
  const std::vector<std::string> ids = ids_in(merged, groups);
  for (Tally& tally : tallies) {
    tally.unreduced = std::ranges::count_if(merged.hits(tally.origin), [&](const Hit& hit) {
      return groups.explaining(hit.signature) == nullptr;
    });
  }
  const std::string words = publish_all(tallies, groups, known, folder);
  // A finding of an earlier merge may now be part of another.
  for (const std::string& id : earlier_ids) {
    if (std::count(ids.begin(), ids.end(), id) == 0) withdraw_finding(id, folder);
  }
  const std::string missing = missing_shards_of(tallies);
  return {words + reports::visible(missing),
          missing.empty() ? campaign_status(tallies, groups, known) : kExitBadInput};
}

}  // namespace lockstep::harness
