find_package(ISAL REQUIRED)
find_package(Stb REQUIRED)

raytrace_part(image)
target_link_libraries(raytrace_image PUBLIC raytrace_base PRIVATE raytrace_kernel ISAL::isal Stb::stb JPEG::JPEG)
# GCC vectorises a choice between floats only if neither side may trap.
target_compile_options(raytrace_image PRIVATE -fno-trapping-math)
