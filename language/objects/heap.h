#pragma once

#include <string_view>

#include "language/objects/object.h"

namespace lockstep::language {

/// The one way to the contents of mutable objects, for the VM and for native functions alike.
/// This class acts at once; capture overrides it to turn reads into guards and writes into a
/// journal. So ask for no more than is needed: find() rather than entries(), append() rather than
/// edit(). A returned reference is good only until Python code runs or the object is written.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  virtual ~Heap() = default;

  virtual Value get(const Cell& cell);
  virtual void set(Cell& cell, Value value);

  virtual const Values& items(const List& list);
  virtual void append(List& list, Value value);
  virtual Values& edit(List& list);

  /// Absent if there is no such key.
  virtual Value find(const Dict& dict, const Key& key);
  virtual void store(Dict& dict, const Key& key, Value value);
  virtual bool erase(Dict& dict, const Key& key);
  virtual const Table& entries(const Dict& dict);
  virtual Table& edit(Dict& dict);

  virtual void set_type(Object& object, Class& type);

  /// Announces a use of state that lives outside the heap, before it happens: output, a hook on a
  /// tensor, a tensor's data. Capture cannot follow that, and breaks the graph here.
  virtual void leave(std::string_view reason);
  /// The same for state that lives inside `owner`: harmless if capture saw the object being made.
  virtual void leave_for(const Object& owner, std::string_view reason);

  /// Whether what happens now may yet be thrown away, as during a capture.
  [[nodiscard]] virtual bool is_tentative() const { return false; }
};

}  // namespace lockstep::language
