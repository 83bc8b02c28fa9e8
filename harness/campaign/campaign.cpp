#include "harness/campaign/campaign.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "core/case_file.h"
#include "core/files.h"
#include "core/text.h"
#include "harness/campaign/appetite.h"
#include "harness/campaign/ledger.h"
#include "harness/campaign/program_source.h"
#include "harness/campaign/publish.h"
#include "harness/campaign/triage.h"
#include "harness/locate/stages.h"
#include "harness/system/exit_status.h"
#include "harness/system/interrupt.h"
#include "harness/system/parallel.h"
#include "harness/system/stopwatch.h"
#include "reports/escape.h"
#include "reports/wording.h"

namespace lockstep::harness {
namespace {

constexpr double kCommitSeconds = 2;
constexpr double kStatusSeconds = 0.2;
constexpr double kPlainStatusSeconds = 60;
constexpr double kFrontEndShare = 0.15;  // of the search's time
constexpr double kGraceSeconds = 60;     // for the reductions under way at the end
constexpr int kKnownCauseRepeats = 8;  // a known failure is steered around from its first sighting

/// Where a program's time went.
struct SearchTimes {
  double in_targets = 0;
  double given_way = 0;  // to other programs, which count it themselves
};

/// Runs a target for the search, which may give way, and times it.
class SearchedTarget final : public core::Target {
 public:
  SearchedTarget(core::Target& target, const core::Turn& turn, SearchTimes& times)
      : target_(target), turn_(turn), times_(times) {}
  [[nodiscard]] const core::TargetInfo& info() const override { return target_.info(); }
  std::vector<core::Observation> run(const core::Request& given) override {
    double given_way = 0;
    core::Request request = given;
    request.turn = {.job = turn_.job, .give_way = [&] {
                      const Stopwatch waiting;
                      turn_.give_way();
                      given_way += waiting.seconds();
                    }};
    const Stopwatch watch;
    std::vector<core::Observation> runs = target_.run(request);
    times_.in_targets += watch.seconds() - given_way;
    times_.given_way += given_way;
    return runs;
  }

 private:
  core::Target& target_;
  const core::Turn& turn_;
  SearchTimes& times_;
};

std::vector<PairSpec> releases_of(const TargetOptions& options) {
  if (options.targets.size() > 1) {
    throw core::InputError({},
                           "a campaign searches one --target; it tries the earlier stages itself");
  }
  return plan_pairs(options);
}

SourceOptions source_options(const CampaignSettings& settings, const PairSpec& pair) {
  SourceOptions options{.corpus = settings.corpus, .seeds = settings.seeds, .may_do_without = true};
  if (!pair.baseline.python.empty()) options.python = pair.target.python;
  const Declaration declared = declaration_of(pair.target.name);
  if (!declared.stages.empty() && is_front_end(declared.stages.back())) {
    options.operator_share = kOperatorShareInFrontEnd;
  } else if (declared.is_users) {
    options.most_bodies = kMostCheapBodies;
  }
  // The scenarios are about objects, of which such a compiler promises nothing.
  options.is_choosy = declared.kind == Declaration::Kind::kAdapter;
  if (options.is_choosy) options.operator_share = options.most_bodies = 1;
  // These ask about devices and ranks, which the scenarios are written for.
  if (pair.target.device != pair.baseline.device || pair.target.whole_check != WholeCheck::kNone)
    options.operator_share = 0;
  return options;
}

/// The options that decide what a campaign's numbers mean. Those that only say how long or how
/// widely it runs, or where Python lives, may change when it resumes.
std::string origin_of(const CampaignSettings& settings, PairSpec pair) {
  pair.baseline.python = pair.target.python = "";
  std::string line =
      fmt::format("{} --seed {}", command_line_for(pair, settings.targets), settings.policy.seed);
  const auto add = [&](std::string_view option, const std::string& value) {
    if (!value.empty()) line += fmt::format(" {} {}", option, core::shell_quoted(value));
  };
  add("--shard", settings.shard.count > 1 ? settings.shard.text() : "");
  add("--features", core::join(settings.policy.features, ","));
  add("--stage", settings.stage);
  add("--wrap", settings.policy.wrap);
  std::vector<std::string> ranks;
  for (const int count : settings.policy.ranks) ranks.push_back(std::to_string(count));
  add("--ranks", settings.policy.ranks == fuzz::Policy().ranks ? "" : core::join(ranks, ","));
  for (const std::string& path : settings.corpus) add("--corpus", path);
  for (const std::string& path : settings.seeds) add("--seeds", path);
  for (const auto& [name, weight] : settings.policy.weights)
    add("--weight", fmt::format("{}={}", name, weight));
  return line;
}

class Campaign {
 public:
  Campaign(const CampaignSettings& settings, Terminal& terminal)
      : settings_(settings),
        terminal_(terminal),
        releases_(releases_of(settings.targets)),
        sources_(source_options(settings, releases_[0]), settings.policy),
        known_(settings.known_file),
        ledger_(settings.folder, origin_of(settings, releases_[0])),
        tally_(ledger_.tally()),
        triage_(settings.targets, releases_, sources_.workload(settings.policy)),
        own_stage_(stages_of(releases_[0].target.name, releases_[0].target.device).back()),
        seconds_before_(tally_.seconds),
        budget_before_(tally_.budget_used),
        search_before_(tally_.search_seconds) {
    tally_.target = triage_.searched().target->info();
    tally_.seed = settings.policy.seed;
    tally_.fault = settings.targets.fault;
    adopt_findings(ledger_.groups(), settings.folder);
    ledger_.blame_old_findings([&](Reduced& reduced) {
      terminal_.set_status("finding the cause of " + reduced.finding);
      triage_.blame_again(reduced);
    });
    clock_ = {};
  }

