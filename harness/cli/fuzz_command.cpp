#include <algorithm>

#include "core/files.h"
#include "core/text.h"
#include "fuzz/generator/wrap.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/triage.h"
#include "harness/cli/command.h"
#include "harness/cli/generator_options.h"
#include "harness/cli/stored_files.h"
#include "harness/locate/stages.h"

namespace lockstep::harness {
namespace {

class FuzzCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "fuzz",
        "Search for differences, and keep one reduced case for each; the same command resumes",
        {"lockstep fuzz --target torch:aot_eager --python .venv/bin/python --time 1800 --out "
         "campaign/",
         "lockstep fuzz --target torch:inductor --features hooks,setattr --seeds cases/ --out "
         "hooks/"},
        {{"--out", &settings_.folder, "DIR", "The campaign's folder", true},
         {"--time", &settings_.seconds, "SECONDS", "Stop after this long (default: on Ctrl-C)"},
         {"--count", &settings_.count, "N",
          "Stop after the first N programs, which then depend on the seed alone"},
         {"--max-findings", &settings_.most_findings, "N", "Stop at N distinct findings"},
         {"--batch", &settings_.batch, "N",
          "Build the Inductor kernels of N programs together (default: 8, or as memory allows)"},
         {"--stage", &settings_.stage, "NAME",
          "Reduce and report only what first shows at this stage: eager, aot_eager or the back "
          "end"},
         {"--shard", &shard_, "I/N", "Try the I-th of every N programs, counting from 1"},
         {"--seeds", &settings_.seeds, "PATH",
          "Cases whose neighbours make up half the programs; repeatable"},
         {"--corpus", &settings_.corpus, "DIR", "Programs to try first, as they are; repeatable"},
         {"--known", &settings_.known_file, "FILE",
          "Known failures, which are ranked last and drawn less often"},
         {"--update-known", &settings_.update_known, "", "Add the new findings to that file"}}};
    generator_.add_to(usage);
    usage.add_target_options(settings_.targets);
    return usage;
  }

  int run() override {
    const std::string& known = settings_.known_file;
    if (settings_.update_known && known.empty())
      throw core::InputError({}, "--update-known needs --known FILE");
    check_known_file(known, settings_.update_known);
    settings_.policy = generator_.policy();
    const PairSpec pair = plan_pairs(settings_.targets)[0];
    fit_policy_to(pair);
    check_stage(pair.target);
    settings_.shard = Shard::parse(shard_);
    while (settings_.folder.size() > 1 && settings_.folder.ends_with('/'))
      settings_.folder.pop_back();
    Terminal terminal;
    return run_campaign(settings_, terminal);
  }

 private:
  /// A misspelt stage would leave every divergence out, and the campaign green.
  void check_stage(const TargetSpec& target) const {
    const std::vector<std::string> stages = stages_of(target.name, target.device);
    if (settings_.stage.empty() || std::ranges::count(stages, settings_.stage) > 0) return;
    throw core::InputError({}, "--stage `" + settings_.stage +
                                   "` is not among this target's: " + core::join(stages, ", "));
  }

  void fit_policy_to(const PairSpec& pair) {
    fuzz::Policy& policy = settings_.policy;
    // Our own compiler has none of PyTorch's documented limits.
    if (pair.target.name == "compiled") policy.features.emplace_back("limits");
    // A rank of ours is only a thread.
    if (generator_.ranks.empty() && pair.baseline.python.empty() && pair.target.python.empty()) {
      policy.ranks = {1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8};
    }
    if (!policy.wrap.empty() && (pair.baseline.python.empty() || pair.target.python.empty()))
      policy.wrap_module = fuzz::read_wrap_module(policy.wrap);
    if (pair.target.device != pair.baseline.device ||
        declaration_of(pair.target.name).kind == Declaration::Kind::kAdapter)
      policy.distributed_chance = 0;
    if (pair.target.whole_check != WholeCheck::kNone) policy.distributed_chance = 1;
  }

  CampaignSettings settings_;
  GeneratorOptions generator_;
  std::string shard_;
};

}  // namespace

std::unique_ptr<Command> make_fuzz_command() { return std::make_unique<FuzzCommand>(); }

}  // namespace lockstep::harness
