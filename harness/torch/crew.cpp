#include "harness/torch/crew.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <random>
#include "core/json/codec.h"

#include "core/target.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

constexpr double kMostViewSeconds = 300;  // a mirror may copy a large checkpoint

std::string new_folder_name() { return fmt::format("lockstep-{:08x}", std::random_device()()); }

/// Also what a program made read-only.
void remove_folder(const fs::path& folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    if (fs::is_directory(entry->symlink_status(error))) chmod(entry->path().c_str(), S_IRWXU);
  }
  fs::remove_all(folder, error);
}

}  // namespace

Crew::~Crew() {
  children_.clear();
  if (folder_.empty()) return;
  remove_folder(folder_);
  unlink(link_.c_str());
  unlink(store_.c_str());
}

void Crew::make_folder(bool is_reused) {
  // A program can see a mirror's path. The runs of one case follow each other on one thread, so
  // with a name for each thread they all see the same.
  thread_local const std::string name_of_thread = new_folder_name();
  static std::atomic<int> crews = 0;
  const fs::path scratch = children_[0]->scratch();
  std::string folder = scratch.parent_path() / (is_reused ? new_folder_name() : name_of_thread);
  while (mkdir(folder.c_str(), S_IRWXU) != 0) {
    if (errno != EEXIST) {
      throw core::TargetError("cannot make a temporary folder; set TMPDIR to a writable one");
    }
    folder = scratch.parent_path() / new_folder_name();
  }
  folder_ = folder;
  const int number = ++crews;
  store_ = scratch / fmt::format("group-{}", number);
  link_ = scratch / fmt::format("view-{}", number);
  std::error_code ignored;
  fs::create_symlink(folder_, link_, ignored);
}

std::optional<std::string> Crew::enter_view(const ViewPlan& plan, const ViewOptions& options,
                                            const std::string& source) {
  make_folder(options.is_reused);
  nlohmann::json message = {{"kind", options.kind == ViewKind::kOverlay ? "overlay" : "mirror"},
                            {"folder", folder_},
                            {"script_folders", plan.script_folders},
                            {"is_made", plan.is_made},
                            {"must_protect", options.must_protect},
                            {"is_reused", options.is_reused},
                            {"most_bytes", options.most_bytes},
                            {"source", source},
                            {"first_rank", nullptr}};
  for (const auto& child : children_) {
    child->channel().send(core::json::dump(message));
    const auto reply = await_reply(child->channel(), kMostViewSeconds, true);
    // A process that has died runs nothing, and its supervisor says so.
    if (!reply && child->channel().is_closed()) continue;
    if (!reply) return "it took too long";
    const nlohmann::json answer = nlohmann::json::parse(*reply);
    if (answer.contains("error")) return answer["error"].get<std::string>();
    message["first_rank"] = children_[0]->pid();
  }
  return std::nullopt;
}

}  // namespace lockstep::harness
