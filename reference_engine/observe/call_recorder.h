#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "language/objects/native.h"
#include "reference_engine/observe/observer.h"

namespace lockstep::reference {

/// Takes a snapshot after each compiled call, and after each backward pass that may go through one.
class CallRecorder {
 public:
  CallRecorder(language::Run& run, Observer& observer, core::Observation& observation, bool records)
      : run_(run), observer_(observer), observation_(observation), records_(records) {}

  /// The snapshots to come belong to this top-level statement.
  void begin(int statement, int line, int end_line) { moment_ = {statement, line, end_line}; }

  /// Calls `entry`, which stands for `callable`.
  language::Value call(language::Value callable, language::Value entry, const language::Args& args);

  void after_backward(const std::function<Tensor(Tensor)>& gradient_of);

 private:
  struct Differentiable {
    core::Call call;
    std::vector<std::pair<std::string, Tensor>> inputs;  // by path
  };

  core::Snapshot& record(const core::Call& call, std::vector<Held> variables);
  void record_call(const core::Call& call, language::Value callable, const language::Args& args,
                   language::Value result);

  language::Run& run_;
  Observer& observer_;
  core::Observation& observation_;
  bool records_;
  core::Snapshot moment_;
  bool is_inside_ = false;
  std::map<std::string, int> calls_by_callee_;
  std::deque<Differentiable> recent_;
};

/// The run's recorder. Without one, `torch.compile` wraps nothing that it does not compile.
CallRecorder*& recorder_of(language::Run& run);

}  // namespace lockstep::reference
