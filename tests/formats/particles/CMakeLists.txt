find_package(ZLIB REQUIRED)
raytrace_tests(particles raytrace_particles ZLIB::ZLIB)
target_include_directories(particles_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
