# Tells CPack how to make the Debian packages raytrace and libraytrace-dev.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_PACKAGE_CONTACT "The raytrace authors" CACHE STRING "The packages' maintainer, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fast command-line renderer")

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME raytrace)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "\
It draws shapes, meshes, molecules and particle clouds, as a quick preview or
by path tracing, from scenes that you type or that a script writes.")

file(STRINGS scripts/packages.txt development_packages REGEX "-dev$")
list(JOIN development_packages ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS)
string(APPEND CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS ", raytrace (= ${PROJECT_VERSION})") # for the modules
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libraytrace-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "\
The static library, headers and CMake package, for programs that load or build
a scene, render it and encode the image.")

# For debian-staging.cmake.
set(CPACK_RAYTRACE_SOURCE "${PROJECT_SOURCE_DIR}")
set(CPACK_RAYTRACE_LIBRARIES ${development_packages} fonts-dejavu-core)
if(TARGET oidn_module)
  set(CPACK_RAYTRACE_HAS_DENOISER TRUE)
endif()
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian-staging.cmake")

set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
