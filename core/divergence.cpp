#include "core/divergence.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace lockstep::core {
namespace {

constexpr std::array<std::string_view, 14> kFacets = {
    "crash",    "timeout", "error", "value",    "type",      "shape",  "dtype",
    "identity", "alias",   "state", "autograd", "placement", "stride", "expect"};
constexpr std::array<std::string_view, 3> kSeverities = {"silent", "crash", "refusal"};

struct KindRow {
  std::string_view name;
  Facet facet;
};

/// In the order of `Kind`. Known failures hold these names.
constexpr auto kKinds = std::to_array<KindRow>({
    {"", Facet::kValue},
    {"death", Facet::kCrash},
    {"hang", Facet::kTimeout},
    {"error-gained", Facet::kError},
    {"error-lost", Facet::kError},
    {"error-class", Facet::kError},
    {"early-exit", Facet::kError},
    {"elements", Facet::kValue},
    {"number", Facet::kValue},
    {"text", Facet::kValue},
    {"class", Facet::kType},
    {"is-parameter", Facet::kType},
    {"shape", Facet::kShape},
    {"dtype", Facet::kDtype},
    {"identity-lost", Facet::kIdentity},
    {"identity-gained", Facet::kIdentity},
    {"alias-lost", Facet::kAlias},
    {"alias-gained", Facet::kAlias},
    {"alias-offset", Facet::kAlias},
    {"name-lost", Facet::kState},
    {"name-gained", Facet::kState},
    {"table", Facet::kState},
    {"order", Facet::kState},
    {"length", Facet::kState},
    {"keys", Facet::kState},
    {"members", Facet::kState},
    {"hook-count", Facet::kState},
    {"grad-mode", Facet::kState},
    {"autocast-mode", Facet::kState},
    {"requires-grad", Facet::kAutograd},
    {"is-leaf", Facet::kAutograd},
    {"has-grad-fn", Facet::kAutograd},
    {"grad-lost", Facet::kAutograd},
    {"grad-gained", Facet::kAutograd},
    {"history-readable", Facet::kAutograd},
    {"history-unreadable", Facet::kAutograd},
    {"device", Facet::kPlacement},
    {"placement", Facet::kPlacement},
    {"stride", Facet::kStride},
    {"expect", Facet::kExpect},
});
static_assert(kKinds.size() == static_cast<std::size_t>(Kind::kExpect) + 1);

template <typename Enum, typename Names, typename Projection = std::identity>
std::optional<Enum> lookup(const Names& names, std::string_view name, Projection projection = {}) {
  const auto found = std::ranges::find(names, name, projection);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

Facet facet_of(Kind kind) { return kKinds.at(static_cast<std::size_t>(kind)).facet; }

std::string_view name_of(Facet facet) { return kFacets.at(static_cast<std::size_t>(facet)); }
std::string_view name_of(Kind kind) { return kKinds.at(static_cast<std::size_t>(kind)).name; }
std::string_view name_of(Severity severity) {
  return kSeverities.at(static_cast<std::size_t>(severity));
}

std::optional<Facet> facet_named(std::string_view name) { return lookup<Facet>(kFacets, name); }
std::optional<Kind> kind_named(std::string_view name) {
  return lookup<Kind>(kKinds, name, &KindRow::name);
}
std::optional<Severity> severity_named(std::string_view name) {
  return lookup<Severity>(kSeverities, name);
}

std::string Divergence::full_path() const {
  if (!is_of_call) return path;
  return fmt::format("{}#{}{}{}", call->callee, call->ordinal, path.empty() ? "" : " ", path);
}

}  // namespace lockstep::core
