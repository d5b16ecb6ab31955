# These tests drive the real program. They need numpy and Pillow, which the first python3 on the path may lack.
foreach(candidate IN ITEMS python3 /usr/bin/python3)
  set(python ${candidate})
  execute_process(COMMAND ${python} -c "import numpy, PIL" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(status EQUAL 0)
    break()
  endif()
endforeach()

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  string(REPLACE "test_" "cli_" test_name ${name})
  add_test(NAME ${test_name} COMMAND "${python}" -B -m unittest ${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${test_name} PROPERTIES ENVIRONMENT "RAYTRACE=$<TARGET_FILE:raytrace>")
endforeach()
