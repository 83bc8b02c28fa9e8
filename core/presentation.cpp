#include "core/presentation.h"

#include <algorithm>

#include "core/text.h"

namespace lockstep::core {

void arrange(std::vector<Divergence>& found, bool keeps_all) {
  if (found.empty() || !found[0].is_of_call) return;
  const Divergence first = found[0];
  const auto begin = std::ranges::find(found, false, &Divergence::is_of_call);
  const auto end = std::find_if(begin, found.end(), [&](const Divergence& next) {
    return next.is_of_call || next.source_line != begin->source_line;
  });
  const bool is_error = first.facet == Facet::kError;
  const bool is_gradient = first.call->backward > 0;
  const bool tells_it = std::any_of(begin, end, [&](const Divergence& later) {
    if (is_gradient) return later.statement_index == first.statement_index;
    return later.facet == first.facet && later.source_line <= first.source_line &&
           first.source_line <= later.source_end_line;
  });
  if (!tells_it) return;
  std::for_each(begin, end, [&](Divergence& later) { later.call = first.call; });
  const auto calls = std::rotate(found.begin(), begin, end);
  if (!keeps_all) {
    found.erase(calls, end);
  } else if (is_error) {
    found.erase(calls);
  }
}

void place(std::vector<Divergence>& divergences, const Case& test_case, std::optional<int> rank) {
  if (divergences.empty()) return;
  const std::string source = test_case.source();
  const std::vector<std::string_view> lines = split_lines(source);
  for (Divergence& divergence : divergences) {
    divergence.rank = rank;
    if (divergence.facet == Facet::kExpect) continue;
    divergence.where = test_case.locate(divergence.source_line);
    if (std::optional<Call>& call = divergence.call) {
      const Location site =
          call->file.empty() ? test_case.locate(call->line) : Location{call->file, call->line};
      call->file = site.file;
      call->line = site.line;
    }
    divergence.source_end_line = std::max(divergence.source_end_line, divergence.source_line);
    const int last = std::min<int>(divergence.source_end_line, std::ssize(lines));
    for (int line = std::max(divergence.source_line, 1); line <= last; ++line) {
      if (!divergence.statement.empty()) divergence.statement += '\n';
      divergence.statement += lines[line - 1];
    }
    divergence.statement = shorten(divergence.statement, 2000);
    const bool asserts = divergence.statement.starts_with("assert") ||
                         divergence.statement.starts_with("torch.testing.assert");
    // For our own engines, which keep no traceback to tell whose assertion it is.
    if (asserts && divergence.mismatch.target.type == "AssertionError" &&
        divergence.severity == Severity::kCrash && !divergence.call) {
      divergence.severity = Severity::kSilent;
    }
  }
}

}  // namespace lockstep::core
