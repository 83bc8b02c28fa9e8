#pragma once

#include <unordered_map>
#include <vector>

namespace lockstep::compiled {

/// Numbers objects in the order in which they are first seen.
template <typename T>
class Numbering {
 public:
  /// The object's number, and whether it is new.
  std::pair<std::size_t, bool> add(T* object) {
    const auto [entry, is_new] = numbers_.try_emplace(object, objects_.size());
    if (is_new) objects_.push_back(object);
    return {entry->second, is_new};
  }
  [[nodiscard]] bool contains(T* object) const { return numbers_.contains(object); }
  [[nodiscard]] std::size_t number_of(T* object) const { return numbers_.at(object); }
  [[nodiscard]] const std::vector<T*>& objects() const { return objects_; }
  [[nodiscard]] std::size_t size() const { return objects_.size(); }
  T* operator[](std::size_t number) const { return objects_[number]; }

 private:
  std::unordered_map<T*, std::size_t> numbers_;
  std::vector<T*> objects_;
};

}  // namespace lockstep::compiled
