#include "core/case_file.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>

#include "core/files.h"
#include "core/needs.h"
#include "core/text.h"
#include "core/yaml_file.h"

namespace lockstep::core {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostIncludeDepth = 32;

void check_case_keys(const YamlFile& yaml) {
  yaml.check_format(kCaseFormat);
  yaml.check_keys(yaml.root(), "a case",
                  {"format", "name", "about", "tags", "link", "ranks", "needs", "include", "matrix",
                   "config", "tolerance", "raises", "args", "program", "expect"});
}

/// A YAML value as Python: scalars are expressions, apart from YAML's own true, false and null.
std::string python_expression(const YAML::Node& node) {
  if (node.IsNull()) return "None";
  if (node.IsScalar()) {
    if (node.Scalar() == "true") return "True";
    if (node.Scalar() == "false") return "False";
    return node.Scalar().empty() ? "\"\"" : std::string(trim(node.Scalar()));
  }
  std::vector<std::string> parts;
  for (const auto& child : node) {
    parts.push_back(node.IsMap() ? python_quoted(child.first.Scalar()) + ": " +
                                       python_expression(child.second)
                                 : python_expression(child));
  }
  return node.IsMap() ? "{" + join(parts, ", ") + "}" : "[" + join(parts, ", ") + "]";
}

/// Gathers what a case includes. An included case brings its own includes and its program.
class Includer {
 public:
  explicit Includer(std::size_t case_bytes) : bytes_(case_bytes) {}

  std::vector<Fragment> gather(const YamlFile& yaml, const std::string& file) {
    add_includes_of(yaml, file);
    return std::move(fragments_);
  }

 private:
  void add_includes_of(const YamlFile& yaml, const std::string& file) {
    open_.push_back(file);
    for (const YAML::Node& item : YamlFile::items(yaml.root()["include"])) {
      const fs::path path = fs::path(file).parent_path() / yaml.text(item, "an include");
      std::error_code error;
      const fs::path real = fs::canonical(path, error);
      if (error || !fs::is_regular_file(real)) {
        yaml.fail(item, fmt::format("cannot include {}: there is no such file", path.string()));
      }
      const auto is_this = [&](const std::string& other) {
        return fs::equivalent(other, real, error);
      };
      const fs::path tidy = path.lexically_normal();
      const std::string name = is_this(tidy) ? tidy : real;
      if (std::any_of(open_.begin(), open_.end(), is_this)) {
        yaml.fail(item, fmt::format("include cycle: {} -> {}", join(open_, " -> "), name));
      }
      if (open_.size() > kMostIncludeDepth) {
        yaml.fail(item, fmt::format("includes are nested more than {} deep", kMostIncludeDepth));
      }
      if (std::find(done_.begin(), done_.end(), real) != done_.end()) continue;
      done_.push_back(real);
      std::string text = read_text(name, kMostCaseBytes);
      bytes_ += text.size();
      if (bytes_ > kMostCaseBytes) yaml.fail(item, "too large: over 1 MiB with its includes");
      add(std::move(text), name);
    }
    open_.pop_back();
  }

  void add(std::string text, const std::string& file) {
    Fragment fragment{text, {file, 1}};
    if (!is_script(file)) {
      const YamlFile yaml(std::move(text), file);
      check_case_keys(yaml);
      add_includes_of(yaml, file);
      fragment = yaml.fragment(yaml.root()["program"], "`program`");
    }
    if (!fragment.text.ends_with('\n')) fragment.text += '\n';
    fragments_.push_back(std::move(fragment));
  }

