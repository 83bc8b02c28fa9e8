#include "harness/locate/graph_search.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/compare/endings.h"
#include "core/examination.h"

namespace lockstep::harness {
namespace {

using core::Facet;
using core::Look;
using nlohmann::json;

/// A loop runs one graph again and again, and each look costs a compile.
constexpr int kMostGraphs = 40;

bool is_of_numbers(Facet facet) {
  return facet == Facet::kValue || facet == Facet::kShape || facet == Facet::kDtype ||
         facet == Facet::kExpect;
}

std::string error_class(const core::Fact& error) {
  return error.text.substr(0, error.text.find(':'));
}

/// Cutting a graph changes what its results share, and may give a compiler something that it cannot
/// take. So only a difference like the program's counts.
bool is_like(const core::Divergence& found, const core::Divergence& sought) {
  if (sought.severity != core::Severity::kSilent) {
    return found.mismatch.kind == core::Kind::kErrorGained &&
           error_class(found.mismatch.target) == error_class(sought.mismatch.target);
  }
  if (sought.mismatch.kind == core::Kind::kErrorLost) return found.facet == Facet::kError;
  // A program's own check, or its branch, may turn a wrong number into anything.
  const bool may_be_numbers =
      is_of_numbers(sought.facet) || sought.facet == Facet::kError || sought.facet == Facet::kState;
  return may_be_numbers ? is_of_numbers(found.facet) : found.facet == sought.facet;
}

std::string shared_module(const std::string& a, const std::string& b) {
  const std::string first = a + ".";
  const auto end = std::ranges::mismatch(first, b + ".").in1;
  const std::string shared(first.begin(), end);
  return shared.substr(0, shared.rfind('.') == std::string::npos ? 0 : shared.rfind('.'));
}

class PausedGraph {
 public:
  PausedGraph(const core::Ask& ask, const core::Divergence& sought,
              const GraphSearchOptions& options, int& compiles)
      : ask_(ask), sought_(sought), options_(options), compiles_(compiles) {}

  [[nodiscard]] json note(const std::string& about, NodeRange piece = {}) const {
    const std::string text = ask_(question(about, piece).dump()).note;
    return text.empty() ? json() : json::parse(text);
  }

  bool is_wrong(NodeRange piece) {
    std::optional<core::Runs> compiled = look(piece, Look::kTarget, {});
    const auto raised = compiled ? compiled->front().calls[0].raised : std::nullopt;
    last_failure = !compiled ? "it dies or hangs" : raised ? core::headline(*raised) : "";
    return differs(piece, std::move(compiled));
  }

  std::string last_failure;

  /// What PyTorch's bisector turns off to make the piece right.
  std::optional<std::string> pass_of(NodeRange piece) {
    core::Reply reply = ask_(question("pass", piece).dump());
    // The bisector has the worker's attention, so each trial is judged against what is known.
    while (reply.snapshot) {
      ++compiles_;
      const bool conforms = !differs(piece, runs_of(std::move(reply.snapshot)), true);
      reply = ask_(json{{"conforms", conforms}}.dump());
    }
    const json found = reply.note.empty() ? json::array() : json::parse(reply.note);
    if (found.size() < 3 || found[1].get<std::string>().empty()) return std::nullopt;
    const std::string part = found[1];
    const std::string detail = found[2];
    return detail.empty() || detail == part ? part : part + ": " + detail;
  }

  /// Keeps the looks that `pass_of` cannot ask for.
  void remember(NodeRange piece) {
    for (const Look side : {Look::kBaseline, Look::kWide})
      remembered_[side] = look(piece, side, {});
  }

  std::vector<core::LayerError> layers(const json& nodes) {
    std::vector<core::LayerError> errors;
    std::vector<int> taps;
    for (int node = 0; node < std::ssize(nodes); ++node) {
      const std::string module = nodes[node]["module"];
      if (module.empty() || (node + 1 < std::ssize(nodes) && nodes[node + 1]["module"] == module))
        continue;
      taps.push_back(node);
      errors.push_back({module});
    }
    if (taps.empty()) return {};
    const NodeRange whole{0, static_cast<int>(nodes.size())};
    const auto eager = look(whole, Look::kBaseline, {}, taps);
    const auto compiled = look(whole, Look::kTarget, {}, taps);
    if (!eager || !compiled || compiled->front().calls[0].raised) return {};
    const core::Spreads spreads = core::spreads_between(eager->front(), compiled->front());
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
      const auto found =
          spreads.find({0, 1, 0, Facet::kValue, "result[" + std::to_string(tap) + "]"});
      if (found != spreads.end()) errors[tap].error = found->second.relative;
    }
    return errors;
  }

