#include "harness/suite/known_text.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <optional>
#include <regex>
#include <set>
#include <utility>

#include "core/files.h"
#include "core/text.h"

namespace lockstep::harness {
namespace {

constexpr std::size_t kNone = std::string::npos;

std::size_t line_of(const YAML::Node& node) { return node.Mark().line; }

std::vector<YAML::Node> items_of(const core::YamlFile& yaml) {
  if (yaml.root().IsNull()) return {};
  return core::YamlFile::items(yaml.root()["failures"]);
}

/// Where each line's comment starts. A `#` in quotes or in a block of text starts none, and only
/// the parser can tell: so each gets a number, and the numbers that reach a value are struck off.
std::map<std::size_t, std::size_t> find_comments(const std::vector<std::string_view>& lines) {
  constexpr std::string_view kTag = "#lockstep-hash-";
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> hashes;
  std::string tagged;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (std::size_t column = 0; column < lines[line].size(); ++column) {
      if (lines[line][column] == '#') {
        tagged += fmt::format("{}{}-", kTag, hashes.size());
        hashes.try_emplace(hashes.size(), line, column);
      } else {
        tagged += lines[line][column];
      }
    }
    tagged += '\n';
  }
  const std::string values = YAML::Dump(core::YamlFile(tagged, "").root());
  for (std::size_t at = 0; (at = values.find(kTag, at)) != kNone;) {
    at += kTag.size();
    hashes.erase(std::strtoul(values.c_str() + at, nullptr, 10));
  }
  std::map<std::size_t, std::size_t> comments;
  for (const auto& [number, place] : hashes) comments.insert(place);
  return comments;
}

std::string remarks_of(const KnownEntry& entry, const std::string& indent) {
  std::string text;
  for (const std::string& remark : entry.remarks) {
    for (const std::string_view line : core::split_lines(remark))
      text += fmt::format("{}# {}\n", indent, line);
  }
  return text;
}

std::string text_of(const KnownEntry& entry, const std::string& indent) {
  std::string text = remarks_of(entry, indent);
  for (const auto& [key, value] : entry.fields())
    text += fmt::format("{}{} {}: {}\n", indent, key == "case" ? '-' : ' ', key, value);
  return text;
}

/// Turns the lines of one text into those of another. Spans of lines are half-open.
class Editor {
 public:
  Editor(const std::string& text, const core::YamlFile& yaml, const std::vector<KnownEntry>& old,
         const std::vector<KnownEntry>& wanted)
      : lines_(core::split_lines(text)),
        comments_(find_comments(lines_)),
        root_(yaml.root()),
        items_(items_of(yaml)),
        old_(old),
        kept_(old.size()),
        added_(old.size() + 1) {
    for (const KnownEntry& entry : wanted) {
      if (entry.position) {
        kept_[*entry.position] = &entry;
        continue;
      }
      std::size_t place = old.size();
      while (place > 0 && old[place - 1].case_name > entry.case_name) --place;
      added_[place].push_back(&entry);
    }
  }

  /// Nothing, unless each entry has lines of its own that start with a dash.
  [[nodiscard]] std::optional<std::string> in_place() const {
    const auto [list, list_end] = span_of_key(root_, "failures", lines_.size());
    if (list == list_end) return std::nullopt;
    std::vector<std::size_t> starts;
    for (const YAML::Node& item : items_) {
      std::size_t line = line_of(item);
      while (line > list && !core::trim(lines_[line]).starts_with('-')) --line;
      if (line <= (starts.empty() ? list : starts.back())) return std::nullopt;
      starts.push_back(line);
    }
    const std::string indent(starts.empty() ? 2 : indent_of(starts[0]), ' ');
    starts.push_back(list_end);
    std::string text = copy(0, list + 1) + additions(0, indent);
    std::size_t done = list + 1;
    for (std::size_t i = 0; i < items_.size(); ++i) {
      text += copy(done, starts[i]);
      done = without_trailer(starts[i + 1], indent.size());
      text += edited(i, starts[i], done, indent) + additions(i + 1, indent);
    }
    return text + copy(done, lines_.size());
  }

  /// Each comment goes above the entry that it was in, or that it came before.
  [[nodiscard]] std::string laid_out_anew() const {
    const std::string indent = "  ";
    std::size_t done = root_.IsNull() ? lines_.size() : line_of(root_);
    std::string text = fmt::format("{}format: {}\nfailures:\n{}", comments_in(0, done, ""),
                                   KnownText::kFormat, additions(0, indent));
    for (std::size_t i = 0; i < items_.size(); ++i) {
      const std::size_t next = i + 1 < items_.size() ? line_of(items_[i + 1]) : lines_.size();
      const std::size_t end = std::max(done, without_trailer(next, kNone));
      text += comments_in(std::exchange(done, end), end, indent);
      if (kept_[i] != nullptr) text += text_of(*kept_[i], indent);
      text += additions(i + 1, indent);
    }
    return text + comments_in(done, lines_.size(), "");
  }

 private:
  [[nodiscard]] std::size_t indent_of(std::size_t line) const {
    return lines_[line].find_first_not_of(" \t");
  }

