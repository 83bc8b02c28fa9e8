// min, max, any, all, sum and sorted.

#include <algorithm>
#include <cmath>
#include <utility>

#include "language/builtins/helpers.h"
#include "language/builtins/install.h"
#include "language/builtins/iterators.h"
#include "language/builtins/mappings.h"

namespace lockstep::language {
namespace {

bool is_less(Run& run, Value left, Value right) {
  run.charge_steps(1);
  return truth(run, compare(run, Comparison::kLess, left, right));
}

Native extreme(Comparison better) {
  return [better](Run& run, const Args& args) {
    const auto [key, fallback] = Args{{}, args.keywords}.bind({"*key?", "*default?"});
    if (args.size() == 0 || (args.size() > 1 && fallback.is_present())) {
      raise(Error::kTypeError, "the wrong arguments for min() or max()");
    }
    Value best;
    Value best_key;
    const auto consider = [&, key_function = key](Value item) {
      const Value item_key = key_function.is_given() ? call(run, key_function, {item}) : item;
      if (best.is_absent() || truth(run, compare(run, better, item_key, best_key))) {
        best = item;
        best_key = item_key;
      }
    };
    if (args.size() > 1) {
      std::ranges::for_each(args.positional, consider);
    } else if (is_set(args[0]) && !key.is_given()) {
      std::ranges::for_each(collect_in_any_order(run, args[0]), consider);
    } else {
      for_each_item(run, args[0], consider);
    }
    if (best.is_absent() && fallback.is_absent()) {
      raise(Error::kValueError, "the iterable is empty");
    }
    return best.or_else(fallback);
  };
}

Native search_for_truth(bool wanted) {
  return [wanted](Run& run, const Args& args) {
    args.expect(1, 1);
    const Value iterator = iterate(run, args[0]);
    for (Value item = next(run, iterator); item.is_present(); item = next(run, iterator)) {
      if (truth(run, item) == wanted) {
        return Value::boolean(wanted);
      }
    }
    return Value::boolean(!wanted);
  };
}

// From Python 3.12 on, a run of floats is summed with Neumaier's compensation.
Value sum(Run& run, const Args& args) {
  const auto [iterable, start] = args.bind({"iterable", "start?"});
  if (start.as<Str>() != nullptr) {
    raise(Error::kTypeError, "sum() can't sum strings");
  }
  Value total = start.or_else(Value::integer(0));
  double lost = 0;
  const auto settled = [&] {
    const double correction = std::exchange(lost, 0);
    return correction != 0 && std::isfinite(correction) ? Value::real(total.as_float() + correction)
                                                        : total;
  };
  for_each_item(run, iterable, [&](Value item) {
    if (total.is_float() && item.is_float()) {
      const double a = total.as_float();
      const double b = item.as_float();
      lost += std::abs(a) >= std::abs(b) ? (a - (a + b)) + b : (b - (a + b)) + a;
    }
    total = binary(run, BinaryOperator::kAdd, item.is_number() ? total : settled(), item);
  });
  return settled();
}

Value sorted(Run& run, const Args& args) {
  const auto [iterable, key, reverse] = args.bind({"iterable", "*key?", "*reverse?"});
  const Values items =
      key.is_given() ? collect(run, iterable) : collect_in_any_order(run, iterable);
  return run.list(sort_values(run, items, key, reverse));
}

}  // namespace

// A merge sort of our own: std::stable_sort may run out of bounds if `__lt__` is inconsistent.
Values sort_values(Run& run, const Values& items, Value key, Value reverse) {
  using Keyed = std::pair<Value, Value>;
  std::vector<Keyed> keyed;
  for (const Value item : items) {
    const Value item_key = key.is_given() ? call(run, key, {item}) : item;
    if ((item_key.is_float() && std::isnan(item_key.as_float())) || item_key.as<Dict>()) {
      unsupported("sorting values that have no total order");
    }
    keyed.emplace_back(item_key, item);
  }
  const bool descending = truth(run, reverse);
  const auto before = [&](const Keyed& a, const Keyed& b) {
    return descending ? is_less(run, b.first, a.first) : is_less(run, a.first, b.first);
  };
  std::vector<Keyed> merged(keyed.size());
  const auto at = [&](std::size_t i) { return keyed.begin() + std::min(i, keyed.size()); };
  for (std::size_t width = 1; width < keyed.size(); width *= 2) {
    for (std::size_t i = 0; i < keyed.size(); i += 2 * width) {
      std::merge(at(i), at(i + width), at(i + width), at(i + 2 * width), merged.begin() + i,
                 before);
    }
    keyed.swap(merged);
  }
  Values result;
  for (const Keyed& entry : keyed) {
    result.push_back(entry.second);
  }
  return result;
}

void install_aggregate_functions(ModuleBuilder& builtins) {
  builtins.function("min", extreme(Comparison::kLess))
      .function("max", extreme(Comparison::kGreater))
      .function("any", search_for_truth(true))
      .function("all", search_for_truth(false))
      .function("sum", sum)
      .function("sorted", sorted);
}

}  // namespace lockstep::language
