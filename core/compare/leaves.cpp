// What an object is by itself: a tensor's facts and data, or a scalar's value.

#include <algorithm>
#include <cmath>

#include "core/compare/elements.h"
#include "core/compare/rules.h"
#include "core/compare/values.h"
#include "core/compare/walk.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

constexpr std::int64_t kMostElementsShown = 12;

std::string python_tuple(const std::vector<std::int64_t>& numbers) {
  return "(" + joined(numbers) + (numbers.size() == 1 ? ",)" : ")");
}

/// Whether every pair of long dimensions is ordered alike, and the same ones are broadcast.
bool same_stride_order(const TensorFacts& baseline, const TensorFacts& target) {
  const auto& ours = *baseline.strides;
  const auto& theirs = *target.strides;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (baseline.shape[i] < 2) continue;
    if ((ours[i] == 0) != (theirs[i] == 0)) return false;
    for (std::size_t j = 0; j < ours.size(); ++j) {
      if (baseline.shape[j] > 1 && (ours[i] < ours[j]) != (theirs[i] < theirs[j])) return false;
    }
  }
  return true;
}

/// An observer gives a tensor this edge only if reading `grad_fn` raised.
bool is_history_unreadable(const Node& tensor) {
  return std::ranges::any_of(tensor.edges, [](const Edge& edge) { return edge.key == "grad_fn"; });
}

class LeafComparison {
 public:
  LeafComparison(const std::vector<Visit>& visits, int visit, Findings& findings)
      : visits_(visits), at_(visits[visit]), visit_(visit), findings_(findings) {}

  void tensors(const TensorFacts& baseline, const TensorFacts& target, const TensorFacts* wide) {
    if (baseline.dtype != target.dtype) {
      const std::string library = is_numpy() ? "" : "torch.";
      property(Kind::kDtype, library + baseline.dtype, library + target.dtype);
    }
    if (baseline.shape != target.shape) {
      property(Kind::kShape, python_tuple(baseline.shape), python_tuple(target.shape));
    } else {
      strides(baseline, target);
      if (baseline.summary && target.summary) {
        large_values(baseline, target, wide);
      } else if (baseline.data && target.data) {
        values(baseline, target, wide, Kind::kElements);
      }
    }
    flag(Kind::kIsParameter, baseline.is_parameter, target.is_parameter);
    autograd(baseline, target);
    placement(baseline, target);
  }

  /// Whether they agree, or a rule covers them. `whole` is the tensor that these are samples of.
  bool values(const TensorFacts& baseline, const TensorFacts& target, const TensorFacts* wide,
              Kind kind, const TensorFacts* whole = nullptr) {
    const CompareOptions& options = findings_.options();
    // A Python float may well come from a float32.
    ValueComparison found =
        compare_values(baseline, target, wide, options.tolerance,
                       options.tells_single_from_double && kind == Kind::kElements);
    if (!found.difference) {
      if (found.spread.largest > 0) findings_.note_inexact(found.spread.relative);
      return true;
    }
    const bool is_whole = element_count(baseline.shape) <= kMostElementsShown;
    const auto show = [&](const TensorFacts& tensor) -> Fact {
      const Elements elements(tensor);
      return {.text = is_whole ? elements.nested_literal(tensor.shape)
                               : elements.literal(found.first_element)};
    };
    // How far a clock or a random draw moves says nothing about how far it can.
    if (kind == Kind::kNumber && findings_.is_measuring()) found.spread.relative = HUGE_VAL;
    Divergence* added = findings_.add({.kind = kind,
                                       .path = path(),
                                       .baseline = show(baseline),
                                       .target = show(target),
                                       .is_whole = is_whole,
                                       .rtol = found.rtol,
                                       .atol = found.atol},
                                      found.is_rounding ? kRoundingRule : "", found.spread);
    if (found.is_rounding) findings_.note_inexact(found.spread.relative);
    if (added == nullptr) return found.is_rounding;
    if (added->rule.empty()) findings_.note_possible_rounding();
    if (whole != nullptr) {
      found.difference = ValueDifference{
          .shape = whole->shape,
          .first_index = index_of(found.first_element * whole->summary->step, whole->shape),
          .count = found.difference->count,
          .largest_error = found.difference->largest_error};
    }
    if (kind == Kind::kElements) added->values = std::move(found.difference);
    return found.is_rounding;
  }

 private:
  [[nodiscard]] Path path() const { return path_to(visits_, visit_); }
  [[nodiscard]] bool is_numpy() const { return at_.baseline->tensor->device.empty(); }

