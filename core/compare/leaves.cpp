// What an object is by itself: a tensor's facts and data, or a scalar's value.

#include <fmt/core.h>

#include <algorithm>

#include "core/compare/elements.h"
#include "core/compare/rules.h"
#include "core/compare/values.h"
#include "core/compare/walk.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

constexpr std::int64_t kMostElementsShown = 12;

std::string joined(const std::vector<std::int64_t>& numbers) {
  std::vector<std::string> parts;
  for (const std::int64_t number : numbers) parts.push_back(std::to_string(number));
  return join(parts, ", ");
}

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

/// `placement` reads "[Shard(0), Partial(sum)] on mesh [[0, 1], [2, 3]]".
std::string placement_check(const std::string& code, const std::string& placement) {
  constexpr std::string_view kSeparator = " on mesh ";
  const std::size_t end = std::min(placement.find(kSeparator), placement.size());
  std::string check =
      fmt::format("assert {}.device_mesh.mesh.tolist() == {}", code,
                  placement.substr(std::min(end + kSeparator.size(), placement.size())));
  std::size_t start = 1;
  for (int dim = 0; start < end; ++dim) {
    const std::size_t open = placement.find('(', start);
    const std::size_t close = placement.find(')', open);
    if (close >= end) break;
    const std::string kind = placement.substr(start, open - start);
    const std::string test = kind == "Replicate" ? "is_replicate()"
                             : kind == "Partial"
                                 ? "is_partial()"
                                 : "is_shard" + placement.substr(open, close + 1 - open);
    check += fmt::format("\nassert {}.placements[{}].{}", code, dim, test);
    start = close + 3;
  }
  return check;
}

/// An observer gives a tensor this edge only if reading `grad_fn` raised.
bool is_history_unreadable(const Node& tensor) {
  return std::ranges::any_of(tensor.edges, [](const Edge& edge) { return edge.key == "grad_fn"; });
}

class LeafComparison {
 public:
  LeafComparison(const std::vector<Visit>& visits, int visit, Findings& findings)
      : paths_(visits), at_(visits[visit]), visit_(visit), findings_(findings) {}

  void tensors(const TensorFacts& baseline, const TensorFacts& target, const TensorFacts* wide) {
    if (baseline.dtype != target.dtype) {
      property(Facet::kDtype, "{}.dtype", "torch." + baseline.dtype, "torch." + target.dtype);
    }
    if (baseline.shape != target.shape) {
      property(Facet::kShape, "{}.shape", python_tuple(baseline.shape), python_tuple(target.shape));
    } else {
      strides(baseline, target);
      if (baseline.data && target.data) values(baseline, target, wide, false);
    }
    if (baseline.is_parameter != target.is_parameter) {
      property(Facet::kType, "isinstance({}, torch.nn.Parameter)",
               python_bool(baseline.is_parameter), python_bool(target.is_parameter));
    }
    autograd(baseline, target);
    placement(baseline, target);
  }

  void values(const TensorFacts& baseline, const TensorFacts& target, const TensorFacts* wide,
              bool is_scalar) {
    auto mismatch = compare_values(baseline, target, wide, findings_.options().tolerance);
    if (!mismatch) return;
    if (mismatch->could_be_rounding && !mismatch->is_rounding) findings_.note_possible_rounding();
    const std::int64_t total = element_count(baseline.shape);
    const bool is_small = total <= kMostElementsShown;
    const std::string index = "[" + joined(mismatch->difference.first_index) + "]";
    const auto show = [&](const TensorFacts& tensor) {
      const Elements elements(tensor);
      return is_small ? elements.nested_literal(tensor.shape)
                      : elements.literal(mismatch->first_element);
    };
    Divergence divergence{
        .path = paths_.shown(visit_), .baseline = show(baseline), .target = show(target)};
    const std::string read = paths_.code(visit_) + (is_scalar  ? ""
                                                    : is_small ? ".tolist()"
                                                               : index + ".item()");
    divergence.check =
        Elements(baseline).is_float()
            ? fmt::format("torch.testing.assert_close({}, {}, rtol={}, atol={}, equal_nan=True)",
                          read, divergence.baseline, mismatch->rtol, mismatch->atol)
            : fmt::format("assert {} == {}", read, divergence.baseline);
    if (divergence.baseline.find_first_of("ni") != std::string::npos) {
      divergence.check.insert(0, "from math import inf, nan\n");
    }
    if (mismatch->is_rounding) divergence.rule = kRoundingRule.name;
    const std::int64_t count = mismatch->difference.count;
    const std::string remark = total == 1
                                   ? ""
                                   : fmt::format("; {} of {} elements {}, the first at {}", count,
                                                 total, count == 1 ? "differs" : "differ", index);
    if (!is_scalar) divergence.values = std::move(mismatch->difference);
    const std::string subject = divergence.path + (is_small ? "" : index) + " is";
    findings_.add(std::move(divergence), subject, remark);
  }

