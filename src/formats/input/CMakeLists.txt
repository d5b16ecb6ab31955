set(ZLIB_USE_STATIC_LIBS ON) # each shared library costs start-up time
find_package(ZLIB REQUIRED)

raytrace_part(input)
target_link_libraries(raytrace_input PUBLIC raytrace_base PRIVATE ZLIB::ZLIB)
