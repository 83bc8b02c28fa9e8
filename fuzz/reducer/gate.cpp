#include "fuzz/reducer/gate.h"

#include "fuzz/syntax/layout.h"
#include "fuzz/validity.h"

namespace lockstep::fuzz {

Gate::Gate(const core::Case& original, const Predicate& predicate, const ReduceOptions& options)
    : predicate_(predicate),
      options_(options),
      best_{.test_case = with_source(original, original.source())},
      in_subset_(validity_of(original) == Validity::kValid),
      admitted_{{original.source(), false}} {}

bool Gate::admits(const std::string& source) {
  const auto [entry, is_new] = admitted_.try_emplace(source);
  if (is_new) {
    const Validity validity = validity_of(with_source(best_.test_case, source));
    entry->second = in_subset_ ? validity == Validity::kValid : validity != Validity::kInvalid;
  }
  return entry->second;
}

bool Gate::accepts(const std::string& source) {
  if (!admits(source)) return false;
  admitted_[source] = false;
  return accepts(with_source(best_.test_case, source));
}

bool Gate::accepts(core::Case candidate) {
  best_.ran_out =
      best_.calls >= options_.most_calls || (options_.must_stop && options_.must_stop());
  if (best_.ran_out) return false;
  ++best_.calls;
  if (!predicate_(candidate)) return false;
  best_.test_case = std::move(candidate);
  in_subset_ = in_subset_ || validity_of(best_.test_case) == Validity::kValid;
  return true;
}

}  // namespace lockstep::fuzz
