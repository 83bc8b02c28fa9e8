# With LOCKSTEP_STATIC, programs need nothing but the C library, and can be carried to a machine
# that installs nothing. CUDA's libraries are loaded at run time either way.

if(LOCKSTEP_MIMALLOC)
  message(FATAL_ERROR "LOCKSTEP_STATIC needs LOCKSTEP_MIMALLOC off: Debian's mimalloc is shared")
endif()
add_link_options(-static-libstdc++ -static-libgcc)
find_library(SQLite3_LIBRARY libsqlite3.a REQUIRED)
find_library(LOCKSTEP_YAML_ARCHIVE libyaml-cpp.a REQUIRED)

# Debian has no archive of {fmt} either, so one is made from its headers.
set(fmt_source ${Lockstep_BINARY_DIR}/fmt.cpp)
file(CONFIGURE OUTPUT ${fmt_source} CONTENT [[
#include <fmt/format-inl.h>
namespace fmt::detail {
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
}
]])
add_library(lockstep_fmt STATIC ${fmt_source})
target_compile_features(lockstep_fmt PRIVATE cxx_std_20)
set_target_properties(lockstep_fmt PROPERTIES POSITION_INDEPENDENT_CODE ON)

function(link_archive target archive)
  get_target_property(configurations ${target} IMPORTED_CONFIGURATIONS)
  foreach(configuration IN LISTS configurations)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_${configuration} ${archive})
  endforeach()
endfunction()
link_archive(yaml-cpp ${LOCKSTEP_YAML_ARCHIVE})
link_archive(fmt::fmt ${Lockstep_BINARY_DIR}/liblockstep_fmt.a)
add_dependencies(fmt::fmt lockstep_fmt)
