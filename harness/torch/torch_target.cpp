#include "harness/torch/torch_target.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

#include "harness/targets/self_test.h"
#include "harness/torch/crew.h"
#include "harness/torch/fork_server.h"
#include "harness/torch/host.h"
#include "harness/torch/messages.h"
#include "harness/torch/supervisor.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

/// A warm process grows with every program that it compiles.
constexpr int kMostProgramsInProcess = 300;
/// Those that load machine code grow faster, and a search keeps a batch of them.
constexpr int kMostProgramsOnCodeGenerator = 30;
/// Every mesh with two axes leaves threads and sockets behind.
constexpr int kMostProgramsInGroup = 100;

constexpr std::string_view kUnprotected = "cannot keep a program from your files";

class TorchTarget final : public core::Target {
 public:
  explicit TorchTarget(const TorchOptions& options)
      : options_(options),
        info_{.name = options.name,
              .device = options.device,
              .python = options.python,
              .compiles = options.declaration.kind != Declaration::Kind::kEager},
        server_(std::make_shared<ForkServer>(options.python, encode_settings(options))) {
    decode_description(server_->description(), info_);
  }

  /// Eager, in forks of the other's process.
  static std::unique_ptr<TorchTarget> eager_side_of(TorchTarget& compiler) {
    const std::lock_guard lock(compiler.mutex_);
    return std::unique_ptr<TorchTarget>(
        new TorchTarget(compiler.options_, compiler.info_, compiler.server_));
  }

  [[nodiscard]] const core::TargetInfo& info() const override { return info_; }

  std::vector<core::Observation> run(const core::Request& request) override {
    SupervisedRun run = attempt(request);
    // Another case may have killed the server; if this one did, it will do so again.
    if (run.lost_server) run = attempt(request);
    return std::move(run.observations);
  }

 private:
  TorchTarget(TorchOptions options, core::TargetInfo info, std::shared_ptr<ForkServer> server)
      : options_(std::move(options)), info_(std::move(info)), server_(std::move(server)) {
    info_.name = "torch";
    info_.compiles = false;
  }

  SupervisedRun attempt(const core::Request& request) {
    const bool may_reuse =
        options_.reuse_processes && !request.confirming && request.config.empty();
    const ViewPlan view = plan_view(request);
    std::unique_ptr<Crew> crew = may_reuse ? take_idle(request.ranks, view) : nullptr;
    if (crew == nullptr) crew = make_crew(request, view, may_reuse);
    for (int rank = 0; rank < std::ssize(crew->children()); ++rank) {
      crew->children()[rank]->channel().send(
          encode_request(request, info_.compiles, rank, crew->store()));
    }
    SupervisedRun run = supervise(crew->children(), request, options_.memory_bytes);
    if (may_reuse && run.is_process_reusable && ++crew->programs_run < most_programs(request)) {
      const std::lock_guard lock(mutex_);
      idle_[{request.ranks, view}].push_back(std::move(crew));
    }
    return run;
  }

  [[nodiscard]] int most_programs(const core::Request& request) const {
    const Declaration& declared = options_.declaration;
    if (info_.compiles && (declared.is_inductor || declared.kind == Declaration::Kind::kAdapter))
      return kMostProgramsOnCodeGenerator;
    return request.ranks > 0 ? kMostProgramsInGroup : kMostProgramsInProcess;
  }

  std::unique_ptr<Crew> take_idle(int ranks, const ViewPlan& view) {
    const std::lock_guard lock(mutex_);
    for (auto& idle = idle_[{ranks, view}]; !idle.empty();) {
      std::unique_ptr<Crew> crew = std::move(idle.back());
      idle.pop_back();
      const auto is_alive = [](const auto& child) { return child->resident_bytes() > 0; };
      if (std::ranges::all_of(crew->children(), is_alive)) return crew;
    }
    return nullptr;
  }

  [[nodiscard]] ViewPlan plan_view(const core::Request& request) const {
    ViewPlan view{.is_made = request.is_made || options_.reuse_processes};
    std::error_code ignored;
    if (const fs::path file = request.file; fs::is_regular_file(file, ignored)) {
      view.script_folders = {file.parent_path(), fs::canonical(file, ignored).parent_path()};
    }
    return view;
  }

