find_package(Stb REQUIRED)

raytrace_part(bitmap)
target_link_libraries(raytrace_bitmap PUBLIC raytrace_base PRIVATE raytrace_input raytrace_tinyexr Stb::stb)
