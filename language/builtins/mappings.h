#pragma once

#include <utility>
#include <vector>

#include "language/objects/native.h"

namespace lockstep::language {

using Items = std::vector<std::pair<Value, Value>>;

/// A copy of the entries, which stays good while Python code runs.
Items items_of(Run& run, const Dict& dict);
/// What `**mapping` unpacks to.
Items mapping_items(Run& run, Value mapping);

/// Heap::store and Heap::erase, charged to the budget.
void store_item(Run& run, Dict& dict, Value key, Value value);
bool erase_item(Run& run, Dict& dict, const Key& key);

Class& default_dict_type();

bool is_set(Value value);
/// collect(), for a caller whose result does not depend on the order. The order of a set is
/// otherwise refused, since ours is not CPython's.
Values collect_in_any_order(Run& run, Value iterable);

}  // namespace lockstep::language
