#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "reference_engine/dispatch/operator.h"

namespace lockstep::compiled {

using reference::Device;
using reference::Layout;
using reference::Operator;

/// A whole storage. In a traced graph it is memory, written any number of times; from
/// functionalization on it is a value, defined once.
using BufferId = int;
/// For an operand whose layout matters and whose elements do not, as in `zeros_like`.
inline constexpr BufferId kNoBuffer = -1;

/// A tensor: a buffer seen through a layout. So a view needs no instruction.
struct Ref {
  BufferId buffer = kNoBuffer;
  Layout layout;
  bool operator==(const Ref&) const = default;
};

struct Instruction {
  enum class Kind : std::uint8_t {
    kConstant,  ///< The output holds `elements`; the rest of its buffer is zero.
    kCall,
    kUpdate,  ///< The output's buffer is that of inputs[0], with inputs[1] written over the output.
    kFused,   ///< One loop that computes the calls in `body`.
  };

  Kind kind = Kind::kCall;
  const Operator* op = nullptr;
  /// The tensors among these only mark places: `inputs` says what they are, in the same order.
  reference::Args args;
  std::vector<Ref> inputs;
  std::vector<Ref> outputs;
  reference::Elements elements;
  std::vector<Instruction> body;
};

struct Graph {
  std::vector<std::int64_t> buffer_sizes;  ///< In bytes.
  std::vector<Device> buffer_devices;
  std::vector<BufferId> inputs;
  std::vector<Instruction> instructions;
  std::vector<BufferId> outputs;

  BufferId add_buffer(std::int64_t size, Device device);
  [[nodiscard]] Device device_of(const Ref& ref) const { return buffer_devices[ref.buffer]; }
  /// Whether `ref` has exactly one element for each position of its buffer.
  [[nodiscard]] bool covers(const Ref& ref) const;
};

/// The compiler broke one of its own rules.
class CompilerError : public std::logic_error {
  using std::logic_error::logic_error;
};

/// An instruction as a call that the operator's rule, or its kernel, can read.
class InstructionCall {
 public:
  /// `storage_of` may be empty: the tensors then have layouts and no data.
  InstructionCall(reference::Runtime& runtime, const Instruction& instruction,
                  const std::function<reference::Storage&(BufferId)>& storage_of = {});
  InstructionCall(const InstructionCall&) = delete;
  InstructionCall& operator=(const InstructionCall&) = delete;

  const reference::Call& operator*() const { return call_; }

 private:
  reference::Storage blank_{.has_data = false};
  std::vector<reference::TensorImpl> tensors_;
  reference::Args args_;
  reference::Call call_;
};

std::string to_text(const Graph& graph);

/// Throws CompilerError unless every tensor lies inside its buffer and, in a `functional` graph,
/// nothing is mutated, each buffer is defined once before its uses, and each call has the layouts
/// that its operator's rule gives.
void verify(reference::Runtime& runtime, const Graph& graph, bool functional,
            std::string_view stage);

}  // namespace lockstep::compiled
