#include "harness/campaign/grouping.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <regex>
#include <set>

#include "core/text.h"
#include "fuzz/syntax/vocabulary.h"
#include "harness/campaign/common_cause.h"
#include "harness/locate/stages.h"
#include "harness/reproduce/reduction.h"

namespace lockstep::harness {
namespace {

using core::Facet;
using core::Kind;

/// An error with this many words names its cause, whatever program set it off.
constexpr int kTellingWords = 6;
constexpr std::size_t kFeaturesInName = 3;
constexpr std::size_t kMostLeftOverFeatures = 2;
constexpr std::size_t kMostCharactersRead = 200;  // of an error, whose rest is a dump

/// One cause shows this in many programs: as a `.grad` that should be `None`, or a hook's record.
constexpr std::string_view kExtraGradient = "silent extra-gradient";

bool is_extra_gradient(const core::Divergence& divergence) {
  const core::Mismatch& found = divergence.mismatch;
  return found.kind == Kind::kGradGained ||
         (found.kind == Kind::kLength && found.baseline.number == 0 &&
          divergence.statement.find(".backward(") != std::string::npos);
}

/// Which way a difference goes, where that tells causes apart.
std::string direction_of(const core::Divergence& divergence) {
  switch (divergence.mismatch.kind) {
    case Kind::kGradLost:
      return "missing-grad";
    case Kind::kRequiresGrad:
      return "requires-grad";
    case Kind::kAliasLost:
    case Kind::kIdentityLost:
      return "lost";
    case Kind::kAliasGained:
    case Kind::kIdentityGained:
      return "gained";
    case Kind::kAliasOffset:
      return "offset";
    default:
      if (divergence.facet == Facet::kAutograd) return "history";
      const bool is_of_gradient = divergence.path.find(".grad") != std::string::npos;
      return divergence.facet == Facet::kValue && is_of_gradient ? "grad" : "";
  }
}

/// A type that should never leave the compiler, or the variables of its assertion, name a cause as
/// well as a sentence does. One identifier alone may be the program's own.
std::string internals_of(const core::Divergence& divergence) {
  static const std::regex kTracingType(R"(\b(Sym(Int|Float|Bool)|(Fake|Functional)Tensor)\b)");
  static const std::regex kIdentifier(R"(\b[a-z]+(_[a-z]+)+(?==))");
  const bool is_error = divergence.facet == Facet::kError;
  if (!is_error && divergence.facet != Facet::kType) return {};
  const core::Fact& seen = divergence.mismatch.target;
  const std::string text = (is_error ? seen.text : seen.type).substr(0, kMostCharactersRead);
  const std::vector<std::string> names(
      std::sregex_token_iterator(text.begin(), text.end(), is_error ? kIdentifier : kTracingType),
      {});
  return is_error && names.size() < 2 ? "" : core::join(names, " ");
}

/// Many faults of the front end, which deals in writes and views, show at one and the same of
/// those.
std::string node_of(const core::Result& result) {
  if (std::string common = common_cause_of(result); !common.empty()) return common;
  if (!result.cause || !result.cause->op) return {};
  const bool is_of_numbers =
      result.divergences[0].facet == Facet::kValue || result.divergences[0].facet == Facet::kDtype;
  const bool writes = result.cause->op->find("_.") != std::string::npos;
  return !is_front_end(*result.cause->stage) || (is_of_numbers && !writes) ? *result.cause->op : "";
}

bool contains(const fuzz::Features& all, const fuzz::Features& some) {
  return std::includes(all.begin(), all.end(), some.begin(), some.end());
}

bool is_told_by_its_words(const Signature& signature) {
  return signature.severity != core::Severity::kSilent &&
         std::count(signature.effect.begin(), signature.effect.end(), ' ') >= kTellingWords;
}

bool has_same_telling_symptom(const Signature& cause, const Signature& hit) {
  return cause.effect == hit.effect &&
         (is_told_by_its_words(cause) ||
          (!cause.internals.empty() && cause.internals == hit.internals) ||
          (cause.effect == kExtraGradient && cause.stage == hit.stage));
}

bool explains(const Signature& cause, const Signature& hit) {
  if (!hit.node.empty()) return cause.node == hit.node && cause.stage == hit.stage;
  return has_same_telling_symptom(cause, hit) ||
         (cause.effect == hit.effect && cause.stage == hit.stage &&
          contains(hit.features, cause.features));
}

/// Features that most programs have, and that a cause often needs only to become visible.
constexpr std::string_view kCommonFeatures =
    "autograd.backward autograd.detach autograd.leaf_input classes.dataclass container.dict "
    "container.list memory.view memory.view_input memory.write scenario.repeat "
    "scenario.write_to_result "
    "setattr.rebind subclass.wrapper";

fuzz::Features distinctive(fuzz::Features features) {
  std::erase_if(features,
                [](const std::string& name) { return fuzz::has_word(kCommonFeatures, name); });
  return features;
}

/// A result that should be its argument and is a copy has lost both; which shows is chance.
bool is_lost_sharing(const Signature& signature) {
  return signature.effect == "silent identity:lost" || signature.effect == "silent alias:lost";
}

/// Whether the distinctive features are the same, or two or more of them are all among the other's.
bool have_same_marks(const Signature& a, const Signature& b) {
  fuzz::Features fewer = distinctive(a.features);
  fuzz::Features more = distinctive(b.features);
  if (fewer.size() > more.size()) std::swap(fewer, more);
  return fewer.size() >= 2 ? contains(more, fewer) : !fewer.empty() && fewer == more;
}

/// The reducer cannot exchange these spellings, though a cause seldom needs one and not the other.
Signature in_plainest_spelling(Signature signature) {
  std::set<std::string> features(signature.features.begin(), signature.features.end());
  if (features.erase("container.special_dict") > 0) features.insert("container.dict");
  if (features.erase("autograd.requires_grad") > 0) features.insert("autograd.leaf_input");
  if (features.erase("dtensor.mesh") > 0) features.insert("subclass.wrapper");
  signature.features.assign(features.begin(), features.end());
  return signature;
}

/// Eagerly, an operator that returns its input does nothing. If the reducer could not take it out,
/// it is the cause, whatever the effect.
bool needs_idle_operator(const Signature& signature) {
  return contains(signature.features, {"memory.pass_through"});
}

/// As `explains`, for a program that needs all that it has: common features alone do not account
/// for one with a distinctive feature and several more.
bool accounts_for(const Signature& cause, const Signature& reduced) {
  const bool needs_more = distinctive(cause.features).empty() &&
                          !distinctive(reduced.features).empty() &&
                          reduced.features.size() > cause.features.size() + kMostLeftOverFeatures;
  return has_same_telling_symptom(cause, reduced) || (!needs_more && explains(cause, reduced));
}

/// Where compiled code uses the wrong tensor, which of these shows depends on the right one.
bool is_wrong_content(const Signature& signature) {
  return signature.effect == "silent value" || signature.effect == "silent type" ||
         signature.effect == "silent dtype" || signature.effect == "silent shape";
}

/// Whether `larger` has all that `smaller` needs, and that is enough to outweigh another effect.
bool shows_in_another_way(const Signature& smaller, const Signature& larger) {
  const bool is_alike = smaller.features == larger.features ||
                        (is_wrong_content(smaller) && is_wrong_content(larger));
  return contains(larger.features, smaller.features) &&
         distinctive(smaller.features).size() >= (is_alike ? 1U : 2U);
}

bool have_one_cause(const Signature& first, const Signature& second) {
  if (!first.node.empty() && !second.node.empty()) {
    return first.node == second.node && first.stage == second.stage &&
           first.severity == second.severity;
  }
  const Signature a = in_plainest_spelling(first);
  const Signature b = in_plainest_spelling(second);
  if (accounts_for(a, b) || accounts_for(b, a)) return true;
  if (a.stage != b.stage) return false;
  const bool are_silent = a.severity == core::Severity::kSilent && b.severity == a.severity;
  if (are_silent && needs_idle_operator(a) && needs_idle_operator(b)) return true;
  if (a.effect == b.effect || (is_lost_sharing(a) && is_lost_sharing(b)))
    return a.features == b.features || have_same_marks(a, b);
  return are_silent && (shows_in_another_way(a, b) || shows_in_another_way(b, a));
}

std::size_t count_unshared(const fuzz::Features& a, const fuzz::Features& b) {
  fuzz::Features unshared;
  std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(),
                                std::back_inserter(unshared));
  return unshared.size();
}

std::pair<std::size_t, std::size_t> distance(const Signature& a, const Signature& b) {
  return {count_unshared(distinctive(a.features), distinctive(b.features)),
          count_unshared(a.features, b.features)};
}

std::size_t size_of(const Reduced& reduced) { return reduced.result.source.size(); }

/// The same signature gives the same name in any campaign, so known failures can be keyed by it.
std::string name_for(const Reduced& reduced) {
  const Signature& signature = reduced.hit.signature;
  std::vector<std::string> words = {
      std::string(core::name_of(reduced.result.divergences[0].facet))};
  // A known operator names its cause whatever program met it first.
  const std::string op = signature.node.substr(0, signature.node.rfind(".default"));
  const fuzz::Features marks = op.empty() ? signature.features : fuzz::Features{op};
  for (const std::string& feature : marks) {
    if (words.size() <= kFeaturesInName) words.push_back(feature.substr(feature.find('.') + 1));
  }
  std::uint32_t hash = 2166136261U;  // FNV-1a, which is the same everywhere
  for (const unsigned char byte : signature.effect + signature.stage + core::join(marks, " ")) {
    hash = (hash ^ byte) * 16777619U;
  }
  std::string name = fmt::format("{}-{:06x}", core::join(words, "-"), hash >> 8);
  std::replace_if(name.begin(), name.end(), [](char c) { return c == '_' || c == '.'; }, '-');
  return name;
}

}  // namespace

