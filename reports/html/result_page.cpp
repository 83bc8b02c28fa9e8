#include "reports/html/result_page.h"

#include <fmt/core.h>

#include "core/files.h"
#include "core/text.h"
#include "reports/escape.h"
#include "reports/html/figures.h"
#include "reports/html/highlight.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

constexpr std::size_t kOpenDifferences = 3;

std::string_view meaning_of(core::Severity severity) {
  switch (severity) {
    case core::Severity::kSilent:
      return "The target gives a wrong result and no error.";
    case core::Severity::kCrash:
      return "The target dies, hangs or raises an internal error.";
    case core::Severity::kRefusal:
      break;
  }
  return "The compiler declines on purpose.";
}

std::string_view standing_of(const core::Result& result) {
  if (result.known && result.verdict == core::Verdict::kConforms) return "now passes";
  if (result.known) return result.known->intended ? "intended" : "known";
  if (result.compiled_nothing()) return "no graph";
  return result.verdict == core::Verdict::kConforms && !result.tolerated.empty() ? "tolerated" : "";
}

/// The headline in pieces, so that the path and the two sides stand out where it names them.
std::vector<View> headline_parts(const core::Result& result, std::string_view headline) {
  std::vector<View> parts;
  const auto mark = [&](std::string_view style, std::string_view words, std::size_t at) {
    parts.emplace_back()
        .text("before", headline.substr(0, at))
        .text("style", style)
        .text("words", words);
    headline.remove_prefix(at + words.size());
  };
  const auto mark_between_spaces = [&](std::string_view style, const std::string& words) {
    const std::size_t at = headline.find(" " + words + " ");
    if (at != std::string_view::npos) mark(style, words, at + 1);
  };
  if (!result.divergences.empty()) {
    const core::Divergence& first = result.divergences.front();
    if (headline.starts_with(first.path + " ")) mark("subject", first.path, 0);
    mark_between_spaces("baseline", first.baseline);
    mark_between_spaces("target", first.target);
  }
  parts.emplace_back().text("before", headline);
  return parts;
}

std::vector<View> program_lines(const core::Result& result) {
  const core::Divergence none;
  const core::Divergence& first = result.divergences.empty() ? none : result.divergences.front();
  const int last = std::max(first.source_line, first.source_end_line);
  std::vector<View> lines;
  for (const std::string& html : highlight_python(result.source)) {
    const int number = static_cast<int>(lines.size()) + 1;
    View& line = lines.emplace_back().text("html", html);
    if (number >= first.source_line && number <= last) line.flag("marked", true);
    if (number == last) line.text("pointer", core::to_string(first.where));
  }
  return lines;
}

std::vector<View> drawings(const core::Divergence& divergence) {
  if (divergence.baseline_objects.empty() || divergence.target_objects.empty()) return {};
  return {object_drawing(divergence.baseline_objects, divergence.path).text("side", "baseline"),
          object_drawing(divergence.target_objects, divergence.path).text("side", "target")};
}

View difference_view(const core::Divergence& divergence, std::string_view headline, bool open) {
  View view;
  view.flag("open", open)
      .text("facet", name_of(divergence.facet))
      .text("path", divergence.path)
      .text("rank", divergence.rank ? std::to_string(*divergence.rank) : "")
      .text("call", divergence.call ? place_of(*divergence.call) : "")
      .flag("is_known", divergence.is_known)
      .text("rule", divergence.rule)
      .text("message", divergence.message == headline ? "" : divergence.message)
      .text("baseline_says", divergence.baseline)
      .text("target_says", divergence.target)
      .text("trace", divergence.trace)
      .list("drawings", drawings(divergence));
  if (divergence.values) view.child("values", heat_map(*divergence.values));
  return view;
}

std::vector<View> differences(const core::Result& result, std::string_view headline) {
  std::vector<View> views;
  for (const core::Divergence& divergence : result.divergences) {
    // A false `expect` line only restates the difference before it.
    const bool restates = divergence.facet == core::Facet::kExpect && !views.empty();
    views.push_back(
        difference_view(divergence, headline, views.size() < kOpenDifferences && !restates));
  }
  for (const core::Divergence& divergence : result.tolerated) {
    views.push_back(difference_view(divergence, headline, views.empty()));
  }
  return views;
}

std::vector<View> copyable_texts(const core::Result& result, std::string_view draft) {
  std::vector<View> views;
  const auto add = [&](std::string_view id, std::string_view label, std::string_view text) {
    if (!text.empty()) views.emplace_back().text("id", id).text("label", label).text("text", text);
  };
  add("script", "script", result.script);
  add("draft", "report draft", draft);
  add("replay", "replay command", result.replay);
  return views;
}

std::vector<View> graph_views(const core::Result& result) {
  std::vector<View> views;
  for (const std::string& graph : result.graphs) {
    views.emplace_back().text("html", core::join(highlight_python(graph), "\n"));
  }
  return views;
}

View link_view(std::string_view link) {
  View view;
  view.text("link", link).flag("is_web", is_web_link(link));
  return view;
}

}  // namespace

std::string_view tone_of(const core::Result& result) {
  if (result.verdict != core::Verdict::kDiverges) return name_of(result.verdict);
  return name_of(result.severity.value_or(core::Severity::kSilent));
}

View chip_of(const core::Result& result) {
  View view;
  view.text("tone", tone_of(result))
      .text("outcome", outcome_of(result))
      .text("standing", standing_of(result))
      .flag("loud", result.unexpected());
  return view;
}

View result_view(const core::Result& result, std::string_view draft) {
  const std::string headline = headline_of(result);
  const core::CompileCounts& counts = result.counts;
  View view;
  view.text("up", "../")
      .text("name", result.case_name)
      .list("headline", headline_parts(result, headline))
      .text("about", result.about)
      .text("file", result.file)
      .child("chip", chip_of(result))
      .text("meaning", result.severity ? meaning_of(*result.severity) : "")
      .text("target", label_of(result.target))
      .text("baseline", label_of(result.baseline))
      .text("instruction_set", result.target.instruction_set)
      .text("counts", fmt::format("{}, {}, {}", core::counted(counts.graphs, "graph"),
                                  core::counted(counts.breaks, "break"),
                                  core::counted(counts.cache_hits, "cache hit")))
      .text("calls", core::join(notes_on_calls(result), ", "))
      .list("lines", program_lines(result))
      .list("differences", differences(result, headline))
      .list("copies", copyable_texts(result, draft))
      .list("graphs", graph_views(result));
  if (result.cause) view.child("cause", cause_view(*result.cause));
  if (!result.link.empty()) view.child("report", link_view(result.link));
  if (result.known) {
    view.child("known", link_view(result.known->link)
                            .text("reason", result.known->reason)
                            .flag("intended", result.known->intended));
  }
  return view;
}

}  // namespace lockstep::reports
