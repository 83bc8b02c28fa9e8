#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lockstep::core {

/// How far a module's result is from eager's when the whole graph is compiled.
struct LayerError {
  std::string module;
  double error = 0;  // the largest, relative to the largest element
};

/// Where a divergence comes from. What is not known is absent, never guessed.
struct Cause {
  std::optional<std::string> stage;
  std::optional<std::string> op;      // "aten.gelu.default"; absent for a group
  std::vector<std::string> group;     // operators that are wrong only together
  std::optional<std::string> module;  // its name in `named_modules()`
  std::optional<std::string> file;
  std::optional<int> line;
  std::optional<std::string> code;  // the text of that line
  bool is_backward = false;
  std::optional<std::string> pass;
  std::optional<std::vector<std::string>> functions;
  std::optional<std::string> case_file;  // of the node alone
  std::vector<LayerError> layers;
  std::vector<std::string> search;  // how far each step got, as sentences
};

}  // namespace lockstep::core
