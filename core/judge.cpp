#include "core/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/compare/comparator.h"
#include "core/compare/endings.h"
#include "core/files.h"
#include "core/needs.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

using Runs = std::vector<Observation>;  // one per rank

/// How a pair of runs differs, on the rank where that shows first.
struct Difference {
  Comparison comparison;
  std::optional<Divergence> ending;
  std::vector<Divergence> expects;
  std::size_t rank = 0;

  [[nodiscard]] bool in_state() const { return !comparison.divergences.empty(); }
  [[nodiscard]] bool any() const { return in_state() || ending || !expects.empty(); }

  [[nodiscard]] std::vector<Divergence> all() const {
    std::vector<Divergence> list = comparison.divergences;
    if (ending) list.push_back(*ending);
    list.insert(list.end(), expects.begin(), expects.end());
    return list;
  }

  /// Earlier lines first. A dead rank makes the others raise, so its death comes before all.
  [[nodiscard]] int order() const {
    if (in_state()) return comparison.divergences[0].source_line;
    if (ending) return ending->facet == Facet::kCrash ? 0 : ending->source_line;
    return Watch::kEnd;
  }
};

const Observation* ended_in(const Runs& runs, Ending ending) {
  const auto found = std::find_if(runs.begin(), runs.end(),
                                  [&](const Observation& run) { return run.ending == ending; });
  return found == runs.end() ? nullptr : &*found;
}

