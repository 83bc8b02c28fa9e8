#include "core/result.h"

#include <algorithm>
#include <array>

namespace lockstep::core {
namespace {

constexpr std::array<std::string_view, 14> kFacets = {
    "crash",    "timeout", "error", "value",    "type",      "shape",  "dtype",
    "identity", "alias",   "state", "autograd", "placement", "stride", "expect"};
constexpr std::array<std::string_view, 6> kVerdicts = {"conforms", "diverges",    "flaky",
                                                       "invalid",  "unsupported", "skipped"};
constexpr std::array<std::string_view, 3> kSeverities = {"silent", "crash", "refusal"};

template <typename Enum, std::size_t N>
std::optional<Enum> lookup(const std::array<std::string_view, N>& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Facet facet) { return kFacets.at(static_cast<std::size_t>(facet)); }
std::string_view name_of(Verdict verdict) {
  return kVerdicts.at(static_cast<std::size_t>(verdict));
}
std::string_view name_of(Severity severity) {
  return kSeverities.at(static_cast<std::size_t>(severity));
}

std::optional<Facet> facet_named(std::string_view name) { return lookup<Facet>(kFacets, name); }
std::optional<Verdict> verdict_named(std::string_view name) {
  return lookup<Verdict>(kVerdicts, name);
}
std::optional<Severity> severity_named(std::string_view name) {
  return lookup<Severity>(kSeverities, name);
}

bool Result::compiled_nothing() const {
  return target.compiles && verdict == Verdict::kConforms && counts.graphs == 0;
}

bool Result::unexpected() const {
  switch (verdict) {
    case Verdict::kConforms:
      return known.has_value();
    case Verdict::kDiverges:
      return !known.has_value();
    case Verdict::kFlaky:
    case Verdict::kInvalid:
      return true;
    case Verdict::kUnsupported:
    case Verdict::kSkipped:
      break;
  }
  return false;
}

}  // namespace lockstep::core
