#include "core/result.h"

#include <algorithm>
#include <array>

namespace lockstep::core {
namespace {

constexpr std::array<std::string_view, 6> kVerdicts = {"conforms", "diverges",    "flaky",
                                                       "invalid",  "unsupported", "skipped"};

}  // namespace

std::string_view name_of(Verdict verdict) {
  return kVerdicts.at(static_cast<std::size_t>(verdict));
}

std::optional<Verdict> verdict_named(std::string_view name) {
  const auto* found = std::find(kVerdicts.begin(), kVerdicts.end(), name);
  if (found == kVerdicts.end()) return std::nullopt;
  return static_cast<Verdict>(found - kVerdicts.begin());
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
