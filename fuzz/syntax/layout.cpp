#include "fuzz/syntax/layout.h"

#include "core/text.h"
#include "language/syntax/printer.h"

namespace lockstep::fuzz {
namespace {

bool needs_gap(const Node& before, const Node& after) {
  if (is_import(before) && is_import(after)) return false;
  return is_definition(before) || is_definition(after);
}

}  // namespace

std::string lay_out(const Node& program) {
  std::string text;
  for (std::size_t i = 0; i < program.children.size(); ++i) {
    if (i > 0 && needs_gap(program[i - 1], program[i])) text += '\n';
    const std::string statement = language::print(program[i]);
    for (const std::string_view line : core::split_lines(statement)) {
      if (!line.empty()) text.append(line).push_back('\n');
    }
  }
  return text;
}

core::Case with_source(core::Case test_case, std::string source) {
  test_case.prelude.clear();
  test_case.program.text = std::move(source);
  return test_case;
}

}  // namespace lockstep::fuzz
