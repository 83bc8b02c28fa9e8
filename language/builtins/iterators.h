#pragma once

#include <string_view>

#include "language/runtime/protocols.h"

namespace lockstep::language {

/// The member of a native iterator that gives the next item, or an absent value at the end.
inline constexpr std::string_view kAdvance = "<advance>";

/// The item, or StopIteration if it is absent.
Value yielded_or_stop(Value item);

/// Gives the class `__iter__` and `__next__` around `advance`, which receives (self).
void define_iterator(ClassBuilder& builder, Native advance);
/// An iterator that is a Record. Its changing state must be in cells.
ClassBuilder record_iterator(std::string_view name, Value (*advance)(Run&, const Record&));

/// Over a Tuple or a List, seeing items that are added meanwhile.
Value iterate_sequence(Run& run, Value sequence);
/// From the last item to the first, seeing items that are changed meanwhile.
Value iterate_backwards(Run& run, List& list);
/// Over anything with `__getitem__`, until IndexError.
Value iterate_by_index(Run& run, Value container);
/// Over values that are already known.
Value iterate_values(Run& run, Values items);

/// Unlike a loop over collect(), visits each item before the next one is made.
template <class Visit>
void for_each_item(Run& run, Value iterable, const Visit& visit) {
  const Value iterator = iterate(run, iterable);
  for (Value item = next(run, iterator); item.is_present(); item = next(run, iterator)) {
    visit(item);
  }
}

/// `sorted(items, key=key, reverse=reverse)`.
Values sort_values(Run& run, const Values& items, Value key, Value reverse);

}  // namespace lockstep::language
