#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep::fuzz {

struct Piece;

enum class Kind : std::uint8_t {
  kTensor,
  kNumber,
  kFlag,
  kObject,  ///< takes attributes: an instance, a class or a function
  kModule,
  kList,  ///< of tensors; or a deque
  kDict,  ///< of tensors, by name
  kSet,
  kHandle,    ///< of a hook
  kFunction,  ///< from a tensor to one of the same shape
  kWrapper,   ///< a wrapper subclass
  kSubclass,  ///< any other subclass of Tensor
  kOptimizer,
  kIterator,
  kOther,
};

struct Variable {
  std::string name;  ///< or a chain of attributes
  Kind kind = Kind::kTensor;
  bool is_shared = false;  ///< a global that functions may use
  bool is_local = false;   ///< made by the function that is being written
  int uses = 0;
  std::string recipe = {};  ///< for a class: the pattern that makes an instance of `$t`
};

struct Argument {
  std::string parameter;
  std::string value;  ///< a top-level variable or a literal
  Kind kind = Kind::kTensor;
};

/// The next call of the compiled function.
struct Call {
  std::string callee;
  std::vector<Argument> arguments;
  std::vector<std::string> returned;  ///< what the function calls its results
  std::vector<std::string> results;   ///< where the last call left them
  std::string context;                ///< a `with` header for the next call only
  std::string raises;                 ///< an exception that the caller catches
  bool is_full_graph = false;
};

/// A program in the making: all that a failed piece has to leave as it found it.
struct Draft {
  std::vector<std::string> imports;
  std::vector<std::string> definitions;
  std::vector<std::string> statements;  ///< at top level, after the definitions
  std::vector<Variable> variables;      ///< at top level
  std::vector<const Piece*> pieces;
  Call call;

  [[nodiscard]] std::string source() const;
};

/// Each line moved right by this many levels.
std::string indented(const std::string& lines, int levels = 1);

}  // namespace lockstep::fuzz
