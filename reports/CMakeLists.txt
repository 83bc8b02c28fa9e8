find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)

lockstep_library(reports
  SOURCES draft.cpp escape.cpp html.cpp json.cpp junit.cpp template.cpp wording.cpp
  PUBLIC lockstep_core
  PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(lockstep_reports SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
lockstep_embed(lockstep_reports lockstep::reports::template_files
  templates/junit.xml templates/run.html)

lockstep_tests(reports_tests
  SOURCES tests/json_test.cpp tests/samples.cpp tests/text_formats_test.cpp
  LINK lockstep_reports)
