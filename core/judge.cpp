#include "core/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>

#include "core/compare/comparator.h"
#include "core/compare/endings.h"
#include "core/compare/rules.h"
#include "core/examination.h"
#include "core/files.h"
#include "core/needs.h"
#include "core/presentation.h"
#include "core/text.h"
#include "core/twins.h"

namespace lockstep::core {
namespace {

constexpr int kFurtherVariedRuns = 3;

/// How a pair of runs differs, on the rank where that shows first.
struct Difference {
  Comparison comparison;  // its divergences are those of the calls, the statements and the ending
  std::size_t rank = 0;
  int unchecked_calls = 0;

  [[nodiscard]] bool any() const { return !comparison.divergences.empty(); }
  [[nodiscard]] const Divergence& first() const { return comparison.divergences[0]; }
  [[nodiscard]] bool is_in_variables() const {
    return !first().is_of_call && first().statement_index != Watch::kEnd;
  }

  /// Earlier lines first. A dead rank makes the others raise, so its death comes before all.
  [[nodiscard]] int order() const {
    if (!any() || first().facet == Facet::kExpect) return Watch::kEnd - (any() ? 1 : 0);
    return first().facet == Facet::kCrash ? 0 : first().source_line;
  }
};

const Observation* ended_in(const Runs& runs, Ending ending) {
  const auto found = std::find_if(runs.begin(), runs.end(),
                                  [&](const Observation& run) { return run.ending == ending; });
  return found == runs.end() ? nullptr : &*found;
}

/// Eager supplies these for such a compiler, so they differ only in the wake of a wrong result.
std::set<Facet> unpromised_facets(const TargetInfo& target) {
  constexpr std::pair<std::string_view, Facet> kFacets[] = {{"autograd", Facet::kAutograd},
                                                            {"aliases", Facet::kAlias},
                                                            {"aliases", Facet::kIdentity},
                                                            {"strides", Facet::kStride}};
  std::set<Facet> facets;
  for (const auto& [name, facet] : kFacets) {
    if (std::ranges::count(target.unpromised, name) > 0) facets.insert(facet);
  }
  return facets;
}

CompareOptions compare_options(const Case& test_case, const TargetInfo& baseline,
                               const TargetInfo& target, const JudgeOptions& judging) {
  CompareOptions options{
      .tolerance = test_case.tolerance,
      .strict = judging.strict,
      .baseline_device = baseline.device,
      .target_device = target.device,
      .unpromised = unpromised_facets(target),
      // Compilers have no float64 of their own in places, and do not say so.
      .tells_single_from_double = target.compiles && !target.python.empty(),
      .asks_for_full_graph = test_case.source().find("fullgraph") != std::string::npos,
      .goes_on = judging.goes_on,
      // A twin is PyTorch's eager, and a rank's copy would join its collectives.
      .has_twins = !judging.avoids_forks && target.forks && target.compiles && !baseline.compiles &&
                   baseline.python == target.python && test_case.ranks == 0};
  if (target.compiles && !baseline.compiles) return options;
  const bool by_device = baseline.device != target.device;
  Sides& sides = options.sides;
  sides.on_baseline = "on " + (by_device ? baseline.device : baseline.name);
  sides.on_target = "on " + (by_device ? target.device : target.name);
  if (sides.on_baseline == sides.on_target) sides.on_target = "in a second run";
  return options;
}

class Trial {
 public:
  Trial(const Case& test_case, Target& baseline, Target& target, const JudgeOptions& options,
        Result& result)
      : case_(test_case),
        baseline_(baseline),
        target_(target),
        options_(options),
        compare_(compare_options(test_case, baseline.info(), target.info(), options)),
        request_(request_for(test_case, options)),
        result_(result) {
    request_.watch.first = options.first_watched;
    request_.wraps = target.info().compiles;
    // Our engines and PyTorch name a call's surroundings in their own ways.
    request_.records_calls =
        request_.wraps && baseline.info().python.empty() == target.info().python.empty();
  }

