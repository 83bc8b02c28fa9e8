#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "language/runtime/protocols.h"
#include "language/syntax/parser.h"
#include "language/vm/compiler.h"
#include "language/vm/interpreter.h"

namespace lockstep::language {

inline const Library& test_library() {
  static const Library library;
  return library;
}

/// What the program prints, followed by how it stopped if it did not complete.
inline std::string output_of(const std::string& source, Budget budget = {}) {
  Run run(test_library(), budget);
  try {
    execute(run, compile(parse(source)));
  } catch (const Raised& raised) {
    run.output += raised.type().name() + " on line " + std::to_string(raised.line());
  } catch (const Unsupported& refusal) {
    run.output += "refused on line " + std::to_string(refusal.line()) + ": " + refusal.what();
  }
  return run.output;
}

inline std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline std::vector<std::filesystem::path> sample_programs() {
  const std::filesystem::directory_iterator files("language/tests/programs");
  return {begin(files), end(files)};
}

}  // namespace lockstep::language
