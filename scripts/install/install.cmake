# Installs the docs, and the library as a CMake package. The program and its man page have rules in src/.
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs scenes TYPE DOC)

get_target_property(parts raytrace_library INTERFACE_LINK_LIBRARIES)
set(links)
foreach(part IN LISTS parts)
  get_target_property(part_links ${part} INTERFACE_LINK_LIBRARIES)
  list(APPEND links ${part_links})
endforeach()
list(FILTER links EXCLUDE REGEX "^::@") # CMake's own marks
# Static parts leave their links to the user's program. Each target PACKAGE::name needs its package found.
string(REGEX MATCHALL "[A-Za-z0-9_]+::" dependencies "${links}")
string(REPLACE "::" "" dependencies "${dependencies}")
list(REMOVE_DUPLICATES dependencies)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/raytrace")
set_target_properties(raytrace_library PROPERTIES EXPORT_NAME raytrace)
install(TARGETS raytrace_library ${parts} EXPORT raytrace-targets
  ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}/raytrace" COMPONENT library
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT raytrace-targets NAMESPACE raytrace:: DESTINATION "${package_folder}" COMPONENT library)

include(CMakePackageConfigHelpers)
configure_file("${CMAKE_CURRENT_LIST_DIR}/raytrace-config.cmake.in" raytrace-config.cmake @ONLY)
write_basic_package_version_file(raytrace-config-version.cmake COMPATIBILITY SameMinorVersion)
file(GLOB find_modules CONFIGURE_DEPENDS scripts/cmake/Find*.cmake)
install(FILES "${PROJECT_BINARY_DIR}/raytrace-config.cmake" "${PROJECT_BINARY_DIR}/raytrace-config-version.cmake"
  ${find_modules} DESTINATION "${package_folder}" COMPONENT library)

install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