Signature signature_of(const core::Result& result, const std::string& stage) {
  const std::string direction = direction_of(result.divergences[0]);
  const std::string effect = is_extra_gradient(result.divergences[0])
                                 ? std::string(kExtraGradient)
                                 : symptom_of(result) + (direction.empty() ? "" : ":" + direction);
  return {*result.severity,
          effect,
          stage,
          fuzz::features_of(result.source),
          internals_of(result.divergences[0]),
          node_of(result)};
}

Group* Groups::explaining(const Signature& hit) {
  Group* best = nullptr;
  std::size_t most_features = 0;
  for (Group& group : groups_) {
    for (const Signature& cause : group.signatures) {
      if (!explains(cause, hit) || (best != nullptr && cause.features.size() <= most_features))
        continue;
      best = &group;
      most_features = cause.features.size();
    }
  }
  return best;
}

Group* Groups::home_of(const Signature& reduced) {
  // The nearest, not the first: a member with the features of two causes would draw the second's
  // programs into its group, where the smallest of them would hide the first.
  Group* home = nullptr;
  const Signature* nearest = nullptr;
  const auto has_other_node = [&](const Signature& member) {
    return !member.node.empty() && !reduced.node.empty() && member.node != reduced.node;
  };
  for (Group& group : groups_) {
    if (std::ranges::any_of(group.signatures, has_other_node)) continue;
    for (const Signature& member : group.signatures) {
      if (!have_one_cause(member, reduced) ||
          (nearest != nullptr && distance(*nearest, reduced) <= distance(member, reduced)))
        continue;
      home = &group;
      nearest = &member;
    }
  }
  return home;
}