  std::unique_ptr<Crew> make_crew(const core::Request& request, const ViewPlan& view,
                                  bool is_reused) {
    std::string causes;
    for (const ViewKind kind : {ViewKind::kOverlay, ViewKind::kMirror}) {
      if (const std::lock_guard lock(mutex_);
          kind == ViewKind::kOverlay && why_no_overlay_.contains(view)) {
        causes = why_no_overlay_[view];
        continue;
      }
      std::vector<std::unique_ptr<Child>> children(std::max(request.ranks, 1));
      for (auto& child : children) child = fork_child();
      auto crew = std::make_unique<Crew>(std::move(children));
      const auto failure =
          crew->enter_view(view,
                           {.kind = kind,
                            .must_protect = view.is_made && !options_.only_generated,
                            .is_reused = is_reused,
                            .most_bytes = options_.memory_bytes},
                           request.source);
      if (!failure) return crew;
      causes += (causes.empty() ? "" : "; ") + *failure;
      const std::lock_guard lock(mutex_);
      why_no_overlay_.emplace(view, *failure);
    }
    throw core::TargetError(fmt::format(
        "{} ({}), so it was not run. Allow user namespaces, or use a kernel with Landlock.",
        kUnprotected, causes));
  }

  std::unique_ptr<Child> fork_child() {
    const std::lock_guard lock(mutex_);
    if (auto child = Child::fork(server_)) return child;
    server_ = std::make_shared<ForkServer>(options_.python, encode_settings(options_));
    if (auto child = Child::fork(server_)) return child;
    throw core::TargetError(info_.name + " died and could not be started again");
  }

  TorchOptions options_;
  core::TargetInfo info_;
  std::mutex mutex_;
  std::shared_ptr<ForkServer> server_;
  std::map<std::pair<int, ViewPlan>, std::vector<std::unique_ptr<Crew>>> idle_;  // by ranks
  std::map<ViewPlan, std::string> why_no_overlay_;
};

std::string cure_for(const std::string& cause, const TorchOptions& options) {
  const auto mentions = [&](std::string_view words) {
    return cause.find(words) != std::string::npos;
  };
  if (mentions(kUnprotected)) return "A campaign without --corpus and --seeds needs neither.";
  if (options.reuse_processes && (mentions("Read-only file") || mentions("PermissionError"))) {
    return "In a campaign, a back end can write only in the working directory, the temporary "
           "folder and TORCHINDUCTOR_CACHE_DIR.";
  }
  if (mentions("Install it with: ")) return "Without --no-deps, pip may replace your torch.";
  if (mentions("--device")) return "Choose another --device, or a --python that supports this one.";
  if (mentions("no back end"))
    return "Name one of those, or your own as torch:package.module:function.";
  if (mentions("InvalidCxxCompiler") || mentions("CppCompileError")) {
    return "Inductor needs a C++ compiler and Python's headers: install g++ and python3-dev, or "
           "set CXX.";
  }
  if (mentions("compiled no graph")) return "Unset TORCHDYNAMO_DISABLE and TORCH_COMPILE_DISABLE.";
  const Declaration& declared = options.declaration;
  const bool is_adapter = declared.kind == Declaration::Kind::kAdapter;
  if ((declared.is_users || is_adapter) && !mentions("'torch'") && !mentions("cannot be run")) {
    if (!declared.is_users) return "Check that this release of it works with this torch.";
    return fmt::format(
        "Check that this Python can import the {} (from the working directory or PYTHONPATH) and "
        "that it compiles a trivial function.",
        is_adapter ? "adapter" : "back end");
  }
  return "Name a Python with torch 2.3 or later in --python or LOCKSTEP_PYTHON; "
         "`python3 -m pip install torch` installs one.";
}

}  // namespace

std::unique_ptr<core::Target> eager_side_of(core::Target& compiler) {
  return TorchTarget::eager_side_of(dynamic_cast<TorchTarget&>(compiler));
}

std::unique_ptr<core::Target> start_torch(const TorchOptions& options) {
  try {
    auto target = std::make_unique<TorchTarget>(options);
    if (!has_host()) self_test(*target);  // it would take longer than the check
    return target;
  } catch (const core::TargetError& error) {
    throw core::TargetError(fmt::format("cannot start {} with {}: {}\n{}", options.name,
                                        options.python, error.what(),
                                        cure_for(error.what(), options)));
  }
}

}  // namespace lockstep::harness
