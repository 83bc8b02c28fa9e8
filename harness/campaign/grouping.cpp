#include "harness/campaign/grouping.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "fuzz/syntax/vocabulary.h"
#include "harness/reduction.h"

namespace lockstep::harness {
namespace {

using core::Facet;

/// An error with this many words names its cause, whatever program set it off.
constexpr int kTellingWords = 6;
constexpr std::size_t kFeaturesInName = 3;

std::string first_word(const std::string& text) { return text.substr(0, text.find(' ')); }

/// One cause shows this in many programs: as a `.grad` that should be `None`, or a hook's record.
constexpr std::string_view kExtraGradient = "silent extra-gradient";

bool is_extra_gradient(const core::Divergence& divergence) {
  if (divergence.facet == Facet::kAutograd)
    return divergence.path.ends_with(".grad") && divergence.baseline == "None";
  return divergence.facet == Facet::kState && divergence.baseline == "0 items" &&
         divergence.statement.find(".backward(") != std::string::npos;
}

/// Which way a difference goes, where that tells causes apart.
std::string direction_of(const core::Divergence& divergence) {
  switch (divergence.facet) {
    case Facet::kAutograd:
      if (divergence.path.ends_with(".grad")) return "missing-grad";
      return divergence.message.find(".requires_grad") != std::string::npos ? "requires-grad"
                                                                            : "history";
    case Facet::kAlias:
      return first_word(divergence.baseline) == "shares" ? "lost"
             : first_word(divergence.baseline) == "has"  ? "gained"
                                                         : "offset";
    case Facet::kIdentity:
      return divergence.baseline.starts_with("the same") ? "lost" : "gained";
    case Facet::kValue:
      return divergence.path.find(".grad") != std::string::npos ? "grad" : "";
    default:
      return "";
  }
}

bool contains(const fuzz::Features& all, const fuzz::Features& some) {
  return std::includes(all.begin(), all.end(), some.begin(), some.end());
}

bool is_told_by_its_words(const Signature& signature) {
  return signature.severity != core::Severity::kSilent &&
         std::count(signature.effect.begin(), signature.effect.end(), ' ') >= kTellingWords;
}

bool explains(const Signature& cause, const Signature& hit) {
  if (cause.effect != hit.effect) return false;
  return is_told_by_its_words(cause) ||
         (cause.stage == hit.stage &&
          (cause.effect == kExtraGradient || contains(hit.features, cause.features)));
}

/// Features that most programs have, and that a cause often needs only to become visible.
constexpr std::string_view kCommonFeatures =
    "autograd.backward autograd.detach autograd.leaf_input container.dict container.list "
    "memory.view memory.view_input memory.write scenario.repeat scenario.write_to_result "
    "setattr.rebind subclass.wrapper";

fuzz::Features distinctive(fuzz::Features features) {
  std::erase_if(features,
                [](const std::string& name) { return fuzz::has_word(kCommonFeatures, name); });
  return features;
}

bool have_one_cause(const Signature& a, const Signature& b) {
  const bool same_program = a.severity == core::Severity::kSilent && b.severity == a.severity &&
                            a.stage == b.stage && a.features == b.features;
  const bool same_marks = a.effect == b.effect && a.stage == b.stage &&
                          !distinctive(a.features).empty() &&
                          distinctive(a.features) == distinctive(b.features);
  return same_program || same_marks || explains(a, b) || explains(b, a);
}

std::size_t size_of(const Reduced& reduced) { return reduced.result.source.size(); }

/// The same signature gives the same name in any campaign, so known failures can be keyed by it.
std::string name_for(const Reduced& reduced) {
  const Signature& signature = reduced.hit.signature;
  std::vector<std::string> words = {
      std::string(core::name_of(reduced.result.divergences[0].facet))};
  for (const std::string& feature : signature.features) {
    if (words.size() <= kFeaturesInName) words.push_back(feature.substr(feature.find('.') + 1));
  }
  std::uint32_t hash = 2166136261U;  // FNV-1a, which is the same everywhere
  for (const unsigned char byte :
       signature.effect + signature.stage + core::join(signature.features, " ")) {
    hash = (hash ^ byte) * 16777619U;
  }
  std::string name = fmt::format("{}-{:06x}", core::join(words, "-"), hash >> 8);
  std::replace(name.begin(), name.end(), '_', '-');
  return name;
}

}  // namespace

Signature signature_of(const core::Result& result, const std::string& stage) {
  const std::string direction = direction_of(result.divergences[0]);
  const std::string effect = is_extra_gradient(result.divergences[0])
                                 ? std::string(kExtraGradient)
                                 : symptom_of(result) + (direction.empty() ? "" : ":" + direction);
  return {*result.severity, effect, stage, fuzz::features_of(result.source)};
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
  for (Group& group : groups_) {
    for (const Signature& member : group.signatures) {
      if (have_one_cause(member, reduced)) return &group;
    }
  }
  return nullptr;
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
  if (std::none_of(
          group->signatures.begin(), group->signatures.end(), [&](const Signature& member) {
            return member.effect == signature.effect && member.features == signature.features;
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
