#include <algorithm>

#include "language/builtins/iterators.h"
#include "language/runtime/protocols.h"

namespace lockstep::language {
namespace {

Value required(Value result, Value owner, std::string_view operation) {
  if (result.is_absent()) {
    reject_operation(owner, operation);
  }
  return result;
}

}  // namespace

Value get_item(Run& run, Value container, Value key) {
  return required(call_special(run, container, "__getitem__", {key}), container, "indexing");
}

void set_item(Run& run, Value container, Value key, Value value) {
  required(call_special(run, container, "__setitem__", {key, value}), container, "item assignment");
}

void delete_item(Run& run, Value container, Value key) {
  required(call_special(run, container, "__delitem__", {key}), container, "item deletion");
}

bool contains(Run& run, Value container, Value item) {
  if (const Value found = call_special(run, container, "__contains__", {item});
      found.is_present()) {
    return truth(run, found);
  }
  const Value iterator = iterate(run, container);
  for (Value held = next(run, iterator); held.is_present(); held = next(run, iterator)) {
    if (equal(run, held, item)) {
      return true;
    }
  }
  return false;
}

std::int64_t length(Run& run, Value container) {
  const std::int64_t size =
      to_index(run, required(call_special(run, container, "__len__"), container, "len()"));
  if (size < 0) {
    raise(Error::kValueError, "__len__() should return >= 0");
  }
  return size;
}

Value iterate(Run& run, Value iterable) {
  const Value iterator = call_special(run, iterable, "__iter__");
  if (iterator.is_absent() && find_member(run, type_of(iterable), "__getitem__").is_present()) {
    return iterate_by_index(run, iterable);
  }
  required(iterator, iterable, "iteration");
  required(find_member(run, type_of(iterator), "__next__"), iterator, "next()");
  return iterator;
}

Value next(Run& run, Value iterator) {
  const Value advance = Shared::members(type_of(iterator)).find(kAdvance);
  // A native iterator raises StopIteration too, if a function that it calls does.
  try {
    if (const auto* native = advance.as<NativeFunction>();
        native && type_of(iterator).is_shared()) {
      const Run::Nested nested(run);
      run.charge_steps(1);
      return (*native)(run, Args{ValueSpan(&iterator, 1)});
    }
    return required(call_special(run, iterator, "__next__"), iterator, "next()");
  } catch (const Raised& raised) {
    if (!raised.is(Error::kStopIteration)) {
      throw;
    }
    return {};
  }
}

Values collect(Run& run, Value iterable) {
  Values items;
  if (&type_of(iterable) == &types().tuple) {
    items = iterable.as<Tuple>()->items();
  } else if (&type_of(iterable) == &types().list) {
    items = run.heap().items(*iterable.as<List>());
  } else {
    for_each_item(run, iterable, [&](Value item) { items.push_back(item); });
  }
  run.charge_items(items.size());
  return items;
}

bool is_tuple_or_list(Value value) {
  return value.as<Tuple>() != nullptr || has_type(value, types().list);
}

SliceRange resolve_slice(Run& run, const Record& slice, std::int64_t size) {
  const std::int64_t step = slice[2].is_none() ? 1 : std::max(to_index(run, slice[2]), -INT64_MAX);
  if (step == 0) {
    raise(Error::kValueError, "slice step cannot be zero");
  }
  const std::int64_t lowest = step < 0 ? -1 : 0;
  const std::int64_t highest = size + lowest;
  const auto bound = [&](Value given, std::int64_t fallback) {
    if (given.is_none()) {
      return fallback;
    }
    const std::int64_t index = to_index(run, given);
    return std::clamp(index < 0 ? index + size : index, lowest, highest);
  };
  const std::int64_t start = bound(slice[0], step < 0 ? highest : lowest);
  const std::int64_t stop = bound(slice[1], step < 0 ? lowest : highest);
  const std::int64_t distance = step < 0 ? start - stop : stop - start;
  return {start, stop, step, distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0};
}

}  // namespace lockstep::language
