// The input is a program's text. libFuzzer's own mutations would break its syntax, so both its
// mutator and its crossover are ours.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "fuzz/generator/generator.h"
#include "fuzz/libfuzzer/abort.h"
#include "fuzz/libfuzzer/differential_check.h"
#include "fuzz/mutators/mutate.h"
#include "fuzz/random.h"
#include "language/objects/table.h"

namespace lockstep::fuzz {
namespace {

/// Edge coverage saturates long before the pairs of features do, and the bugs are in the pairs.
/// libFuzzer finds these counters by their section, and clears them before each input.
[[gnu::section("__libfuzzer_extra_counters")]] std::uint8_t pair_counters[1U << 14U];

constexpr double kFreshChance = 0.25;  // that a mutation starts again from a generated program

void count_pairs(const Features& features) {
  for (std::size_t i = 0; i < features.size(); ++i) {
    for (std::size_t j = i; j < features.size(); ++j) {
      pair_counters[language::hash_text(features[i] + features[j]) % sizeof pair_counters] = 1;
    }
  }
}

core::Case case_of(const std::uint8_t* data, std::size_t size) {
  return {.name = "input", .program = {std::string(data, data + size)}};
}

/// Returns the size. A program that is missing or too long gives way to a generated one.
std::size_t deliver(const std::optional<core::Case>& program, unsigned seed, std::uint8_t* out,
                    std::size_t capacity) {
  std::string text = program ? program->source() : "";
  if (text.empty() || text.size() > capacity) {
    text = generate({.features = {"limits", "-dtensor"}}, seed).test_case.source();
  }
  const std::size_t size = std::min(text.size(), capacity);
  std::copy_n(text.begin(), size, out);
  return size;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const fault = std::getenv("LOCKSTEP_FAULT");
  static DifferentialCheck check(fault == nullptr ? "" : fault);
  const core::Case program = case_of(data, size);
  const core::Result result = check.judge(program);
  if (result.verdict == core::Verdict::kInvalid) return -1;  // keeps it out of the corpus
  abort_unless_empty(complaint_about(result));
  count_pairs(features_of(program.program.text));
  return result.verdict == core::Verdict::kConforms ? 0 : -1;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t capacity, unsigned seed) {
  if (Random(seed).chance(kFreshChance)) return deliver(std::nullopt, seed, data, capacity);
  const core::Case donor = generate({.features = {"-dtensor"}}, seed).test_case;
  return deliver(mutate(case_of(data, size), donor, seed), seed, data, capacity);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t capacity,
                                                 unsigned seed) {
  return deliver(cross(case_of(data, size), case_of(other, other_size), seed), seed, out, capacity);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace lockstep::fuzz
