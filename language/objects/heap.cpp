#include "language/objects/heap.h"

#include "language/objects/errors.h"

namespace lockstep::language {
namespace {

template <class T>
T& writable(T& object) {
  if (object.is_shared()) {
    unsupported("changing a library's own module, class or constant");
  }
  return object;
}

}  // namespace

Value Heap::get(const Cell& cell) { return cell.value_; }
void Heap::set(Cell& cell, Value value) { writable(cell).value_ = value; }

const Values& Heap::items(const List& list) { return list.items_; }
void Heap::append(List& list, Value value) { writable(list).items_.push_back(value); }
Values& Heap::edit(List& list) { return writable(list).items_; }

Value Heap::find(const Dict& dict, const Key& key) { return dict.table_.find(key); }
void Heap::store(Dict& dict, const Key& key, Value value) {
  writable(dict).table_.store(key, value);
}
bool Heap::erase(Dict& dict, const Key& key) { return writable(dict).table_.erase(key); }
const Table& Heap::entries(const Dict& dict) { return dict.table_; }
Table& Heap::edit(Dict& dict) { return writable(dict).table_; }

void Heap::set_type(Object& object, Class& type) { writable(object).type_ = &type; }

void Heap::leave(std::string_view /*reason*/) {}
void Heap::leave_for(const Object& /*owner*/, std::string_view /*reason*/) {}

}  // namespace lockstep::language