  int run() {
    if (!sources_.notice().empty()) terminal_.print(reports::visible(sources_.notice()));
    if (triage_.searched().target->info().instruction_set == "scalar") {
      terminal_.print(
          "Inductor has no instruction set here, so its vector code goes untested. Unset "
          "ATEN_CPU_CAPABILITY, or try another --python.\n");
    }
    if (tally_.programs > 0)
      terminal_.print(
          fmt::format("resuming after {}\n", core::counted(tally_.programs, "program")));
    commit();
    const int jobs = settings_.targets.job_count();
    run_jobs_in_turns(jobs, settings_.batch > 0 ? settings_.batch : usual_threads_per_job(jobs),
                      [&](const core::Turn& turn) { return step(turn); });
    update_clock();
    if (is_out_of_time()) tally_.budget_used = 0;  // the same command now starts a new budget
    ledger_.commit();
    if (settings_.update_known) known_.record(ledger_.groups());
    terminal_.set_status("");
    terminal_.print(publish_all({tally_}, ledger_.groups(), known_, settings_.folder));
    if (of_other_stages_ > 0) {
      terminal_.print(fmt::format("{} of other stages than {} left out\n",
                                  core::counted(of_other_stages_, "divergence"), settings_.stage));
    }
    return is_interrupted() ? kExitInterrupted
                            : campaign_status({tally_}, ledger_.groups(), known_);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// One program or one reduction. False when this job has nothing left to do.
  bool step(const core::Turn& turn) {
    Lock lock(mutex_);
    keep_up();
    const auto findings = std::ssize(ledger_.groups().all());
    if (is_out_of_time() || (settings_.most_findings > 0 && findings >= settings_.most_findings))
      return false;
    // Reduction gets no more time than the search, until there is nothing left to search.
    if (reduction_seconds_ <= tally_.search_seconds - search_before_ ||
        settings_.most_findings > 0 || is_closing()) {
      std::optional<Hit> hit = ledger_.take_hit(is_closing(), stage_to_reduce());
      if (!hit && settings_.most_findings > 0) hit = ledger_.take_hit(false);
      if (hit) return reduce(*hit, lock);
    }
    const auto limit = settings_.count > 0 ? static_cast<std::int64_t>(settings_.count)
                                           : std::numeric_limits<std::int64_t>::max();
    if (const auto number = ledger_.begin_program(settings_.shard, limit))
      return search(*number, turn, lock);
    const auto hit = ledger_.take_hit(true);
    return hit && reduce(*hit, lock);
  }

  /// Any, unless the front end has had its share: its many bugs would crowd out the target's own.
  [[nodiscard]] std::string stage_to_reduce() const {
    const bool is_spent =
        front_end_seconds_ > kFrontEndShare * (tally_.search_seconds - search_before_);
    return sources_.draws_operators() && is_spent && !is_front_end(own_stage_) ? own_stage_ : "";
  }

  bool search(std::int64_t number, const core::Turn& turn, Lock& lock) {
    const std::shared_ptr<const fuzz::Policy> policy = policy_;
    lock.unlock();
    const Stopwatch watch;
    const Sources::Drawn program = sources_.draw(*policy, number);
    SearchTimes times;
    core::Result result = try_program(program, turn, times);
    if (!result.target.unpromised.empty()) take_note_of_refusal(program, result);
    const double search_seconds = watch.seconds();
    std::vector<Hit> hits;
    if (result.verdict == core::Verdict::kDiverges) hits = triage_.hits_in(program, result);
    lock.lock();
    update_clock();
    ledger_.count_program(number, program.features, result.verdict);
    auto& [programs, invalid] = tally_.families[program.source];
    ++programs;
    invalid += result.verdict == core::Verdict::kInvalid ? 1 : 0;
    ledger_.keep_if_left_out(number, program.test_case, result);
    tally_.search_seconds += search_seconds - times.given_way;
    tally_.target_seconds += times.in_targets;
    tally_.triage_seconds += watch.seconds() - search_seconds;
    std::erase_if(hits, [&](const Hit& hit) { return !is_of_wanted_stage(hit); });
    for (Hit& hit : hits) {
      hit.program = number;
      hit.seconds = tally_.seconds;
      hit.drawn.push_back(program.source);
    }
    ledger_.add_hits(std::move(hits));
    return true;
  }

  /// A compiler of exported programs takes only some operators, so its refusal is no finding.
  void take_note_of_refusal(const Sources::Drawn& program, core::Result& result) {
    if (settings_.count == 0) sources_.learn(program, was_compiled(result));
    if (result.severity != core::Severity::kRefusal) return;
    result.verdict = core::Verdict::kUnsupported;
    result.reason = result.divergences[0].message;
  }

  core::Result try_program(const fuzz::Generated& program, const core::Turn& turn,
                           SearchTimes& times) {
    SearchedTarget baseline(*triage_.searched().baseline, turn, times);
    SearchedTarget target(*triage_.searched().target, turn, times);
    core::JudgeOptions options = settings_.targets.judge;
    options.confirm = false;
    options.first_watched = program.first_watched;
    try {
      return core::judge(program.test_case, baseline, target, options);
    } catch (const core::InputError& error) {  // a corpus may hold anything
      return {.verdict = core::Verdict::kInvalid, .reason = error.message()};
    }
  }

  bool reduce(const Hit& hit, Lock& lock) {
    lock.unlock();
    const Stopwatch watch;
    std::optional<Reduced> reduced = triage_.reduce(hit, [this] { return is_overdue(); });
    lock.lock();
    if (reduced && ledger_.groups().would_show(*reduced)) {
      lock.unlock();
      triage_.try_releases(*reduced);
      lock.lock();
    }
    tally_.triage_seconds += watch.seconds();
    ++reductions_;
    reduction_seconds_ += watch.seconds();
    front_end_seconds_ += hit.signature.stage == own_stage_ ? 0 : watch.seconds();
    if (reduced && !is_of_wanted_stage(reduced->hit)) {
      ledger_.discard(hit);
    } else if (reduced) {
      reduced->result.replay = replay_options_for(releases_[0], settings_.targets);
      record(std::move(*reduced));
    } else {
      ledger_.settle_flaky(hit);
    }
    return true;
  }

  /// Counts those that are not.
  bool is_of_wanted_stage(const Hit& hit) {
    const bool is_wanted = settings_.stage.empty() || hit.signature.stage == settings_.stage;
    of_other_stages_ += is_wanted ? 0 : 1;
    return is_wanted;
  }

  void record(Reduced reduced) {
    const bool is_new = ledger_.groups().home_of(reduced) == nullptr;
    const bool is_shown = ledger_.groups().would_show(reduced);
    if (is_new && settings_.most_findings > 0 &&
        std::ssize(ledger_.groups().all()) >= settings_.most_findings) {
      return;  // another job got there first; this hit stays stored for a later run
    }
    const Group& group = ledger_.settle(std::move(reduced));
    if (!is_shown) return;
    update_clock();
    ledger_.commit();  // before any file tells of it
    publish_finding(group, tally_, settings_.folder);
    commit();
    if (!is_new) return;
    const core::Result& result = group.smallest.result;
    terminal_.print(reports::visible(
        fmt::format("found {} ({}): {}\n", group.id, core::name_of(*result.severity),
                    core::shorten(result.divergences[0].message, 160))));
  }

  void update_clock() {
    tally_.blame_seconds += triage_.take_blame_seconds();
    tally_.seconds = seconds_before_ + clock_.seconds();
    tally_.budget_used = budget_before_ + clock_.seconds();
  }

  [[nodiscard]] bool is_out_of_time() const {
    return settings_.seconds > 0 && tally_.budget_used >= settings_.seconds;
  }

  /// Safe without the lock.
  [[nodiscard]] bool is_overdue() const {
    return settings_.seconds > 0 &&
           budget_before_ + clock_.seconds() >= settings_.seconds + kGraceSeconds;
  }

  /// Whether the time left is needed for the hits that no finding explains. At most a fifth is.
  bool is_closing() {
    const double left = settings_.seconds - tally_.budget_used;
    if (settings_.seconds == 0 || left > settings_.seconds / 5) return false;
    const double each = reductions_ > 0 ? reduction_seconds_ / reductions_ : left;
    return left <= each * static_cast<double>(ledger_.unexplained(stage_to_reduce()) + 1);
  }

  void keep_up() {
    update_clock();
    const double now = clock_.seconds();
    if (now - committed_at_ >= kCommitSeconds) commit();
    if (now - shown_at_ < (terminal_.is_interactive() ? kStatusSeconds : kPlainStatusSeconds))
      return;
    shown_at_ = now;
    const std::string status = fmt::format(
        "{}  {} ({:.1f}/s)  {} invalid  {}  {} to reduce", reports::duration_text(tally_.seconds),
        core::counted(tally_.programs, "program"),
        static_cast<double>(tally_.programs) / tally_.seconds, tally_.invalid,
        core::counted(ledger_.groups().all().size(), "finding"), ledger_.waiting());
    if (!terminal_.is_interactive()) terminal_.print(status + "\n");
    terminal_.set_status(status);
  }

  void commit() {
    committed_at_ = clock_.seconds();
    ledger_.commit();
    publish_summary({tally_}, ledger_.groups(), known_, settings_.folder);
    // With a count the programs depend on the seed alone, so that shards add up to one run.
    fuzz::Policy policy = settings_.policy;
    policy.is_steered = settings_.count == 0;
    policy.programs_run = tally_.programs;
    for (const Group& group : ledger_.groups().all()) {
      const fuzz::Features& cause = group.smallest.hit.signature.features;
      if (!policy.is_steered || cause.empty()) continue;
      policy.known_causes[cause] +=
          static_cast<int>(group.count - 1) + (known_.find(group) ? kKnownCauseRepeats : 0);
    }
    policy_ = std::make_shared<const fuzz::Policy>(std::move(policy));
  }

  const CampaignSettings& settings_;
  Terminal& terminal_;
  std::vector<PairSpec> releases_;
  Sources sources_;
  KnownCauses known_;
  Ledger ledger_;
  Tally& tally_;
  Triage triage_;
  std::string own_stage_;
  Stopwatch clock_;  // from when the targets have started
  double seconds_before_;
  double budget_before_;
  double search_before_;

  std::mutex mutex_;  // for the ledger and what follows
  std::shared_ptr<const fuzz::Policy> policy_;
  double committed_at_ = 0;
  double shown_at_ = 0;
  int reductions_ = 0;
  int of_other_stages_ = 0;
  double reduction_seconds_ = 0;
  double front_end_seconds_ = 0;  // the part of that for earlier stages than the target's own
};

}  // namespace

int run_campaign(const CampaignSettings& settings, Terminal& terminal) {
  check_campaign_folder(settings.folder, settings.known_file);
  terminal.set_status("starting the targets");
  return Campaign(settings, terminal).run();
}

}  // namespace lockstep::harness
