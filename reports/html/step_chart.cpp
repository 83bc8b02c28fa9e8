#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/html/figures.h"

namespace lockstep::reports {
namespace {

// The plot inside the template's view box.
constexpr double kLeft = 48;
constexpr double kRight = 500;
constexpr double kTop = 10;
constexpr double kBottom = 180;

/// The least of 1, 2 or 5 times a power of ten that covers `range` in five steps.
double tick_step(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power * 5 >= range) return factor * power;
  }
  return 10 * power;
}

double finite_or_zero(double value) { return value > 0 && value < 1e15 ? value : 0; }

class Axes {
 public:
  Axes(double seconds, double highest, bool whole_numbers)
      : seconds_(std::max(seconds, 1.0)),
        step_(std::max(tick_step(std::max(highest, 0.01)), whole_numbers ? 1.0 : 0.0)),
        steps_(std::max(1, static_cast<int>(std::ceil(highest / step_)))) {}

  [[nodiscard]] double x(double seconds) const {
    return kLeft + (kRight - kLeft) * std::min(finite_or_zero(seconds) / seconds_, 1.0);
  }
  [[nodiscard]] double y(double value) const {
    return kBottom - (kBottom - kTop) * finite_or_zero(value) / (step_ * steps_);
  }

  [[nodiscard]] std::vector<View> value_ticks() const {
    std::vector<View> ticks;
    for (int i = 0; i <= steps_; ++i) ticks.push_back(tick(y(i * step_), i * step_, ""));
    return ticks;
  }

  [[nodiscard]] std::vector<View> time_ticks() const {
    const auto [unit, name] = seconds_ >= 5 * 3600 ? std::pair(3600, " h")
                              : seconds_ >= 5 * 60 ? std::pair(60, " min")
                                                   : std::pair(1, " s");
    const double step = tick_step(seconds_ / unit);
    std::vector<View> ticks;
    for (int i = 0; i * step * unit <= seconds_; ++i) {
      ticks.push_back(tick(x(i * step * unit), i * step, name));
    }
    return ticks;
  }

 private:
  static View tick(double position, double value, std::string_view unit) {
    View view;
    view.text("at", fmt::format("{:.1f}", position))
        .text("label", fmt::format("{:g}{}", value, unit));
    return view;
  }

  double seconds_;
  double step_;
  int steps_;
};

}  // namespace

View step_chart(const std::vector<Point>& points, double seconds) {
  double highest = 0;
  bool whole_numbers = true;
  for (const Point& point : points) {
    highest = std::max(highest, finite_or_zero(point.value));
    whole_numbers &= point.value == std::floor(point.value);
  }
  const Axes axes(finite_or_zero(seconds), highest, whole_numbers);
  std::string line = fmt::format("M{} {}", kLeft, kBottom);
  for (const Point& point : points) {
    line += fmt::format("H{:.1f}V{:.1f}", axes.x(point.seconds), axes.y(point.value));
  }
  line += fmt::format("H{}", kRight);
  View view;
  view.text("line", line)
      .text("area", fmt::format("{}V{}Z", line, kBottom))
      .list("value_ticks", axes.value_ticks())
      .list("time_ticks", axes.time_ticks());
  return view;
}

}  // namespace lockstep::reports
