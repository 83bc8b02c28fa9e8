#include "harness/suite/suite_runner.h"

#include <fmt/core.h>

#include <atomic>
#include <mutex>

#include "core/files.h"
#include "core/text.h"
#include "harness/locate/locate.h"
#include "harness/reproduce/repro.h"
#include "harness/suite/result_text.h"
#include "harness/system/interrupt.h"
#include "harness/system/parallel.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

class SuiteRunner {
 public:
  SuiteRunner(const Suite& suite, const SuiteSettings& settings, KnownFailureFiles* known,
              Terminal& terminal)
      : cases_(suite.cases),
        settings_(settings),
        known_(known),
        terminal_(terminal),
        pairs_(plan_pairs(settings.targets)),
        is_unreadable_(cases_.size()) {
    run_.errors = suite.errors;
    run_.strict = settings.targets.judge.strict;
  }

  core::SuiteResults run() {
    Workload workload;
    for (const core::Case& test_case : cases_) workload.add(test_case);
    TargetPool pool(settings_.targets, workload);
    std::shared_ptr<core::Target> baseline;  // kept, since the next pair is likely to share it
    for (const PairSpec& spec : pairs_) {
      if (is_interrupted() || cases_.empty()) break;
      try {
        terminal_.set_status("starting " + spec.target.name);
        const Pair pair = pool.start(spec);
        baseline = pair.baseline;
        run_column(spec, pair);
      } catch (const core::TargetError& error) {
        terminal_.set_status("");
        print_error(error.what());
        run_.target_errors.emplace_back(error.what());
      } catch (const core::Interrupted&) {
        break;
      }
    }
    terminal_.set_status("");
    run_.interrupted = is_interrupted();
    return std::move(run_);
  }

 private:
  void run_column(const PairSpec& spec, const Pair& pair) {
    std::vector<core::Result>& results = run_.results;
    const std::size_t first = results.size();
    results.resize(first + cases_.size());
    std::atomic<std::size_t> next = 0;
    const auto drop_unfinished = [&] {
      std::erase_if(results, [](const core::Result& result) { return result.case_name.empty(); });
    };
    try {
      run_jobs(settings_.targets.job_count(), [&] {
        const std::size_t index = next++;
        if (index >= cases_.size()) return false;
        if (!is_unreadable_[index]) run_case(index, spec, pair, results[first + index]);
        return true;
      });
    } catch (...) {
      drop_unfinished();
      throw;
    }
    drop_unfinished();
  }

  void run_case(std::size_t index, const PairSpec& spec, const Pair& pair, core::Result& result) {
    const core::Case& test_case = cases_[index];
    core::JudgeOptions judging = settings_.targets.judge;
    judging.goes_on = may_be_known(test_case, pair.target->info());
    try {
      result = core::judge(test_case, *pair.baseline, *pair.target, judging);
    } catch (const core::InputError& error) {
      const std::lock_guard lock(mutex_);
      is_unreadable_[index] = true;
      run_.errors.push_back({error.where(), error.message()});
      terminal_.set_status("");
      print_error(error.what());
      return;
    }
    consult_known(result);
    if (settings_.locates_into && result.verdict == core::Verdict::kDiverges) {
      result.cause = settings_.stops_at_node
                         ? find_node(test_case, result, pair, judging)
                         : locate(test_case, result, pair, judging, *settings_.locates_into);
    }
    if (!result.divergences.empty()) {
      if (!result.target.python.empty()) result.script = repro_script(test_case, result);
      const bool is_of_matrix = test_case.name.ends_with(']');
      result.replay =
          fmt::format("lockstep run {}{} {}", core::shell_quoted(result.file),
                      is_of_matrix ? " --case " + core::shell_quoted(test_case.name) : "",
                      replay_options_for(spec, settings_.targets));
      if (!test_case.args.empty()) result.replay += " --";
      for (const std::string& word : test_case.args)
        result.replay += " " + core::shell_quoted(word);
    }
    announce(result);
  }

  bool may_be_known(const core::Case& test_case, const core::TargetInfo& target) {
    const std::lock_guard lock(mutex_);
    return known_ != nullptr &&
           (settings_.update_known ||
            known_->for_case(test_case.program.start.file).lists(test_case, target));
  }

  void consult_known(core::Result& result) {
    if (known_ == nullptr) return;
    const std::lock_guard lock(mutex_);
    KnownFailures& known = known_->for_case(result.file);
    if (settings_.update_known) known.record(result);
    known.mark(result);
  }

  void announce(const core::Result& result) {
    const std::lock_guard lock(mutex_);
    ++done_;
    unexpected_ += result.unexpected() ? 1 : 0;
    const bool in_detail = result.unexpected() || settings_.verbose || cases_.size() == 1;
    if (in_detail || !terminal_.is_interactive())
      terminal_.print(result_text(result, terminal_, in_detail));
    const std::size_t total = cases_.size() * pairs_.size();
    terminal_.set_status(fmt::format("{} {}/{}  {} unexpected  {}",
                                     progress_bar(static_cast<double>(done_) / total), done_, total,
                                     unexpected_, reports::label_of(result.target)));
  }

  const std::vector<core::Case>& cases_;
  const SuiteSettings& settings_;
  KnownFailureFiles* known_;
  Terminal& terminal_;
  std::vector<PairSpec> pairs_;
  std::vector<std::atomic<bool>> is_unreadable_;
  std::mutex mutex_;
  core::SuiteResults run_;
  std::size_t done_ = 0;
  std::size_t unexpected_ = 0;
};

}  // namespace

core::SuiteResults run_suite(const Suite& suite, const SuiteSettings& settings,
                             KnownFailureFiles* known, Terminal& terminal) {
  // A mistake in a file of known failures should not wait for PyTorch to start.
  for (const core::Case& test_case : suite.cases) {
    if (known != nullptr) known->for_case(test_case.program.start.file);
  }
  return SuiteRunner(suite, settings, known, terminal).run();
}

}  // namespace lockstep::harness
