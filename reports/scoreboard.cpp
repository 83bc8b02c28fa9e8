#include "reports/scoreboard.h"

#include <algorithm>

#include "reports/escape.h"
#include "reports/wording.h"

namespace lockstep::reports {

std::string_view name_of(Outcome outcome) {
  constexpr std::string_view kNames[] = {"wrong", "crashes", "refused", "conforms", "untested"};
  return kNames[static_cast<int>(outcome)];
}

std::optional<Outcome> outcome_named(std::string_view name) {
  for (const Outcome outcome : kOutcomes) {
    if (name_of(outcome) == name) return outcome;
  }
  return std::nullopt;
}

std::string Cell::case_file() const {
  return "cases/" + file_stem(op + "-" + dtype, target) + ".yaml";
}

std::int64_t Scoreboard::count(const Column& column, Outcome outcome) const {
  const std::string label = label_of(column.target);
  return std::ranges::count_if(
      cells, [&](const Cell& cell) { return cell.outcome == outcome && cell.target == label; });
}

}  // namespace lockstep::reports
