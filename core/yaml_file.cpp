#include "core/yaml_file.h"

#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "core/files.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

constexpr int kMostDepth = 32;
constexpr std::size_t kMostGrowthByAliases = 1 << 20;

bool is_absent(const YAML::Node& node) { return !node.IsDefined() || node.IsNull(); }

/// For text that was pasted from a web page or a chat, or typed with tabs.
std::string likely_cause(const std::string& text) {
  if (text.starts_with("```")) return "; remove the Markdown fence around it";
  if (text.find(":\u00A0") != std::string::npos) return "; a no-break space follows a colon";
  if (text.find("\n\t") != std::string::npos) return "; YAML is indented with spaces, not tabs";
  return "";
}

/// The text from a scalar on, without the anchor or tag before it.
std::string_view from_first_character(std::string_view text, const YAML::Node& node) {
  text.remove_prefix(std::min<std::size_t>(node.Mark().pos, text.size()));
  while (text.starts_with('&') || text.starts_with('!'))
    text = trim(text.substr(std::min(text.find_first_of(" \t\n"), text.size())));
  return text;
}

/// Whether a line reads as a key or an item that is no deeper than `column`.
bool starts_sibling(std::string_view line, int column) {
  const std::size_t indent = line.find_first_not_of(' ');
  if (indent == std::string_view::npos || std::cmp_greater(indent, column)) return false;
  const std::string_view word = line.substr(indent, line.find_first_of(" \t\n", indent) - indent);
  return word == "-" || word.ends_with(':');
}

bool is_left_open(std::string_view text, int column) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return false;
  const char quote = text[0];
  for (std::size_t at = 1; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with(quote == '"' ? "\\" : "''")) {
      ++at;
    } else if (text[at] == quote) {
      return false;
    } else if (text[at] == '\n' && starts_sibling(rest.substr(1), column)) {
      return true;
    }
  }
  return true;
}

}  // namespace

YamlFile::YamlFile(std::string text, std::string file)
    : text_(std::move(text)), file_(std::move(file)) {
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text_);
  } catch (const YAML::DeepRecursion& error) {
    throw InputError({file_, error.mark.line + 1},
                     fmt::format("nested more than {} deep", kMostDepth));
  } catch (const YAML::Exception& error) {
    throw InputError({file_, error.mark.line + 1},
                     "malformed YAML: " + error.msg + likely_cause(text_));
  }
  const YAML::Node* found = nullptr;
  for (const YAML::Node& document : documents) {
    if (is_absent(document)) continue;
    if (found != nullptr) fail(document, "a second YAML document; keep one to a file");
    found = &document;
  }
  if (found != nullptr) root_ = *found;
  std::size_t size = 0;
  check_expansion(root_, 0, size);
  check_quotes(root_, 0);
}

// yaml-cpp lets a quote run to the end of the file, or to the next quote however far out that is.
void YamlFile::check_quotes(const YAML::Node& node, int column) const {
  const bool is_block = node.Style() != YAML::EmitterStyle::Flow;
  for (const auto& child : node) {
    if (node.IsMap()) {
      check_quotes(child.first, column);
      check_quotes(child.second, is_block ? child.first.Mark().column : column);
    } else {
      check_quotes(child, is_block ? node.Mark().column : column);
    }
  }
  if (node.IsScalar() && is_left_open(from_first_character(text_, node), column))
    fail(node, "the quote that opens here is not closed, and would swallow what follows");
}

void YamlFile::check_expansion(const YAML::Node& node, int depth, std::size_t& size) const {
  size += 1 + (node.IsScalar() ? node.Scalar().size() : 0);
  if (size > 2 * text_.size() + kMostGrowthByAliases) {
    fail(node, "too large: its YAML aliases expand to over 1 MiB");
  }
  if (depth > kMostDepth) fail(node, fmt::format("nested more than {} deep", kMostDepth));
  for (const auto& child : node) {
    if (node.IsMap()) check_expansion(child.first, depth + 1, size);
    check_expansion(node.IsMap() ? child.second : YAML::Node(child), depth + 1, size);
  }
}

Location YamlFile::locate(const YAML::Node& node) const {
  return {file_, node.IsDefined() ? std::max(node.Mark().line, 0) + 1 : 1};
}

void YamlFile::fail(const YAML::Node& node, const std::string& message) const {
  throw InputError(locate(node), message);
}

void YamlFile::check_keys(const YAML::Node& node, std::string_view what,
                          std::initializer_list<std::string_view> allowed) const {
  if (!node.IsMap()) fail(node, fmt::format("{} must be a mapping of keys to values", what));
  std::set<std::string> seen;
  for (const auto& entry : node) {
    const std::string key = text(entry.first, "a key");
    if (!seen.insert(key).second) fail(entry.first, fmt::format("`{}` is given twice", key));
    if (allowed.size() == 0 || std::find(allowed.begin(), allowed.end(), key) != allowed.end()) {
      continue;
    }
    fail(entry.first, fmt::format("unknown key `{}`; did you mean `{}`?", shorten(key, 60),
                                  nearest(key, allowed)));
  }
}

void YamlFile::check_format(int newest) const {
  if (!root_.IsMap() || !root_["format"]) return;
  const YAML::Node format = root_["format"];
  if (number(format, "`format`") > newest) {
    fail(format, fmt::format("format {} is newer than this Lockstep, which reads format {}",
                             format.Scalar(), newest));
  }
}

std::string YamlFile::text(const YAML::Node& node, std::string_view what) const {
  if (is_absent(node)) return "";
  if (!node.IsScalar()) {
    fail(node, fmt::format("{} must be text, but YAML reads it as a {}; put it in quotes", what,
                           node.IsMap() ? "mapping" : "list"));
  }
  return node.Scalar();
}

Fragment YamlFile::fragment(const YAML::Node& node, std::string_view what) const {
  Fragment fragment{text(node, what), locate(node)};
  if (is_absent(node)) return fragment;
  const auto start = static_cast<std::size_t>(node.Mark().pos);
  if (start < text_.size() && (text_[start] == '|' || text_[start] == '>')) ++fragment.start.line;
  return fragment;
}

double YamlFile::number(const YAML::Node& node, std::string_view what) const {
  double value = 0;
  if (!YAML::convert<double>::decode(node, value) || !std::isfinite(value) || value < 0) {
    fail(node, fmt::format("{} must be a number that is not negative", what));
  }
  return value;
}

std::vector<YAML::Node> YamlFile::items(const YAML::Node& node) {
  if (is_absent(node)) return {};
  if (!node.IsSequence()) return {node};
  return {node.begin(), node.end()};
}

std::vector<std::string> YamlFile::texts(const YAML::Node& node, std::string_view what) const {
  std::vector<std::string> result;
  for (const YAML::Node& item : items(node)) result.push_back(text(item, what));
  return result;
}

std::string yaml_scalar(const std::string& text) {
  YAML::Emitter emitter;
  emitter << text;
  return emitter.c_str();
}

}  // namespace lockstep::core
