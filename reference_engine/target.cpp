#include "reference_engine/target.h"

#include <stdexcept>

#include "reference_engine/cuda/context.h"
#include "reference_engine/dtensor/process_group.h"
#include "reference_engine/observe/call_recorder.h"
#include "reference_engine/script.h"
#include "reference_engine/session.h"

namespace lockstep::reference {
namespace {

using language::Raised;
using language::Unsupported;

core::Observation refused(Unsupported& refusal, int statement_line) {
  refusal.locate(statement_line);
  return {
      .ending = core::Ending::kUnsupported,
      .failure = {.line = refusal.line(), .end_line = refusal.line(), .message = refusal.what()}};
}

class ObservedRun {
 public:
  ObservedRun(const core::Request& request, const CompilerFactory& factory,
              const RuntimeOptions& options, dtensor::Membership membership = {})
      : request_(request),
        session_({}, options),
        observer_(session_.run()),
        recorder_(session_.run(), observer_, observation_, request.records_calls) {
    if (request.wraps) recorder_of(session_.run()) = &recorder_;
    session_.run().state<dtensor::Membership>() = membership;
    if (factory) {
      compiler_of(session_.run()) = factory(session_.run(), request);
    }
  }

  core::Observation observe(const Script& script) && {
    try {
      run_statements(script);
    } catch (Unsupported& refusal) {
      return refused(refusal, line_);
    } catch (const dtensor::Abandoned& error) {
      observation_.ending = core::Ending::kAbandoned;
      observation_.failure = {.line = line_, .end_line = line_, .message = error.what()};
    } catch (const cuda::DeviceError& error) {
      observation_.ending = core::Ending::kCrashed;
      observation_.failure = {.line = line_,
                              .end_line = line_,
                              .message = std::string("met a CUDA error: ") + error.what()};
    } catch (const std::logic_error& error) {  // A mismatched collective, or a bug in an engine.
      observation_.ending = core::Ending::kCrashed;
      observation_.failure = {.line = line_, .end_line = line_, .message = error.what()};
    }
    if (const Compiler* compiler = compiler_of(session_.run()).get()) {
      compiler->report(observation_);
    }
    return std::move(observation_);
  }

 private:
  void run_statements(const Script& script) {
    const int count = static_cast<int>(script.size());
    for (int i = 0;
         i < count && i <= request_.watch.last && observation_.ending == core::Ending::kCompleted;
         ++i) {
      line_ = script[i].line;
      recorder_.begin(i, line_, script[i].end_line);
      try {
        session_.execute(script[i].code);
      } catch (const Raised& raised) {
        observation_.ending = core::Ending::kRaised;
        observation_.failure = describe(raised);
        observation_.failure.line = line_;
        observation_.failure.end_line = script[i].end_line;
      }
      if (observation_.ending == core::Ending::kRaised ||
          request_.watch.selects(i, script[i].is_definition, count)) {
        take_snapshot(i, script[i]);
      }
    }
    observation_.path = session_.run().path;
    for (const std::string& line :
         request_.watch.last >= count ? request_.expect : std::vector<std::string>()) {
      observation_.expects.push_back(check(line));
    }
  }

  void take_snapshot(int index, const Statement& statement) {
    try {
      observation_.snapshots.push_back(observer_.snapshot());
    } catch (const Raised& raised) {
      language::unsupported("an object whose reading raises " + raised.type().name());
    }
    core::Snapshot& snapshot = observation_.snapshots.back();
    snapshot.statement = index;
    snapshot.line = line_;
    snapshot.end_line = statement.end_line;
  }

  core::ExpectOutcome check(const std::string& line) {
    try {
      const bool holds = truth(session_.run(), session_.evaluate("(" + line + "\n)"));
      return {holds, holds ? "" : "false"};
    } catch (const Raised& raised) {
      return {false, "raises " + raised.type().name() + ": " + raised.what()};
    } catch (const Unsupported& refusal) {
      language::unsupported(std::string(refusal.what()) + ", in the expect line `" + line + "`");
    }
  }

  const core::Request& request_;
  Session session_;
  Observer observer_;
  core::Observation observation_;
  CallRecorder recorder_;
  int line_ = 1;
};

class EngineTarget final : public core::Target {
 public:
  EngineTarget(std::string name, CompilerFactory factory, TargetDevice device)
      : info_{.name = std::move(name),
              .version = LOCKSTEP_VERSION,
              .device = std::string(name_of(device.device)),
              .instruction_set = device.machine ? device.machine->description() : "",
              .compiles = static_cast<bool>(factory)},
        factory_(std::move(factory)),
        device_(std::move(device)) {}

  [[nodiscard]] const core::TargetInfo& info() const override { return info_; }

  std::vector<core::Observation> run(const core::Request& request) override {
    const std::unique_ptr<cuda::Context> gpu = enter_gpu();
    const RuntimeOptions options{.seed = core::kRandomSeed,
                                 .widen_floats = request.widening != core::Widening::kNone,
                                 .device = device_.device,
                                 .gpu = gpu.get()};
    std::vector<core::Observation> ranks(std::max(1, request.ranks));
    std::shared_ptr<const Script> script;
    try {
      script = script_of(request.source);
    } catch (Unsupported& refusal) {
      ranks.assign(ranks.size(), refused(refusal, 1));
      return ranks;
    }
    if (request.ranks == 0) {
      ranks[0] = ObservedRun(request, factory_, options).observe(*script);
      return ranks;
    }
    dtensor::ProcessGroup group(request.ranks);
    group.run([&](int rank) {
      ranks[rank] = ObservedRun(request, factory_, options, {&group, rank}).observe(*script);
      return ranks[rank].ending == core::Ending::kCompleted;
    });
    return ranks;
  }

 private:
  [[nodiscard]] std::unique_ptr<cuda::Context> enter_gpu() const {
    try {
      return device_.machine ? std::make_unique<cuda::Context>(*device_.machine) : nullptr;
    } catch (const cuda::DeviceError& error) {
      throw core::TargetError(std::string("the GPU cannot be used again after an error: ") +
                              error.what());
    }
  }

  core::TargetInfo info_;
  CompilerFactory factory_;
  TargetDevice device_;
};

}  // namespace

std::shared_ptr<core::Target> make_target(std::string name, CompilerFactory factory,
                                          TargetDevice device) {
  return std::make_shared<EngineTarget>(std::move(name), std::move(factory), std::move(device));
}

}  // namespace lockstep::reference
