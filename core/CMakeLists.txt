lockstep_library(core
  SOURCES
    case.cpp case_file.cpp case_writer.cpp files.cpp judge.cpp needs.cpp outputs.cpp result.cpp
    text.cpp version_range.cpp writing.cpp yaml_file.cpp
    compare/comparator.cpp compare/edges.cpp compare/elements.cpp compare/endings.cpp
    compare/leaves.cpp compare/values.cpp compare/walk.cpp
  PRIVATE yaml-cpp)

lockstep_tests(core_tests
  SOURCES
    tests/case_file_test.cpp tests/comparator_test.cpp tests/judge_test.cpp
  LINK lockstep_core)
