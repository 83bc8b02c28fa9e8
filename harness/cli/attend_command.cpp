#include <unistd.h>

#include "core/files.h"
#include "harness/cli/command.h"
#include "harness/cli/run_reports.h"
#include "harness/cli/stored_files.h"
#include "harness/suite/attendance.h"
#include "harness/system/exit_status.h"

namespace lockstep::harness {
namespace {

class AttendCommand final : public Command {
 public:
  Usage usage() override {
    return {"attend",
            "Judge calls for `pytest --lockstep`, which runs this itself",
            {"pytest --lockstep"},
            {{"--known", &known_file_, "FILE", "Known failures"},
             {"--update-known", &settings_.update_known, "",
              "Make the known failures say what happened"},
             {"--strict", &settings_.strict, "", "Report also what is free by contract"},
             {"--html", &reports_.html, "DIR", "Check that a report can be written here"},
             {"--json", &reports_.json, "FILE", "Check that results can be written here"}}};
  }

  int run() override {
    if (isatty(STDIN_FILENO) != 0) throw core::InputError({}, "run `pytest --lockstep` instead");
    check_known_file(known_file_, settings_.update_known);
    reports_.check({known_file_});
    KnownFailureFiles known(known_file_, ".");
    known.for_case("any test");  // a mistake in the file should not wait for one
    Channel channel{Descriptor(STDIN_FILENO)};
    channel.send("{}");
    attend(channel, settings_, known);
    return kExitSuccess;
  }

 private:
  AttendanceSettings settings_;
  RunReports reports_;
  std::string known_file_;
};

}  // namespace

std::unique_ptr<Command> make_attend_command() { return std::make_unique<AttendCommand>(); }

}  // namespace lockstep::harness
