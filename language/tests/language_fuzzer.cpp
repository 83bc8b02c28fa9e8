// libFuzzer's input is a program. Whatever it is, it must parse or be refused, print back to the
// same tree, and run to an end within its budgets. Build it with
// `cmake --preset libfuzzer -DLOCKSTEP_COVERED=language`; pieces of tests/programs/ make a corpus.

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "language/runtime/protocols.h"
#include "language/syntax/parser.h"
#include "language/syntax/printer.h"
#include "language/vm/compiler.h"
#include "language/vm/interpreter.h"

namespace lockstep::language {
namespace {

constexpr Budget kBudget = {.steps = 20'000, .depth = 100, .bytes = 4 << 20};

void check_round_trip(const Node& tree) {
  const std::string printed = print(tree);
  try {
    if (parse(printed) == tree) {
      return;
    }
  } catch (const Unsupported& refusal) {
    // The printer adds parentheses, which can take a tree at the limit past it.
    if (std::string_view(refusal.what()).find("nested more than") != std::string_view::npos) {
      return;
    }
  }
  std::fprintf(stderr, "this does not parse back to the tree it came from:\n%s", printed.c_str());
  std::abort();
}

void try_program(std::string_view source) {
  static const Library library;
  const Node tree = parse(source);
  std::vector<std::shared_ptr<const Code>> statements;
  for (const Node& statement : tree.children) {
    statements.push_back(compile(statement));
  }
  check_round_trip(tree);
  Run run(library, kBudget);
  for (const auto& statement : statements) {
    try {
      execute(run, statement);
    } catch (const Interruption&) {
      continue;  // Later statements then meet whatever state it left.
    }
  }
}

}  // namespace
}  // namespace lockstep::language

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    lockstep::language::try_program({reinterpret_cast<const char*>(data), size});
  } catch (const lockstep::language::Unsupported&) {
    return 0;
  }
  return 0;
}
