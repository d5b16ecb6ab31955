# tinyexr, compiled from its installed header for the reader of EXR files. Its shared library
# and the zlib behind it would cost every run start-up time.
find_path(TinyEXR_INCLUDE_DIR tinyexr.h REQUIRED)
set(ZLIB_USE_STATIC_LIBS ON)
find_package(ZLIB REQUIRED)

raytrace_part(tinyexr)
target_include_directories(raytrace_tinyexr SYSTEM PUBLIC "$<BUILD_INTERFACE:${TinyEXR_INCLUDE_DIR}>")
target_compile_definitions(raytrace_tinyexr PUBLIC TINYEXR_USE_MINIZ=0)
target_link_libraries(raytrace_tinyexr PRIVATE ZLIB::ZLIB)
target_compile_options(raytrace_tinyexr PRIVATE -w) # none of its code is ours
# Damaged PIZ data makes its sums overflow.
target_compile_options(raytrace_tinyexr PRIVATE -fwrapv)
