#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::core {

std::string_view trim(std::string_view text);

/// The lines of `text`, without their newlines.
std::vector<std::string_view> split_lines(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "2, 3, 5".
std::string joined(const std::vector<std::int64_t>& numbers);

/// Each line with four spaces before it and a newline after it.
std::string indented(std::string_view code);

/// At most `most` bytes of UTF-8 text, and "..." if there was more.
std::string shorten(std::string_view text, std::size_t most);

/// Whether `text` could name a Python variable.
bool is_identifier(std::string_view text);

/// "1 case", "2 cases".
std::string counted(std::size_t count, std::string_view noun);

std::string lower_case(std::string text);

/// How many letters must be added, dropped, replaced or swapped with a neighbour.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// The candidate that the fewest edits turn `word` into.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

std::string python_bool(bool value);

/// A Python string literal.
std::string python_quoted(std::string_view text);

/// One word for a POSIX shell.
std::string shell_quoted(std::string_view text);

}  // namespace lockstep::core
