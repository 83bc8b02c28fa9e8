# Headers that nearly every file reads, parsed once. This takes a third off an unoptimised build.
# clang-tidy cannot read them, so the preset that it uses has none.

set(lockstep_common_headers <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory>
  <mutex> <numeric> <optional> <set> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h>)

# lockstep_precompile(TARGET source|test)
function(lockstep_precompile target kind)
  if(NOT LOCKSTEP_PRECOMPILE)
    return()
  endif()
  set(holder lockstep_${kind}_headers)
  if(NOT TARGET ${holder})
    file(CONFIGURE OUTPUT ${Lockstep_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${holder} STATIC ${Lockstep_BINARY_DIR}/empty.cpp)
    lockstep_common_settings(${holder})
    target_link_libraries(${holder} PRIVATE fmt::fmt)
    target_precompile_headers(${holder} PRIVATE ${lockstep_common_headers})
    if(kind STREQUAL test)
      target_link_libraries(${holder} PRIVATE GTest::gmock)
      target_precompile_headers(${holder} PRIVATE <gmock/gmock.h>)
    endif()
  endif()
  target_precompile_headers(${target} REUSE_FROM ${holder})
endfunction()
