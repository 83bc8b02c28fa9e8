#include "harness/campaign/appetite.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <regex>
#include <set>

namespace lockstep::harness {
namespace {

/// Nothing is ruled out: another dtype or argument may be taken.
constexpr double kLeastShare = 0.02;
/// What many programs have counts as taken this often, so that a few refusals of its operators are
/// not held against it.
constexpr double kBenefitOfDoubt = 2;

constexpr double kSteepness = 4;

/// A campaign meets few operators twice, so avoiding the refused ones hardly helps. While less
/// than this share compiles, programs keep to what was taken, but for one in `kExploresEvery`.
constexpr double kWantedShare = 0.75;
constexpr int kExploresEvery = 4;
constexpr std::size_t kFewestFamiliar = 12;

constexpr std::string_view kUnpromised[] = {
    "variation.backward", "variation.rejected",     "around.alias",      "around.setattr",
    "around.subclass",    "around.dtensor",         "around.training",   "transform.checkpoint",
    "transform.grad",     "transform.forward_mode", "transform.custom",  "transform.numpy",
    "setting.dynamic",    "setting.config",         "setting.warm_cache"};

bool is_subject(const std::string& name) {
  return (name.starts_with("operator.") || name.starts_with("layer.")) && !name.ends_with(".call");
}

}  // namespace

void Appetite::learn(const fuzz::Generated& program, bool was_compiled) {
  static const std::regex kDtype(R"(\btorch\.(bool|(b?float|u?int|complex)\d+)\b)");
  const std::string& text = program.test_case.program.text;
  std::set<std::string> names(std::sregex_token_iterator(text.begin(), text.end(), kDtype), {});
  names.insert(program.features.begin(), program.features.end());
  // What was drawn tells only that there is an operator or a layer.
  std::ranges::copy_if(fuzz::features_of(text), std::inserter(names, names.end()), is_subject);
  const std::lock_guard lock(mutex_);
  ++(was_compiled ? all_.taken : all_.turned_down);
  for (const std::string& name : names)
    ++(was_compiled ? records_[name].taken : records_[name].turned_down);
}

Diet Appetite::diet() const {
  const std::lock_guard lock(mutex_);
  Diet diet;
  // What is taken as often as programs are in general is not to blame.
  const double usual = (all_.taken + 1) / (all_.taken + 1 + all_.turned_down);
  for (const auto& [name, record] : records_) {
    const double taken = record.taken + (is_subject(name) ? 0 : kBenefitOfDoubt);
    const double rate = taken / (taken + record.turned_down) / usual;
    if (rate < 1) diet.shares[name] = std::max(std::pow(rate, kSteepness), kLeastShare);
    if (is_subject(name) && record.taken > record.turned_down) diet.familiar.push_back(name);
  }
  const bool explores = std::lround(all_.taken + all_.turned_down) % kExploresEvery == 0;
  if (usual >= kWantedShare || explores || diet.familiar.size() < kFewestFamiliar) {
    diet.familiar.clear();
  }
  return diet;
}

bool was_compiled(const core::Result& result) {
  return result.counts.graphs > 0 &&
         result.severity.value_or(core::Severity::kSilent) == core::Severity::kSilent;
}

void leave_out_unpromised(fuzz::Policy& policy) {
  for (const std::string_view piece : kUnpromised) {
    const std::string name(piece);
    const auto is_given = [&](const std::string& given) {
      return given == name || given == "-" + name || given == fuzz::family_of(name);
    };
    if (std::ranges::none_of(policy.features, is_given)) policy.features.push_back("-" + name);
  }
}

}  // namespace lockstep::harness
