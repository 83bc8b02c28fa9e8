#pragma once

// One vocabulary for what the generator draws, what `--features` selects and what triage groups by.

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::fuzz {

struct FamilyInfo {
  std::string_view name;  // "memory"
  std::string_view description;
};

struct FeatureInfo {
  std::string_view name;  // the family's, a dot, and its own: "memory.view"
  std::string_view description;
  /// PyTorch documents that it differs here, so the feature is drawn only when asked for.
  bool is_limit = false;
};

/// Names of features, sorted.
using Features = std::vector<std::string>;

const std::vector<FamilyInfo>& all_families();
const std::vector<FeatureInfo>& all_features();

inline std::string_view family_of(std::string_view feature) {
  return feature.substr(0, feature.find('.'));
}

/// The families that these features belong to, sorted.
std::vector<std::string> families_of(const Features& features);

/// The features that a program's text shows, whoever wrote it. Names, constants and plain
/// arithmetic leave no mark, so two reduced programs with one cause tend to give the same set.
/// Empty for text that our parser cannot read.
Features features_of(std::string_view source);

}  // namespace lockstep::fuzz
