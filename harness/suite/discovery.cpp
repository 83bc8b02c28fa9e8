#include "harness/suite/discovery.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/case_file.h"
#include "core/files.h"
#include "harness/suite/known_failures.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

struct Candidate {
  std::string file;
  bool was_named;  // given by the user, not found in a folder
};

bool is_left_out(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with('_') || name == "prelude" ||
         name == kKnownFailuresName;
}

std::vector<std::string> files_under(const fs::path& folder) {
  std::vector<std::string> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const fs::path extension = entry->path().extension();
    if (is_left_out(entry->path())) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() &&
               (extension == ".yaml" || extension == ".yml" || extension == ".py")) {
      files.push_back(entry->path().lexically_normal());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string identity_of(const std::string& file) {
  std::error_code error;
  const fs::path path = fs::weakly_canonical(file, error);
  return error ? file : path.string();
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
  const auto has_tag = [&](const std::string& tag) {
    return std::count(test_case.tags.begin(), test_case.tags.end(), tag) > 0;
  };
  const auto fits = [&](const std::string& glob) {
    return glob == name || fnmatch(glob.c_str(), name.c_str(), 0) == 0 ||
           fnmatch(glob.c_str(), without_matrix.c_str(), 0) == 0;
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
    if (file.ends_with(".py")) included_scripts.insert(identity_of(file));
  }

  std::map<std::string, std::string> files_by_name;
  for (auto& [test_case, was_named] : loaded) {
    const std::string& file = test_case.program.start.file;
    if (!was_named && file.ends_with(".py") && included_scripts.contains(identity_of(file)))
      continue;
    const auto [first, is_new] = files_by_name.emplace(test_case.name, file);
    if (!is_new) {
      suite.errors.push_back(
          {{file, 1},
           fmt::format("duplicate name `{}`: {} has it too", test_case.name, first->second)});
    } else if (selection.includes(test_case)) {
      suite.cases.push_back(std::move(test_case));
    }
  }
  return suite;
}

std::vector<core::Case> load_every_case(const std::vector<std::string>& paths,
                                        const Selection& selection) {
  Suite suite = discover(paths, selection);
  if (!suite.errors.empty()) throw core::InputError(suite.errors[0].where, suite.errors[0].message);
  return std::move(suite.cases);
}

core::Case load_one_case(const std::string& file, const Selection& selection) {
  std::vector<core::Case> cases = core::load_cases(file);
  const std::string example = cases[0].name;
  std::erase_if(cases, [&](const core::Case& test_case) { return !selection.includes(test_case); });
  if (cases.size() == 1) return std::move(cases[0]);
  throw core::InputError({file}, fmt::format("{} cases are selected; choose one, as in --case '{}'",
                                             cases.size(), example));
}

}  // namespace lockstep::harness
