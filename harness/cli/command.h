#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "harness/suite/discovery.h"
#include "harness/targets/targets.h"

namespace lockstep::harness {

/// One argument of a command. Commands only describe them, so that one file alone compiles CLI11.
struct Argument {
  /// A name without dashes is positional. A bool is a flag, a list may be repeated, and a number
  /// must not be negative. `--` takes the rest of the command line.
  std::string name;
  std::variant<bool*, int*, std::uint64_t*, double*, std::string*, std::vector<std::string>*> into;
  std::string value_name;
  std::string help;
  bool is_required = false;
};

struct Usage {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<Argument> arguments;

  void add_target_options(TargetOptions& options);
  void add_selection(Selection& selection);
};

class Command {
 public:
  virtual ~Command() = default;

  virtual Usage usage() = 0;
  /// The exit status. core::InputError becomes 2, and core::TargetError 3.
  virtual int run() = 0;
};

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_locate_command();
std::unique_ptr<Command> make_attend_command();
std::unique_ptr<Command> make_list_command();
std::unique_ptr<Command> make_show_command();
std::unique_ptr<Command> make_repro_command();
std::unique_ptr<Command> make_generate_command();
std::unique_ptr<Command> make_reduce_command();
std::unique_ptr<Command> make_report_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_explain_command();
std::unique_ptr<Command> make_faults_command();
std::unique_ptr<Command> make_fuzz_command();
std::unique_ptr<Command> make_operators_command();
std::unique_ptr<Command> make_merge_command();
std::unique_ptr<Command> make_doctor_command();

}  // namespace lockstep::harness
