#include "fuzz/generator/rehearsal.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "reference_engine/autograd/history.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/dtensor/dtensor.h"
#include "reference_engine/dtensor/process_group.h"
#include "reference_engine/session.h"

namespace lockstep::fuzz {
namespace {

using language::Value;
namespace dtensor = reference::dtensor;

/// A generated program needs a small part of this. One that recurses for ever should fail soon.
constexpr language::Budget kBudget = {.steps = 200'000, .depth = 60, .bytes = 16 << 20};

/// With these, a float32 holds a value and a sum of a few such values exactly.
constexpr double kLargest = 4096;
constexpr double kFinestStep = 1.0 / 256;

class EchoingPeers final : public dtensor::Peers {
 public:
  explicit EchoingPeers(int size) : size_(size) {}

  [[nodiscard]] int size() const override { return size_; }
  std::vector<dtensor::Part> exchange(int /*rank*/, dtensor::Collective collective,
                                      dtensor::Part given) override {
    return {collective.members.size(), given};
  }

 private:
  int size_;
};

}  // namespace

class Rehearsal::Engine {
 public:
  explicit Engine(int ranks) : peers_(ranks) { restart(); }

  void restart() {
    session_.emplace(kBudget);
    if (peers_.size() > 0) run().state<dtensor::Membership>() = {&peers_, 0};
  }
  language::Run& run() { return session_->run(); }

  /// A statement is compiled once, however often the program is replayed.
  void execute(const std::string& statements) {
    std::shared_ptr<const language::Code>& code = compiled_[statements];
    if (code == nullptr) code = reference::compile(statements);
    session_->execute(code);
  }

  /// Absent if there is nothing in that place.
  Value find(std::string_view place) {
    std::size_t dot = place.find('.');
    Value value = session_->variable(place.substr(0, dot));
    try {
      while (value.is_present() && dot != std::string_view::npos) {
        place.remove_prefix(dot + 1);
        dot = place.find('.');
        value = language::find_attribute(run(), value, place.substr(0, dot));
      }
    } catch (const language::Interruption&) {
      return {};
    }
    return value;
  }

 private:
  EchoingPeers peers_;
  std::optional<reference::Session> session_;
  std::unordered_map<std::string, std::shared_ptr<const language::Code>> compiled_;
};

std::int64_t Operand::numel() const { return reference::numel_of(sizes); }

Rehearsal::Rehearsal(int ranks) : engine_(std::make_unique<Engine>(ranks)) {}
Rehearsal::~Rehearsal() = default;

bool Rehearsal::run(const std::string& statements) {
  try {
    engine_->execute(statements);
    return true;
  } catch (const language::Interruption&) {
    return false;
  }
}

void Rehearsal::restart() { engine_->restart(); }

bool Rehearsal::exists(std::string_view place) { return engine_->find(place).is_present(); }

std::optional<Operand> Rehearsal::tensor(std::string_view place) {
  const Value value = engine_->find(place);
  const reference::Tensor tensor = reference::tensor_of(value);
  if (!tensor) return std::nullopt;
  try {
    return Operand{.name = std::string(place),
                   .sizes = tensor.sizes(),
                   .is_float = reference::is_floating(tensor.dtype()),
                   .is_bool = tensor.dtype() == reference::DType::kBool,
                   .is_contiguous = tensor.layout().is_contiguous(),
                   .is_expanded = tensor.layout().is_expanded(),
                   .is_view = static_cast<bool>(tensor->view.base),
                   .requires_grad = tensor.requires_grad(),
                   .is_leaf = reference::is_leaf(tensor),
                   .is_parameter = reference::is_parameter(engine_->run(), value),
                   .is_wrapper = tensor->python_dispatch,
                   .is_distributed = dtensor::is_dtensor(tensor)};
  } catch (const std::exception&) {
    return std::nullopt;  // a view whose history a later write has made unreadable
  }
}

bool Rehearsal::is_tame(std::string_view place, bool exact) {
  const reference::Tensor tensor = reference::tensor_of(engine_->find(place));
  if (!tensor) return true;
  if (tensor->python_dispatch) {
    const char* inner = dtensor::is_dtensor(tensor) ? "._local_tensor" : ".payload";
    return is_tame(std::string(place) + inner, exact);
  }
  if (!tensor->storage->has_data) return false;
  const reference::Elements elements = tensor.read();
  return std::all_of(elements.begin(), elements.end(), [&](const reference::Scalar& element) {
    const double steps = element.real() / kFinestStep;
    return std::abs(element.real()) <= kLargest && (!exact || steps == std::floor(steps));
  });
}

}  // namespace lockstep::fuzz
