#include "core/writing.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <random>
#include <sstream>

#include "core/files.h"
#include "core/text.h"

namespace lockstep::core {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

constexpr int kMostLinks = 40;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

[[noreturn]] void fail(const std::string& file, int error) {
  throw InputError({file}, "cannot write it: " + std::generic_category().message(error));
}

bool is_descriptor(const fs::path& path) {
  std::error_code ignored;
  return fs::equivalent(path.parent_path(), "/proc/self/fd", ignored);
}

/// Where the links lead, short of the file behind a descriptor.
fs::path destination_of(const std::string& file) {
  std::error_code ignored;
  fs::path path = fs::absolute(file);
  for (int links = 0; !is_descriptor(path) && fs::is_symlink(path, ignored); ++links) {
    if (links == kMostLinks) fail(file, ELOOP);
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// Writes and closes. Returns errno, or 0.
int write_to(std::FILE* out, std::string_view text) {
  if (out == nullptr) return errno;
  const int error = std::fwrite(text.data(), 1, text.size(), out) == text.size() ? 0 : errno;
  return std::fclose(out) == 0 ? error : errno;
}

int add_to_stream(const fs::path& path, std::string_view text) {
  std::fflush(nullptr);
  if (!is_descriptor(path)) return write_to(std::fopen(path.c_str(), "ae"), text);
  if (!fs::is_symlink(path)) return EBADF;
  // Opening it again would lose the descriptor's position. This "w" truncates nothing.
  return write_to(fdopen(dup(std::stoi(path.filename())), "w"), text);
}

int replace(const fs::path& path, std::string_view text) {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  thread_local std::random_device random;
  const fs::path draft = path.parent_path() / fmt::format(".lockstep-{:x}.tmp", random());
  std::FILE* out = std::fopen(draft.c_str(), "wxe");
  if (out == nullptr) return errno;
  if (struct stat old = {}; stat(path.c_str(), &old) == 0) fchmod(fileno(out), old.st_mode & 0777);
  int error = write_to(out, text);
  if (error == 0 && std::rename(draft.c_str(), path.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

/// The lock is on the file itself, opened for writing, which is what NFS needs.
File lock(const std::string& file) {
  std::error_code ignored;
  fs::create_directories(destination_of(file).parent_path(), ignored);
  while (true) {
    File held(std::fopen(file.c_str(), "ae"), std::fclose);
    if (!held) fail(file, errno);
    if (flock(fileno(held.get()), LOCK_EX) != 0) {
      if (errno == EINTR) continue;
      fail(file, errno);
    }
    // The process before us may have put a new file in its place.
    struct stat ours = {};
    struct stat named = {};
    if (fstat(fileno(held.get()), &ours) != 0) fail(file, errno);
    if (stat(file.c_str(), &named) == 0 && named.st_ino == ours.st_ino) return held;
  }
}

/// `text` with the byte-order mark of `saved`, and each line ending as it does there, or else as
/// the first line does.
std::string saved_like(std::string_view saved, std::string_view text) {
  std::string bytes(saved.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  saved.remove_prefix(bytes.size());
  std::multimap<std::string_view, std::string_view> endings;
  std::string_view usual = "\n";
  for (std::size_t end = 0; (end = saved.find_first_of("\r\n")) != std::string_view::npos;) {
    const std::string_view ending = saved.substr(end, saved.substr(end, 2) == "\r\n" ? 2 : 1);
    if (endings.empty()) usual = ending;
    endings.emplace(saved.substr(0, end), ending);
    saved.remove_prefix(end + ending.size());
  }
  for (const std::string_view line : split_lines(text)) {
    const auto old = endings.lower_bound(line);
    const bool is_old = old != endings.end() && old->first == line;
    bytes.append(line).append(is_old ? endings.extract(old).mapped() : usual);
  }
  return bytes;
}

}  // namespace

bool is_stream(const std::string& file) {
  std::error_code ignored;
  return is_descriptor(destination_of(file)) || fs::is_other(file, ignored);
}

void check_writable(const std::string& file) {
  const fs::path path = destination_of(file);
  if (is_descriptor(path)) {
    if (!fs::is_symlink(path)) fail(file, EBADF);
    return;
  }
  std::error_code ignored;
  if (fs::is_directory(path, ignored) || !path.has_filename()) fail(file, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail(file, errno);
  if (is_stream(file)) return;
  fs::path folder = path.parent_path();
  while (!fs::exists(folder, ignored)) folder = folder.parent_path();
  if (access(folder.c_str(), W_OK) != 0) fail(file, errno);
}

void write_file(const std::string& file, std::string_view text) {
  const fs::path path = destination_of(file);
  const int error = is_stream(file) ? add_to_stream(path, text) : replace(path, text);
  if (error != 0) fail(file, error);
}

void edit_text_file(const std::string& file, std::size_t most_bytes,
                    const std::function<std::string(const std::string&)>& edit) {
  if (is_stream(file)) return write_file(file, edit(""));
  const File held = lock(file);
  const std::string before = read_text(file, most_bytes);
  const std::string after = edit(before);
  if (after == before) return;
  std::ostringstream saved;
  saved << std::ifstream(file, std::ios::binary).rdbuf();
  write_file(file, saved_like(saved.view(), after));
}

}  // namespace lockstep::core
