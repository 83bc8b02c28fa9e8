#pragma once

#include <cstdint>
#include <utility>

#include "language/objects/types.h"
#include "language/vm/code.h"

namespace lockstep::language {

/// A function written in Python. Its globals are those of the Run.
class Function final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kFunction;
  /// `defaults` follows Signature::defaulted, and `closure`, which holds cells, Code::captures.
  Function(const Code& code, Values defaults, Values closure)
      : Object(types().function, kLayout),
        code_(&code),
        defaults_(std::move(defaults)),
        closure_(std::move(closure)) {}

  [[nodiscard]] const Code& code() const { return *code_; }
  [[nodiscard]] const Values& defaults() const { return defaults_; }
  [[nodiscard]] const Values& closure() const { return closure_; }

 private:
  const Code* code_;
  Values defaults_;
  Values closure_;
};

/// The whole state of a running function. A copy of it can be run in its place.
struct Frame {
  const Code* code = nullptr;
  std::int32_t position = 0;  ///< of the next instruction
  Values locals;
  Values stack;
  std::int64_t executed = 0;  ///< instructions begun in this frame
  bool yielded = false;       ///< whether it last stopped at a `yield`
};

/// Its frame is outside the heap: see Heap::leave_for.
class Generator final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kGenerator;
  explicit Generator(Frame start) : Object(types().generator, kLayout), frame(std::move(start)) {}

  Frame frame;
  bool running = false;
  bool finished = false;
};

}  // namespace lockstep::language
