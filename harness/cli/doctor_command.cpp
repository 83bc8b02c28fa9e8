#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "harness/cli/command.h"
#include "harness/system/exit_status.h"
#include "harness/system/terminal.h"
#include "reports/escape.h"

namespace lockstep::harness {
namespace {

class DoctorCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{"doctor",
                "Say which targets work here, and how to get the rest",
                {"lockstep doctor --python .venv/bin/python",
                 "lockstep doctor --target torch:inductor --device cuda"}};
    usage.add_target_options(options_);
    return usage;
  }

  int run() override {
    // A survey succeeds whatever it finds; a target that was asked for has to work.
    if (!options_.targets.empty())
      return examine(options_.targets, options_.device) ? kExitSuccess : kExitNoTarget;
    examine({"reference", "compiled"}, options_.device);
    const bool tries_devices = options_.device.empty() || options_.device == "cpu";
    if (tries_devices) {
      for (const char* device : {"lazy", "cuda", "emulated-cuda"}) examine({"compiled"}, device);
    }
    const std::vector<std::string> pythons = options_.pythons;
    for (std::size_t i = 0; i < std::max<std::size_t>(pythons.size(), 1); ++i) {
      if (!pythons.empty()) options_.pythons = {pythons[i]};
      if (!examine({"torch"}, options_.device)) continue;
      examine({"torch:eager", "torch:aot_eager", "torch:inductor"}, options_.device);
      if (!tries_devices) continue;
      examine(own_adapters(), "");
      for (const char* device : {"lazy", "cuda", "xla"}) examine({"torch"}, device);
    }
    return kExitSuccess;
  }

 private:
  bool examine(const std::vector<std::string>& targets, const std::string& device) {
    TargetOptions options = options_;
    options.targets = targets;
    options.device = device;
    std::vector<TargetSpec> examined;
    bool all_work = true;
    for (const PairSpec& pair : plan_pairs(options)) {
      if (std::count(examined.begin(), examined.end(), pair.target) > 0) continue;
      examined.push_back(pair.target);
      all_work &= examine(pair.target);
    }
    return all_work;
  }

  bool examine(const TargetSpec& spec) {
    const std::string title = fmt::format("{} on {}", spec.name, spec.device);
    terminal_.set_status("trying " + title);
    try {
      const core::TargetInfo info = TargetPool(options_, {}).start({spec, spec}).target->info();
      std::vector<std::string> facts = {info.version, info.instruction_set, info.python};
      if (info.torch_version != info.version && !info.torch_version.empty())
        facts.push_back("torch " + info.torch_version);
      facts.insert(facts.end(), info.capabilities.begin(), info.capabilities.end());
      std::erase(facts, "");
      terminal_.print(terminal_.painted("works    ", Terminal::Colour::kGreen) +
                      reports::visible(fmt::format("{:<26} {}\n", title, core::join(facts, ", "))));
      return true;
    } catch (const core::TargetError& error) {
      std::string text = title + "\n";
      for (const std::string_view line : core::split_lines(error.what()))
        text += fmt::format("           {}\n", line);
      terminal_.print(terminal_.painted("missing  ", Terminal::Colour::kYellow) +
                      reports::visible(text));
      return false;
    }
  }

  TargetOptions options_;
  Terminal terminal_;
};

}  // namespace

std::unique_ptr<Command> make_doctor_command() { return std::make_unique<DoctorCommand>(); }

}  // namespace lockstep::harness
