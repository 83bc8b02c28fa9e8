#include "language/objects/object.h"

#include <algorithm>
#include <bit>
#include <span>

#include "language/objects/errors.h"
#include "language/objects/types.h"

namespace lockstep::language {
namespace {

constexpr std::size_t kLongestMro = 64;

/// C3 linearisation of the bases, without the class itself.
std::vector<Class*> linearize(const std::vector<Class*>& bases) {
  if (bases.size() == 1) {
    return bases[0]->mro();
  }
  std::vector<std::span<Class* const>> pending;
  for (const Class* base : bases) {
    pending.emplace_back(base->mro());
  }
  pending.emplace_back(bases);
  const auto is_free = [&](std::span<Class* const> candidate) {
    return std::none_of(pending.begin(), pending.end(), [&](std::span<Class* const> other) {
      return std::find(other.begin() + 1, other.end(), candidate[0]) != other.end();
    });
  };
  std::vector<Class*> order;
  while (true) {
    std::erase_if(pending, [](std::span<Class* const> list) { return list.empty(); });
    if (pending.empty()) {
      return order;
    }
    const auto chosen = std::find_if(pending.begin(), pending.end(), is_free);
    if (chosen == pending.end()) {
      raise(Error::kTypeError, "the bases have no consistent method resolution order");
    }
    order.push_back(chosen->front());
    for (std::span<Class* const>& list : pending) {
      list = list.subspan(list[0] == order.back() ? 1 : 0);
    }
  }
}

}  // namespace

bool Value::is(Value other) const {
  if (tag_ != other.tag_) {
    return false;
  }
  if (is_float()) {
    return std::bit_cast<std::uint64_t>(real_) == std::bit_cast<std::uint64_t>(other.real_);
  }
  return is_object() ? object_ == other.object_ : integer_ == other.integer_;
}

Str::Str(std::string text)
    : Object(types().str, kLayout), text_(std::move(text)), hash_(hash_text(text_)) {}

Cell::Cell(Value value) : Object(types().cell, kLayout), value_(value) {}

Class::Class(Class* metaclass, std::string name, std::string module, std::vector<Class*> bases)
    : Object(metaclass, kLayout),
      qualified_name(name),
      name_(std::move(name)),
      module_(std::move(module)),
      bases_(std::move(bases)) {
  if (bases_.size() < kLongestMro) {
    mro_ = linearize(bases_);
  }
  if (bases_.size() >= kLongestMro || mro_.size() >= kLongestMro) {
    unsupported("a class with " + std::to_string(kLongestMro) + " or more ancestors");
  }
  mro_.insert(mro_.begin(), this);
}

bool Class::is_fully_known() const {
  return std::all_of(mro_.begin(), mro_.end(),
                     [](const Class* base) { return base->traits.members_are_known; });
}

}  // namespace lockstep::language
