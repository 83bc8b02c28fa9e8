#include "core/needs.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "core/version_range.h"

namespace lockstep::core {
namespace {

std::optional<VersionRange> torch_versions(std::string_view need) {
  constexpr std::string_view kTorch = "torch";
  if (!need.starts_with(kTorch)) return std::nullopt;
  return VersionRange::parse(need.substr(kTorch.size()));
}

}  // namespace

bool is_valid_need(std::string_view need) {
  return is_identifier(need) || torch_versions(need).has_value();
}

std::optional<std::string> unmet_need(const Case& test_case, const TargetInfo& baseline,
                                      const TargetInfo& target) {
  if (test_case.ranks > 0 && !target.python.empty() &&
      (target.device == "lazy" || target.device == "xla")) {
    return fmt::format("needs ranks, and gloo has no collectives for {}", target.device);
  }
  for (const std::string& need : test_case.needs) {
    if (const auto versions = torch_versions(need)) {
      // Our own engines follow the newest PyTorch, so only real ones have a version to check.
      for (const TargetInfo* side : {&baseline, &target}) {
        if (side->python.empty() || versions->contains(side->version)) continue;
        return fmt::format("needs {}, and this is {}", need, side->version);
      }
    } else if (need != target.device &&
               std::count(target.capabilities.begin(), target.capabilities.end(), need) == 0) {
      return fmt::format("needs {}, which {} on {} does not have", need, target.name,
                         target.device);
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::core
