lockstep_library(core
  SOURCES
    case.cpp case_file.cpp case_writer.cpp divergence.cpp examination.cpp files.cpp judge.cpp
    needs.cpp outputs.cpp path.cpp presentation.cpp result.cpp text.cpp twins.cpp version_range.cpp
    writing.cpp yaml_file.cpp
    compare/comparator.cpp compare/edges.cpp compare/elements.cpp compare/endings.cpp
    compare/findings.cpp compare/leaves.cpp compare/rounding.cpp compare/values.cpp compare/walk.cpp
    wording/checks.cpp wording/sentences.cpp
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE yaml-cpp)

lockstep_tests(core_tests
  SOURCES
    tests/case_file_test.cpp tests/comparator_test.cpp tests/rounding_test.cpp tests/judge_test.cpp
  LINK lockstep_core)
