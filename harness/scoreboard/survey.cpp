#include "harness/scoreboard/survey.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "core/files.h"
#include "core/text.h"
#include "harness/scoreboard/scoring.h"
#include "harness/system/interrupt.h"
#include "harness/system/parallel.h"
#include "harness/system/stopwatch.h"
#include "reports/escape.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

constexpr double kSaveSeconds = 5;
constexpr double kPlainStatusSeconds = 60;

using Place = std::pair<std::string, std::string>;  // an operator and a dtype

bool fits(const std::string& name, const std::string& glob) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

/// A pattern that selects nothing is a slip, which would leave a board without the cells it meant.
void check_patterns(const std::vector<std::string>& globs, const std::set<std::string>& names,
                    std::string_view noun) {
  for (const std::string& glob : globs) {
    if (std::ranges::any_of(names, [&](const auto& name) { return fits(name, glob); })) continue;
    const std::vector<std::string_view> known(names.begin(), names.end());
    throw core::InputError({}, fmt::format("there is no {} `{}`; did you mean `{}`?", noun, glob,
                                           core::nearest(glob, known)));
  }
}

std::vector<Place> places_for(const SurveySettings& settings, const OperatorService& service) {
  std::set<std::string> operators;
  std::set<std::string> dtypes;
  for (const auto& [op, supported] : service.dtypes()) {
    operators.insert(op);
    dtypes.insert(supported.begin(), supported.end());
  }
  check_patterns(settings.operators, operators, "operator");
  check_patterns(settings.dtypes, dtypes, "dtype");
  const auto is_chosen = [](const std::string& name, const std::vector<std::string>& globs) {
    return globs.empty() ||
           std::ranges::any_of(globs, [&](const auto& glob) { return fits(name, glob); });
  };
  std::vector<Place> places;
  std::uint64_t number = 0;
  for (const auto& [op, supported] : service.dtypes()) {
    for (const std::string& dtype : supported) {
      if (is_chosen(op, settings.operators) && is_chosen(dtype, settings.dtypes) &&
          settings.shard.owns(number++))
        places.emplace_back(op, dtype);
    }
  }
  if (number == 0) throw core::InputError({}, "none of these operators has one of these dtypes");
  return places;
}

std::vector<PairSpec> pairs_of(const TargetOptions& options) {
  if (options.targets.empty()) throw core::InputError({}, "name a --target, or a board to --join");
  std::vector<PairSpec> pairs = plan_pairs(options);
  for (const PairSpec& pair : pairs) {
    if (pair.target.python.empty() || pair.baseline.python.empty()) {
      throw core::InputError({},
                             "the programs come from PyTorch's database of operators, so both "
                             "sides must run on PyTorch");
    }
  }
  return pairs;
}

class Survey {
 public:
  Survey(const SurveySettings& settings, reports::Scoreboard& board, Terminal& terminal,
         const std::function<void()>& save)
      : settings_(settings),
        board_(board),
        terminal_(terminal),
        save_(save),
        pairs_(pairs_of(settings.targets)),
        service_(pairs_[0].target.python, {.seed = board.seed}),
        places_(places_for(settings, service_)) {}

  void run() {
    std::vector<std::string> errors;
    for (const PairSpec& pair : pairs_) {
      if (is_interrupted()) break;
      try {
        fill_column(pair);
      } catch (const core::TargetError& error) {
        errors.emplace_back(error.what());
      }
    }
    if (!errors.empty()) throw core::TargetError(core::join(errors, "\n"));
  }

