# The libraries that Lockstep uses: the system's copy of each, or else a pinned release, built here.
# With LOCKSTEP_STATIC, programs need nothing but the C library, and can be carried to a machine
# that installs nothing. CUDA's libraries are loaded at run time either way.

include(CheckLinkerFlag)
include(FetchContent)

find_package(Threads REQUIRED)
find_package(CLI11 2.1 QUIET)
find_package(Eigen3 QUIET NO_MODULE)
find_package(nlohmann_json 3.11 QUIET)
find_path(LOCKSTEP_mustache_INCLUDE_DIR mustache.hpp PATH_SUFFIXES kainjow)
if(LOCKSTEP_mustache_INCLUDE_DIR)
  add_library(kainjow::mustache INTERFACE IMPORTED)
  target_include_directories(kainjow::mustache INTERFACE ${LOCKSTEP_mustache_INCLUDE_DIR})
endif()

# Makes TARGET a static library of the sources that follow.
function(lockstep_build_library target include_dir)
  string(MAKE_C_IDENTIFIER lockstep_${target} name)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} SYSTEM PUBLIC ${include_dir})
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  # yaml-cpp counts on other headers for <cstdint>, which they no longer bring in g++ 15.
  target_compile_options(${name} PRIVATE -w "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include cstdint>")
  target_compile_features(${name} PRIVATE cxx_std_20)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(${target} ALIAS ${name})
endfunction()

# Makes TARGET the system's archive, if it has that and the header.
function(lockstep_find_archive target header archive)
  find_path(LOCKSTEP_${archive}_INCLUDE_DIR ${header})
  find_library(LOCKSTEP_${archive}_ARCHIVE lib${archive}.a)
  if(LOCKSTEP_${archive}_INCLUDE_DIR AND LOCKSTEP_${archive}_ARCHIVE)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${LOCKSTEP_${archive}_INCLUDE_DIR})
    target_link_libraries(${target} INTERFACE ${LOCKSTEP_${archive}_ARCHIVE} ${CMAKE_DL_LIBS})
  endif()
endfunction()

if(LOCKSTEP_STATIC)
  # Fedora's compiler comes without these archives, and the shared libraries then serve.
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" LOCKSTEP_HAS_STATIC_RUNTIME)
  if(LOCKSTEP_HAS_STATIC_RUNTIME)
    add_link_options(-static-libstdc++ -static-libgcc)
  endif()
  lockstep_find_archive(SQLite::SQLite3 sqlite3.h sqlite3)
  lockstep_find_archive(yaml-cpp yaml-cpp/yaml.h yaml-cpp)
  # Debian has no archive of {fmt}, but release 9 can be made from its headers.
  find_path(LOCKSTEP_fmt_INCLUDE_DIR fmt/format-inl.h)
  if(LOCKSTEP_fmt_INCLUDE_DIR)
    file(STRINGS ${LOCKSTEP_fmt_INCLUDE_DIR}/fmt/core.h is_fmt_9 REGEX "define FMT_VERSION 9")
  endif()
  if(is_fmt_9)
    file(CONFIGURE OUTPUT fmt.cpp CONTENT [[
#include <fmt/format-inl.h>
namespace fmt::detail {
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
}
]])
    lockstep_build_library(fmt::fmt ${LOCKSTEP_fmt_INCLUDE_DIR} ${Lockstep_BINARY_DIR}/fmt.cpp)
  endif()
else()
  find_package(fmt QUIET)
  find_package(SQLite3 QUIET)
  find_package(yaml-cpp QUIET)
endif()

# Unless TARGET was found, makes it of the files at URL. -DFETCHCONTENT_SOURCE_DIR_<NAME>=FOLDER
# takes them from there. The library's own CMakeLists.txt is not read, so nothing of it is installed.
function(lockstep_download name target)
  cmake_parse_arguments(arg "" "URL;SHA256;INCLUDE;SOURCES" "" ${ARGN})
  if(TARGET ${target})
    return()
  endif()
  message(STATUS "The system has no ${name} to use; taking ${arg_URL}")
  FetchContent_Declare(${name} URL ${arg_URL} URL_HASH SHA256=${arg_SHA256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR folder)
  if(arg_SOURCES)
    file(GLOB sources ${folder}/${arg_SOURCES})
    lockstep_build_library(${target} ${folder}/${arg_INCLUDE} ${sources})
  else()
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${folder}/${arg_INCLUDE})
  endif()
endfunction()

if(NOT TARGET SQLite::SQLite3)
  enable_language(C)
endif()
lockstep_download(cli11 CLI11::CLI11 INCLUDE include
  URL https://github.com/CLIUtils/CLI11/archive/v2.1.2.tar.gz
  SHA256 26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
lockstep_download(eigen Eigen3::Eigen INCLUDE .
  URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.bz2
  SHA256 b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626)
lockstep_download(fmt fmt::fmt INCLUDE include SOURCES src/format.cc
  URL https://github.com/fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz
  SHA256 5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2)
lockstep_download(json nlohmann_json::nlohmann_json INCLUDE include
  URL https://github.com/nlohmann/json/archive/refs/tags/v3.11.2.tar.gz
  SHA256 d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
lockstep_download(mustache kainjow::mustache INCLUDE .
  URL https://github.com/kainjow/Mustache/archive/refs/tags/v4.1.tar.gz
  SHA256 acd66359feb4318b421f9574cfc5a511133a77d916d0b13c7caa3783c0bfe167)
lockstep_download(sqlite SQLite::SQLite3 INCLUDE . SOURCES sqlite3.c
  URL https://sqlite.org/2022/sqlite-amalgamation-3400100.zip
  SHA256 49112cc7328392aa4e3e5dae0b2f6736d0153430143d21f69327788ff4efe734)
lockstep_download(yaml yaml-cpp INCLUDE include SOURCES src/*.cpp
  URL https://github.com/jbeder/yaml-cpp/archive/yaml-cpp-0.7.0.tar.gz
  SHA256 43e6a9fcb146ad871515f0d0873947e5d497a1c9c60c58cb102a97b47208b7c3)

set(allocator "")
if(LOCKSTEP_MIMALLOC)
  if(LOCKSTEP_STATIC)
    message(FATAL_ERROR "LOCKSTEP_STATIC needs LOCKSTEP_MIMALLOC off: Debian's mimalloc is shared")
  endif()
  find_package(mimalloc REQUIRED)
  set(allocator lockstep_allocator)
endif()
