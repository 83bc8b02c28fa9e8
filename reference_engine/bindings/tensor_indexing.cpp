#include <algorithm>
#include <limits>

#include "reference_engine/bindings/python.h"
#include "reference_engine/operators/functions.h"

// `tensor[key]` and `tensor[key] = value`.
namespace lockstep::reference {
namespace {

bool is_mask(Tensor index) {
  return index.dtype() == DType::kBool || index.dtype() == DType::kUInt8;
}

/// A key, applied: its integers and slices give a view, and its tensors remain to index that.
class Subscript {
 public:
  Subscript(Run& run, Tensor self, Value key) : view(self), run_(run) {
    const auto* tuple = key.as<language::Tuple>();
    Values items = tuple != nullptr ? tuple->items() : Values{key};
    std::int64_t named_dims = 0;
    for (Value& item : items) {
      if (is_tuple_or_list(item)) item = index_from_list(item, tuple == nullptr);
      named_dims += dims_named_by(item);
    }
    if (named_dims > self.dim()) {
      fail(ErrorKind::kIndex, "too many indices for tensor of dimension {}", self.dim());
    }
    unnamed_dims_ = self.dim() - named_dims;
    for (const Value item : items) apply(item, tuple != nullptr);
  }

  Tensor view;
  Tensors indices;

 private:
  Value index_from_list(Value list, bool is_whole_key) {
    const Values entries = collect(run_, list);
    if (is_whole_key && !std::ranges::all_of(entries, &Value::is_number)) {
      refuse("a list of sequences or tensors as an index");
    }
    const Tensor index =
        tensor_from_data(run_, list, entries.empty() ? std::optional(DType::kInt64) : std::nullopt);
    if (is_floating(index.dtype())) refuse("a list of floats as an index");
    return wrap(run_, index);
  }

  static std::int64_t dims_named_by(Value item) {
    if (item.is_none() || item.is_bool() || item.is(language::ellipsis())) return 0;
    const Tensor index = tensor_of(item);
    return index && is_mask(index) ? index.dim() : 1;
  }

  void apply(Value item, bool in_tuple) {
    if (item.is_int()) {
      view = op("select.int", {view, dim_, item.as_int()});
    } else if (item.is_none()) {
      view = op("unsqueeze", {view, dim_++});
    } else if (item.is_bool()) {
      add_flag(item.as_bool());
    } else if (item.is(language::ellipsis())) {
      if (std::exchange(saw_ellipsis_, true)) refuse("two ellipses in an index");
      dim_ += unnamed_dims_;
    } else if (const language::Record* slice = as_record(item, language::types().slice)) {
      apply_slice(*slice, in_tuple);
    } else if (item.is_float()) {
      fail(ErrorKind::kIndex, "a float is not a valid index");
    } else {
      apply_tensor(expect_tensor(item));
    }
  }

  void apply_slice(const language::Record& slice, bool in_tuple) {
    const auto part = [&](std::size_t field, std::int64_t fallback) {
      return slice[field].is_none() ? fallback : to_index(run_, slice[field]);
    };
    const std::int64_t start = part(0, 0);
    const std::int64_t stop = part(1, std::numeric_limits<std::int64_t>::max());
    const std::int64_t step = part(2, 1);
    if (step <= 0) fail(ErrorKind::kValue, "step must be greater than zero");
    const bool is_whole = start == 0 && stop >= view.size(dim_) && step == 1;
    if (!in_tuple || !is_whole) view = op("slice.Tensor", {view, dim_, start, stop, step});
    ++dim_;
  }

  void apply_tensor(Tensor index) {
    if (index.dim() > 0 || is_floating(index.dtype())) {
      add_index(index);
    } else if (is_mask(index) && can_stay_unread(index)) {
      view = op("unsqueeze", {view, dim_});
      add_index(op("clone", {op("unsqueeze", {index, 0})}));
    } else if (is_mask(index)) {
      add_flag(item(index).truth());
    } else {
      view = op("select.int", {view, dim_, item(index).integer()});
    }
  }

  /// PyTorch reads a scalar mask. A trace cannot, and a mask of one element selects the same.
  [[nodiscard]] bool can_stay_unread(Tensor mask) const {
    return mask.runtime().tracer != nullptr && !mask->python_dispatch &&
           mask.device() == view.device();
  }

  void add_flag(bool flag) {
    view = op("unsqueeze", {view, dim_});
    add_index(zeros(view.runtime(), {flag ? 1 : 0}, DType::kInt64, view.device()));
  }

  void add_index(Tensor index) {
    indices.resize(dim_ - extra_mask_dims_);
    indices.push_back(index);
    const std::int64_t dims = is_mask(index) ? index.dim() : 1;
    dim_ += dims;
    extra_mask_dims_ += dims - 1;
  }

  Run& run_;
  std::int64_t dim_ = 0;
  std::int64_t unnamed_dims_ = 0;
  std::int64_t extra_mask_dims_ = 0;  // A mask takes one place in `indices`, whatever its rank.
  bool saw_ellipsis_ = false;
};

Value get_subscript(Run& run, const PyArgs& args) {
  args.expect(2, 2);
  const Tensor self = expect_tensor(args[0]);
  const Subscript subscript(run, self, args[1]);
  if (!subscript.indices.empty())
    return wrap(run, op("index.Tensor", {subscript.view, subscript.indices}));
  return wrap(run, subscript.view == self ? op("alias", {self}) : subscript.view);
}

Tensor without_leading_ones(Tensor value) {
  const Shape& sizes = value.sizes();
  const auto first = std::ranges::find_if(sizes, [](std::int64_t size) { return size != 1; });
  return first == sizes.begin() ? value : op("view", {value, Shape(first, sizes.end())});
}

Value set_subscript(Run& run, const PyArgs& args) {
  args.expect(3, 3);
  const Tensor self = expect_tensor(args[0]);
  if (args[2].is_number() && !is_reduced_precision(self.dtype())) {
    static_cast<void>(to_scalar(args[2]).checked_to(self.dtype()));
  }
  const Tensor value =
      args[2].is_number() ? tensor_from_data(run, args[2], self.dtype()) : expect_tensor(args[2]);
  if (args[1].is_bool()) refuse("assigning at a bool index");
  const Subscript subscript(run, self, args[1]);
  const Tensor target = subscript.view;
  const bool same_sizes = target.sizes() == value.sizes();
  if (!subscript.indices.empty()) {
    op("index_put_", {target, subscript.indices, without_leading_ones(value)});
  } else if (same_sizes) {
    op("copy_", {target, value});
  } else if (value.dim() == 0) {
    op("fill_.Tensor", {target, value});
  } else {
    op("copy_", {target, op("expand", {without_leading_ones(value), target.sizes()})});
  }
  return Value::none();
}

}  // namespace

void install_indexing() {
  tensor_method("__getitem__", get_subscript);
  tensor_method("__setitem__", set_subscript);
}

}  // namespace lockstep::reference
