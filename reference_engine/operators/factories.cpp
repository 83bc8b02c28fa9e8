#include "reference_engine/operators/factories.h"

#include <cmath>

#include "reference_engine/operators/definition.h"
#include "reference_engine/operators/pointwise.h"
#include "reference_engine/operators/view_layouts.h"

namespace lockstep::reference {
namespace {

Elements fill_kernel(const Call& c, const Layout& result) {
  return Elements(result.numel(), filler(c));
}

Layout checked_fill(const Call& c, Layout layout) {
  static_cast<void>(filler(c).checked_to(layout.dtype));
  return layout;
}

void add_filled(Family& f, const std::string& name, const std::string& value) {
  f.add(name + (name == "empty" ? ".memory_format" : "") + "(int[] size" + value + ", *, OPTIONS)")
      .exposed(kFunction)
      .rule([](const Call& c) { return checked_fill(c, sized_rule(c)); })
      .kernel(fill_kernel)
      .out(OutDType::kError, "out");
  f.add(name + "_like(Tensor self" + value + ", *, OPTIONS, MemoryFormat? memory_format=None)")
      .exposed(kFunction)
      .not_differentiable()
      .ignores_self_data()
      .rule([](const Call& c) { return checked_fill(c, like_rule(c)); })
      .kernel(fill_kernel);
  f.add("new_" + name + "(Tensor self, int[] size" + value + ", *, OPTIONS)")
      .exposed(kMethod)
      .not_differentiable()
      .ignores_self_data()
      .rule([](const Call& c) { return checked_fill(c, sized_rule(c)); })
      .kernel(fill_kernel);
}

Layout strided_rule(const Call& c) {
  const Layout sized = sized_rule(c);
  return strided_layout(sized.sizes, argument_named(c, "stride")->integers(), 0, sized.dtype);
}

struct Range {
  Scalar start = 0;
  Scalar end;
  Scalar step = 1;

  explicit Range(const Call& c) : end(argument_named(c, "end")->scalar()) {
    if (const Arg* given = argument_named(c, "start")) start = given->scalar();
    if (const Arg* given = argument_named(c, "step")) step = given->scalar();
  }
  [[nodiscard]] bool is_floating() const { return (start + end + step).is_floating(); }

