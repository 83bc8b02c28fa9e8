#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <stdexcept>
#include <string>

namespace lockstep::reference {

/// The first five are the Python exceptions that PyTorch raises. A program cannot catch the rest.
enum class ErrorKind : std::uint8_t {
  kRuntime,
  kIndex,
  kType,
  kValue,
  kNotImplemented,
  kUnsupported,  ///< PyTorch has an answer, or leaves it undefined, and we do not guess.
  kBudget,
  kNotTraceable,  ///< Needs what a tracer does not have, such as the data of a tensor.
};

class TensorError : public std::runtime_error {
 public:
  TensorError(ErrorKind kind, const std::string& message)
      : std::runtime_error(message), kind_(kind) {}
  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

[[noreturn]] void throw_error(ErrorKind kind, fmt::string_view format, fmt::format_args args);

template <typename... T>
[[noreturn]] void fail(ErrorKind kind, fmt::string_view format, const T&... args) {
  throw_error(kind, format, fmt::make_format_args(args...));
}

/// Raises RuntimeError unless `holds`.
template <typename... T>
void require(bool holds, fmt::string_view format, const T&... args) {
  if (!holds) fail(ErrorKind::kRuntime, format, args...);
}

template <typename... T>
[[noreturn]] void refuse(fmt::string_view format, const T&... args) {
  fail(ErrorKind::kUnsupported, format, args...);
}

}  // namespace lockstep::reference
