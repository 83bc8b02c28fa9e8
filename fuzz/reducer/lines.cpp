#include "fuzz/reducer/lines.h"

#include <algorithm>
#include <span>

#include "core/text.h"
#include "fuzz/syntax/tree.h"

namespace lockstep::fuzz {
namespace {

std::size_t indent_of(std::string_view line) { return line.find_first_not_of(" \t"); }

/// A block that loses its last statement gets `pass`.
std::string without(const std::string& source, std::span<const LineRange> ranges) {
  const std::vector<std::string_view> lines = core::split_lines(source);
  std::vector<bool> removed(lines.size() + 1);
  for (const LineRange& range : ranges) {
    for (int line = range.first; line <= range.last; ++line) removed.at(line) = true;
  }
  std::string text;
  std::string_view opener;  // the last line kept, if it opens a block
  std::string_view lost;    // the first line removed after it
  const auto close_block = [&](std::size_t next_indent) {
    if (!lost.empty() && next_indent <= indent_of(opener)) {
      text.append(lost.substr(0, indent_of(lost))).append("pass\n");
    }
    opener = lost = {};
  };
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view code = core::trim(lines[i]);
    const bool is_code = !code.empty() && !code.starts_with('#');
    if (removed[i + 1]) {
      if (is_code && !opener.empty() && lost.empty()) lost = lines[i];
      continue;
    }
    if (is_code) close_block(indent_of(lines[i]));
    if (is_code && code.ends_with(':')) opener = lines[i];
    text.append(lines[i]).push_back('\n');
  }
  close_block(0);
  return text;
}

std::vector<LineRange> statements_of(const std::string& source, const ReduceOptions& options) {
  std::vector<LineRange> ranges;
  if (options.find_statements) {
    ranges = options.find_statements(source);
  } else {
    const int count = static_cast<int>(core::split_lines(source).size());
    for (int line = 1; line <= count; ++line) ranges.push_back({line, line});
  }
  std::stable_sort(ranges.begin(), ranges.end(),
                   [](const LineRange& a, const LineRange& b) { return a.first < b.first; });
  return ranges;
}

}  // namespace

void reduce_lines(Gate& gate, const ReduceOptions& options) {
  std::string source = gate.best().test_case.source();
  std::vector<LineRange> ranges = statements_of(source, options);
  for (std::size_t chunk = ranges.size() / 2 + 1; !gate.best().ran_out;) {
    bool progressed = false;
    // From the end, so that a use goes before its definition and earlier ranges keep their place.
    for (std::size_t end = ranges.size(); end > 0;) {
      const std::size_t begin = end - std::min(chunk, end);
      const std::string candidate = without(source, std::span(ranges).subspan(begin, end - begin));
      end = begin;
      if (candidate.size() >= source.size() || !gate.accepts(candidate)) continue;
      if (try_parse(candidate)) return;
      progressed = true;
      source = candidate;
      ranges = statements_of(source, options);
      end = std::min(end, ranges.size());
    }
    if (chunk == 1 && !progressed) return;
    chunk = (chunk + 1) / 2;
  }
}

}  // namespace lockstep::fuzz
