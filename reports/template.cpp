#include "reports/template.h"

#include <mustache.hpp>
#include <span>
#include <stdexcept>

#include "core/embedded_file.h"
#include "core/text.h"
#include "reports/escape.h"

namespace lockstep::reports {

std::span<const core::EmbeddedFile> template_files();

namespace {

namespace mustache = kainjow::mustache;

mustache::data to_data(const View& view);

mustache::data to_data(const View::Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  const auto& items = std::get<std::vector<View>>(value);
  mustache::list list;
  list.reserve(items.size());  // growing would copy each item whole
  for (const View& item : items) list.push_back(to_data(item));
  return list;
}

mustache::data to_data(const View& view) {
  mustache::data object;
  for (const auto& [name, value] : view.values()) object[name] = to_data(value);
  return object;
}

/// The library would parse a partial again at each use, which is once for each cell of a matrix.
std::string with_partials(std::string_view file) {
  constexpr std::string_view kOpen = "{{>";
  std::string text(template_text(file));
  for (std::size_t at = text.find(kOpen); at != std::string::npos; at = text.find(kOpen, at)) {
    const std::size_t name = at + kOpen.size();
    const std::size_t end = text.find("}}", name);
    text.replace(at, end + 2 - at, core::trim(template_text(text.substr(name, end - name))));
  }
  return text;
}

}  // namespace

View& View::text(std::string name, std::string_view value) {
  if (value.empty()) return flag(std::move(name), false);
  values_.emplace_back(std::move(name), std::string(value));
  return *this;
}

View& View::flag(std::string name, bool value) {
  values_.emplace_back(std::move(name), value);
  return *this;
}

View& View::child(std::string name, View value) {
  std::vector<View> items;
  items.push_back(std::move(value));
  values_.emplace_back(std::move(name), std::move(items));
  return *this;
}

View& View::list(std::string name, std::vector<View> items) {
  flag("has_" + name, !items.empty());
  values_.emplace_back(std::move(name), std::move(items));
  return *this;
}

struct Template::Compiled {
  mustache::mustache engine;
};

Template::Template(std::string_view file)
    : compiled_(std::make_unique<Compiled>(Compiled{with_partials(file)})) {
  if (!compiled_->engine.is_valid()) {
    throw std::logic_error(std::string(file) + ": " + compiled_->engine.error_message());
  }
  compiled_->engine.set_custom_escape(markup_escaped);
}

Template::~Template() = default;

std::string Template::render(const View& view) {
  std::string text;
  compiled_->engine.render(to_data(view), [&text](const std::string& part) { text += part; });
  return text;
}

std::string_view template_text(std::string_view file) {
  for (const core::EmbeddedFile& embedded : template_files()) {
    if (embedded.name == file) return embedded.text;
  }
  throw std::logic_error("no template is called " + std::string(file));
}

}  // namespace lockstep::reports
