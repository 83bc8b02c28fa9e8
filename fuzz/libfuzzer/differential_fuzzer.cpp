// The input is a program's text. libFuzzer's own mutations would break its syntax, so both its
// mutator and its crossover are ours.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/case_file.h"
#include "core/files.h"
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

/// libFuzzer piles several mutations on one another. After one that spoilt the program, the next
/// starts from the program before it.
struct History {
  std::string parent;
  std::string rejected;
  std::int64_t judged = 0;

  ~History() { fmt::print(stderr, "stat::valid_inputs: {}\n", judged); }

  const std::string& start_from(std::string text) {
    if (text != rejected) parent = std::move(text);
    return parent;
  }
} history;

void count_pairs(const Features& features) {
  for (std::size_t i = 0; i < features.size(); ++i) {
    for (std::size_t j = i; j < features.size(); ++j) {
      const std::uint64_t pair =
          (language::hash_text(features[i]) * 31) + language::hash_text(features[j]);
      pair_counters[pair % sizeof pair_counters] = 1;
    }
  }
}

std::string text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// Returns the size. A program that is missing or too long gives way to a generated one.
std::size_t deliver(std::string text, unsigned seed, std::uint8_t* out, std::size_t capacity) {
  if (text.empty() || text.size() > capacity)
    text = generate({.features = {"limits"}}, seed).test_case.source();
  const std::size_t size = std::min(text.size(), capacity);
  std::copy_n(text.begin(), size, out);
  return size;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
/// A stack trace for each allocation, and frames on the heap, would take longer than all else.
/// ci/libfuzzer runs a failing input again with the traces.
extern "C" const char* __asan_default_options() {
  return "malloc_context_size=0:quarantine_size_mb=8:detect_stack_use_after_return=0";
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const fault = std::getenv("LOCKSTEP_FAULT");
  static DifferentialCheck check(fault == nullptr ? "" : fault);
  const core::Case program = case_of_input(text_of(data, size));
  const core::Result result = check.judge(program);
  const std::string complaint = breaks_subclass_contract(result) ? "" : complaint_about(result);
  if (const char* file = std::getenv("LOCKSTEP_FAILED_CASE"); file != nullptr && !complaint.empty())
    core::write_file(file, core::to_yaml(program));
  abort_unless_empty(complaint);
  if (result.verdict != core::Verdict::kConforms) {
    history.rejected = program.program.text;
    return -1;  // keeps it out of the corpus
  }
  ++history.judged;
  count_pairs(features_of(program.program.text));
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t capacity, unsigned seed) {
  const std::string& start = history.start_from(text_of(data, size));
  const bool is_fresh = Random(seed, 1).chance(kFreshChance);
  return deliver(is_fresh ? "" : edit_blindly(start, seed), seed, data, capacity);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* data, std::size_t size,
                                                 const std::uint8_t* other, std::size_t other_size,
                                                 std::uint8_t* out, std::size_t capacity,
                                                 unsigned seed) {
  const std::string& start = history.start_from(text_of(data, size));
  const bool is_fresh = Random(seed, 1).chance(kFreshChance);
  return deliver(is_fresh ? "" : splice_blindly(start, text_of(other, other_size), seed), seed, out,
                 capacity);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

}  // namespace lockstep::fuzz
