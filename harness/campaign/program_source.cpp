#include "harness/campaign/program_source.h"

#include <algorithm>
#include <filesystem>

#include "core/case_file.h"
#include "core/files.h"
#include "fuzz/mutators/mutate.h"
#include "fuzz/random.h"
#include "harness/campaign/appetite.h"
#include "harness/campaign/operator_service.h"
#include "harness/suite/discovery.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

constexpr double kMutatedShare = 0.5;
constexpr double kLayerShare = 0.2;  // of the databases' programs
constexpr std::uint64_t kOperatorStream = 0x6F7073;
constexpr std::uint64_t kMostWrappedScenarios = 20;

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

class Corpus final : public ProgramSource {
 public:
  explicit Corpus(const std::vector<std::string>& paths) : cases_(load_corpus(paths)) {}

  [[nodiscard]] std::string_view name() const override { return "source:corpus"; }
  [[nodiscard]] std::optional<fuzz::Generated> program(const fuzz::Policy&,
                                                       std::int64_t number) const override {
    if (number >= std::ssize(cases_)) return std::nullopt;
    return with_features(cases_[number]);
  }
  void add_to(Workload& workload, const fuzz::Policy&) const override {
    workload.is_generated = false;
    for (const core::Case& test_case : cases_) workload.add(test_case);
  }

 private:
  std::vector<core::Case> cases_;
};

class Mutants final : public ProgramSource {
 public:
  explicit Mutants(const std::vector<std::string>& paths) : seeds_(load_all(paths)) {}

  [[nodiscard]] std::string_view name() const override { return "source:mutants"; }
  [[nodiscard]] std::optional<fuzz::Generated> program(const fuzz::Policy& policy,
                                                       std::int64_t number) const override {
    fuzz::Random random(~policy.seed, number);
    if (!random.chance(kMutatedShare)) return std::nullopt;
    std::optional<core::Case> neighbour = fuzz::mutate(seeds_, random.next());
    if (!neighbour) return std::nullopt;
    return with_features(std::move(*neighbour));
  }
  void add_to(Workload& workload, const fuzz::Policy&) const override {
    workload.is_generated = false;
    for (const core::Case& test_case : seeds_) workload.add(test_case);
  }

 private:
  std::vector<core::Case> seeds_;
};

class Operators final : public ProgramSource {
 public:
  Operators(std::shared_ptr<OperatorService> service, double share)
      : service_(std::move(service)), share_(share) {}

  [[nodiscard]] std::string_view name() const override { return "source:operators"; }
  [[nodiscard]] std::optional<fuzz::Generated> program(const fuzz::Policy& policy,
                                                       std::int64_t number) const override {
    if (!fuzz::Random(policy.seed ^ kOperatorStream, number).chance(share_)) return std::nullopt;
    return service_->program(policy, number, appetite_.diet());
  }
  void learn(const fuzz::Generated& program, bool was_compiled) override {
    appetite_.learn(program, was_compiled);
  }

 private:
  std::shared_ptr<OperatorService> service_;
  double share_;
  Appetite appetite_;
};

class Scenarios final : public ProgramSource {
 public:
  /// The generator rehearses with plain tensors. `rehearser`, if any, has the user's subclass.
  explicit Scenarios(std::shared_ptr<OperatorService> rehearser)
      : rehearser_(std::move(rehearser)) {}

  [[nodiscard]] std::string_view name() const override { return "source:scenarios"; }
  [[nodiscard]] std::optional<fuzz::Generated> program(const fuzz::Policy& policy,
                                                       std::int64_t number) const override {
    fuzz::Generated generated = fuzz::generate(policy, number);
    if (rehearser_ == nullptr) return generated;
    const std::string name = generated.test_case.name;
    for (std::uint64_t tries = 1;
         tries < kMostWrappedScenarios && !rehearser_->runs(generated.test_case.source());
         ++tries) {
      generated = fuzz::generate(policy, (tries << 48U) + number);
    }
    generated.test_case.name = generated.test_case.program.start.file = name;
    return generated;
  }
  void add_to(Workload& workload, const fuzz::Policy& policy) const override {
    workload.has_ranks = workload.has_ranks || fuzz::may_have_ranks(policy);
  }

