# As find_package(Lockstep) sets it, for a project that builds Lockstep as part of itself.
set(Lockstep_CASES_DIR ${CMAKE_CURRENT_SOURCE_DIR} CACHE INTERNAL "The conformance suite")

lockstep_tests(suite_tests SOURCES tests/suite_test.cpp LINK lockstep_harness)
if(LOCKSTEP_TESTS)
  # `newest` needs a later PyTorch than these tests have, so ci/compilers runs it.
  file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
  list(FILTER folders EXCLUDE REGEX "^newest$|[.]")
  # Some cases ask whether the compiler leaves code to eager in the right way.
  lockstep_add_cases(cases CASES ${folders} TARGETS torch:aot_eager LABELS torch MAY_FALL_BACK BATCH)
endif()
