#pragma once

#include <string>
#include <vector>

namespace lockstep::harness {

struct MergedCampaigns {
  std::string closing_words;
  int status = 0;  // as a campaign's, or 2 if a shard is missing
};

/// Throws core::InputError if `folder` is where a campaign ran, and none of `sources` has all of
/// it.
void check_holds_no_original(const std::string& folder, const std::vector<std::string>& sources);

/// Adds campaign folders to those merged in `folder`, and groups their findings again. A campaign
/// that is there already, or is named twice, counts once, as far as it has got.
/// Throws core::InputError.
MergedCampaigns merge_campaigns(const std::vector<std::string>& inputs, const std::string& folder,
                                const std::string& known_file = "");

}  // namespace lockstep::harness
