find_package(ZLIB REQUIRED)

add_library(fuzz_targets STATIC cli_targets.cpp fuzzer.cpp promises.cpp reader_targets.cpp sandbox.cpp)
target_include_directories(fuzz_targets PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fuzz_targets PUBLIC raytrace::raytrace raytrace_cli ZLIB::ZLIB)

add_executable(fuzz_tests replay_test.cpp)
target_link_libraries(fuzz_tests PRIVATE test_support fuzz_targets)
add_test(NAME fuzz_seeds COMMAND fuzz_tests)
set_tests_properties(fuzz_seeds PROPERTIES TIMEOUT 300)

# scripts/fuzz.sh sets these flags.
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  target_compile_options(fuzz_targets PRIVATE -O1 -fno-sanitize-coverage=trace-cmp)
  add_executable(fuzzer fuzzer.cpp)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
