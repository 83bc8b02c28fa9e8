#pragma once

// Keeps a user's text as text in each output format.

#include <string>
#include <string_view>

namespace lockstep::reports {

/// Valid UTF-8 in which control characters but tab and newline, characters that reorder text, and
/// stray bytes are spelled out, as in "\x1b".
std::string visible(std::string_view text);

/// The same on one line.
std::string visible_line(std::string_view text);

/// For the content or a quoted attribute of HTML and XML.
std::string markup_escaped(std::string_view text);

/// One line of Markdown that shows as `text`, also in a table.
std::string markdown_escaped(std::string_view text);

/// A fenced Markdown block that nothing in `text` can close.
std::string markdown_block(std::string_view text, std::string_view language);

/// Whether `link` is an http(s) address, the only kind that a report makes a link of.
bool is_web_link(std::string_view link);

/// A safe file name that resembles `name`, and differs when `name` or `qualifier` does.
std::string file_stem(std::string_view name, std::string_view qualifier);

}  // namespace lockstep::reports
