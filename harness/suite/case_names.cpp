#include "harness/suite/case_names.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;
using Folders = std::vector<std::string>;

bool is_named_after_file(const core::Case& test_case) {
  const std::string stem = fs::path(test_case.program.start.file).stem();
  return test_case.name == stem || test_case.name.starts_with(stem + "[");
}

Folders folders_of(const core::Case& test_case) {
  const fs::path file = fs::absolute(test_case.program.start.file).lexically_normal();
  const fs::path folder = file.parent_path().relative_path();
  return {folder.begin(), folder.end()};
}

/// The last `count` folders, or as many as there are, each with its slash.
std::string prefix_of(const Folders& folders, std::size_t count) {
  std::string prefix;
  for (std::size_t i = folders.size() - std::min(count, folders.size()); i < folders.size(); ++i)
    prefix += folders[i] + "/";
  return prefix;
}

void tell_apart(const std::vector<core::Case*>& namesakes) {
  std::vector<Folders> paths;
  for (const core::Case* test_case : namesakes) paths.push_back(folders_of(*test_case));
  const auto [least, greatest] = std::ranges::minmax(paths);
  const auto shared = std::ranges::mismatch(least, greatest).in1 - least.begin();
  for (Folders& folders : paths) folders.erase(folders.begin(), folders.begin() + shared);
  for (std::size_t i = 0; i < namesakes.size(); ++i) {
    std::size_t count = 1;
    const auto is_alike = [&](const Folders& other) {
      return other != paths[i] && prefix_of(other, count) == prefix_of(paths[i], count);
    };
    while (std::ranges::any_of(paths, is_alike)) ++count;
    namesakes[i]->name.insert(0, prefix_of(paths[i], count));
  }
}

}  // namespace

void tell_namesakes_apart(std::vector<core::Case>& cases) {
  std::map<std::string, std::vector<core::Case*>> by_name;
  for (core::Case& test_case : cases) {
    if (is_named_after_file(test_case)) by_name[test_case.name].push_back(&test_case);
  }
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() > 1) tell_apart(namesakes);
  }
}

void take_wanted_names(std::vector<core::Case>& cases, const std::vector<std::string>& wanted) {
  std::set<std::string> unmet(wanted.begin(), wanted.end());
  for (const core::Case& test_case : cases) unmet.erase(test_case.name);
  for (core::Case& test_case : cases) {
    if (unmet.empty() || !is_named_after_file(test_case)) continue;
    const Folders folders = folders_of(test_case);
    for (std::size_t count = 1; count <= folders.size(); ++count) {
      const std::string name = prefix_of(folders, count) + test_case.name;
      if (!unmet.contains(name)) continue;
      test_case.name = name;
      break;
    }
  }
}

}  // namespace lockstep::harness
