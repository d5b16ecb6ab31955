find_package(Catch2 REQUIRED)

add_library(test_support STATIC support/catch_main.cpp)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC Catch2::Catch2)
target_compile_definitions(test_support PUBLIC RAYTRACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the library, and Catch2's macros are slow to optimise.
add_compile_options(-O0)
target_compile_options(test_support PRIVATE -O0)

set(CMAKE_BUILD_RPATH "${built_modules}")

set(seconds_for_a_hang 600)
if(CMAKE_CROSSCOMPILING)
  set(seconds_for_a_hang 3000) # an emulator runs the tests
endif()
if(NOT RAYTRACE_SLOW_TESTS)
  set(wanted_cases "~[slow]~[.]")
endif()

# raytrace_tests(NAME LIBRARY...) builds the current folder's tests as NAME_tests.
function(raytrace_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests ${wanted_cases})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${seconds_for_a_hang})
endfunction()

add_test(NAME layers
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P "${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake")

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(REMOVE_ITEM suites CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
