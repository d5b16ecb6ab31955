find_package(ISAL REQUIRED)
find_package(Stb REQUIRED)
find_library(JPEG_LIBRARY NAMES libjpeg.a jpeg) # a shared library would cost every run start-up time
find_package(JPEG REQUIRED)

raytrace_part(image)
target_link_libraries(raytrace_image PUBLIC raytrace_base PRIVATE ISAL::isal Stb::stb JPEG::JPEG)
# GCC vectorises a choice between floats only if neither side may trap.
target_compile_options(raytrace_image PRIVATE -fno-trapping-math)

# The denoiser is loaded at run time. Only one file sees its folder, which holds other libraries' headers too.
find_package(OpenImageDenoise 2 QUIET CONFIG)
if(OpenImageDenoise_FOUND)
  message(STATUS "Denoiser: Open Image Denoise ${OpenImageDenoise_VERSION}")
  set_source_files_properties(denoise/oidn.cpp PROPERTIES
    COMPILE_DEFINITIONS "RAYTRACE_OIDN_LIBRARY=\"$<TARGET_SONAME_FILE:OpenImageDenoise>\""
    INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:OpenImageDenoise,INTERFACE_INCLUDE_DIRECTORIES>")
else()
  message(STATUS "Denoiser: none (see scripts/install-denoiser.sh)")
endif()
set_target_properties(raytrace_image PROPERTIES HAS_DENOISER "${OpenImageDenoise_FOUND}")
