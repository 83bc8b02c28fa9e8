#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>

#include "core/case_file.h"
#include "core/text.h"
#include "core/yaml_file.h"

namespace lockstep::core {
namespace {

std::string flow_list(const std::vector<std::string>& items) {
  YAML::Emitter emitter;
  emitter << YAML::Flow << YAML::BeginSeq;
  for (const std::string& item : items) emitter << item;
  emitter << YAML::EndSeq;
  return emitter.c_str();
}

/// Written by hand because yaml-cpp's blocks indent their blank lines.
std::string block(const std::string& text) {
  const auto is_control = [](unsigned char c) { return c < 0x20 && c != '\n' && c != '\t'; };
  if (std::any_of(text.begin(), text.end(), is_control)) {
    return yaml_scalar(text) + "\n";
  }
  const bool starts_indented = text.find_first_not_of('\n') != text.find_first_not_of(" \n");
  std::string result = starts_indented ? "|2\n" : "|\n";
  for (const std::string_view line : split_lines(text)) {
    result += line.empty() ? "\n" : fmt::format("  {}\n", line);
  }
  return result;
}

}  // namespace

std::string to_yaml(const Case& test_case) {
  std::string yaml;
  const auto add = [&](std::string_view key, const std::string& value) {
    yaml += fmt::format("{}: {}\n", key, value);
  };
  if (!test_case.name.empty()) add("name", yaml_scalar(test_case.name));
  if (!test_case.about.empty()) add("about", yaml_scalar(test_case.about));
  if (!test_case.tags.empty()) add("tags", flow_list(test_case.tags));
  if (!test_case.link.empty()) add("link", yaml_scalar(test_case.link));
  if (test_case.ranks > 0) add("ranks", std::to_string(test_case.ranks));
  if (!test_case.needs.empty()) add("needs", flow_list(test_case.needs));
  if (!test_case.config.empty()) yaml += "config:\n";
  for (const auto& [name, value] : test_case.config)
    add("  " + yaml_scalar(name), yaml_scalar(value));
  const auto& [rtol, atol] = test_case.tolerance;
  if (rtol || atol) yaml += "tolerance:\n";
  if (rtol) add("  rtol", fmt::format("{}", *rtol));
  if (atol) add("  atol", fmt::format("{}", *atol));
  if (!test_case.raises.empty()) add("raises", yaml_scalar(test_case.raises));
  if (!test_case.args.empty()) add("args", flow_list(test_case.args));
  yaml += "program: " + block(test_case.source());
  if (!test_case.expect.empty()) yaml += "expect:\n";
  for (const Fragment& line : test_case.expect)
    yaml += fmt::format("  - {}\n", yaml_scalar(line.text));
  return yaml;
}

}  // namespace lockstep::core