  std::size_t bytes_;
  std::vector<std::string> open_;
  std::vector<fs::path> done_;
  std::vector<Fragment> fragments_;
};

struct Axis {
  std::string name;
  std::vector<Fragment> values;
};

std::vector<Axis> read_matrix(const YamlFile& yaml) {
  const YAML::Node matrix = yaml.root()["matrix"];
  if (!matrix || matrix.IsNull()) return {};
  yaml.check_keys(matrix, "`matrix`");
  std::vector<Axis> axes;
  std::size_t combinations = 1;
  for (const auto& entry : matrix) {
    Axis axis{entry.first.Scalar()};
    if (!is_identifier(axis.name)) yaml.fail(entry.first, "a matrix's key must be a Python name");
    for (const YAML::Node& value : YamlFile::items(entry.second)) {
      axis.values.push_back({python_expression(value), yaml.locate(value)});
    }
    if (axis.values.empty()) yaml.fail(entry.first, fmt::format("`{}` has no values", axis.name));
    combinations *= axis.values.size();
    if (combinations > kMostCombinations) {
      yaml.fail(entry.first, fmt::format("over {} combinations", kMostCombinations));
    }
    axes.push_back(std::move(axis));
  }
  return axes;
}

bool defines(const std::vector<Fragment>& includes, const std::string& expression) {
  const std::string name = expression.substr(0, expression.find_first_of("(.["));
  return std::any_of(includes.begin(), includes.end(), [&](const Fragment& include) {
    const auto forms = {"def " + name + "(", "class " + name + "(", "class " + name + ":"};
    return std::any_of(forms.begin(), forms.end(), [&](const std::string& form) {
      return include.text.find(form) != std::string::npos;
    });
  });
}

/// The case for one combination. Names come before the includes, unless they use an include's.
Case combination(const Case& pattern, const std::vector<Axis>& axes, std::size_t number,
                 std::size_t combinations) {
  Case result = pattern;
  std::vector<std::string> labels;
  std::vector<Fragment> early = {{"import torch\n", axes[0].values[0].start}};
  for (const Axis& axis : axes) {
    combinations /= axis.values.size();
    const Fragment& value = axis.values[number / combinations % axis.values.size()];
    labels.push_back(axis.name + "=" + value.text);
    (defines(pattern.prelude, value.text) ? result.prelude : early)
        .push_back({fmt::format("{} = {}\n", axis.name, value.text), value.start});
  }
  result.prelude.insert(result.prelude.begin(), early.begin(), early.end());
  result.name += "[" + join(labels, ",") + "]";
  return result;
}

std::vector<Case> expand(const Case& pattern, const std::vector<Axis>& axes) {
  if (axes.empty()) return {pattern};
  std::size_t combinations = 1;
  for (const Axis& axis : axes) combinations *= axis.values.size();
  std::vector<Case> cases;
  for (std::size_t number = 0; number < combinations; ++number) {
    cases.push_back(combination(pattern, axes, number, combinations));
  }
  return cases;
}

void read_run_settings(const YamlFile& yaml, Case& result) {
  const YAML::Node& root = yaml.root();
  if (const YAML::Node ranks = root["ranks"]) {
    if (!YAML::convert<int>::decode(ranks, result.ranks) || result.ranks < 1 ||
        result.ranks > kMostRanks) {
      yaml.fail(ranks, fmt::format("`ranks` must be a whole number from 1 to {}", kMostRanks));
    }
  }
  for (const YAML::Node& item : YamlFile::items(root["needs"])) {
    result.needs.push_back(yaml.text(item, "a need"));
    if (const auto mistake = mistake_in_need(result.needs.back())) yaml.fail(item, *mistake);
  }
  if (const YAML::Node config = root["config"]; config && !config.IsNull()) {
    yaml.check_keys(config, "`config`");
    for (const auto& entry : config) {
      result.config.emplace_back(entry.first.Scalar(), python_expression(entry.second));
    }
  }
  if (const YAML::Node tolerance = root["tolerance"]; tolerance && !tolerance.IsNull()) {
    yaml.check_keys(tolerance, "`tolerance`", {"rtol", "atol"});
    if (tolerance["rtol"]) result.tolerance.rtol = yaml.number(tolerance["rtol"], "`rtol`");
    if (tolerance["atol"]) result.tolerance.atol = yaml.number(tolerance["atol"], "`atol`");
  }
  result.args = yaml.texts(root["args"], "an argument");
  result.raises = yaml.text(root["raises"], "`raises`");
}

}  // namespace

bool is_script(const std::string& file) { return extension_of(file) == ".py"; }

std::vector<Case> parse_cases(const std::string& text, const std::string& file) {
  const YamlFile yaml(text, file);
  const YAML::Node& root = yaml.root();
  if (root.IsNull()) yaml.fail(root, "empty; a case needs a `program`");
  check_case_keys(yaml);
  Case result;
  result.name = trim(yaml.text(root["name"], "`name`"));
  if (result.name.empty()) result.name = fs::path(file).stem();
  result.about = trim(yaml.text(root["about"], "`about`"));
  result.link = yaml.text(root["link"], "`link`");
  result.tags = yaml.texts(root["tags"], "a tag");
  result.program = yaml.fragment(root["program"], "`program`");
  if (trim(result.program.text).empty()) yaml.fail(root["program"], "a case needs a `program`");
  if (!result.program.text.ends_with('\n')) result.program.text += '\n';
  for (const YAML::Node& item : YamlFile::items(root["expect"])) {
    Fragment line = yaml.fragment(item, "an `expect` line");
    line.text = trim(line.text);
    result.expect.push_back(std::move(line));
  }
  read_run_settings(yaml, result);
  result.prelude = Includer(text.size()).gather(yaml, file);
  return expand(result, read_matrix(yaml));
}

std::vector<Case> load_cases(const std::string& file) {
  std::string text = read_text(file, kMostCaseBytes);
  if (!is_script(file)) return parse_cases(text, file);
  if (!text.ends_with('\n')) text += '\n';
  return {Case{.name = fs::path(file).stem(), .program = {std::move(text), {file, 1}}}};
}

}  // namespace lockstep::core
