#pragma once

// Converts structs to and from JSON. A struct lists its fields once, in a `Fields` specialisation,
// and both directions walk that list.

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/result.h"

namespace lockstep::core::json {

using Json = nlohmann::ordered_json;

/// `static void list(auto& field, auto& value)` calls `field(key, member)` for each member.
template <typename T>
struct Fields;

enum class Presence { kOptional, kRequired };

/// Valid JSON that is not what the format says.
class Mismatch : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;
template <typename T>
inline constexpr bool kIsList = false;
template <typename T>
inline constexpr bool kIsList<std::vector<T>> = true;
template <typename T, typename Less>
inline constexpr bool kIsList<std::set<T, Less>> = true;
template <typename T>
inline constexpr bool kIsMap = false;
template <typename T, typename Less>
inline constexpr bool kIsMap<std::map<std::string, T, Less>> = true;
template <typename T>
inline constexpr bool kIsPair = false;
template <typename First, typename Second>
inline constexpr bool kIsPair<std::pair<First, Second>> = true;

/// On one line. Programs print and raise any bytes; those that are not UTF-8 become U+FFFD.
template <typename Tree = nlohmann::json>
std::string dump(const Tree& json) {
  return json.dump(-1, ' ', false, Tree::error_handler_t::replace);
}

/// JSON has no NaN or infinity, so they are written as strings.
inline Json encode_double(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  return value;
}

inline double decode_double(const Json& json) {
  if (json == "nan") return NAN;
  if (json == "inf") return HUGE_VAL;
  if (json == "-inf") return -HUGE_VAL;
  return json.get<double>();
}

template <typename Enum>
Enum decode_enum(const Json& json) {
  const auto name = json.get<std::string>();
  std::optional<Enum> value;
  if constexpr (std::is_same_v<Enum, Facet>) {
    value = facet_named(name);
  } else if constexpr (std::is_same_v<Enum, Kind>) {
    value = kind_named(name).value_or(Kind::kUnknown);  // a later release may add some
  } else if constexpr (std::is_same_v<Enum, Verdict>) {
    value = verdict_named(name);
  } else {
    value = severity_named(name);
  }
  if (!value) throw Mismatch("unknown name " + json.dump());
  return *value;
}

template <typename T>
Json encode(const T& value) {
  if constexpr (std::is_same_v<T, double>) {
    return encode_double(value);
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (kIsOptional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (kIsList<T>) {
    Json array = Json::array();
    for (const auto& item : value) array.push_back(encode<typename T::value_type>(item));
    return array;
  } else if constexpr (kIsPair<T>) {
    return Json::array({encode(value.first), encode(value.second)});
  } else if constexpr (kIsMap<T>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) object[key] = encode(item);
    return object;
  } else {
    Json object = Json::object();
    const auto write = [&](const char* key, const auto& member, Presence = {}) {
      object[key] = encode(member);
    };
    Fields<T>::list(write, value);
    return object;
  }
}

/// Unknown keys are ignored, and a member whose key is absent keeps its value.
template <typename T>
void decode(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, double>) {
    value = decode_double(json);
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    if (json.is_number_float()) throw Mismatch("unexpected number " + json.dump());
    json.get_to(value);
  } else if constexpr (std::is_enum_v<T>) {
    value = decode_enum<T>(json);
  } else if constexpr (kIsOptional<T>) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (kIsList<T>) {
    if (!json.is_array()) throw Mismatch("expected a list");
    for (const Json& element : json) {
      typename T::value_type item{};
      decode(element, item);
      value.insert(value.end(), std::move(item));
    }
  } else if constexpr (kIsPair<T>) {
    decode(json.at(0), value.first);
    decode(json.at(1), value.second);
  } else if constexpr (kIsMap<T>) {
    if (!json.is_object()) throw Mismatch("expected an object");
    for (const auto& [key, item] : json.items()) decode(item, value[key]);
  } else {
    if (!json.is_object()) throw Mismatch("expected an object");
    const auto read = [&](const char* key, auto& member, Presence presence = {}) {
      if (const auto found = json.find(key); found != json.end()) {
        decode(*found, member);
      } else if (presence == Presence::kRequired) {
        throw Mismatch('"' + std::string(key) + "\" is missing");
      }
    };
    Fields<T>::list(read, value);
  }
}

}  // namespace lockstep::core::json
