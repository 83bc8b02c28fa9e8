if(LOCKSTEP_TESTS)
  add_test(NAME manual COMMAND pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  set_tests_properties(manual PROPERTIES LABELS torch ENVIRONMENT "LOCKSTEP=$<TARGET_FILE:lockstep>")
endif()