  void run() {
    Runs baseline = baseline_.run(request_);
    if (ended_in(baseline, Ending::kRaised) != nullptr && why_invalid(baseline)) {
      // Being watched may be what broke it.
      request_.watch = Watch::end_only();
      baseline = baseline_.run(request_);
    }
    if (!can_judge(baseline)) return;
    if (const auto reason = why_invalid(baseline)) return decide(Verdict::kInvalid, *reason);
    if (request_.may_raise) result_.raised = baseline[0].failure;

    result_.tests = static_cast<int>(std::ranges::count_if(
        baseline[0].tests, [](const TestOutcome& test) { return !test.failure; }));

    Runs target = run_target(request_);
    if (!can_judge(target)) return;
    result_.counts = target[0].counts;
    result_.not_compared = target[0].not_compared;
    Examination examination = examine(request_, std::move(baseline), std::move(target));
    Difference difference = differ(request_, examination);
    if (!difference.any() && is_deferred_device()) {
      // Each snapshot flushed the device's graph; a bug may need that to grow.
      request_.watch = Watch::end_only();
      request_.records_calls = false;
      examination = examine(request_);
      if (Difference unobserved = differ(request_, examination); unobserved.any())
        difference = std::move(unobserved);
    }
    if (difference.any() && difference.is_in_variables()) narrow(difference, examination);
    const auto doubt =
        difference.any() && options_.confirm ? why_flaky(difference, examination) : std::nullopt;
    conclude(std::move(difference), examination.target());
    if (doubt) decide(Verdict::kFlaky, *doubt + result_.divergences[0].message);
  }

 private:
  void decide(Verdict verdict, std::string reason) {
    result_.verdict = verdict;
    result_.severity.reset();
    result_.reason = std::move(reason);
  }

  Runs run_target(Request request) {
    request.config = case_.config;
    request.keep_graphs = options_.keep_graphs;
    return target_.run(request);
  }

  [[nodiscard]] bool is_deferred_device() const {
    return compare_.target_device == "lazy" || compare_.target_device == "xla";
  }

  [[nodiscard]] std::string at_line(int source_line) const {
    return to_string(case_.locate(source_line)) + ": ";
  }

  bool can_judge(const Runs& runs) {
    if (const Observation* run = ended_in(runs, Ending::kSyntaxError)) {
      throw InputError(case_.locate(run->failure.line),
                       "Python syntax error: " + run->failure.message);
    }
    if (const Observation* run = ended_in(runs, Ending::kUnsupported)) {
      decide(Verdict::kUnsupported, at_line(run->failure.line) + run->failure.message);
    } else if (const Observation* refused = ended_in(runs, Ending::kMisconfigured)) {
      decide(Verdict::kInvalid,
             case_.program.start.file + ": cannot set `config` " + refused->failure.message);
    }
    return result_.verdict == Verdict::kConforms;
  }

  [[nodiscard]] std::optional<std::string> why_invalid(const Runs& runs) const {
    const auto on = [&](const Observation& run) {
      return runs.size() > 1 ? fmt::format("the baseline's rank {}", &run - runs.data())
                             : std::string("the baseline");
    };
    if (const Observation* run = ended_in(runs, Ending::kCrashed)) {
      return at_line(run->failure.line) + on(*run) + " " + run->failure.message;
    }
    for (const Observation& run : runs) {
      if (run.ending == Ending::kRaised && !is_instance(run.failure, case_.raises)) {
        return at_line(run.failure.line) + on(run) + " raises " + headline(run.failure);
      }
    }
    if (const Observation* run = ended_in(runs, Ending::kTimedOut)) {
      return at_line(run->failure.line) + on(*run) + " " + run->failure.message;
    }
    for (const Observation& run : runs) {
      if (run.ending == Ending::kCompleted && !case_.raises.empty()) {
        return fmt::format("{}: {} does not raise {}", case_.program.start.file, on(run),
                           case_.raises);
      }
      if (!run.tests.empty() && std::ranges::all_of(run.tests, [](const TestOutcome& test) {
            return test.failure.has_value();
          })) {
        return fmt::format("{}no test passes on {}; {} raises {}",
                           at_line(run.tests[0].failure->line), on(run), run.tests[0].name,
                           headline(*run.tests[0].failure));
      }
      for (std::size_t i = 0; i < run.expects.size(); ++i) {
        if (run.expects[i].holds) continue;
        return fmt::format("{}: `{}` does not hold on {}: {}", to_string(case_.expect[i].start),
                           case_.expect[i].text, on(run), run.expects[i].detail);
      }
    }
    return std::nullopt;
  }

  Runs look(Request request, Look side, const LookOptions& how) {
    request.look = how;
    if (side == Look::kTarget) return run_target(request);
    request.is_varied = side == Look::kVaried;
    if (side == Look::kWide) {
      // What runs eagerly on one device is the same on both sides, until a compiled result is used.
      const bool is_same_outside = request.wraps && !baseline_.info().compiles &&
                                   baseline_.info().python == target_.info().python &&
                                   compare_.baseline_device == compare_.target_device;
      request.widening = is_same_outside ? Widening::kCompiledCalls : Widening::kEverything;
    }
    return baseline_.run(request);
  }