 private:
  /// `pattern` is a Python expression with `{}` for the object; each side is one of its values.
  void property(Facet facet, std::string_view pattern, const std::string& baseline,
                const std::string& target) {
    const auto read = [&](const std::string& path) {
      return fmt::format(fmt::runtime(pattern), path);
    };
    const std::string path = paths_.shown(visit_);
    findings_.add({.path = path,
                   .facet = facet,
                   .baseline = baseline,
                   .target = target,
                   .check = fmt::format("assert {} == {}", read(paths_.code(visit_)), baseline)},
                  read(path) + " is");
  }

  void strides(const TensorFacts& baseline, const TensorFacts& target) {
    if (!baseline.strides || !target.strides || element_count(baseline.shape) == 0) return;
    for (std::size_t dim = 0; dim < baseline.shape.size(); ++dim) {
      const std::int64_t expected = (*baseline.strides)[dim];
      if (baseline.shape[dim] < 2 || expected == (*target.strides)[dim]) continue;
      Divergence divergence{
          .path = paths_.shown(visit_),
          .facet = Facet::kStride,
          .baseline = python_tuple(*baseline.strides),
          .target = python_tuple(*target.strides),
          .check = fmt::format("assert {}.stride({}) == {}", paths_.code(visit_), dim, expected)};
      if (!findings_.options().strict && baseline.is_view && same_stride_order(baseline, target)) {
        divergence.rule = kViewStridesRule.name;
      }
      const std::string subject = divergence.path + ".stride() is";
      findings_.add(std::move(divergence), subject);
      return;
    }
  }

  /// The three go together, so only the first that differs is told.
  void autograd(const TensorFacts& baseline, const TensorFacts& target) {
    const auto differs = [&](bool TensorFacts::* fact, std::string_view pattern) {
      if (baseline.*fact == target.*fact) return false;
      property(Facet::kAutograd, pattern, python_bool(baseline.*fact), python_bool(target.*fact));
      return true;
    };
    if (differs(&TensorFacts::requires_grad, "{}.requires_grad")) return;
    if (is_history_unreadable(*at_.baseline) || is_history_unreadable(*at_.target)) return;
    if (differs(&TensorFacts::is_leaf, "{}.is_leaf")) return;
    differs(&TensorFacts::has_grad_fn, "({}.grad_fn is not None)");
  }

  void placement(const TensorFacts& baseline, const TensorFacts& target) {
    const CompareOptions& options = findings_.options();
    const bool moved_alike =
        baseline.device == options.baseline_device && target.device == options.target_device;
    if (baseline.device != target.device && !moved_alike) {
      property(Facet::kPlacement, "{}.device.type", python_quoted(baseline.device),
               python_quoted(target.device));
    }
    if (baseline.placement == target.placement || baseline.placement.empty() ||
        target.placement.empty()) {
      return;
    }
    const std::string path = paths_.shown(visit_);
    findings_.add({.path = path,
                   .facet = Facet::kPlacement,
                   .baseline = baseline.placement,
                   .target = target.placement,
                   .check = placement_check(paths_.code(visit_), baseline.placement)},
                  path + " is placed");
  }

  Paths paths_;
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
  if (baseline.text == at.target->text) return;
  if (const auto number = as_tensor(baseline)) {
    const auto wide = at.wide != nullptr ? as_tensor(*at.wide) : std::nullopt;
    LeafComparison(visits, visit, findings)
        .values(*number, *as_tensor(*at.target), wide ? &*wide : nullptr, true);
    return;
  }
  if (name_own_devices(baseline, *at.target, findings.options())) return;

  const Paths paths(visits);
  const std::string code = paths.code(visit);
  const auto is_one_of = [&](std::initializer_list<std::string_view> types) {
    return std::find(types.begin(), types.end(), baseline.type) != types.end();
  };
  const auto show = [](const Node& node) { return node.text.empty() ? "unset" : node.text; };
  Divergence divergence{
      .path = paths.shown(visit), .baseline = show(baseline), .target = show(*at.target)};
  if (is_one_of({"int", "bool", "str", "bytes", "range", "slice", "dtype"})) {
    divergence.check = fmt::format("assert {} == {}", code, baseline.text);
  } else if (is_one_of({"function", "type", "module"})) {
    divergence.check = fmt::format("assert {}.__name__ == {}", code, python_quoted(baseline.text));
  } else if (baseline.text.empty()) {
    divergence.check =
        fmt::format("assert {} not in repr({})", python_quoted(at.target->text), code);
  } else {
    divergence.check = fmt::format("assert {} in repr({})", python_quoted(baseline.text), code);
  }
  const std::string subject = divergence.path + " is";
  findings.add(std::move(divergence), subject);
}

}  // namespace lockstep::core
