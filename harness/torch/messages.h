#pragma once

// The JSON that passes between the harness and the worker.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/target.h"
#include "harness/torch/channel.h"
#include "harness/torch/torch_target.h"

namespace lockstep::harness {

std::string encode_settings(const TorchOptions& options);

/// Fills in what the server said of itself. Throws core::TargetError if that is an error.
void decode_description(const std::string& json, core::TargetInfo& info);

std::string encode_request(const core::Request& request, bool compiles, int rank,
                           const std::string& store);

/// Asks a paused worker for a snapshot of its call.
std::string encode_look(core::Look look, const core::LookOptions& options);

/// Builds an observation from the frames of one run.
class ObservationReader {
 public:
  /// False for a frame that makes no sense.
  bool add(Channel::Frame frame);

  [[nodiscard]] bool is_complete() const { return is_complete_; }
  [[nodiscard]] bool is_process_reusable() const { return is_process_reusable_; }

  /// Until it is complete, its failure's lines are those of the running statement.
  core::Observation observation;
  /// The worker waits, until it is sent a message.
  bool gives_way = false;
  /// The same after the call of this number, or a look at it; it takes a further look or an empty
  /// message.
  std::optional<int> paused_at;
  std::string note;  // in a reply to a question
  double observing_seconds = 0;

 private:
  std::vector<std::shared_ptr<const std::string>> tensor_data_;
  bool is_complete_ = false;
  bool is_process_reusable_ = false;
};

}  // namespace lockstep::harness
