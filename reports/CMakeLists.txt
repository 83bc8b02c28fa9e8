lockstep_library(reports
  SOURCES comparison.cpp draft.cpp escape.cpp json.cpp junit.cpp matrix.cpp template.cpp wording.cpp
    html/absorbed.cpp html/campaign_report.cpp html/cause_view.cpp html/comparison_report.cpp html/heat_map.cpp
    html/highlight.cpp html/object_drawing.cpp html/result_page.cpp html/run_report.cpp
    html/scoreboard_report.cpp html/site.cpp html/step_chart.cpp scoreboard.cpp
  PUBLIC lockstep_core
  PRIVATE kainjow::mustache)

file(GLOB templates CONFIGURE_DEPENDS templates/*)
lockstep_embed(lockstep_reports lockstep::reports::template_files ${templates})

lockstep_tests(reports_tests
  SOURCES tests/comparison_test.cpp tests/html_test.cpp tests/json_test.cpp tests/samples.cpp
    tests/text_formats_test.cpp
  LINK lockstep_reports)

lockstep_benchmark(reports_benchmark
  SOURCES benchmarks/large_report.cpp tests/samples.cpp
  LINK lockstep_reports)

if(LOCKSTEP_TESTS)
  add_executable(write_sample_reports tests/write_sample_reports.cpp tests/samples.cpp)
  lockstep_common_settings(write_sample_reports)
  target_link_libraries(write_sample_reports PRIVATE lockstep_reports)
  add_test(NAME reports_browser WORKING_DIRECTORY ${Lockstep_SOURCE_DIR}
    COMMAND pytest -q -p no:cacheprovider reports/tests)
  set_tests_properties(reports_browser PROPERTIES LABELS browser
    ENVIRONMENT WRITE_SAMPLE_REPORTS=$<TARGET_FILE:write_sample_reports>)
endif()
