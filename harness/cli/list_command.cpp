#include <fmt/core.h>

#include "harness/cli/command.h"
#include "harness/suite/result_text.h"
#include "harness/system/exit_status.h"
#include "harness/system/terminal.h"
#include "reports/escape.h"

namespace lockstep::harness {
namespace {

/// A bracket argument, in which CMake expands nothing.
std::string cmake_quoted(const std::string& text) {
  std::string fence = "=";
  while (text.find("]" + fence) != std::string::npos) fence += '=';
  return fmt::format("[{0}[{1}]{0}]", fence, text);
}

class ListCommand final : public Command {
 public:
  Usage usage() override {
    Usage usage{
        "list",
        "List cases, each with its file",
        {"lockstep list cases/ --tag hook"},
        {{"paths", &paths_, "PATH...", "Case files, Python scripts, or folders of them", true},
         {"--cmake", &as_cmake_, "", "Print the CMake calls that lockstep_add_cases reads"}}};
    usage.add_selection(selection_);
    return usage;
  }

  int run() override {
    const Suite suite = discover(paths_, selection_);
    for (const core::Case& test_case : suite.cases) {
      const std::string& file = test_case.program.start.file;
      fmt::print("{}\n", as_cmake_ ? fmt::format("lockstep_case({} {})",
                                                 cmake_quoted(test_case.name), cmake_quoted(file))
                                   : reports::visible(test_case.name + "\t" + file));
    }
    for (const core::CaseError& error : suite.errors) print_error(error_text(error));
    if (suite.cases.empty()) print_error("no case is selected");
    return suite.errors.empty() && !suite.cases.empty() ? kExitSuccess : kExitBadInput;
  }

 private:
  std::vector<std::string> paths_;
  Selection selection_;
  bool as_cmake_ = false;
};

}  // namespace

std::unique_ptr<Command> make_list_command() { return std::make_unique<ListCommand>(); }

}  // namespace lockstep::harness