 private:
  std::shared_ptr<OperatorService> rehearser_;
};

/// Whether `--features` asks for something of the databases' source, or else of the scenarios'.
bool names_any(const fuzz::Policy& policy, bool of_operators) {
  return std::ranges::any_of(policy.features, [&](const std::string& name) {
    return name != "limits" && !name.starts_with('-') &&
           is_of_operator_source(name) == of_operators;
  });
}

double weight_of(const fuzz::Policy& policy, const std::string& family) {
  if (std::ranges::count(policy.features, "-" + family) > 0) return 0;
  return policy.weights.contains(family) ? policy.weights.at(family) : 1;
}

double operator_share(const SourceOptions& options, const fuzz::Policy& policy) {
  const bool is_named = names_any(policy, true);
  if (is_named != names_any(policy, false)) return is_named ? 1 : 0;
  const double usual = is_named ? kOperatorShare : options.operator_share;
  const double weighted = usual * ((1 - kLayerShare) * weight_of(policy, "operator") +
                                   kLayerShare * weight_of(policy, "layer"));
  return weighted / (weighted + 1 - usual);
}

}  // namespace

Sources::Sources(const SourceOptions& options, const fuzz::Policy& policy) {
  if (!options.corpus.empty()) sources_.push_back(std::make_unique<Corpus>(options.corpus));
  if (!options.seeds.empty()) sources_.push_back(std::make_unique<Mutants>(options.seeds));
  const bool is_named = names_any(policy, true);
  if (is_named && options.python.empty()) {
    throw core::InputError({},
                           "these --features come from PyTorch's databases, so `generate` "
                           "needs --python, and `fuzz` PyTorch on both sides");
  }
  const double share = operator_share(options, policy);
  fuzz::Policy of_service = policy;
  // One that only rehearses scenarios need not learn which operators the subclass supports.
  if (share == 0) of_service.features = {"-operator", "-layer"};
  if (options.is_choosy) leave_out_unpromised(of_service);
  std::shared_ptr<OperatorService> service;
  try {
    if (!options.python.empty() && (share > 0 || !policy.wrap.empty()))
      service = std::make_shared<OperatorService>(options.python, of_service, options.most_bodies);
  } catch (const core::TargetError& error) {
    if (is_named || !options.may_do_without) throw;
    notice_ = std::string("PyTorch's operators and layers are not fuzzed. ") + error.what() + "\n";
  }
  if (service != nullptr) sources_.push_back(std::make_unique<Operators>(service, share));
  draws_operators_ = service != nullptr && share > 0;
  if (share == 1 && service != nullptr) return;
  const bool rehearses = service != nullptr && !policy.wrap.empty();
  sources_.push_back(std::make_unique<Scenarios>(rehearses ? service : nullptr));
}

Sources::Drawn Sources::draw(const fuzz::Policy& policy, std::int64_t number) const {
  for (const auto& source : sources_) {
    if (std::optional<fuzz::Generated> program = source->program(policy, number))
      return {std::move(*program), std::string(source->name())};
  }
  throw core::InputError({}, "eager runs no program that fits these --features and this --wrap");
}

void Sources::learn(const Drawn& program, bool was_compiled) {
  for (const auto& source : sources_) {
    if (source->name() == program.source) source->learn(program, was_compiled);
  }
}

Workload Sources::workload(const fuzz::Policy& policy) const {
  Workload workload{.is_search = true, .is_generated = true};
  for (const auto& source : sources_) source->add_to(workload, policy);
  return workload;
}

}  // namespace lockstep::harness
