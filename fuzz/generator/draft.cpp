#include "fuzz/generator/draft.h"

#include <algorithm>

#include "core/text.h"

namespace lockstep::fuzz {

std::string Draft::source() const {
  std::vector<std::string> sorted = imports;
  std::sort(sorted.begin(), sorted.end(), [](const std::string& a, const std::string& b) {
    return a[0] != b[0] ? a[0] == 'i' : a < b;  // `import` before `from`
  });
  std::string text;
  for (const std::string& line : sorted) text += line;
  for (const std::string& definition : definitions) text.append("\n").append(definition);
  text += '\n';
  for (const std::string& statement : statements) text += statement;
  return text;
}

std::string indented(const std::string& lines, int levels) {
  std::string text;
  for (const std::string_view line : core::split_lines(lines)) {
    text.append(4 * static_cast<std::size_t>(levels), ' ').append(line).push_back('\n');
  }
  return text;
}

}  // namespace lockstep::fuzz
