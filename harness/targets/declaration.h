#pragma once

// What a name of `--target` stands for. Nothing else looks inside one.

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::harness {

/// What is known of a target before it starts. The rest it tells itself, in core::TargetInfo.
struct Declaration {
  enum class Kind {
    kReference,
    kCompiled,
    kEager,    // PyTorch without a compiler
    kBackEnd,  // of torch.compile
    kAdapter,  // a compiler of exported programs (worker/adapters/)
  };

  Kind kind = Kind::kReference;
  /// A back end's registered name, an adapter's `file:Class` among ours, or the user's
  /// `package.module:name`.
  std::string entry;
  bool is_users = false;
  /// In the order in which a program passes them; the last is the target's own. None for a target
  /// that is one stage.
  std::vector<std::string> stages;
  bool is_strict = false;    // Dynamo traces for its export
  bool is_inductor = false;  // it takes `mode` and `options`, and has a bisector
  /// A file of worker/adapters/compilers/ whose `backend()` stands in for the registered one.
  std::string stand_in;

  [[nodiscard]] bool needs_python() const {
    return kind != Kind::kReference && kind != Kind::kCompiled;
  }
};

/// Throws core::InputError if there is no such target.
Declaration declaration_of(const std::string& name);

/// The names of the adapters that come with Lockstep.
std::vector<std::string> own_adapters();

/// Whether this stage is Dynamo's or AOTAutograd's.
bool is_front_end(std::string_view stage);

}  // namespace lockstep::harness
