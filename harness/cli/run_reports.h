#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/outputs.h"
#include "core/result.h"
#include "harness/system/terminal.h"

namespace lockstep::harness {

/// The files in which a command leaves the results of runs. An empty name asks for none.
/// The methods throw core::InputError.
struct RunReports {
  std::string json;
  std::string junit;
  std::string html;  // a folder

  [[nodiscard]] bool is_empty() const { return json.empty() && junit.empty() && html.empty(); }

  /// Before a run starts.
  void check(const std::vector<std::string>& inputs) const;
  /// A run that could not start replaces nothing.
  void write_run(const core::SuiteResults& run, Terminal& terminal) const;
  /// For the runs that `paths` stood for. Earlier results give way to a join that holds them all.
  /// A report also replaces a report that is none of its inputs,
  void write_report(const core::SuiteResults& joined, const std::vector<std::string>& paths,
                    Terminal& terminal) const;
  /// and a merge replaces a merge of the same paths.
  void write_merge(const core::SuiteResults& joined, const std::vector<std::string>& paths,
                   Terminal& terminal) const;

  /// The JSON files that `paths` stand for, without `json`, which a pattern or a folder takes in
  /// from the second time on.
  [[nodiscard]] std::vector<std::string> files_to_join(const std::vector<std::string>& paths) const;

 private:
  void check_join(const core::SuiteResults& joined,
                  const std::optional<std::string>& superseded_maker) const;
  void write(const core::SuiteResults& suite, const std::string& maker, Terminal& terminal) const;
};

}  // namespace lockstep::harness