 private:
  [[nodiscard]] json question(const std::string& about, NodeRange piece) const {
    return {{"ask", about},
            {"piece", {piece.first, piece.last}},
            {"gradients", options_.with_gradients}};
  }

  static std::optional<core::Runs> runs_of(std::optional<core::Snapshot> snapshot) {
    if (!snapshot) return std::nullopt;
    return core::Runs{{.calls = {std::move(*snapshot)}}};
  }

  std::optional<core::Runs> look(NodeRange piece, Look side, const core::LookOptions& how,
                                 const std::vector<int>& taps = {}) {
    if (side == Look::kNudged) return std::nullopt;
    compiles_ += side == Look::kTarget ? 1 : 0;
    json asked = question("look", piece);
    asked.update({{"look", core::name_of(side)}, {"wanted", how.wanted}, {"taps", taps}});
    return runs_of(ask_(asked.dump()).snapshot);
  }

  bool differs(NodeRange piece, std::optional<core::Runs> compiled, bool is_trial = false) {
    if (!compiled) return sought_.facet == Facet::kCrash || sought_.facet == Facet::kTimeout;
    const auto further = [&](Look side, const core::LookOptions& how) {
      return is_trial ? remembered_[side] : look(piece, side, how);
    };
    std::optional<core::Runs> eager = further(Look::kBaseline, {});
    if (!eager) return false;
    const core::Comparison found =
        core::Examination(std::move(*eager), std::move(*compiled), further, options_.compare)
            .conclude()[0];
    return std::ranges::any_of(found.divergences,
                               [&](const core::Divergence& one) { return is_like(one, sought_); });
  }

  const core::Ask& ask_;
  const core::Divergence& sought_;
  const GraphSearchOptions& options_;
  int& compiles_;
  std::map<Look, std::optional<core::Runs>> remembered_;
};

core::Cause cause_at(const json& nodes, NodeRange culprit) {
  core::Cause cause;
  std::string module = nodes[culprit.first]["module"];
  for (int node = culprit.first; node < culprit.last; ++node) {
    cause.group.push_back(nodes[node]["operator"]);
    module = shared_module(module, nodes[node]["module"]);
  }
  if (cause.group.size() == 1) cause.op = std::exchange(cause.group, {})[0];
  if (!module.empty()) cause.module = module;
  if (const json& last = nodes[culprit.last - 1]; last["line"] > 0) {
    cause.file = last["file"];
    cause.line = last["line"];
  }
  return cause;
}

}  // namespace

NodeRange bisect(NodeRange range, const std::function<bool(NodeRange)>& is_wrong) {
  while (range.last - range.first > 1) {
    const int middle = (range.first + range.last) / 2;
    if (is_wrong({range.first, middle})) {
      range.last = middle;
    } else if (is_wrong({middle, range.last})) {
      range.first = middle;
    } else {
      // It lies across the middle: draw in each end as far as it goes.
      for (int right = middle; range.last - right > 1;) {
        const int end = (right + range.last) / 2;
        (is_wrong({range.first, end}) ? range.last : right) = end;
      }
      for (int right = middle; right - range.first > 1;) {
        const int start = (range.first + right) / 2;
        (is_wrong({start, range.last}) ? range.first : right) = start;
      }
      break;
    }
  }
  return range;
}

void GraphSearch::examine(const core::Ask& ask) {
  if (cause_ || graphs_ == kMostGraphs) return;
  ++graphs_;
  PausedGraph graph(ask, sought_, options_, compiles_);
  const json description = graph.note("nodes");
  if (description.is_null()) return;
  const json& nodes = description["nodes"];
  const NodeRange whole{0, static_cast<int>(nodes.size())};
  if (nodes.empty()) return;
  if (!graph.is_wrong(whole)) {
    if (!graph.last_failure.empty()) obstacle_ = graph.last_failure;
    return;
  }
  const NodeRange culprit = bisect(whole, [&](NodeRange piece) { return graph.is_wrong(piece); });
  cause_ = cause_at(nodes, culprit);
  cause_->is_backward = description["is_backward"];
  if (cause_->op && !cause_->op->starts_with("aten.")) {
    if (const json aten = graph.note("operator", culprit);
        aten.is_string() && !aten.get<std::string>().empty())
      cause_->op = aten;
  }
  if (options_.bisects_passes) {
    graph.remember(culprit);
    cause_->pass = graph.pass_of(culprit);
  }
  if (!options_.explains) return;
  cause_->layers = graph.layers(nodes);
  for (const json& program : graph.note("cases", culprit))
    programs_.push_back({program["program"], program["file"]});
}

}  // namespace lockstep::harness
