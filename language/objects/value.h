#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lockstep::language {

class Object;

/// A Python value: None, a bool, an int or a float in place, or a reference to an Object.
/// The default value is *absent*: an unbound variable, a missing key, an argument not given.
class Value {
 public:
  enum class Tag : std::uint8_t { kAbsent, kNone, kBool, kInt, kFloat, kObject };

  constexpr Value() = default;
  Value(Object& object) : tag_(Tag::kObject), object_(&object) {}  // NOLINT(*-explicit-*)

  static constexpr Value none() { return {Tag::kNone, 0}; }
  static constexpr Value boolean(bool flag) { return {Tag::kBool, flag ? 1 : 0}; }
  static constexpr Value integer(std::int64_t number) { return {Tag::kInt, number}; }
  static constexpr Value count(std::size_t size) {
    return integer(static_cast<std::int64_t>(size));
  }
  static Value real(double number) {
    Value value(Tag::kFloat, 0);
    value.real_ = number;
    return value;
  }

  [[nodiscard]] Tag tag() const { return tag_; }
  [[nodiscard]] bool is_absent() const { return tag_ == Tag::kAbsent; }
  [[nodiscard]] bool is_present() const { return tag_ != Tag::kAbsent; }
  [[nodiscard]] bool is_none() const { return tag_ == Tag::kNone; }
  /// Neither absent nor None: an optional argument that says something.
  [[nodiscard]] bool is_given() const { return tag_ > Tag::kNone; }
  [[nodiscard]] bool is_bool() const { return tag_ == Tag::kBool; }
  [[nodiscard]] bool is_int() const { return tag_ == Tag::kInt; }
  [[nodiscard]] bool is_float() const { return tag_ == Tag::kFloat; }
  [[nodiscard]] bool is_integral() const { return is_int() || is_bool(); }
  [[nodiscard]] bool is_number() const { return is_integral() || is_float(); }
  [[nodiscard]] bool is_object() const { return tag_ == Tag::kObject; }

  /// Requires is_integral().
  [[nodiscard]] bool as_bool() const { return integer_ != 0; }
  [[nodiscard]] std::int64_t as_int() const { return integer_; }
  /// Requires is_number().
  [[nodiscard]] double as_float() const {
    return is_float() ? real_ : static_cast<double>(integer_);
  }
  /// Null unless is_object().
  [[nodiscard]] Object* object() const { return is_object() ? object_ : nullptr; }

  /// The object if it is a T, otherwise null. Defined in object.h.
  template <class T>
  [[nodiscard]] T* as() const;

  /// The same object, or the same number bit for bit.
  [[nodiscard]] bool is(Value other) const;

  [[nodiscard]] Value or_else(Value fallback) const { return is_absent() ? fallback : *this; }

 private:
  constexpr Value(Tag tag, std::int64_t integer) : tag_(tag), integer_(integer) {}

  Tag tag_ = Tag::kAbsent;
  union {
    std::int64_t integer_ = 0;
    double real_;
    Object* object_;
  };
};

using Values = std::vector<Value>;
using ValueSpan = std::span<const Value>;

}  // namespace lockstep::language
