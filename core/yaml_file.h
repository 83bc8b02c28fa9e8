#pragma once

#include <yaml-cpp/node/node.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/case.h"

namespace lockstep::core {

/// One YAML document, read with checks whose errors (InputError) name the file and line.
class YamlFile {
 public:
  YamlFile(std::string text, std::string file);

  [[nodiscard]] const YAML::Node& root() const { return root_; }
  [[nodiscard]] Location locate(const YAML::Node& node) const;
  [[noreturn]] void fail(const YAML::Node& node, const std::string& message) const;

  /// `node` is a mapping with no key twice and, if `allowed` names any, no other key.
  void check_keys(const YAML::Node& node, std::string_view what,
                  std::initializer_list<std::string_view> allowed = {}) const;
  /// A stored file's `format`, which may be left out, is one that this release reads.
  void check_format(int newest) const;

  /// Empty for a key that is absent or has no value.
  [[nodiscard]] std::string text(const YAML::Node& node, std::string_view what) const;
  /// The text with the line on which it starts, which for a block is the line after the `|`.
  [[nodiscard]] Fragment fragment(const YAML::Node& node, std::string_view what) const;
  [[nodiscard]] double number(const YAML::Node& node, std::string_view what) const;
  /// The items of a list; a lone value is a list of one.
  [[nodiscard]] static std::vector<YAML::Node> items(const YAML::Node& node);
  [[nodiscard]] std::vector<std::string> texts(const YAML::Node& node, std::string_view what) const;

 private:
  void check_expansion(const YAML::Node& node, int depth, std::size_t& size) const;
  /// `column` is that of the key or list that holds `node`.
  void check_quotes(const YAML::Node& node, int column) const;

  std::string text_;
  std::string file_;
  YAML::Node root_;
};

/// `text` as one line of YAML, quoted if it has to be.
std::string yaml_scalar(const std::string& text);

}  // namespace lockstep::core