  /// Steps back over blank lines, and over comments that are indented no deeper than `depth`.
  [[nodiscard]] std::size_t without_trailer(std::size_t end, std::size_t depth) const {
    for (; end > 0; --end) {
      const std::size_t indent = indent_of(end - 1);
      const auto comment = comments_.find(end - 1);
      const bool is_comment = comment != comments_.end() && comment->second == indent;
      if (indent != kNone && !(is_comment && indent <= depth)) break;
    }
    return end;
  }

  /// From a key's line to the next key's, or to `end`. Empty if the key is absent.
  static std::pair<std::size_t, std::size_t> span_of_key(const YAML::Node& map,
                                                         const std::string& key, std::size_t end) {
    std::optional<std::size_t> begin;
    for (const auto& field : map) {
      if (begin) return {*begin, line_of(field.first)};
      if (field.first.Scalar() == key) begin = line_of(field.first);
    }
    return {begin.value_or(end), end};
  }

  [[nodiscard]] std::string copy(std::size_t begin, std::size_t end) const {
    std::string text;
    for (std::size_t line = begin; line < end; ++line) text.append(lines_[line]).push_back('\n');
    return text;
  }

  [[nodiscard]] std::string comments_in(std::size_t begin, std::size_t end,
                                        const std::string& indent) const {
    std::string text;
    for (auto at = comments_.lower_bound(begin); at != comments_.end() && at->first < end; ++at)
      text += fmt::format("{}{}\n", indent, lines_[at->first].substr(at->second));
    return text;
  }

  [[nodiscard]] std::string additions(std::size_t place, const std::string& indent) const {
    std::string text;
    for (const KnownEntry* entry : added_[place]) text += text_of(*entry, indent);
    return text;
  }

  [[nodiscard]] std::string edited(std::size_t index, std::size_t begin, std::size_t end,
                                   const std::string& indent) const {
    if (kept_[index] == nullptr) return comments_in(begin, end, indent);
    const KnownEntry& entry = *kept_[index];
    const KnownEntry::Fields before = old_[index].fields();
    const KnownEntry::Fields after = entry.fields();
    if (before == after) return remarks_of(entry, indent) + copy(begin, end);
    const YAML::Node& item = items_[index];
    if (item.Style() == YAML::EmitterStyle::Flow)
      return comments_in(begin, end, indent) + text_of(entry, indent);

    const std::size_t column = item.begin()->first.Mark().column;
    const std::string margin(column, ' ');
    std::vector<std::string> lines;
    for (std::size_t line = begin; line < end; ++line) lines.push_back(copy(line, line + 1));
    std::string new_keys;
    for (const auto& field : after) {
      if (std::ranges::count(before, field) > 0) continue;
      const std::string written = field.first + ": " + field.second;
      const bool replaces_facets = field.first == "differences" && item["facets"];
      const auto [first, next] = span_of_key(item, replaces_facets ? "facets" : field.first, end);
      if (first == next) {
        new_keys += margin + written + "\n";
        continue;
      }
      const std::string beside = comments_in(first, first + 1, "  ");
      lines.at(first - begin).replace(column, kNone, written + (beside.empty() ? "\n" : beside));
      for (std::size_t line = first + 1; line < without_trailer(next, kNone); ++line)
        lines.at(line - begin) = comments_in(line, line + 1, margin);
    }
    return remarks_of(entry, indent) + core::join(lines, "") + new_keys;
  }

  std::vector<std::string_view> lines_;
  std::map<std::size_t, std::size_t> comments_;
  const YAML::Node root_;
  std::vector<YAML::Node> items_;
  const std::vector<KnownEntry>& old_;
  std::vector<const KnownEntry*> kept_;  // what became of each old entry; null if it goes
  std::vector<std::vector<const KnownEntry*>> added_;  // by how many old entries come before
};

std::multiset<KnownEntry::Fields> contents_of(const std::vector<KnownEntry>& entries) {
  std::multiset<KnownEntry::Fields> contents;
  for (const KnownEntry& entry : entries) contents.insert(entry.fields());
  return contents;
}

}  // namespace

KnownText::KnownText(std::string text, std::string file)
    : text_(std::move(text)), file_(std::move(file)), yaml_(text_, file_) {
  if (yaml_.root().IsNull()) return;
  yaml_.check_format(kFormat);
  yaml_.check_keys(yaml_.root(), "a file of known failures", {"format", "failures"});
  for (const YAML::Node& item : items_of(yaml_)) {
    entries_.push_back(KnownEntry::read(yaml_, item));
    entries_.back().position = entries_.size() - 1;
  }
}

bool KnownText::reads_as(const std::string& text, const std::vector<KnownEntry>& wanted) const {
  try {
    return contents_of(KnownText(text, file_).entries()) == contents_of(wanted);
  } catch (const core::InputError&) {
    return false;
  }
}

std::string KnownText::with(const std::vector<KnownEntry>& wanted) const {
  const Editor editor(text_, yaml_, entries_, wanted);
  // Through an anchor, one entry's line can be part of another entry.
  if (const auto text = editor.in_place(); text && reads_as(*text, wanted)) {
    static const std::regex kOlderFormat(R"((^|\n)format: *1\b)");
    const bool lists_differences =
        std::ranges::any_of(wanted, [](const auto& entry) { return !entry.differences.empty(); });
    return lists_differences
               ? std::regex_replace(*text, kOlderFormat, fmt::format("$1format: {}", kFormat))
               : *text;
  }
  return editor.laid_out_anew();
}

}  // namespace lockstep::harness