  /// Equal digests settle it. Otherwise samples can show noise or drift, and all else needs the
  /// elements.
  void large_values(const TensorFacts& baseline, const TensorFacts& target,
                    const TensorFacts* wide) {
    const DigestPair digests = {baseline.summary->digest, target.summary->digest};
    if (digests.first == digests.second) return;
    const Evidence& evidence = findings_.evidence();
    if (baseline.data && target.data && (wide == nullptr || wide->data || !wide->summary)) {
      if (values(baseline, target, wide, Kind::kElements)) findings_.note_agreeing(digests);
      return;
    }
    const TensorFacts ours = sample_of(baseline);
    const TensorFacts theirs = sample_of(target);
    const Spread spread = compare_values(ours, theirs, nullptr, {}).spread;
    if (findings_.is_measuring()) {
      findings_.add({Kind::kElements, path()}, {}, spread);
    } else if (evidence.settled.contains(digests)) {
      findings_.note_inexact(spread.relative);
    } else if (const bool is_lost = evidence.asked_for.contains(digests);
               is_lost || findings_.explains(path(), spread)) {
      const auto truth = wide && wide->summary ? std::optional(sample_of(*wide)) : std::nullopt;
      if (values(ours, theirs, truth ? &*truth : nullptr, Kind::kElements, &baseline) && is_lost) {
        findings_.add({Kind::kText,
                       path(),
                       {.text = "hashed " + digests.first},
                       {.text = "hashed " + digests.second}},
                      kSampleRule);
      }
      findings_.note_sampled();
    } else {
      findings_.note_inexact(spread.relative);
      findings_.note_unseen(digests, element_count(baseline.shape) * element_size(baseline.dtype));
    }
  }

  void property(Kind kind, std::string baseline, std::string target) {
    findings_.add({.kind = kind,
                   .path = path(),
                   .baseline = {.text = std::move(baseline)},
                   .target = {.text = std::move(target)},
                   .is_numpy = is_numpy()});
  }

  /// Whether they differ.
  bool flag(Kind kind, bool baseline, bool target) {
    if (baseline != target) property(kind, python_bool(baseline), python_bool(target));
    return baseline != target;
  }

  void strides(const TensorFacts& baseline, const TensorFacts& target) {
    if (!baseline.strides || !target.strides || element_count(baseline.shape) == 0) return;
    for (std::size_t dim = 0; dim < baseline.shape.size(); ++dim) {
      const std::int64_t expected = (*baseline.strides)[dim];
      if (baseline.shape[dim] < 2 || expected == (*target.strides)[dim]) continue;
      const bool is_free =
          !findings_.options().strict && baseline.is_view && same_stride_order(baseline, target);
      findings_.add({Kind::kStride,
                     path(),
                     {.text = python_tuple(*baseline.strides),
                      .number = expected,
                      .keys = {std::to_string(dim)}},
                     {.text = python_tuple(*target.strides)}},
                    is_free ? kViewStridesRule : "");
      return;
    }
  }

  /// The three go together, so only the first that differs is told.
  void autograd(const TensorFacts& baseline, const TensorFacts& target) {
    if (flag(Kind::kRequiresGrad, baseline.requires_grad, target.requires_grad)) return;
    if (is_history_unreadable(*at_.baseline) || is_history_unreadable(*at_.target)) return;
    if (flag(Kind::kIsLeaf, baseline.is_leaf, target.is_leaf)) return;
    flag(Kind::kHasGradFn, baseline.has_grad_fn, target.has_grad_fn);
  }

  void placement(const TensorFacts& baseline, const TensorFacts& target) {
    const CompareOptions& options = findings_.options();
    const bool moved_alike =
        baseline.device == options.baseline_device && target.device == options.target_device;
    if (baseline.device != target.device && !moved_alike)
      property(Kind::kDevice, python_quoted(baseline.device), python_quoted(target.device));
    if (baseline.mesh.empty() || target.mesh.empty()) return;
    if (baseline.mesh == target.mesh && baseline.placements == target.placements) return;
    findings_.add({Kind::kPlacement,
                   path(),
                   {.text = baseline.mesh, .placements = baseline.placements},
                   {.text = target.mesh, .placements = target.placements}});
  }

  const std::vector<Visit>& visits_;
  const Visit& at_;
  int visit_;
  Findings& findings_;
};

/// "cpu" on one side and "lazy:0" on the other both say where the program was told to run.
bool name_own_devices(const Node& baseline, const Node& target, const CompareOptions& options) {
  return options.baseline_device != options.target_device &&
         baseline.text.find(options.baseline_device) != std::string::npos &&
         target.text.find(options.target_device) != std::string::npos;
}

}  // namespace

void compare_tensors(const std::vector<Visit>& visits, int visit, Findings& findings) {
  const Visit& at = visits[visit];
  const bool has_wide = at.wide != nullptr && at.wide->tensor;
  LeafComparison(visits, visit, findings)
      .tensors(*at.baseline->tensor, *at.target->tensor, has_wide ? &*at.wide->tensor : nullptr);
}

void compare_texts(const std::vector<Visit>& visits, int visit, Findings& findings) {
  const Visit& at = visits[visit];
  const Node& baseline = *at.baseline;
  const Node& target = *at.target;
  if (baseline.text == target.text) return;
  if (const auto numbers = as_tensors(baseline, target)) {
    std::optional<TensorFacts> wide;
    if (at.wide != nullptr) wide = at.wide->tensor ? at.wide->tensor : as_tensor(*at.wide);
    LeafComparison(visits, visit, findings)
        .values(numbers->first, numbers->second, wide ? &*wide : nullptr, Kind::kNumber);
    return;
  }
  if (name_own_devices(baseline, target, findings.options())) return;
  const bool is_by_wrapper = !findings.options().strict && without_wrapper_names(baseline.text) ==
                                                               without_wrapper_names(target.text);
  findings.add({Kind::kText, path_to(visits, visit), fact_of(baseline), fact_of(target)},
               is_by_wrapper ? kWrapperKeysRule : "");
}

}  // namespace lockstep::core
