#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/html/figures.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

/// The bars span the decades from this error to 1.
constexpr double kLeastDecade = -8;

double percent_of(double error) {
  if (!(error > 0)) return 0;
  return std::clamp(100 * (1 - std::log10(error) / kLeastDecade), 1.0, 100.0);
}

}  // namespace

View cause_view(const core::Cause& cause) {
  std::vector<View> layers;
  // A module that runs in several stretches is marked where its error first is.
  auto culprit = std::ranges::find_if(cause.layers, [&](const core::LayerError& layer) {
    return layer.module == cause.module && layer.error > 0;
  });
  for (const core::LayerError& layer : cause.layers) {
    layers.emplace_back()
        .text("layer", layer.module)
        .text("percent", fmt::format("{:.1f}", percent_of(layer.error)))
        .text("error", fmt::format("{:.2g}", layer.error))
        .flag("culprit", culprit != cause.layers.end() && &layer == &*culprit);
  }
  const auto texts = [](const std::vector<std::string>& all) {
    std::vector<View> views;
    for (const std::string& text : all) views.emplace_back().text("text", text);
    return views;
  };
  View view;
  view.text("sentence", sentence_of(cause))
      .text("code", cause.code.value_or(""))
      .text("node_case", cause.case_file.value_or(""))
      .list("layers", std::move(layers))
      .list("functions", texts(cause.functions.value_or(std::vector<std::string>())))
      .list("search", texts(cause.search));
  return view;
}

}  // namespace lockstep::reports
