#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/generator/generator.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// One kind of program. Safe to use from several threads.
class ProgramSource {
 public:
  virtual ~ProgramSource() = default;

  /// What its yield is counted under, beside that of the families.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Nothing leaves this number to the next source. `policy` tells of the findings so far.
  [[nodiscard]] virtual std::optional<fuzz::Generated> program(const fuzz::Policy& policy,
                                                               std::int64_t number) const = 0;
  /// Tells it whether the compiler took one of its programs.
  virtual void learn(const fuzz::Generated& /*program*/, bool /*was_compiled*/) {}
  virtual void add_to(Workload& /*workload*/, const fuzz::Policy& /*policy*/) const {}
};

/// The share of the generated programs that come from PyTorch's databases, where the target
/// writes code for operators, and where it only captures them.
inline constexpr double kOperatorShare = 0.75;
inline constexpr double kOperatorShareInFrontEnd = 0.25;
/// How many bodies a program bundles at most. Where no code is built, a body costs a twentieth of
/// what the program itself does.
inline constexpr int kMostBodies = 6;
inline constexpr int kMostCheapBodies = 36;

struct SourceOptions {
  std::vector<std::string> corpus;
  std::vector<std::string> seeds;
  /// Whose databases are read; empty for none.
  std::string python;
  /// Unless `--features` or `--weight` say otherwise.
  double operator_share = kOperatorShare;
  int most_bodies = kMostBodies;
  /// If the databases cannot be read, the other sources go on and Sources::notice says why.
  bool may_do_without = false;
  /// The target refuses many operators, so a program has nothing that it need not handle.
  bool is_choosy = false;
};

/// Programs by number: first a corpus, then neighbours of the seed cases, programs from PyTorch's
/// databases and scenarios, mixed.
class Sources {
 public:
  struct Drawn : fuzz::Generated {
    std::string source;  // ProgramSource::name
  };

  /// Throws core::InputError and core::TargetError.
  Sources(const SourceOptions& options, const fuzz::Policy& policy);

  /// Throws core::InputError if the policy leaves no program.
  [[nodiscard]] Drawn draw(const fuzz::Policy& policy, std::int64_t number) const;
  void learn(const Drawn& program, bool was_compiled);
  [[nodiscard]] Workload workload(const fuzz::Policy& policy) const;
  [[nodiscard]] bool draws_operators() const { return draws_operators_; }
  /// Lines for the user, about a source that is off.
  [[nodiscard]] const std::string& notice() const { return notice_; }

 private:
  std::vector<std::unique_ptr<ProgramSource>> sources_;
  std::string notice_;
  bool draws_operators_ = false;
};

}  // namespace lockstep::harness
