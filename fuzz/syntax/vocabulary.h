#pragma once

// Names of tensor methods by what they do, each list separated by spaces. The reducer moves to the
// plainest of a kind, and triage tells the lists apart.

#include <string_view>
#include <vector>

namespace lockstep::fuzz {

inline constexpr std::string_view kPlainViews =
    "view view_as reshape reshape_as flatten unflatten t transpose permute movedim select narrow "
    "squeeze unsqueeze T mT";
inline constexpr std::string_view kOddViews = "diagonal expand expand_as unfold as_strided";
inline constexpr std::string_view kSplitViews = "unbind chunk split";
/// These may return their input itself.
inline constexpr std::string_view kPassThroughs = "contiguous to float type_as dropout";
inline constexpr std::string_view kMetadataWrites = "unsqueeze_ squeeze_ t_ transpose_ as_strided_";

std::vector<std::string_view> split_words(std::string_view words);
bool has_word(std::string_view words, std::string_view word);

}  // namespace lockstep::fuzz
