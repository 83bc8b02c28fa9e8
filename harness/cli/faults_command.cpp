#include <fmt/core.h>

#include "compiled_engine/faults/faults.h"
#include "harness/cli/command.h"
#include "harness/system/exit_status.h"

namespace lockstep::harness {
namespace {

class FaultsCommand final : public Command {
 public:
  Usage usage() override {
    return {"faults",
            "List the bugs that --fault can plant in the compiled engine",
            {"lockstep faults"}};
  }

  int run() override {
    for (const compiled::FaultInfo& fault : compiled::all_faults()) {
      fmt::print("{:<32} {:<18} {} {}\n", fault.name, fault.stage, fault.about, fault.link);
    }
    return kExitSuccess;
  }
};

}  // namespace

std::unique_ptr<Command> make_faults_command() { return std::make_unique<FaultsCommand>(); }

}  // namespace lockstep::harness
