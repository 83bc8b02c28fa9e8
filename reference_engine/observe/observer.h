#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/observation.h"
#include "reference_engine/observe/reader.h"
#include "reference_engine/tensor/tensor.h"

namespace lockstep::reference {

/// Writes the snapshots of one run, as the PyTorch worker writes its own.
class Observer {
 public:
  explicit Observer(language::Run& run) : run_(run) {}

  /// Leaves the statement and its lines to the caller. Throws language::Unsupported.
  core::Snapshot snapshot();
  /// The same with these in place of the program's variables.
  core::Snapshot snapshot(std::vector<Held> variables);

  /// The leaves that require a gradient in the last snapshot, each with its node.
  [[nodiscard]] const std::vector<std::pair<std::uint32_t, Tensor>>& leaves() const {
    return leaves_;
  }

 private:
  core::Snapshot walk();
  std::uint32_t node_for(language::Value value);
  core::TensorFacts read_tensor(language::Value value);
  std::shared_ptr<const std::string> read_elements(Tensor tensor);

  language::Run& run_;
  // Of the snapshot being taken.
  std::vector<core::Node> nodes_;
  std::vector<Held> held_;              // by one node after another, until it becomes their edges
  std::vector<std::size_t> held_ends_;  // by node
  std::unordered_map<const language::Object*, std::uint32_t> seen_;
  std::vector<std::pair<std::uint32_t, Tensor>> leaves_;
  /// Lets the snapshots share the elements of a tensor that has not changed.
  std::unordered_map<const TensorImpl*, std::shared_ptr<const std::string>> last_elements_;
};

}  // namespace lockstep::reference
