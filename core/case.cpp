#include "core/case.h"

#include <algorithm>

namespace lockstep::core {

bool Case::is_script() const { return prelude.empty() && program.start.file.ends_with(".py"); }

std::string Case::source() const {
  std::string text;
  for (const Fragment& fragment : prelude) text += fragment.text;
  return text + program.text;
}

Location Case::locate(int source_line) const {
  int offset = std::max(source_line, 1) - 1;
  for (const Fragment& fragment : prelude) {
    const auto lines =
        static_cast<int>(std::count(fragment.text.begin(), fragment.text.end(), '\n'));
    if (offset < lines) return {fragment.start.file, fragment.start.line + offset};
    offset -= lines;
  }
  return {program.start.file, std::max(program.start.line, 1) + offset};
}

}  // namespace lockstep::core
