#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fuzz/generator/generator.h"
#include "harness/campaign/appetite.h"

namespace lockstep::harness {

class Child;
class ForkServer;

/// The families of the programs that are written from PyTorch's databases. Their features are
/// known only to that PyTorch.
const std::vector<fuzz::FamilyInfo>& operator_families();
/// Whether a name of `--features` or `--weight`, with or without its "-", is of those families.
bool is_of_operator_source(std::string_view name);

/// Calls of one operator in one dtype.
struct CellPrograms {
  std::vector<std::string> apart;  // a program for each
  std::string together;            // one for all
};

/// A Python process that writes programs from the operator and module databases of its PyTorch
/// (worker/operators/). Safe to use from several threads.
class OperatorService {
 public:
  /// Throws core::TargetError with the cause and the cure, or core::InputError for a feature that
  /// this PyTorch lacks. A program bundles up to `most_bodies` unrelated ones.
  OperatorService(const std::string& python, const fuzz::Policy& policy, int most_bodies = 1);
  OperatorService(const OperatorService&) = delete;
  OperatorService& operator=(const OperatorService&) = delete;
  ~OperatorService();

  /// Each with its description. Operators and layers have none.
  [[nodiscard]] const std::vector<std::pair<std::string, std::string>>& features() const {
    return features_;
  }

  /// Of each operator, like "gelu", those that eager supports on the CPU.
  [[nodiscard]] const std::map<std::string, std::vector<std::string>>& dtypes() const {
    return dtypes_;
  }

  /// Up to `samples` calls, which depend on the seed alone.
  CellPrograms cell(const std::string& op, const std::string& dtype, int samples);
  /// Nothing if the policy allows none. A draft that kills eager is passed over.
  std::optional<fuzz::Generated> program(const fuzz::Policy& policy, std::int64_t number,
                                         const Diet& diet = {});
  /// Whether a program runs to its end eagerly.
  bool runs(const std::string& source);

 private:
  /// Nothing if the request killed its process.
  std::optional<std::string> ask(const std::string& request);

  std::shared_ptr<ForkServer> server_;
  std::vector<std::pair<std::string, std::string>> features_;
  std::map<std::string, std::vector<std::string>> dtypes_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Child>> idle_;
};

}  // namespace lockstep::harness
