find_package(ZLIB REQUIRED)
raytrace_tests(input raytrace_input ZLIB::ZLIB)
