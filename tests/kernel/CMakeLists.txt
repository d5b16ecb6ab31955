# The one-lane kernel, whose functions can be called with plain numbers.
raytrace_tests(kernel raytrace_lanes_scalar raytrace_compile raytrace_text)

# Code for one instruction set must not stand in for another's, or for the program's own.
add_test(NAME kernel_symbols
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:raytrace_kernel>
          -P "${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake")
