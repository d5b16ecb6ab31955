# A user's program could not link a sanitized library, and a cross build's would not run.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize" OR CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  string(REPLACE "test_" "install_" test_name ${name})
  add_test(NAME ${test_name} COMMAND python3 -B -m unittest ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  # Each run of the install rules rewrites the build folder's manifest.
  set_tests_properties(${test_name} PROPERTIES RESOURCE_LOCK install TIMEOUT 300 ENVIRONMENT
    "BUILD=${PROJECT_BINARY_DIR};CMAKE=${CMAKE_COMMAND};CXX=${CMAKE_CXX_COMPILER}")
endforeach()