  /// For integers, of which the step leads from the start to the end.
  [[nodiscard]] double exact_count() const {
    const auto forwards = [&](Scalar span) {
      return unsigned_of((step < 0 ? 0 - span : span).integer());
    };
    const std::uint64_t distance = forwards(end - start);
    const std::uint64_t count = distance == 0 ? 0 : ((distance - 1) / forwards(step)) + 1;
    return static_cast<double>(count);
  }
};

Layout arange_rule(const Call& c) {
  const Range range(c);
  const DType dtype =
      requested_dtype(c, range.is_floating() ? c.runtime.modes.default_dtype : DType::kInt64);
  if (dtype == DType::kBool || (range.is_floating() && !is_floating(dtype))) {
    refuse("arange of bools, or of integers from floats");
  }
  const double count = std::ceil((range.end.real() - range.start.real()) / range.step.real());
  require(range.step.truth() && std::isfinite(count), "arange: the range or the step is invalid");
  require(range.step < 0 ? !(range.start < range.end) : !(range.end < range.start),
          "upper bound and lower bound inconsistent with step sign");
  // PyTorch counts in doubles for every other dtype.
  return contiguous_layout({Scalar(dtype == DType::kInt64 ? range.exact_count() : count).integer()},
                           dtype);
}

Elements arange_kernel(const Call& c, const Layout& result) {
  const Range range(c);
  Elements elements;
  for (std::int64_t i = 0; i < result.sizes[0]; ++i)
    elements.push_back(range.start + range.step * i);
  return elements;
}

void define_sequences(Family& f) {
  for (const char* schema :
       {"arange(Scalar end, *, OPTIONS)", "arange.start(Scalar start, Scalar end, *, OPTIONS)",
        "arange.start_step(Scalar start, Scalar end, Scalar step=1, *, OPTIONS)"}) {
    f.add(schema).exposed(kFunction).rule(arange_rule).kernel(arange_kernel);
  }
  f.add("linspace(Scalar start, Scalar end, int steps, *, OPTIONS)")
      .exposed(kFunction)
      .rule([](const Call& c) {
        const DType dtype = requested_dtype(c, c.runtime.modes.default_dtype);
        if (!is_floating(dtype) || is_reduced_precision(dtype))
          refuse("linspace in {}", name_of(dtype));
        return contiguous_layout({c[2].integer()}, dtype);
      })
      .kernel([](const Call& c, const Layout& result) {
        const auto gaps = static_cast<double>(std::max<std::int64_t>(result.numel() - 1, 1));
        Elements elements;
        for (std::int64_t i = 0; i < result.numel(); ++i) {
          elements.emplace_back(std::lerp(c[0].real(), c[1].real(), static_cast<double>(i) / gaps));
        }
        return elements;
      });
  for (const char* schema : {"eye(int n, *, OPTIONS)", "eye.m(int n, int m, *, OPTIONS)"}) {
    f.add(schema)
        .exposed(kFunction)
        .rule([](const Call& c) {
          const Arg* columns = argument_named(c, "m");
          return contiguous_layout(
              {c[0].integer(), (columns != nullptr ? *columns : c[0]).integer()},
              requested_dtype(c, c.runtime.modes.default_dtype));
        })
        .kernel([](const Call&, const Layout& result) {
          Elements elements(result.numel());
          for (const std::int64_t at : diagonal_layout(result, 0, 0, 1).positions())
            elements[at] = 1;
          return elements;
        });
  }
}

}  // namespace

const Arg* argument_named(const Call& call, std::string_view name) {
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    if (call.op.schema.parameters[i].name == name) return &call[i];
  }
  return nullptr;
}

Scalar filler(const Call& call) {
  if (const Arg* value = argument_named(call, "fill_value")) return value->scalar();
  return call.op.schema.name.find("ones") != std::string::npos ? 1 : 0;
}

DType requested_dtype(const Call& call, DType fallback) {
  if (call.op.effect == Effect::kOut) fallback = call.args.back().tensor().dtype();
  return argument_named(call, "dtype")->dtype_or(fallback);
}

Layout sized_rule(const Call& call) {
  DType fallback = call[0].is_tensor() ? call.self().dtype() : call.runtime.modes.default_dtype;
  if (call.op.schema.name == "full")
    fallback = result_type(std::span(call.args).subspan(1, 1), fallback);
  return contiguous_layout(argument_named(call, "size")->integers(),
                           requested_dtype(call, fallback));
}

Layout like_rule(const Call& call) {
  const Layout& self = call.self().layout();
  return layout_in_format(self, requested_dtype(call, self.dtype),
                          *argument_named(call, "memory_format"));
}

void define_factories(Family family) {
  add_filled(family, "empty", "");
  add_filled(family, "zeros", "");
  add_filled(family, "ones", "");
  add_filled(family, "full", ", Scalar fill_value");
  family.add("empty_strided(int[] size, int[] stride, *, OPTIONS)")
      .exposed(kFunction)
      .rule(strided_rule)
      .kernel(fill_kernel);
  family.add("new_empty_strided(Tensor self, int[] size, int[] stride, *, OPTIONS)")
      .exposed(kMethod)
      .not_differentiable()
      .ignores_self_data()
      .rule(strided_rule)
      .kernel(fill_kernel);
  family.add("scalar_tensor(Scalar fill_value, *, OPTIONS)")
      .exposed(kFunction)
      .rule([](const Call& c) {
        const DType dtype = requested_dtype(c, c.runtime.modes.default_dtype);
        const Layout layout = contiguous_layout({}, dtype);
        return is_reduced_precision(dtype) ? layout : checked_fill(c, layout);
      })
      .kernel(fill_kernel);
  define_sequences(family);
}

}  // namespace lockstep::reference
