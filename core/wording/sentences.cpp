#include "core/wording/sentences.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "core/wording/checks.h"

namespace lockstep::core {
namespace {

constexpr std::size_t kMostSideBytes = 300;
constexpr std::size_t kMostKeysShown = 12;

/// "SUBJECT BASELINE in eager but TARGET when compiled REMARK", where the subject ends in a verb.
struct Parts {
  std::string subject;
  std::string baseline;
  std::string target;
  std::string remark;
};

/// The keys from a little before `from`.
std::string listed(const std::vector<std::string>& keys, std::size_t from) {
  const std::size_t first = from < kMostKeysShown ? 0 : from - 2;
  const std::size_t last = std::min(keys.size(), first + kMostKeysShown);
  return fmt::format("[{}{}{}]", first > 0 ? "..., " : "",
                     join({keys.begin() + first, keys.begin() + last}, ", "),
                     last < keys.size() ? ", ..." : "");
}

std::string spread(const Fact& fact) {
  std::vector<std::string> names;
  for (const Placement& each : fact.placements)
    names.push_back(each.kind + "(" + each.argument + ")");
  return fmt::format("[{}] on mesh {}", join(names, ", "), fact.text);
}

Parts elements(const Divergence& divergence) {
  const Mismatch& found = divergence.mismatch;
  const ValueDifference& values = *divergence.values;
  const std::string index = "[" + joined(values.first_index) + "]";
  std::int64_t total = 1;
  for (const std::int64_t length : values.shape) total *= length;
  return {divergence.path + (found.is_whole ? "" : index) + " is", found.baseline.text,
          found.target.text,
          total == 1 ? ""
                     : fmt::format("; {} of {} elements {}, the first at {}", values.count, total,
                                   values.count == 1 ? "differs" : "differ", index)};
}

Parts identity(const Divergence& divergence) {
  const Mismatch& found = divergence.mismatch;
  std::string name = shown(found.other);
  const bool is_itself = found.other_is_earlier && name == divergence.path;
  if (found.other_is_earlier) name = is_itself ? "before" : "the earlier " + name;
  Parts parts{divergence.path + " is", "the same object as " + name,
              is_itself ? "a new object" : "a separate object from " + name};
  if (found.kind == Kind::kIdentityGained) std::swap(parts.baseline, parts.target);
  return parts;
}

/// For an error, a fact's `type` is the class and its `text` the innermost exception in a line.
Parts ending(const Divergence& divergence) {
  const Mismatch& found = divergence.mismatch;
  const auto outcome = [](const Fact& fact) {
    return !fact.type.empty() ? "raises " + fact.type : fact.text.empty() ? "runs" : fact.text;
  };
  Parts parts{!divergence.path.empty() ? divergence.path
              : divergence.is_of_call  ? describe(*divergence.call)
                                       : "the statement",
              outcome(found.baseline), outcome(found.target)};
  const Fact& error = found.kind == Kind::kErrorLost ? found.baseline : found.target;
  if (!error.type.empty()) {
    parts.remark = error.text.starts_with(error.type) ? error.text.substr(error.type.size())
                                                      : ", from " + error.text;
  }
  return parts;
}

Parts parts_of(const Divergence& divergence) {
  const Mismatch& found = divergence.mismatch;
  const std::string& path = divergence.path;
  const auto both = [&](std::string subject, const auto& say) {
    return Parts{std::move(subject), say(found.baseline), say(found.target)};
  };
  const auto text = [](const Fact& fact) { return fact.text.empty() ? "unset" : fact.text; };
  const auto present_or = [&](const char* absent) {
    return both(path + " is",
                [=](const Fact& fact) { return fact.type.empty() ? absent : describe(fact); });
  };
  const auto count_of = [&](const char* noun) {
    return both(path + " has", [=](const Fact& fact) { return counted(fact.number, noun); });
  };
  const auto keys = [&](const Fact& fact) {
    return listed(fact.keys, found.kind == Kind::kOrder ? 0 : first_other_key(found));
  };
  switch (found.kind) {
    case Kind::kDeath:
    case Kind::kHang:
    case Kind::kErrorGained:
    case Kind::kErrorLost:
    case Kind::kErrorClass:
    case Kind::kEarlyExit:
      return ending(divergence);
    case Kind::kElements:
      return elements(divergence);
    case Kind::kClass:
    case Kind::kNameLost:
    case Kind::kNameGained:
      return present_or("missing");
    case Kind::kGradLost:
    case Kind::kGradGained:
      return present_or("None");
    case Kind::kHistoryReadable:
    case Kind::kHistoryUnreadable:
      return present_or("readable");
    case Kind::kIdentityLost:
    case Kind::kIdentityGained:
      return identity(divergence);
    case Kind::kAliasLost:
    case Kind::kAliasGained:
      return both(path, [](const Fact& partner) {
        return partner.text.empty() ? "has storage of its own"
                                    : "shares storage with " + partner.text;
      });
    case Kind::kAliasOffset:
      return both(fmt::format("in the storage that they share, the offset of {} from {} is", path,
                              shown(found.other)),
                  text);
    case Kind::kTable:
      return both(path + " is kept", [](const Fact& table) { return "in " + table.text; });
    case Kind::kOrder:
      return both("the order of " + path + " is", keys);
    case Kind::kLength:
      return count_of("item");
    case Kind::kHookCount:
      return count_of("hook");
    case Kind::kKeys:
      return both(path + " has the keys", keys);
    case Kind::kMembers:
      return both(path + " holds", keys);
    case Kind::kPlacement:
      return both(path + " is placed", spread);
    case Kind::kStride:
      return both(path + ".stride() is", text);
    default:
      return both(reading_of(found.kind, path) + " is", text);
  }
}

}  // namespace

std::string describe(const Call& call) {
  return fmt::format("{}call {} of {}", call.backward > 0 ? "the backward pass through " : "",
                     call.ordinal, call.callee);
}

std::string describe(const Fact& object) {
  if (object.type == "NoneType") return "None";
  if (object.type == "unreadable") return fmt::format("unreadable ({})", object.text);
  const bool is_vowel = object.type.find_first_of("AEIOUaeio") == 0;
  const std::string kind = (is_vowel ? "an " : "a ") + object.type;
  return object.text.empty() ? kind : fmt::format("{} ({})", kind, shorten(object.text, 60));
}

void put_into_words(Divergence& divergence, const Sides& sides) {
  const Mismatch& found = divergence.mismatch;
  if (found.kind == Kind::kExpect) {
    divergence.baseline = "holds";
    divergence.target = found.target.text;
    divergence.message = fmt::format("`{}` holds {} but not {}: {}", divergence.path,
                                     sides.on_baseline, sides.on_target, divergence.target);
    return;
  }
  const Parts parts = parts_of(divergence);
  divergence.baseline = shorten(parts.baseline, kMostSideBytes);
  divergence.target = shorten(parts.target, kMostSideBytes);
  const bool names_call = divergence.is_of_call && !divergence.path.empty();
  divergence.message = fmt::format("{}{} {} {} but {} {}{}",
                                   names_call ? "after " + describe(*divergence.call) + ", " : "",
                                   parts.subject, divergence.baseline, sides.on_baseline,
                                   divergence.target, sides.on_target, parts.remark);
  if (found.kind == Kind::kErrorLost) divergence.baseline = "raises " + found.baseline.text;
  if (found.kind == Kind::kErrorGained || found.kind == Kind::kErrorClass)
    divergence.target = "raises " + found.target.text;
}

}  // namespace lockstep::core
