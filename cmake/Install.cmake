# What `cmake --install`, the wheel and the Debian package hold: the program, the suite, the manual,
# and the files behind find_package(Lockstep).

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lockstep)
set(data_dir ${CMAKE_INSTALL_DATADIR}/lockstep)

install(TARGETS lockstep EXPORT LockstepTargets)
install(EXPORT LockstepTargets NAMESPACE Lockstep:: DESTINATION ${package_dir})
# Side by side, as in the source, so that the manual's links to cases work.
install(DIRECTORY cases docs DESTINATION ${data_dir}
  PATTERN tests EXCLUDE PATTERN CMakeLists.txt EXCLUDE)

configure_package_config_file(cmake/LockstepConfig.cmake.in package/LockstepConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS data_dir NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/LockstepConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/LockstepCases.cmake cmake/LockstepListCases.cmake
  ${PROJECT_BINARY_DIR}/package/LockstepConfig.cmake
  ${PROJECT_BINARY_DIR}/package/LockstepConfigVersion.cmake
  DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lockstep project")
set(CPACK_PACKAGE_DESCRIPTION "Runs a program eagerly and compiled, and reports any difference in
values, types, identity, aliasing, autograd state or side effects.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)

if(LOCKSTEP_TESTS)
  add_test(NAME installed_package COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR}
    -P ${PROJECT_SOURCE_DIR}/cmake/tests/InstalledPackage.cmake)
  set_tests_properties(installed_package PROPERTIES LABELS torch)
endif()
