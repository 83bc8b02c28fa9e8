#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "language/objects/value.h"

namespace lockstep::language {

class Run;
class Str;

constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char c : text) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  }
  return hash;
}

/// A hashed dictionary key. A key made from bare text can be looked up, but not stored.
class Key {
 public:
  // NOLINTBEGIN(*-explicit-*)
  constexpr Key(std::string_view text) : text_(text), hash_(hash_text(text)) {}
  constexpr Key(const char* text) : Key(std::string_view(text)) {}
  Key(Str& text);
  // NOLINTEND(*-explicit-*)
  /// Hashes any value as Python does: may call `__hash__`, or raise TypeError.
  Key(Run& run, Value value);

  [[nodiscard]] bool is_text() const { return run_ == nullptr; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Value value() const { return value_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  /// Whether a stored key of the same hash equals this one: may call `__eq__`.
  [[nodiscard]] bool matches(Value stored) const;

 private:
  Value value_;
  std::string_view text_;
  std::uint64_t hash_;
  Run* run_ = nullptr;
};

/// A hash table that keeps insertion order: the contents of a Dict.
class Table {
 public:
  struct Entry {
    Value key;
    Value value;
    std::uint64_t hash = 0;
  };

  /// Absent if there is no such key.
  [[nodiscard]] Value find(const Key& key) const;
  void store(const Key& key, Value value);
  /// Takes time in proportion to the size of the table. Returns whether it was there.
  bool erase(const Key& key);
  void move_to_end(const Key& key, bool last);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const Entry& operator[](std::size_t position) const { return entries_[position]; }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  static constexpr std::size_t kNowhere = SIZE_MAX;

  [[nodiscard]] std::size_t position_of(const Key& key) const;
  void add_to_index(std::size_t position);
  void rebuild_index();

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> index_;  // Open addressing, position + 1. Empty for a small table.
};

}  // namespace lockstep::language
