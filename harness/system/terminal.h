#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>

namespace lockstep::harness {

/// Standard output. On a terminal it has colours and a status line that stays at the bottom;
/// anywhere else it is plain lines. Safe to use from several threads.
class Terminal {
 public:
  enum class Colour { kRed = 31, kGreen = 32, kYellow = 33 };

  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { set_status(""); }

  [[nodiscard]] bool is_interactive() const { return is_interactive_; }
  [[nodiscard]] std::string painted(std::string_view text, Colour colour) const;

  /// `lines` ends in a newline.
  void print(std::string_view lines);
  /// Does nothing unless interactive.
  void set_status(std::string_view line);

 private:
  void write(std::string_view lines);

  bool is_interactive_;
  bool has_colour_;
  std::atomic<bool> has_shown_status_ = false;
  std::mutex mutex_;
  std::string status_;
};

/// "[=====     ]".
std::string progress_bar(double fraction);

/// Prints "lockstep: MESSAGE" on standard error.
void print_error(std::string_view message);

}  // namespace lockstep::harness
