#include <fmt/core.h>

#include <filesystem>

#include "core/case_file.h"
#include "core/files.h"
#include "core/outputs.h"
#include "core/text.h"
#include "fuzz/mutators/mutate.h"
#include "harness/campaign/operator_service.h"
#include "harness/campaign/program_source.h"
#include "harness/cli/generator_options.h"
#include "harness/system/exit_status.h"
#include "harness/system/interrupt.h"
#include "reports/escape.h"

namespace lockstep::harness {
namespace {

/// Seeds that no edit leaves valid give nothing, so there must be an end to trying.
constexpr std::uint64_t kTriesPerMutant = 20;

void print_features() {
  for (const fuzz::FamilyInfo& family : fuzz::all_families()) {
    fmt::print("{:<34}{}\n", family.name, family.description);
    for (const fuzz::FeatureInfo& feature : fuzz::all_features()) {
      if (fuzz::family_of(feature.name) != family.name) continue;
      fmt::print("  {:<32}{}{}\n", feature.name, feature.description,
                 feature.is_limit ? " (a documented limit: off by default)" : "");
    }
  }
}

void print_operator_features(const std::string& python) {
  std::vector<std::pair<std::string, std::string>> features;
  if (!python.empty()) features = OperatorService(python, {}).features();
  for (const fuzz::FamilyInfo& family : operator_families()) {
    fmt::print("{:<34}{}{}\n", family.name, family.description,
               python.empty() ? " (with --python)" : "");
    for (const auto& [name, description] : features) {
      if (fuzz::family_of(name) == family.name)
        fmt::print("  {}\n", core::trim(fmt::format("{:<32}{}", name, description)));
    }
  }
}

class GenerateCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{"generate",
                "Write generated programs as cases",
                {"lockstep generate --seed 1 --count 100 --out generated/",
                 "lockstep generate --features hooks,setattr.tie --count 1",
                 "lockstep generate --python .venv/bin/python --features operator.gelu",
                 "lockstep generate --mutate cases/ --count 100 --out neighbours/"},
                {{"--count", &count_, "N", "How many programs (default: 1)"},
                 {"--out", &out_, "DIR", "Write DIR/*.yaml (default: print the programs)"},
                 {"--python", &python_, "EXE",
                  "Also draw on the operators and layers of this Python's PyTorch"},
                 {"--mutate", &seed_paths_, "PATH",
                  "Write neighbours of these cases, not new programs; repeatable"},
                 {"--list", &lists_, "", "List the families and features, and write nothing"}}};
    options_.add_to(usage);
    return usage;
  }

  int run() override {
    const fuzz::Policy policy = options_.policy();
    if (lists_) {
      print_features();
      print_operator_features(python_);
      return kExitSuccess;
    }
    const std::vector<core::Case> seeds = load_every_case(seed_paths_);
    sources_.emplace(SourceOptions{.python = seed_paths_.empty() ? python_ : ""}, policy);
    if (!out_.empty() && std::filesystem::exists(out_)) check_files(policy, seeds);
    for (std::uint64_t index = 0; index < count_; ++index) {
      if (is_interrupted()) return kExitInterrupted;
      write(program(policy, seeds, index));
    }
    if (!out_.empty()) fmt::print("wrote {} to {}\n", core::counted(count_, "case"), out_);
    return kExitSuccess;
  }

 private:
  [[nodiscard]] core::Case mutant(const std::vector<core::Case>& seeds, std::uint64_t index) const {
    for (std::uint64_t tries = 0; tries < kTriesPerMutant; ++tries) {
      const std::uint64_t seed = (options_.seed << 32U) + index * kTriesPerMutant + tries;
      if (std::optional<core::Case> made = fuzz::mutate(seeds, seed)) return *made;
    }
    throw core::InputError({seed_paths_[0]}, "there is no case here that can be mutated");
  }

  [[nodiscard]] core::Case program(const fuzz::Policy& policy, const std::vector<core::Case>& seeds,
                                   std::uint64_t index) const {
    if (!seed_paths_.empty()) return mutant(seeds, index);
    return sources_->draw(policy, static_cast<std::int64_t>(index)).test_case;
  }

  [[nodiscard]] core::Output output_for(const core::Case& test_case) const {
    // A mutant's name comes from a user's case, and may hold anything.
    const std::string stem =
        seed_paths_.empty() ? test_case.name : reports::file_stem(test_case.name, "");
    return {std::filesystem::path(out_) / (stem + ".yaml"), core::Output::Kind::kGeneratedCase};
  }

  /// A dry run, so that a refusal leaves the folder as it was.
  void check_files(const fuzz::Policy& policy, const std::vector<core::Case>& seeds) const {
    std::vector<core::Output> outputs;
    for (std::uint64_t index = 0; index < count_ && !is_interrupted(); ++index) {
      const core::Case test_case = program(policy, seeds, index);
      outputs.emplace_back(output_for(test_case)).check(core::to_yaml(test_case));
    }
    core::check_apart(outputs, files_of(seeds));
  }

  void write(const core::Case& test_case) const {
    if (out_.empty()) return fmt::print("# {}\n{}\n", test_case.name, test_case.source());
    output_for(test_case).write(core::to_yaml(test_case));
  }

  GeneratorOptions options_;
  std::uint64_t count_ = 1;
  std::string out_;
  std::string python_;
  std::optional<Sources> sources_;
  std::vector<std::string> seed_paths_;
  bool lists_ = false;
};

}  // namespace

std::unique_ptr<Command> make_generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace lockstep::harness
