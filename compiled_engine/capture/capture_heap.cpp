#include "compiled_engine/capture/capture_heap.h"

#include "language/runtime/run.h"
#include "language/vm/frame.h"

namespace lockstep::compiled {

using language::Key;
using language::Table;

namespace {

/// Stands in the table of updates for a key that was deleted.
Value deleted() { return language::types().lacking; }

bool is_dropped_by(Faults faults, const Guard& guard) {
  if (guard.kind == Guard::Kind::kEntry) {
    return (faults.has(Fault::kAbsentAttributeUnguarded) && guard.seen[0].is_absent()) ||
           (faults.has(Fault::kNumberAttributeUnguarded) && guard.seen[0].is_number());
  }
  return faults.has(Fault::kEmptyHookTableUnguarded) && guard.seen.empty() &&
         &guard.source->type() == &language::types().ordered_dict;
}

}  // namespace

CaptureHeap::CaptureHeap(Run& run, Faults faults)
    : run_(run), below_(run.heap()), faults_(faults), watermark_{run.object_count()} {}

CaptureHeap::Shadow& CaptureHeap::shadow_of(const Object& object) {
  Shadow*& shadow = shadow_index_[&object];
  if (shadow == nullptr) shadow = &shadows_.emplace_back(Shadow{const_cast<Object*>(&object)});
  return *shadow;
}

void CaptureHeap::add_guard(Guard guard) {
  run_.charge_items(guard.seen.size() + 4);
  guard.is_checked = !is_dropped_by(faults_, guard);
  guards_.push_back(std::move(guard));
}

Value CaptureHeap::get(const Cell& cell) {
  if (!watermark_.is_tracked(cell)) return Heap::get(cell);
  Shadow& shadow = shadow_of(cell);
  if (shadow.values.empty()) {
    shadow.values = {below_.get(cell)};
    add_guard({Guard::Kind::kCell, shadow.original, shadow.values});
  }
  return shadow.values[0];
}

void CaptureHeap::set(Cell& cell, Value value) {
  if (!watermark_.is_tracked(cell)) return Heap::set(cell, value);
  Shadow& shadow = shadow_of(cell);
  shadow.values = {value};
  shadow.is_written = true;
}

CaptureHeap::Shadow& CaptureHeap::whole_list(const List& list) {
  Shadow& shadow = shadow_of(list);
  if (!std::exchange(shadow.is_whole, true)) {
    const Values& original = below_.items(list);
    add_guard({Guard::Kind::kItems, shadow.original, original});
    shadow.values.insert(shadow.values.begin(), original.begin(), original.end());
  }
  return shadow;
}

const Values& CaptureHeap::items(const List& list) {
  return watermark_.is_tracked(list) ? whole_list(list).values : Heap::items(list);
}

void CaptureHeap::append(List& list, Value value) {
  if (!watermark_.is_tracked(list)) return Heap::append(list, value);
  Shadow& shadow = shadow_of(list);
  shadow.values.push_back(value);
  shadow.is_written = true;
}

Values& CaptureHeap::edit(List& list) {
  if (!watermark_.is_tracked(list)) return Heap::edit(list);
  Shadow& shadow = whole_list(list);
  shadow.is_written = true;
  return shadow.values;
}

CaptureHeap::Shadow& CaptureHeap::whole_dict(const Dict& dict) {
  Shadow& shadow = shadow_of(dict);
  if (std::exchange(shadow.is_whole, true)) return shadow;
  shadow.table = below_.entries(dict);
  add_guard({Guard::Kind::kEntries, shadow.original, flatten(shadow.table)});
  for (std::size_t i = 0; i < shadow.values.size(); i += 2) {
    const Key key(*shadow.values[i].as<language::Str>());
    if (shadow.values[i + 1].is_present()) {
      shadow.table.store(key, shadow.values[i + 1]);
    } else {
      shadow.table.erase(key);
    }
  }
  return shadow;
}

// Only text keys are followed one by one: looking up any other can run the program's code.
Value CaptureHeap::find(const Dict& dict, const Key& key) {
  if (faults_.has(Fault::kParameterSubclassIsinstance) && key.text() == "_is_param") return {};
  if (!watermark_.is_tracked(dict)) return Heap::find(dict, key);
  Shadow& shadow = key.is_text() ? shadow_of(dict) : whole_dict(dict);
  if (const Value held = shadow.table.find(key); held.is_present() || shadow.is_whole) {
    return held.is(deleted()) ? Value() : held;
  }
  const Value found = below_.find(dict, key);
  if (shadow.guarded_keys.emplace(key.text()).second) {
    add_guard({Guard::Kind::kEntry, shadow.original, {found}, std::string(key.text())});
  }
  return found;
}

void CaptureHeap::update(Dict& dict, const Key& key, Value value) {
  Shadow& shadow = key.is_text() ? shadow_of(dict) : whole_dict(dict);
  shadow.is_written = true;
  if (!shadow.is_whole) {
    const Value name = key.value().is_present() ? key.value() : run_.str(std::string(key.text()));
    shadow.values.insert(shadow.values.end(), {name, value});
    shadow.table.store(*name.as<language::Str>(), value.or_else(deleted()));
  } else if (value.is_present()) {
    shadow.table.store(key, value);
  } else {
    shadow.table.erase(key);
  }
}

void CaptureHeap::store(Dict& dict, const Key& key, Value value) {
  watermark_.is_tracked(dict) ? update(dict, key, value) : Heap::store(dict, key, value);
}

bool CaptureHeap::erase(Dict& dict, const Key& key) {
  if (!watermark_.is_tracked(dict)) return Heap::erase(dict, key);
  if (find(dict, key).is_absent()) return false;
  update(dict, key, {});
  return true;
}

const Table& CaptureHeap::entries(const Dict& dict) {
  return watermark_.is_tracked(dict) ? whole_dict(dict).table : Heap::entries(dict);
}

Table& CaptureHeap::edit(Dict& dict) {
  if (!watermark_.is_tracked(dict)) return Heap::edit(dict);
  Shadow& shadow = whole_dict(dict);
  shadow.is_written = true;
  return shadow.table;
}

void CaptureHeap::set_type(Object& object, language::Class& type) {
  leave_for(object, "changing an object's class");
  Heap::set_type(object, type);
}

void CaptureHeap::leave(std::string_view reason) {
  const language::Frame& frame = *run_.frame;
  throw GraphBreak{std::string(reason), frame.code->instructions[frame.position - 1].line,
                   frame.code};
}

void CaptureHeap::leave_for(const Object& owner, std::string_view reason) {
  if (!watermark_.is_new(owner)) leave(reason);
}

Journal CaptureHeap::journal() const {
  Journal journal;
  for (const Shadow& shadow : shadows_) {
    if (!shadow.is_written) continue;
    Write write{Write::Kind::kSetCell, shadow.original, shadow.values};
    if (shadow.original->layout() == List::kLayout) {
      write.kind = shadow.is_whole ? Write::Kind::kReplaceItems : Write::Kind::kAppend;
    } else if (shadow.original->layout() == Dict::kLayout) {
      write.kind = shadow.is_whole ? Write::Kind::kReplaceEntries : Write::Kind::kUpdate;
      write.values = shadow.is_whole ? flatten(shadow.table) : shadow.values;
    }
    journal.push_back(std::move(write));
  }
  return journal;
}

}  // namespace lockstep::compiled