CompareOptions compare_options(const Case& test_case, const TargetInfo& baseline,
                               const TargetInfo& target, bool strict) {
  CompareOptions options{.tolerance = test_case.tolerance,
                         .strict = strict,
                         .baseline_device = baseline.device,
                         .target_device = target.device};
  if (target.compiles && !baseline.compiles) return options;
  const bool by_device = baseline.device != target.device;
  options.on_baseline = "on " + (by_device ? baseline.device : baseline.name);
  options.on_target = "on " + (by_device ? target.device : target.name);
  if (options.on_baseline == options.on_target) options.on_target = "in a second run";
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
        compare_(compare_options(test_case, baseline.info(), target.info(), options.strict)),
        result_(result) {
    request_.source = result.source;
    request_.file = test_case.program.start.file;
    for (const Fragment& line : test_case.expect) request_.expect.push_back(line.text);
    request_.ranks = test_case.ranks;
    request_.is_made = test_case.is_made;
    request_.timeout_seconds = options.timeout_seconds;
    request_.may_raise = !test_case.raises.empty();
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

    Runs target = run_target(request_);
    if (!can_judge(target)) return;
    result_.counts = target[0].counts;
    Difference difference = differ(request_, baseline, target);
    result_.tolerated = placed(difference.comparison.tolerated, difference.rank);
    if (!difference.any() && is_deferred_device()) {
      // Each snapshot flushed the device's graph; a bug may need that to grow.
      request_.watch = Watch::end_only();
      baseline = baseline_.run(request_);
      target = run_target(request_);
      difference = differ(request_, baseline, target);
    }
    if (!difference.any()) return;

    if (difference.in_state()) narrow(difference, baseline);
    result_.divergences = placed(difference.all(), difference.rank);
    result_.graphs = std::move(target[difference.rank].graphs);
    if (const auto doubt = options_.confirm ? why_flaky(difference, baseline) : std::nullopt) {
      return decide(Verdict::kFlaky, *doubt);
    }
    result_.verdict = Verdict::kDiverges;
    result_.severity = severity(result_.divergences[0], target[difference.rank]);
  }

 private:
  void decide(Verdict verdict, std::string reason) {
    result_.verdict = verdict;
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
      for (std::size_t i = 0; i < run.expects.size(); ++i) {
        if (run.expects[i].holds) continue;
        return fmt::format("{}: `{}` does not hold on {}: {}", to_string(case_.expect[i].start),
                           case_.expect[i].text, on(run), run.expects[i].detail);
      }
    }
    return std::nullopt;
  }

  /// The baseline in float64, unless that takes another path through the program.
  std::optional<Runs> run_in_float64(Request request) {
    request.trace_path = true;
    request.confirming = false;
    const Runs plain = baseline_.run(request);
    request.widen = true;
    Runs wide = baseline_.run(request);
    for (std::size_t rank = 0; rank < wide.size(); ++rank) {
      if (wide[rank].path != plain[rank].path) return std::nullopt;
    }
    return wide;
  }

  Difference differ(const Request& request, const Runs& baseline, const Runs& target) {
    std::optional<Runs> wide;
    bool tried_float64 = false;
    Difference first;
    for (std::size_t rank = 0; rank < baseline.size(); ++rank) {
      const auto compare = [&] {
        return compare_snapshots(baseline[rank], target[rank], wide ? &(*wide)[rank] : nullptr,
                                 compare_);
      };
      Difference here{compare(), compare_endings(baseline[rank], target[rank], compare_), {}, rank};
      if (here.comparison.wants_float64 && !std::exchange(tried_float64, true)) {
        wide = run_in_float64(request);
        if (wide) here.comparison = compare();
      }
      if (!here.ending) here.expects = broken_expects(target[rank]);
      if (rank == 0 || (here.any() && (!first.any() || here.order() < first.order()))) {
        first = std::move(here);
      }
    }
    return first;
  }

  [[nodiscard]] std::vector<Divergence> broken_expects(const Observation& run) const {
    std::vector<Divergence> broken;
    for (std::size_t i = 0; i < run.expects.size(); ++i) {
      if (run.expects[i].holds) continue;
      const Fragment& line = case_.expect[i];
      broken.push_back(
          {.where = line.start,
           .statement = line.text,
           .path = line.text,
           .facet = Facet::kExpect,
           .baseline = "holds",
           .target = run.expects[i].detail,
           .message = fmt::format("`{}` holds {} but not {}: {}", line.text, compare_.on_baseline,
                                  compare_.on_target, run.expects[i].detail)});
    }
    return broken;
  }

  /// A long program is watched at intervals: run it again, watching the interval that went wrong.
  void narrow(Difference& difference, Runs& baseline) {
    Request request = request_;
    int watched = baseline[0].snapshots.back().statement - request.watch.first;
    while (watched >= Watch::kMostSnapshots) {
      request.watch = {std::max(difference.comparison.earlier_statement, 0),
                       difference.comparison.statement};
      watched = request.watch.last - request.watch.first;
      Runs closer = baseline_.run(request);
      Difference found = differ(request, closer, run_target(request));
      if (!found.in_state() || found.rank != difference.rank) return;
      difference.comparison = std::move(found.comparison);
      baseline = std::move(closer);
    }
  }

  /// Repeats both sides afresh, observing only where the difference showed.
  std::optional<std::string> why_flaky(const Difference& difference, const Runs& baseline) {
    Request request = request_;
    request.confirming = true;
    request.watch = Watch::end_only();
    if (const Comparison& seen = difference.comparison; difference.in_state()) {
      const int first = seen.uses_history ? seen.earlier_statement : seen.statement;
      request.watch = {first, seen.statement, std::max(seen.statement - first, 1)};
    }
    const Runs again = baseline_.run(request);
    CompareOptions itself = compare_;
    itself.on_baseline = "in one run";
    itself.on_target = "in another";
    const Observation& repeat = again[difference.rank];
    const Comparison unstable =
        compare_snapshots(baseline[difference.rank], repeat, nullptr, itself);
    if (!unstable.divergences.empty()) {
      return "the baseline disagrees with itself: " + unstable.divergences[0].message;
    }
    if (repeat.ending != Ending::kCompleted && repeat.ending != baseline[difference.rank].ending) {
      return "the baseline disagrees with itself: it failed when run again";
    }
    const std::vector<Divergence> repeated = differ(request, again, run_target(request)).all();
    for (const Divergence& first : difference.all()) {
      for (const Divergence& second : repeated) {
        if (first.facet == second.facet && first.path == second.path) return std::nullopt;
      }
    }
    return "the difference did not repeat: " + result_.divergences[0].message;
  }

  [[nodiscard]] Severity severity(const Divergence& first, const Observation& target) const {
    if (first.facet == Facet::kCrash || first.facet == Facet::kTimeout) return Severity::kCrash;
    if (first.facet != Facet::kError || first.target == "runs") return Severity::kSilent;
    if (is_refusal(target.failure, result_.source)) return Severity::kRefusal;
    // The program's own assertion caught a wrong result that the compiler had kept quiet about.
    const bool asserts = first.statement.starts_with("assert") ||
                         first.statement.starts_with("torch.testing.assert");
    return asserts && target.failure.type == "AssertionError" ? Severity::kSilent
                                                              : Severity::kCrash;
  }

  /// Adds the file, the statement's text and the rank.
  [[nodiscard]] std::vector<Divergence> placed(std::vector<Divergence> divergences,
                                               std::size_t rank) const {
    if (divergences.empty()) return divergences;
    const std::vector<std::string_view> lines = split_lines(result_.source);
    for (Divergence& divergence : divergences) {
      if (case_.ranks > 1) divergence.rank = static_cast<int>(rank);
      if (divergence.facet == Facet::kExpect) continue;
      divergence.where = case_.locate(divergence.source_line);
      divergence.source_end_line = std::max(divergence.source_end_line, divergence.source_line);
      const int last = std::min<int>(divergence.source_end_line, std::ssize(lines));
      for (int line = std::max(divergence.source_line, 1); line <= last; ++line) {
        if (!divergence.statement.empty()) divergence.statement += '\n';
        divergence.statement += lines[line - 1];
      }
      divergence.statement = shorten(divergence.statement, 2000);
    }
    return divergences;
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

Result judge(const Case& test_case, Target& baseline, Target& target, const JudgeOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Result result{.case_name = test_case.name,
                .file = test_case.program.start.file,
                .about = test_case.about,
                .link = test_case.link,
                .tags = test_case.tags,
                .source = test_case.source(),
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
