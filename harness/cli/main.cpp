#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <system_error>
#include <type_traits>

#include "core/files.h"
#include "core/text.h"
#include "harness/cli/command.h"
#include "harness/suite/installed_suite.h"
#include "harness/system/exit_status.h"
#include "harness/system/interrupt.h"
#include "harness/system/terminal.h"

namespace lockstep::harness {
namespace {

constexpr auto kCommands = {
    make_run_command,       make_locate_command,   make_list_command,   make_show_command,
    make_repro_command,     make_generate_command, make_reduce_command, make_report_command,
    make_compare_command,   make_explain_command,  make_faults_command, make_fuzz_command,
    make_operators_command, make_merge_command,    make_doctor_command, make_attend_command,
};

constexpr const char* kFooter =
    "Exit status: 0, all as expected; 1, a new divergence, an invalid or flaky case, or a known\n"
    "failure that now passes; 2, bad usage or an unreadable case; 3, a target could not be "
    "started.\n"
    "In place of a path, @suite names the suite of cases that came with the program.\n"
    "`lockstep COMMAND --help` has each command's options and examples.";

template <typename T>
void declare(CLI::App& app, const Argument& argument, T& into) {
  if constexpr (std::is_same_v<T, bool>) {
    app.add_flag(argument.name, into, argument.help);
  } else {
    CLI::Option* option = app.add_option(argument.name, into, argument.help);
    option->option_text(argument.value_name)->required(argument.is_required);
    if (argument.name.starts_with('-')) option->allow_extra_args(false);
    if constexpr (std::is_arithmetic_v<T>) {
      option->check([](const std::string& text) {
        return text.starts_with('-') ? "must not be negative" : "";
      });
    } else {
      option->transform(with_suite_path);
    }
  }
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Checks that compiling a tensor program changes nothing that it can observe.",
               "lockstep");
  app.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
  app.footer(kFooter);
  app.require_subcommand(1);
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  const std::vector<std::string> passed_on(std::min(dashes + 1, argv + argc), argv + argc);
  argc = static_cast<int>(dashes - argv);
  std::vector<std::pair<CLI::App*, std::unique_ptr<Command>>> commands;
  for (const auto make : kCommands) {
    std::unique_ptr<Command> command = make();
    const Usage usage = command->usage();
    CLI::App* parser = app.add_subcommand(usage.name, usage.summary);
    parser->footer("Examples:\n  " + core::join(usage.examples, "\n  "));
    for (const Argument& argument : usage.arguments) {
      if (argument.name == "--") {
        *std::get<std::vector<std::string>*>(argument.into) = passed_on;
        parser->footer(argument.help + ": -- " + argument.value_name + "\n\n" +
                       parser->get_footer());
        continue;
      }
      std::visit([&](auto* into) { declare(*parser, argument, *into); }, argument.into);
    }
    commands.emplace_back(parser, std::move(command));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitSuccess : kExitBadInput;
  }
  for (const auto& [parser, command] : commands) {
    if (parser->parsed()) return command->run();
  }
  return kExitBadInput;
}

}  // namespace
}  // namespace lockstep::harness

int main(int argc, char** argv) {
  using namespace lockstep;
  harness::catch_interrupts();
  std::signal(SIGXFSZ, SIG_IGN);  // a file that outgrows its limit is an error to report
  try {
    const int status = harness::run_command_line(argc, argv);
    if (status == harness::kExitSuccess && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)) {
      throw core::InputError({}, "cannot write to standard output");
    }
    return status;
  } catch (const core::InputError& error) {
    harness::print_error(error.what());
    return harness::kExitBadInput;
  } catch (const std::system_error& error) {  // a full disk, a path that is too long, no threads
    harness::print_error(error.what());
    return harness::kExitBadInput;
  } catch (const core::TargetError& error) {
    harness::print_error(error.what());
    return harness::kExitNoTarget;
  } catch (const core::Interrupted&) {
    return harness::kExitInterrupted;
  }
}
