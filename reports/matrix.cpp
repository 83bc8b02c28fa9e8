#include "reports/matrix.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "reports/wording.h"

namespace lockstep::reports {
namespace {

std::string topic_of(std::string_view file) {
  const std::size_t slash = file.rfind('/');
  const std::string_view folder = file.substr(0, slash == std::string_view::npos ? 0 : slash);
  const std::string_view name = folder.substr(folder.rfind('/') + 1);
  return std::string(name.empty() || name == "." || name == ".." ? "cases" : name);
}

/// Two installations of one release are told apart by their interpreters.
void label_columns(std::vector<Matrix::Column>& columns) {
  std::map<std::string, int> uses;
  for (const Matrix::Column& column : columns) ++uses[label_of(column.target)];
  for (Matrix::Column& column : columns) {
    column.label = label_of(column.target);
    if (uses[column.label] > 1) column.label += fmt::format(" ({})", column.target.python);
  }
}

/// Of two results for one case, the heavier is the one that must not be hidden.
auto weight_of(const core::Result& result) {
  const bool conforms = result.verdict == core::Verdict::kConforms;
  return std::tuple(result.unexpected() && !conforms, result.verdict == core::Verdict::kDiverges,
                    result.severity ? -static_cast<int>(*result.severity) : 0, result.unexpected(),
                    conforms);
}

/// A case that was only edited, or only moved, is still the same.
bool is_another_case(const core::Result& one, const core::Result& other) {
  return one.file != other.file && one.source != other.source;
}

}  // namespace

Matrix::Matrix(const std::vector<core::Result>& results) {
  std::map<std::string, std::size_t> column_of;
  for (const core::Result& result : results) {
    if (column_of.try_emplace(key_of(result.target), columns.size()).second) {
      columns.push_back({result.target, result.baseline});
    }
  }
  label_columns(columns);

  std::map<std::string_view, Row> by_name;
  for (const core::Result& result : results) {
    Row& row = by_name[result.case_name];
    row.topic = topic_of(result.file);
    row.any = &result;
    row.cells.resize(columns.size());
    row.cells[column_of[key_of(result.target)]] = &result;
  }
  for (auto& [name, row] : by_name) rows.push_back(std::move(row));
  std::sort(rows.begin(), rows.end(), [](const Row& left, const Row& right) {
    return std::tie(left.topic, left.any->case_name) < std::tie(right.topic, right.any->case_name);
  });
}

core::SuiteResults combine(std::vector<core::SuiteResults> runs) {
  core::SuiteResults all{.strict = !runs.empty()};
  std::map<std::pair<std::string, std::string>, std::size_t> positions;
  std::set<std::tuple<std::string, int, std::string>> errors;
  for (core::SuiteResults& run : runs) {
    all.strict &= run.strict;
    all.interrupted |= run.interrupted;
    for (const std::string& message : run.target_errors) {
      if (std::ranges::count(all.target_errors, message) == 0) all.target_errors.push_back(message);
    }
    for (const std::string& shard : run.shards) {
      if (std::ranges::count(all.shards, shard) == 0) all.shards.push_back(shard);
    }
    for (core::Result& result : run.results) {
      const auto namesake = positions.find({result.case_name, key_of(result.target)});
      if (namesake != positions.end() && is_another_case(all.results[namesake->second], result))
        result.case_name += fmt::format(" ({})", result.file);
      const auto [entry, is_new] =
          positions.try_emplace({result.case_name, key_of(result.target)}, all.results.size());
      if (is_new) {
        all.results.push_back(std::move(result));
      } else if (weight_of(result) >= weight_of(all.results[entry->second])) {
        all.results[entry->second] = std::move(result);
      }
    }
    for (const core::CaseError& error : run.errors) {
      if (errors.emplace(error.where.file, error.where.line, error.message).second) {
        all.errors.push_back(error);
      }
    }
  }
  return all;
}

}  // namespace lockstep::reports
