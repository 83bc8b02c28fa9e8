#include "harness/scoreboard/join.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "core/files.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

std::string options_of(const reports::Scoreboard& board) {
  return fmt::format("--seed {} --samples {}{}", board.seed, board.samples,
                     board.strict ? " --strict" : "");
}

void join(std::vector<reports::Column>& columns, const reports::Column& added) {
  const auto same = std::ranges::find_if(columns, [&](const reports::Column& column) {
    return reports::label_of(column.target) == reports::label_of(added.target);
  });
  if (same == columns.end()) return columns.push_back(added);
  same->is_complete = same->is_complete && added.is_complete;
  if (same->shards.empty() || added.shards.empty()) return same->shards.clear();
  for (const std::string& shard : added.shards) {
    if (std::ranges::count(same->shards, shard) == 0) same->shards.push_back(shard);
  }
}

}  // namespace

void check_alike(const reports::Scoreboard& ours, const reports::Scoreboard& theirs,
                 const std::string& file) {
  if (options_of(ours) == options_of(theirs)) return;
  throw core::InputError({file}, fmt::format("its cells were made with `{}`, and not with `{}`",
                                             options_of(theirs), options_of(ours)));
}

void join(reports::Scoreboard& board, reports::Scoreboard other) {
  for (const reports::Column& column : other.columns) join(board.columns, column);
  const auto place_of = [](const reports::Cell& cell) {
    return std::tuple(cell.op, cell.dtype, cell.target);
  };
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> places;
  for (std::size_t i = 0; i < board.cells.size(); ++i) places[place_of(board.cells[i])] = i;
  for (reports::Cell& cell : other.cells) {
    const auto [place, is_new] = places.try_emplace(place_of(cell), board.cells.size());
    if (is_new) {
      board.cells.push_back(std::move(cell));
    } else if (cell.outcome < board.cells[place->second].outcome) {
      board.cells[place->second] = std::move(cell);
    }
  }
}

}  // namespace lockstep::harness
