#include "harness/system/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/text.h"
#include "reports/escape.h"

namespace lockstep::harness {

Terminal::Terminal()
    : is_interactive_(isatty(STDOUT_FILENO) != 0),
      has_colour_(is_interactive_ && std::getenv("NO_COLOR") == nullptr) {}

std::string Terminal::painted(std::string_view text, Colour colour) const {
  if (!has_colour_) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(colour), text);
}

void Terminal::print(std::string_view lines) {
  const std::lock_guard lock(mutex_);
  write(lines);
}

void Terminal::set_status(std::string_view line) {
  if (!is_interactive_ || (line.empty() && !has_shown_status_)) return;
  has_shown_status_ = true;
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  const std::lock_guard lock(mutex_);
  // A line that wrapped could not be erased.
  status_ = core::shorten(line, size.ws_col > 8 ? size.ws_col - 4 : 76);
  write("");
}

void Terminal::write(std::string_view lines) {
  const std::string text = fmt::format("{}{}{}", is_interactive_ ? "\r\x1b[K" : "", lines, status_);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

std::string progress_bar(double fraction) {
  constexpr int kWidth = 24;
  const auto filled = static_cast<std::size_t>(std::clamp(fraction, 0.0, 1.0) * kWidth);
  return fmt::format("[{:<{}}]", std::string(filled, '='), kWidth);
}

void print_error(std::string_view message) {
  std::fputs(fmt::format("lockstep: {}\n", reports::visible(message)).c_str(), stderr);
}

}  // namespace lockstep::harness
