#pragma once

// The views behind a report's pictures. The markup itself is in the templates.

#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"
#include "reports/template.h"

namespace lockstep::reports {

/// Both sides' elements in aligned tables, shaded by the size of the error.
View heat_map(const core::ValueDifference& values);

/// Paths, the objects that they hold and those objects' storage, as boxes and arrows. What
/// `focus`, a path, leads to stands out.
View object_drawing(const std::vector<core::Holding>& holdings, std::string_view focus);

/// A cause, with a bar for each layer's error.
View cause_view(const core::Cause& cause);

struct Point {
  double seconds = 0;
  double value = 0;
};

/// A quantity over time that keeps each value until the next point. Points are in order of time.
View step_chart(const std::vector<Point>& points, double seconds);

/// One of the shades 1 to 5, for a share of the greatest value.
int shade(double share);

}  // namespace lockstep::reports
