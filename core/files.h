#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/case.h"

namespace lockstep::core {

/// A user's file or argument that cannot be used. `what()` reads "file:line: message".
class InputError : public std::runtime_error {
 public:
  InputError(Location where, std::string message);

  [[nodiscard]] const Location& where() const { return where_; }
  [[nodiscard]] const std::string& message() const { return message_; }

 private:
  Location where_;
  std::string message_;
};

/// "file:line", leaving out what is not known.
std::string to_string(const Location& where);

/// With its dot, in lower case.
std::string extension_of(const std::string& file);

/// A UTF-8 file without its byte-order mark and with plain newlines. Throws InputError.
std::string read_text(const std::string& file, std::size_t most_bytes);

/// Replaces a file whole or not at all, making its folder if need be, or adds to a stream. It asks
/// no questions: what a user names is written through core::Output. Throws InputError.
void write_file(const std::string& file, std::string_view text);

}  // namespace lockstep::core
