#include "harness/campaign/program_source.h"

#include <algorithm>
#include <filesystem>

#include "core/case_file.h"
#include "core/files.h"
#include "fuzz/mutators/mutate.h"
#include "fuzz/random.h"
#include "harness/suite/discovery.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

constexpr double kMutatedShare = 0.5;

std::vector<core::Case> load_all(const std::vector<std::string>& paths) {
  std::vector<core::Case> cases = load_every_case(paths);
  if (!paths.empty() && cases.empty()) throw core::InputError({paths[0]}, "it holds no case");
  return cases;
}

/// libFuzzer names its files by their hashes, with no extension.
std::vector<core::Case> load_corpus(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(path, error)) {
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
          !entry.path().has_extension()) {
        files.push_back(entry.path());
      }
    }
  }
  if (files.empty()) return load_all(paths);
  std::sort(files.begin(), files.end());
  std::vector<core::Case> cases;
  for (const std::string& file : files) {
    cases.push_back(
        {.name = fs::path(file).stem(), .program = {core::read_text(file, core::kMostCaseBytes)}});
  }
  return cases;
}

fuzz::Generated with_features(core::Case test_case) {
  fuzz::Features features = fuzz::features_of(test_case.source());
  return {std::move(test_case), std::move(features)};
}

}  // namespace

ProgramSource::ProgramSource(const std::vector<std::string>& corpus_paths,
                             const std::vector<std::string>& seed_paths)
    : corpus_(load_corpus(corpus_paths)), seeds_(load_all(seed_paths)) {}

fuzz::Generated ProgramSource::program(const fuzz::Policy& policy, std::int64_t number) const {
  if (number < std::ssize(corpus_)) return with_features(corpus_[number]);
  fuzz::Random random(~policy.seed, number);
  if (!seeds_.empty() && random.chance(kMutatedShare)) {
    if (auto neighbour = fuzz::mutate(seeds_, random.next()))
      return with_features(std::move(*neighbour));
  }
  return fuzz::generate(policy, number);
}

Workload ProgramSource::workload(const fuzz::Policy& policy) const {
  Workload workload{.has_ranks = fuzz::may_have_ranks(policy),
                    .is_search = true,
                    .is_generated = corpus_.empty() && seeds_.empty()};
  for (const auto* cases : {&corpus_, &seeds_}) {
    for (const core::Case& test_case : *cases) workload.add(test_case);
  }
  return workload;
}

}  // namespace lockstep::harness