 private:
  void fill_column(const PairSpec& spec) {
    terminal_.set_status("starting " + spec.target.name);
    TargetPool pool(settings_.targets, {.is_search = true, .is_generated = true});
    const Scoring scoring{pool.start(spec), settings_.targets.judge,
                          replay_options_for(spec, settings_.targets)};
    const std::string label = reports::label_of(scoring.pair.target->info());
    if (!labels_.insert(label).second)
      throw core::InputError({}, fmt::format("two columns would both be `{}`", label));
    reports::Column& column = column_for(scoring.pair.target->info());
    column.is_complete = false;
    const std::vector<Place> missing = missing_for(label);
    if (missing.size() < places_.size()) {
      terminal_.print(
          reports::visible(fmt::format("{}: resuming after {}\n", label,
                                       core::counted(places_.size() - missing.size(), "cell"))));
    }
    std::size_t begun = 0;
    std::size_t done = 0;
    const Stopwatch watch;
    const int jobs = settings_.targets.job_count();
    run_jobs_in_turns(jobs, usual_threads_per_job(jobs), [&](const core::Turn& turn) {
      std::unique_lock lock(mutex_);
      if (begun == missing.size()) return false;
      const Place& place = missing[begun++];
      lock.unlock();
      reports::Cell cell{place.first, place.second, label};
      score(cell, programs_for(place), scoring, turn);
      lock.lock();
      add(std::move(cell));
      show_progress(label, ++done, missing.size(), watch.seconds());
      return true;
    });
    column.is_complete = done == missing.size();
  }

  reports::Column& column_for(const core::TargetInfo& target) {
    const std::vector<std::string> shards = settings_.shard.count > 1
                                                ? std::vector{settings_.shard.text()}
                                                : std::vector<std::string>();
    for (reports::Column& column : board_.columns) {
      if (reports::label_of(column.target) != reports::label_of(target)) continue;
      if (column.shards == shards) return column;
      throw core::InputError({},
                             "the board that was cut short is of another --shard; finish that, "
                             "or write elsewhere");
    }
    return board_.columns.emplace_back(reports::Column{target, shards});
  }

  [[nodiscard]] std::vector<Place> missing_for(const std::string& label) const {
    std::set<Place> present;
    for (const reports::Cell& cell : board_.cells) {
      if (cell.target == label) present.emplace(cell.op, cell.dtype);
    }
    std::vector<Place> missing = places_;
    std::erase_if(missing, [&](const Place& place) { return present.contains(place); });
    return missing;
  }

  /// Written once, for all targets.
  CellPrograms programs_for(const Place& place) {
    if (const std::lock_guard lock(mutex_); programs_.contains(place)) return programs_[place];
    CellPrograms programs = service_.cell(place.first, place.second, board_.samples);
    const std::lock_guard lock(mutex_);
    return programs_[place] = std::move(programs);
  }

  void add(reports::Cell cell) {
    if (cell.outcome < reports::Outcome::kRefused) {
      terminal_.print(
          reports::visible(fmt::format("{:<8}{} {} on {}: {}\n", name_of(cell.outcome), cell.op,
                                       cell.dtype, cell.target, core::shorten(cell.reason, 160))));
    }
    board_.cells.push_back(std::move(cell));
    if (since_save_.seconds() < kSaveSeconds) return;
    save_();
    since_save_ = {};
  }

  void show_progress(const std::string& label, std::size_t done, std::size_t all, double seconds) {
    const double share = static_cast<double>(done) / static_cast<double>(all);
    const std::string status = reports::visible(
        fmt::format("{} {}  {} of {} cells, about {} left", progress_bar(share), label, done, all,
                    reports::duration_text(seconds / share - seconds)));
    terminal_.set_status(status);
    if (terminal_.is_interactive() || since_status_.seconds() < kPlainStatusSeconds) return;
    terminal_.print(status + "\n");
    since_status_ = {};
  }

  const SurveySettings& settings_;
  reports::Scoreboard& board_;
  Terminal& terminal_;
  const std::function<void()>& save_;
  std::vector<PairSpec> pairs_;
  OperatorService service_;
  std::vector<Place> places_;
  std::set<std::string> labels_;

  std::mutex mutex_;  // for the board and what follows
  std::map<Place, CellPrograms> programs_;
  Stopwatch since_save_;
  Stopwatch since_status_;
};

}  // namespace

void survey(const SurveySettings& settings, reports::Scoreboard& board, Terminal& terminal,
            const std::function<void()>& save) {
  terminal.set_status("reading PyTorch's operators");
  Survey(settings, board, terminal, save).run();
}

}  // namespace lockstep::harness
