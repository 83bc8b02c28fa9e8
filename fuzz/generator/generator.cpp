#include "fuzz/generator/generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <stdexcept>

#include "core/case_file.h"
#include "fuzz/generator/scenario.h"
#include "fuzz/generator/wrap.h"
#include "fuzz/validity.h"

namespace lockstep::fuzz {
namespace {

constexpr int kMostDrafts = 1000;
/// After this many drafts a program is taken even if it has a known cause's features.
constexpr int kMostAvoided = 30;
constexpr int kSampleSize = 300;

bool is_known_name(std::string_view name) {
  const auto has_name = [&](const auto& info) { return info.name == name; };
  return std::any_of(all_families().begin(), all_families().end(), has_name) ||
         std::any_of(all_features().begin(), all_features().end(), has_name);
}

bool is_dotted_name(std::string_view text) {
  bool at_start = true;
  for (const unsigned char c : text) {
    const bool fits = std::isalpha(c) || c == '_' || (!at_start && (std::isdigit(c) || c == '.'));
    if (!fits) return false;
    at_start = c == '.';
  }
  return !at_start;
}

bool shows(const Features& shown, const Features& cause) {
  return std::includes(shown.begin(), shown.end(), cause.begin(), cause.end());
}

/// The share of all programs that have these features, from a fixed sample.
double prevalence_of(const Features& cause) {
  static const std::vector<Features> sample = [] {
    std::vector<Features> list;
    for (std::uint64_t index = 0; index < kSampleSize; ++index) {
      list.push_back(features_of(generate({}, index).test_case.source()));
    }
    return list;
  }();
  const auto count = std::count_if(sample.begin(), sample.end(),
                                   [&](const Features& shown) { return shows(shown, cause); });
  return static_cast<double>(count + 1) / kSampleSize;
}

/// What counts is the rate at which a combination leads to its cause. One that always does ends up
/// about a tenth as common; one that does so once in a hundred programs is hardly touched.
bool avoids(const Policy& policy, const std::string& source, Random& random) {
  if (policy.known_causes.empty()) return false;
  const Features shown = features_of(source);
  const auto programs = static_cast<double>(policy.programs_run + kSampleSize);
  double rate = 0;
  for (const auto& [cause, count] : policy.known_causes) {
    if (cause.empty() || !shows(shown, cause)) continue;
    rate = std::max(rate, count / (programs * prevalence_of(cause)));
  }
  const double pressure = 25 * rate;
  return !random.chance(1 / (1 + pressure * pressure));
}

/// Drawn apart, so that the share of programs with ranks leaves the others as they are.
int draw_ranks(const Policy& policy, std::uint64_t index) {
  constexpr std::uint64_t kOwnStream = 0x72616E6B73;
  Random random(policy.seed ^ kOwnStream, index);
  return random.chance(distributed_share(policy)) ? random.pick(policy.ranks) : 0;
}

Features features_used(const Draft& draft) {
  std::set<std::string_view> names;
  for (const Piece* piece : draft.pieces) names.insert(piece->name);
  return {names.begin(), names.end()};
}

}  // namespace

void check(const Policy& policy) {
  for (const std::string& listed : policy.features) {
    if (listed != "limits" && !is_known_name(listed.substr(listed.starts_with('-') ? 1 : 0))) {
      throw std::invalid_argument(fmt::format(
          "'{}' is no family or feature; `lockstep generate --list` names them", listed));
    }
  }
  for (const auto& [name, weight] : policy.weights) {
    if (!is_known_name(name) || !(weight >= 0)) {
      throw std::invalid_argument(fmt::format(
          "the weight of '{}' needs a family or feature, and a number from 0 up", name));
    }
  }
  const auto is_out_of_range = [](int ranks) { return ranks < 1 || ranks > core::kMostRanks; };
  if (policy.ranks.empty() || std::ranges::any_of(policy.ranks, is_out_of_range)) {
    throw std::invalid_argument(fmt::format("a program has from 1 to {} ranks", core::kMostRanks));
  }
  const std::string_view wrap = policy.wrap;
  if (!wrap.empty() && std::ranges::any_of(policy.features, [](const std::string& name) {
        return family_of(name) == kDistributedFamily;
      })) {
    throw std::invalid_argument("a program's tensors cannot be both wrapped and DTensors");
  }
  const std::size_t colon = wrap.find(':');
  if (!wrap.empty() && (colon == std::string_view::npos || !is_dotted_name(wrap.substr(0, colon)) ||
                        !is_dotted_name(wrap.substr(colon + 1)))) {
    throw std::invalid_argument(
        fmt::format("'{}' is not of the form package.module:function", wrap));
  }
}

bool may_have_ranks(const Policy& policy) { return distributed_share(policy) > 0; }

Generated generate(const Policy& policy, std::uint64_t index) {
  Random random(policy.seed, index);
  const int ranks = draw_ranks(policy, index);
  for (int drafts = 0; drafts < kMostDrafts; ++drafts) {
    Writer writer(policy, random, ranks);
    write_scenario(writer);
    if (writer.failed()) continue;
    std::string source = writer.draft().source();
    if (drafts < kMostAvoided && avoids(policy, source, random)) continue;

    Generated generated = {.features = features_used(writer.draft())};
    core::Case& test_case = generated.test_case;
    test_case.name = fmt::format("generated-{}-{:06}", policy.seed, index);
    test_case.tags = families_of(generated.features);
    test_case.program.text = wrap_prelude(policy) + source;
    test_case.program.start = {test_case.name, 1};
    test_case.ranks = ranks;
    // Only the first rank has rehearsed.
    if (ranks <= 1 || validity_of(test_case) == Validity::kValid) return generated;
  }
  throw std::logic_error("the generator could not write a valid program");
}

}  // namespace lockstep::fuzz