  Examination examine(const Request& request, Runs baseline, Runs target) {
    return {std::move(baseline), std::move(target),
            [this, request](Look side, const LookOptions& how) { return look(request, side, how); },
            compare_};
  }

  Examination examine(const Request& request) {
    Runs baseline = baseline_.run(request);
    return examine(request, std::move(baseline), run_target(request));
  }

  Difference differ(const Request& request, Examination& examination) {
    std::vector<Comparison> comparisons = examination.conclude();
    Difference first;
    for (std::size_t rank = 0; rank < comparisons.size(); ++rank) {
      Difference here{std::move(comparisons[rank]), rank};
      std::vector<Divergence>& found = here.comparison.divergences;
      here.unchecked_calls = request.records_calls ? settle_doubts(request, here.comparison) +
                                                         here.comparison.calls_passed_over
                                                   : examination.target()[rank].counts.calls;
      for (Divergence& ending : compare_endings(
               examination.baseline()[rank], examination.target()[rank], case_.expect, compare_)) {
        found.push_back(std::move(ending));
      }
      arrange(found, options_.goes_on);
      if (rank == 0 || here.order() < first.order()) first = std::move(here);
    }
    return first;
  }

  /// Runs the target again, with twins for the calls that two whole runs left open. Returns how
  /// many stay open.
  int settle_doubts(Request request, Comparison& comparison) {
    const std::set<int>& doubted = comparison.doubted_calls;
    std::vector<Divergence>& found = comparison.divergences;
    // A search has its hit, and need not know which call is to blame.
    const bool is_settled = !found.empty() && !options_.confirm && !options_.goes_on;
    if (doubted.empty() || !compare_.has_twins || is_settled) return std::ssize(doubted);
    TwinFindings twins;
    request.records_calls = false;
    request.watch.first = Watch::kEnd;
    request.call_checks = {.first = *doubted.begin(),
                           .check = [&](int number, const Twins& paused) {
                             check_against_twin(number, paused, compare_, twins);
                           }};
    const Observation run = std::move(run_target(request)[0]);
    for (Divergence& divergence : twins.divergences) {
      const auto later = std::ranges::find_if(found, [&](const Divergence& other) {
        return other.is_of_call ? other.call->number > divergence.call->number
                                : other.statement_index >= divergence.statement_index;
      });
      const bool is_repeat = std::ranges::any_of(found, [&](const Divergence& other) {
        return other.mismatch.kind == divergence.mismatch.kind &&
               other.full_path() == divergence.full_path();
      });
      if (!is_repeat) found.insert(later, std::move(divergence));
    }
    // What a twin has seen of a call stands in for what was set aside.
    std::erase_if(comparison.tolerated, [&](const Divergence& excused) {
      return excused.is_of_call && twins.checked.contains(excused.call->number);
    });
    std::ranges::move(twins.tolerated, std::back_inserter(comparison.tolerated));
    return static_cast<int>(std::ranges::count_if(doubted, [&](int number) {
      const bool was_not_made = run.ending == Ending::kCompleted && number > run.counts.calls;
      return !was_not_made && (!twins.checked.contains(number) || twins.lost.contains(number));
    }));
  }

  /// A long program is watched at intervals: run it again, watching the interval that went wrong.
  void narrow(Difference& difference, const Examination& whole) {
    Request request = request_;
    int watched = whole.baseline()[0].snapshots.back().statement - request.watch.first;
    while (watched >= Watch::kMostSnapshots) {
      const Comparison& seen = difference.comparison;
      request.watch = {std::max(seen.earlier_statement, 0), seen.statement};
      watched = request.watch.last - request.watch.first;
      Examination closer = examine(request);
      Difference found = differ(request, closer);
      if (!found.any() || !found.is_in_variables() || found.rank != difference.rank) return;
      for (const Divergence& later : seen.divergences) {
        if (later.statement_index > seen.statement) found.comparison.divergences.push_back(later);
      }
      difference.comparison = std::move(found.comparison);
    }
  }

  /// The first process may have run other programs, whose leavings caused what it showed.
  void look_afresh(Difference& difference, Examination& examination) {
    request_.confirming = true;
    Examination fresh = examine(request_);
    Difference found = differ(request_, fresh);
    if (!found.any()) return;
    if (found.is_in_variables()) narrow(found, fresh);
    difference = std::move(found);
    examination = std::move(fresh);
  }

