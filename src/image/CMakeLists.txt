find_package(ISAL REQUIRED)
find_package(Stb REQUIRED)

raytrace_part(image)
target_link_libraries(raytrace_image PUBLIC raytrace_base PRIVATE raytrace_kernel ISAL::isal Stb::stb JPEG::JPEG)
# GCC vectorises a choice between floats only if neither side may trap.
target_compile_options(raytrace_image PRIVATE -fno-trapping-math)
# Each holds its own copy of stb_image_write, with its own allocator.
set_source_files_properties(writers/hdr_writer.cpp writers/png_writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
