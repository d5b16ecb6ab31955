find_package(Stb REQUIRED)

raytrace_part(bitmap)
target_link_libraries(raytrace_bitmap PUBLIC raytrace_base PRIVATE raytrace_input Stb::stb JPEG::JPEG)
# A damaged file makes the sums in stb_image overflow, and an empty PNG chunk makes it copy no bytes to null.
set_source_files_properties(stb_decoder.cpp PROPERTIES COMPILE_OPTIONS "-fwrapv;-fno-sanitize=nonnull-attribute")
