#include "language/objects/table.h"

#include <algorithm>
#include <bit>

#include "language/objects/errors.h"
#include "language/objects/object.h"

namespace lockstep::language {
namespace {

constexpr std::size_t kLargestUnindexed = 8;

/// Spreads hashes that differ only in their high bits, such as those of multiples of 1024.
std::size_t first_slot(std::uint64_t hash, std::size_t slots) {
  return ((hash * 0x9E3779B97F4A7C15) >> 32U) & (slots - 1);
}

}  // namespace

Key::Key(Str& text) : value_(text), text_(text.text()), hash_(text.hash()) {}

std::size_t Table::position_of(const Key& key) const {
  const auto matches = [&](std::size_t position) {
    if (entries_[position].hash != key.hash()) {
      return false;
    }
    const std::size_t size = entries_.size();
    const bool equal = key.matches(entries_[position].key);
    if (entries_.size() != size) {
      unsupported("an __eq__ that changes the dict being searched");
    }
    return equal;
  };
  if (index_.empty()) {
    for (std::size_t position = 0; position < entries_.size(); ++position) {
      if (matches(position)) {
        return position;
      }
    }
    return kNowhere;
  }
  for (std::size_t slot = first_slot(key.hash(), index_.size());
       slot < index_.size() && index_[slot] != 0; slot = (slot + 1) & (index_.size() - 1)) {
    if (const std::size_t position = index_[slot] - 1; matches(position)) {
      return position;
    }
  }
  return kNowhere;
}

Value Table::find(const Key& key) const {
  const std::size_t position = position_of(key);
  return position == kNowhere ? Value() : entries_[position].value;
}

void Table::store(const Key& key, Value value) {
  if (const std::size_t position = position_of(key); position != kNowhere) {
    entries_[position].value = value;
    return;
  }
  if (entries_.empty()) {
    entries_.reserve(4);
  }
  entries_.push_back({key.value(), value, key.hash()});
  if (2 * entries_.size() > index_.size()) {
    rebuild_index();
  } else {
    add_to_index(entries_.size() - 1);
  }
}

bool Table::erase(const Key& key) {
  const std::size_t position = position_of(key);
  if (position == kNowhere) {
    return false;
  }
  entries_.erase(entries_.begin() + position);
  rebuild_index();
  return true;
}

void Table::move_to_end(const Key& key, bool last) {
  const std::size_t position = position_of(key);
  if (position == kNowhere) {
    return;
  }
  const auto entry = entries_.begin() + position;
  if (last) {
    std::rotate(entry, entry + 1, entries_.end());
  } else {
    std::rotate(entries_.begin(), entry, entry + 1);
  }
  rebuild_index();
}

void Table::add_to_index(std::size_t position) {
  std::size_t slot = first_slot(entries_[position].hash, index_.size());
  while (index_[slot] != 0) {
    slot = (slot + 1) & (index_.size() - 1);
  }
  index_[slot] = static_cast<std::uint32_t>(position + 1);
}

void Table::rebuild_index() {
  index_.clear();
  if (entries_.size() <= kLargestUnindexed) {
    return;
  }
  index_.resize(std::bit_ceil(3 * entries_.size()));
  for (std::size_t position = 0; position < entries_.size(); ++position) {
    add_to_index(position);
  }
}

}  // namespace lockstep::language
