#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/torch/fork_server.h"

namespace lockstep::harness {

/// How a run's writes are kept to itself (worker/view.py).
enum class ViewKind { kOverlay, kMirror };

/// What decides a run's view of the files.
struct ViewPlan {
  std::vector<std::string> script_folders;  // of its file, and of what that links to
  bool is_made = false;

  auto operator<=>(const ViewPlan&) const = default;
};

struct ViewOptions {
  ViewKind kind = ViewKind::kOverlay;
  bool must_protect = false;  // fail if the kernel cannot keep the program from the user's files
  bool is_reused = false;
  std::size_t most_bytes = 0;
};

/// The processes that run a program together, one for each rank, and the files that they share.
class Crew {
 public:
  explicit Crew(std::vector<std::unique_ptr<Child>> children) : children_(std::move(children)) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// Comes before the first program, whose text is `source`. After a failure, whose cause is
  /// returned, the crew is of no use.
  std::optional<std::string> enter_view(const ViewPlan& plan, const ViewOptions& options,
                                        const std::string& source);

  [[nodiscard]] const std::vector<std::unique_ptr<Child>>& children() const { return children_; }
  /// The file by which ranks find each other.
  [[nodiscard]] const std::string& store() const { return store_; }

  int programs_run = 0;

 private:
  void make_folder(bool is_reused);

  std::vector<std::unique_ptr<Child>> children_;
  std::string store_;
  std::string folder_;
  std::string link_;  // by which the server finds the folder if the harness is killed
};

}  // namespace lockstep::harness
