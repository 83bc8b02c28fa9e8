#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

#include "language/objects/value.h"

namespace lockstep::language {

class Class;

/// The built-in exception classes.
enum class Error : std::uint8_t {
  kBaseException,
  kException,
  kArithmeticError,
  kAssertionError,
  kAttributeError,
  kGeneratorExit,
  kImportError,
  kLookupError,
  kIndexError,
  kKeyError,
  kNameError,
  kRuntimeError,
  kNotImplementedError,
  kOverflowError,
  kStopIteration,
  kTypeError,
  kUnboundLocalError,
  kValueError,
  kZeroDivisionError,
  kFrozenInstanceError,
};

constexpr std::size_t kErrorCount = static_cast<std::size_t>(Error::kFrozenInstanceError) + 1;

Class& error_class(Error error);

/// What stops a program early, and the line where it did (0 until the VM fills it in).
class Interruption : public std::exception {
 public:
  explicit Interruption(std::string message, int line = 0)
      : message_(std::move(message)), line_(line) {}

  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }
  [[nodiscard]] int line() const { return line_; }
  /// The first, innermost, line given is kept.
  void locate(int line) { line_ = line_ == 0 ? line : line_; }

 private:
  std::string message_;
  int line_;
};

/// A Python exception in flight. The program can catch it.
class Raised : public Interruption {
 public:
  Raised(Class& type, std::string message, Value instance = {})
      : Interruption(std::move(message)), type_(&type), instance_(instance) {}

  [[nodiscard]] Class& type() const { return *type_; }
  [[nodiscard]] bool is(Error error) const;
  /// Absent for an error of the engine's own, whose object is made only if it is caught.
  [[nodiscard]] Value instance() const { return instance_; }

 private:
  Class* type_;
  Value instance_;
};

/// The program is outside the subset, or over a budget. The program cannot catch it.
class Unsupported : public Interruption {
 public:
  using Interruption::Interruption;
};

/// Raises a Python exception. Only its type has to match CPython's: a program that reads the
/// message of an error raised this way is refused.
[[noreturn]] void raise(Error error, std::string message);

/// Refuses the program. `construct` is a noun phrase, such as "Tensor.fft" or "a complex number".
[[noreturn]] void unsupported(std::string construct);

}  // namespace lockstep::language
