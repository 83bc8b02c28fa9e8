#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace lockstep::reports {

/// The named values that fill a template or one of its sections. An empty text is false.
class View {
 public:
  using Value = std::variant<bool, std::string, std::vector<View>>;

  View& text(std::string name, std::string_view value);
  View& flag(std::string name, bool value);
  View& child(std::string name, View value);
  /// Also sets the flag `has_NAME`.
  View& list(std::string name, std::vector<View> items);
  View& number(std::string name, std::integral auto value) {
    return text(std::move(name), std::to_string(value));
  }

  [[nodiscard]] const std::vector<std::pair<std::string, Value>>& values() const { return values_; }

 private:
  std::vector<std::pair<std::string, Value>> values_;
};

/// A Mustache file of reports/templates. `{{name}}` is escaped for HTML and XML, and
/// `{{>file}}` stands for another template.
class Template {
 public:
  explicit Template(std::string_view file);
  ~Template();

  std::string render(const View& view);

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

/// The text of a file of reports/templates.
std::string_view template_text(std::string_view file);

}  // namespace lockstep::reports
