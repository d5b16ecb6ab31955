cmake_minimum_required(VERSION 3.22)
project(raytrace VERSION 0.1.0 DESCRIPTION "A fast command-line renderer" LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/scripts/cmake")

option(BUILD_TESTING "Build the tests" ON)
option(RAYTRACE_SLOW_TESTS "Run the test cases tagged [slow] too" ON)
option(RAYTRACE_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # the installed program finds libraries that are outside the system's folders
set(built_modules "${PROJECT_BINARY_DIR}/modules")
set(installed_modules "${CMAKE_INSTALL_LIBDIR}/raytrace")
add_compile_options(-Wall -Wextra $<$<BOOL:${RAYTRACE_WERROR}>:-Werror> -fno-math-errno)
# The linter and the sanitizers' build take each part as one file, in which one file's names would shadow another's.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_UNITY_BUILD)
  add_compile_options(-Wshadow)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # it misfires on "text" + std::string
endif()

add_subdirectory(src)
include(scripts/install/install.cmake)
include(scripts/install/debian.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
