#include "reference_engine/bindings/store_watch.h"

#include "reference_engine/bindings/tensor_object.h"

namespace lockstep::reference {

using language::Value;

StoreWatch::StoreWatch(language::Run& run) : run_(run), outer_(run.swap_heap(*this)) {}

StoreWatch::~StoreWatch() {
  run_.swap_heap(outer_);
  if (auto* watch = dynamic_cast<StoreWatch*>(&outer_))
    watch->stored_.insert(watch->stored_.end(), stored_.begin(), stored_.end());
}

bool StoreWatch::may_have_kept(Tensor tensor) const {
  language::Values unread = stored_;
  while (!unread.empty()) {
    run_.charge_steps(1);
    const Value value = unread.back();
    unread.pop_back();
    if (value.object() == nullptr || value.object()->is_shared()) continue;
    if (const auto* tuple = value.as<language::Tuple>()) {
      unread.insert(unread.end(), tuple->items().begin(), tuple->items().end());
    } else if (const Tensor other = tensor_of(value)) {
      if (other == tensor || other->view.base == tensor) return true;
    } else if (value.as<language::Str>() == nullptr) {
      return true;
    }
  }
  return false;
}

void StoreWatch::set(language::Cell& cell, Value value) {
  stored_.push_back(value);
  Heap::set(cell, value);
}

void StoreWatch::append(language::List& list, Value value) {
  stored_.push_back(value);
  Heap::append(list, value);
}

language::Values& StoreWatch::edit(language::List& list) {
  stored_.emplace_back(list);
  return Heap::edit(list);
}

void StoreWatch::store(language::Dict& dict, const language::Key& key, Value value) {
  stored_.insert(stored_.end(), {key.value(), value});
  Heap::store(dict, key, value);
}

language::Table& StoreWatch::edit(language::Dict& dict) {
  stored_.emplace_back(dict);
  return Heap::edit(dict);
}

}  // namespace lockstep::reference
