#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/case.h"
#include "fuzz/features.h"

namespace lockstep::fuzz {

/// All that decides which programs are generated.
struct Policy {
  std::uint64_t seed = 0;

  /// Names of families and features. If there are any, only those are drawn, with the inputs,
  /// arithmetic and calls that every program needs. "-NAME" leaves one out, and "limits" adds
  /// PyTorch's documented limits.
  std::vector<std::string> features;
  /// By name of family or feature: how often it is drawn, against the default of 1.
  std::map<std::string, double> weights;
  /// How often, in `programs_run` programs, each combination of features has led to a cause that
  /// is already known. Programs that have a whole combination get rarer as that rate grows.
  std::map<Features, int> known_causes;
  std::int64_t programs_run = 0;
  /// Whether a program may depend on those before it, and not on the seed alone.
  bool is_steered = false;
  /// "package.module:function": inputs and parameters pass through this constructor.
  std::string wrap;
  /// The text of that module. If given, a program begins with it in place of an import.
  std::string wrap_module;
  /// A program with DTensors has one of these numbers of ranks.
  std::vector<int> ranks = {2};

  int most_inputs = 3;
  int most_steps = 8;  ///< pieces in the compiled function, each a statement or a few
  int most_calls = 4;
  double family_chance = 0.45;       ///< that a program draws on a given family
  double feature_chance = 0.45;      ///< that it draws a given feature of such a family
  double distributed_chance = 0.04;  ///< that it has ranks, which cost several times as much
  double rounding_chance = 0.2;      ///< that it has operators that round, and so none that jump
};

struct Generated {
  core::Case test_case;
  Features features;      // those that were used; families_of gives the families
  int first_watched = 0;  // as in core::JudgeOptions
  /// Of a bundle of unrelated bodies: each as a program of its own.
  std::vector<Generated> parts = {};
  /// Of such a part: the places in the bundle that are its alone, like "x3" and "results[2]".
  std::vector<std::string> paths = {};
};

/// Throws std::invalid_argument for an unknown name, a negative weight, a malformed `wrap` or a
/// number of ranks that no case can have.
void check(const Policy& policy);

bool may_have_ranks(const Policy& policy);

/// The program with this index, which runs to its end on the reference engine. It depends on
/// nothing but the arguments. Safe to call from several threads at once.
Generated generate(const Policy& policy, std::uint64_t index);

}  // namespace lockstep::fuzz