bool Groups::is_plain_repeat(const Signature& halfway) const {
  return std::any_of(groups_.begin(), groups_.end(), [&](const Group& group) {
    return std::any_of(group.signatures.begin(), group.signatures.end(),
                       [&](const Signature& member) {
                         return explains(member, halfway) && member.features == halfway.features;
                       });
  });
}

bool Groups::would_show(const Reduced& reduced) {
  const Group* home = home_of(reduced.hit.signature);
  return home == nullptr || size_of(reduced) < size_of(home->smallest);
}

Group& Groups::add(Reduced reduced) {
  const bool is_shown = would_show(reduced);
  const Signature& signature = reduced.hit.signature;
  Group* group = home_of(signature);
  if (group == nullptr)
    group = &groups_.emplace_back(Group{name_for(reduced), reduced.hit.seconds});
  if (std::none_of(group->signatures.begin(), group->signatures.end(),
                   [&](const Signature& member) {
                     return member.effect == signature.effect &&
                            member.features == signature.features && member.node == signature.node;
                   })) {
    group->signatures.push_back(signature);
  }
  group->first_seen = std::min(group->first_seen, reduced.hit.seconds);
  group->count += reduced.count;
  ++group->reductions;
  if (is_shown) group->smallest = std::move(reduced);
  return *group;
}

}  // namespace lockstep::harness
