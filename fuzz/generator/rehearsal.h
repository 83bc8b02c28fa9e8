#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::fuzz {

using Sizes = std::vector<std::int64_t>;

/// A tensor that a statement could use, as it is at this point of the program.
struct Operand {
  std::string name;  ///< or a chain of attributes: "model.weight"
  Sizes sizes = {1};
  bool is_float = true;
  bool is_bool = false;
  bool is_contiguous = true;
  bool is_expanded = false;  ///< several elements share one place in memory
  bool is_view = false;
  bool requires_grad = false;
  bool is_leaf = true;
  bool is_parameter = false;
  bool is_wrapper = false;
  bool is_distributed = false;  ///< a DTensor
  bool is_local = false;        ///< made by the function that is being written

  [[nodiscard]] std::size_t rank() const { return sizes.size(); }
  [[nodiscard]] std::int64_t numel() const;
};

/// The program so far, running on the reference engine. With `ranks` it is the first rank, and
/// the others are taken to hold what it holds: sizes and placements are true, values only alike.
class Rehearsal {
 public:
  explicit Rehearsal(int ranks);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal();

  /// False if the statements raise or are outside the subset. They may have run in part.
  bool run(const std::string& statements);
  /// Forgets all that ran.
  void restart();

  /// `place` is a name or a chain of attributes.
  bool exists(std::string_view place);
  std::optional<Operand> tensor(std::string_view place);
  /// False for a tensor with large values or, if `exact`, values with many binary digits: further
  /// arithmetic on it could round. True for anything else.
  bool is_tame(std::string_view place, bool exact);

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace lockstep::fuzz
