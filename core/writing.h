#pragma once

// How bytes reach a file. All of these throw InputError.

#include <cstddef>
#include <functional>
#include <string>

namespace lockstep::core {

/// A device, a pipe, or an open descriptor such as /dev/stdout: writing adds to it.
bool is_stream(const std::string& file);

/// Throws now if `write_file` is bound to fail later.
void check_writable(const std::string& file);

/// Replaces a text file, which is empty if missing, by what `edit` makes of it. Processes that do
/// this take turns. The file keeps its line endings and its byte-order mark.
void edit_text_file(const std::string& file, std::size_t most_bytes,
                    const std::function<std::string(const std::string&)>& edit);

}  // namespace lockstep::core
