find_package(ZLIB REQUIRED)
raytrace_tests(particles raytrace_particles ZLIB::ZLIB)
