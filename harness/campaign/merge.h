#pragma once

#include <string>
#include <vector>

namespace lockstep::harness {

/// Joins campaign folders in `folder`, groups their findings again, and returns the closing words.
/// A campaign that is there already, or is named twice, counts once, as far as it has got.
/// Throws core::InputError.
std::string merge_campaigns(const std::vector<std::string>& inputs, const std::string& folder,
                            const std::string& known_file = "");

}  // namespace lockstep::harness
