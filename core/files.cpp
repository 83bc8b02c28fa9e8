#include "core/files.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "core/text.h"

namespace lockstep::core {
namespace fs = std::filesystem;
namespace {

/// How many bytes at the start of `text` are UTF-8.
std::size_t utf8_length(std::string& text) {
  iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
  std::wstring decoded(text.size(), L'\0');
  char* in = text.data();
  char* out = reinterpret_cast<char*>(decoded.data());
  std::size_t in_left = text.size();
  std::size_t out_left = decoded.size() * sizeof(wchar_t);
  iconv(decoder, &in, &in_left, &out, &out_left);
  iconv_close(decoder);
  return text.size() - in_left;
}

}  // namespace

InputError::InputError(Location where, std::string message)
    : std::runtime_error(where.file.empty() ? message : to_string(where) + ": " + message),
      where_(std::move(where)),
      message_(std::move(message)) {}

std::string to_string(const Location& where) {
  return where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file;
}

std::string extension_of(const std::string& file) { return lower_case(fs::path(file).extension()); }

std::string read_text(const std::string& file, std::size_t most_bytes) {
  std::error_code error;
  const std::size_t size = fs::file_size(file, error);
  if (error) throw InputError({file}, "cannot read it: " + error.message());
  if (size > most_bytes) {
    throw InputError({file}, fmt::format("too large: {} bytes, and the limit is {} MiB", size,
                                         most_bytes >> 20));
  }
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw InputError({file}, "cannot read it: " + std::generic_category().message(errno));
  }
  if (const std::size_t valid = std::min(utf8_length(text), text.find('\0')); valid < size) {
    const auto line = std::count(text.data(), text.data() + valid, '\n') + 1;
    throw InputError({file, static_cast<int>(line)}, "this is not UTF-8 text; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

}  // namespace lockstep::core
