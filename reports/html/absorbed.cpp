#include "reports/html/absorbed.h"

#include <functional>
#include <set>

#include "core/text.h"
#include "reports/escape.h"

namespace lockstep::reports {

std::string Absorbed::add(const core::Result& result) {
  std::string marks;
  std::set<std::string> rules;
  for (const core::Divergence& divergence : result.tolerated) rules.insert(divergence.rule);
  for (const std::string& rule : rules) marks += " " + count(rules_, {.reason = rule});
  if (result.known && result.verdict == core::Verdict::kDiverges) {
    marks += " " + count(known_, *result.known);
  }
  return marks;
}

std::string Absorbed::count(Entries& entries, const core::KnownAs& about) {
  const std::string mark = file_stem(about.reason.substr(0, 20), about.reason + about.link);
  ++entries.try_emplace(mark, Entry{mark, about}).first->second.results;
  return mark;
}

std::vector<View> Absorbed::views(const Entries& entries) {
  std::multimap<std::size_t, const Entry*, std::greater<>> ranked;
  for (const auto& [mark, entry] : entries) ranked.emplace(entry.results, &entry);
  std::vector<View> views;
  for (const auto& [results, entry] : ranked) {
    views.emplace_back()
        .text("mark", entry->mark)
        .text("reason", entry->about.reason)
        .text("brief", core::shorten(entry->about.reason, 60))
        .text("link", is_web_link(entry->about.link) ? entry->about.link : "")
        .flag("intended", entry->about.intended)
        .number("results", results);
  }
  return views;
}

}  // namespace lockstep::reports