  /// Repeats both sides afresh, observing only where the difference showed. Any difference will do:
  /// a target that dies in one run and is wrong in the next is not right. If the repeat shows that
  /// it was noise, the difference is taken back.
  std::optional<std::string> why_flaky(Difference& difference, Examination& examination) {
    Request request = request_;
    request.confirming = true;
    request.watch = Watch::end_only();
    if (difference.first().is_of_call) {
      request.watch.last = difference.first().statement_index;
    } else if (const Comparison& seen = difference.comparison; difference.is_in_variables()) {
      const int first = seen.uses_history ? seen.earlier_statement : seen.statement;
      request.watch = {first, seen.statement, std::max(seen.statement - first, 1)};
    }
    Examination repeat = examine(request);
    const Ending ending = repeat.baseline()[difference.rank].ending;
    if (ending != Ending::kCompleted && ending != examination.baseline()[difference.rank].ending)
      return "the baseline disagrees with itself, and failed when run again: ";
    if (const Difference again = differ(request, repeat); again.any()) {
      if (again.first().facet != difference.first().facet) look_afresh(difference, examination);
      return std::nullopt;
    }
    if (difference.first().is_of_call) {
      // Another thread's call may fall in a later statement this time.
      request.watch = Watch::end_only();
      repeat = examine(request);
      if (differ(request, repeat).any()) return std::nullopt;
    }
    // A draw from a few values comes out the same twice, now and then.
    examination.add_noise(repeat.baseline());
    for (int run = 0; run < kFurtherVariedRuns; ++run)
      examination.add_noise(look(request_, Look::kVaried, {}));
    if (Difference calmer = differ(request_, examination);
        !calmer.any() && !difference.first().on_equal_inputs) {
      difference = std::move(calmer);
      return std::nullopt;
    }
    return "the difference did not repeat: ";
  }

  void conclude(Difference difference, const Runs& target) {
    const auto rank =
        case_.ranks > 1 ? std::optional(static_cast<int>(difference.rank)) : std::nullopt;
    result_.unchecked_calls = difference.unchecked_calls;
    result_.divergences = std::move(difference.comparison.divergences);
    result_.tolerated = std::move(difference.comparison.tolerated);
    place(result_.divergences, case_, rank);
    place(result_.tolerated, case_, rank);
    const auto noise = std::ranges::find(result_.tolerated, kNoiseRule, &Divergence::rule);
    if (!result_.divergences.empty()) {
      result_.verdict = Verdict::kDiverges;
      result_.severity = result_.divergences[0].severity;
      result_.graphs = target[difference.rank].graphs;
    } else if (!target[0].fallbacks.empty()) {
      decide(Verdict::kUnsupported,
             fmt::format("{} fell back for {}, so agreeing proves little", target_.info().name,
                         shorten(join(target[0].fallbacks, ", "), 200)));
    } else if (noise != result_.tolerated.end() && result_.counts.calls > 0 &&
               result_.unchecked_calls >= result_.counts.calls) {
      decide(Verdict::kFlaky,
             "the baseline disagrees with itself, and no compiled call could be "
             "compared: " +
                 noise->message);
    }
  }

  const Case& case_;
  Target& baseline_;
  Target& target_;
  const JudgeOptions& options_;
  CompareOptions compare_;
  Request request_;
  Result& result_;
};

}  // namespace

Request request_for(const Case& test_case, const JudgeOptions& options) {
  Request request{.source = test_case.source(),
                  .file = test_case.program.start.file,
                  .is_script = test_case.is_script(),
                  .args = test_case.args,
                  .ranks = test_case.ranks,
                  .timeout_seconds = options.timeout_seconds,
                  .may_raise = !test_case.raises.empty(),
                  .is_made = test_case.is_made};
  for (const Fragment& line : test_case.expect) request.expect.push_back(line.text);
  return request;
}

Result judge(const Case& test_case, Target& baseline, Target& target, const JudgeOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.case_name = test_case.name,
                .file = test_case.program.start.file,
                .about = test_case.about,
                .link = test_case.link,
                .tags = test_case.tags,
                .source = test_case.source(),
                .args = test_case.args,
                .target = target.info(),
                .baseline = baseline.info()};
  if (const auto reason = unmet_need(test_case, baseline.info(), target.info())) {
    result.verdict = Verdict::kSkipped;
    result.reason = *reason;
  } else {
    Trial(test_case, baseline, target, options, result).run();
  }
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

}  // namespace lockstep::core
