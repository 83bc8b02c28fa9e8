#include "harness/suite/discovery.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/case_file.h"
#include "core/files.h"
#include "core/outputs.h"
#include "harness/suite/case_names.h"
#include "harness/suite/known_failures.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;
using core::identity_of;

struct Candidate {
  std::string file;
  bool was_named;  // given by the user, not found in a folder
};

bool is_left_out(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with('_') || name == "prelude" ||
         name == kKnownFailuresName;
}

/// Without `.` and `..`, unless that leads elsewhere, as `..` after a link does.
std::string tidied(const fs::path& file) {
  const fs::path tidy = file.lexically_normal();
  return tidy == file || identity_of(tidy) == identity_of(file) ? tidy : file;
}

bool holds_cases(const fs::path& file) {
  const std::string extension = core::extension_of(file);
  return extension == ".yaml" || extension == ".yml" || core::is_script(file);
}

/// Linked folders are searched last, so that a case keeps its own path if it has one here.
std::vector<std::string> files_under(const fs::path& root) {
  std::set<fs::path> searched;
  // A link to a folder above would bring in all that lies beside the suite.
  for (fs::path above = fs::canonical(root); above.has_relative_path();)
    searched.insert(above = above.parent_path());
  searched.erase(fs::canonical(root));
  std::set<std::pair<bool, fs::path>> folders = {{false, root}};  // whether linked, and where
  std::vector<std::string> files;
  while (!folders.empty()) {
    const auto [is_linked, folder] = folders.extract(folders.begin()).value();
    if (!searched.insert(fs::canonical(folder)).second) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (is_left_out(entry.path())) continue;
      if (std::error_code ignored; entry.is_directory(ignored)) {
        folders.emplace(is_linked || entry.is_symlink(), entry.path());
      } else if (holds_cases(entry.path())) {
        files.push_back(tidied(entry.path()));
      }
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<Candidate> candidates(const std::vector<std::string>& paths, Suite& suite) {
  std::vector<Candidate> found;
  std::set<std::string> seen;
  for (const std::string& path : paths) {
    try {
      const bool is_folder = fs::is_directory(path);
      for (std::string& file : is_folder ? files_under(path) : std::vector{path}) {
        if (seen.insert(identity_of(file)).second) found.push_back({std::move(file), !is_folder});
      }
    } catch (const fs::filesystem_error& error) {
      suite.errors.push_back({{path}, "cannot search it: " + error.code().message()});
    }
  }
  return found;
}

}  // namespace

bool Selection::includes(const core::Case& test_case) const {
  const auto any = [](const std::vector<std::string>& choices, const auto& matches) {
    return choices.empty() || std::any_of(choices.begin(), choices.end(), matches);
  };
  const std::string& name = test_case.name;
  const std::string without_matrix = name.substr(0, name.find('['));
  const std::string without_folders = without_matrix.substr(without_matrix.rfind('/') + 1);
  const auto has_tag = [&](const std::string& tag) {
    return std::count(test_case.tags.begin(), test_case.tags.end(), tag) > 0;
  };
  const auto fits = [&](const std::string& glob) {
    return glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(glob.c_str(), without_matrix.c_str(), 0) == 0 ||
           fnmatch(glob.c_str(), without_folders.c_str(), 0) == 0;
  };
  return any(tags, has_tag) && any(globs, fits) &&
         any(names, [&](const std::string& wanted) { return wanted == name; });
}

Suite discover(const std::vector<std::string>& paths, const Selection& selection) {
  Suite suite;
  std::vector<std::pair<core::Case, bool>> loaded;
  std::set<std::string> included;
  for (const Candidate& candidate : candidates(paths, suite)) {
    try {
      for (core::Case& test_case : core::load_cases(candidate.file)) {
        for (const core::Fragment& fragment : test_case.prelude)
          included.insert(fragment.start.file);
        loaded.emplace_back(std::move(test_case), candidate.was_named);
      }
    } catch (const core::InputError& error) {
      const bool is_elsewhere = error.where().file != candidate.file;
      suite.errors.push_back(
          {error.where(),
           error.message() + (is_elsewhere ? " (included by " + candidate.file + ")" : "")});
    }
  }
  std::set<std::string> included_scripts;
  for (const std::string& file : included) {
    if (core::is_script(file)) included_scripts.insert(identity_of(file));
  }

  std::vector<core::Case> cases;
  for (auto& [test_case, was_named] : loaded) {
    const std::string& file = test_case.program.start.file;
    if (was_named || !core::is_script(file) || !included_scripts.contains(identity_of(file)))
      cases.push_back(std::move(test_case));
  }
  tell_namesakes_apart(cases);
  take_wanted_names(cases, selection.names);

  std::map<std::string, std::string> files_by_name;
  for (core::Case& test_case : cases) {
    const std::string& file = test_case.program.start.file;
    const auto [first, is_new] = files_by_name.emplace(test_case.name, file);
    if (!is_new) {
      suite.errors.push_back(
          {{file, 1},
           fmt::format("duplicate name `{}`: {} has it too", test_case.name, first->second)});
    } else if (selection.includes(test_case)) {
      if (!selection.arguments.empty()) test_case.args = selection.arguments;
      suite.cases.push_back(std::move(test_case));
    }
  }
  return suite;
}

std::vector<std::string> files_of(const std::vector<core::Case>& cases) {
  std::set<std::string> files;
  for (const core::Case& test_case : cases) {
    files.insert(test_case.program.start.file);
    for (const core::Fragment& fragment : test_case.prelude) files.insert(fragment.start.file);
  }
  return {files.begin(), files.end()};
}

std::vector<core::Case> load_every_case(const std::vector<std::string>& paths,
                                        const Selection& selection) {
  Suite suite = discover(paths, selection);
  if (!suite.errors.empty()) throw core::InputError(suite.errors[0].where, suite.errors[0].message);
  return std::move(suite.cases);
}

core::Case load_one_case(const std::string& file, const Selection& selection) {
  std::vector<core::Case> cases = core::load_cases(file);
  take_wanted_names(cases, selection.names);
  const std::string example = cases[0].name;
  std::erase_if(cases, [&](const core::Case& test_case) { return !selection.includes(test_case); });
  if (cases.size() == 1 && !selection.arguments.empty()) cases[0].args = selection.arguments;
  if (cases.size() == 1) return std::move(cases[0]);
  throw core::InputError({file}, fmt::format("{} cases are selected; choose one, as in --case '{}'",
                                             cases.size(), example));
}

}  // namespace lockstep::harness
