find_package(OpenImageDenoise 2 QUIET CONFIG)
if(NOT OpenImageDenoise_FOUND)
  message(STATUS "Denoiser: none (see scripts/install-denoiser.sh)")
  return()
endif()
message(STATUS "Denoiser: Open Image Denoise ${OpenImageDenoise_VERSION}")

# It does without raytrace_base, since the denoiser's folder may hold other releases of TBB and fmt.
raytrace_module(oidn LOADED_BY image LINKS OpenImageDenoise)
set_property(SOURCE "${PROJECT_SOURCE_DIR}/src/image/denoise/denoise.cpp" TARGET_DIRECTORY raytrace_image
  PROPERTY COMPILE_DEFINITIONS RAYTRACE_HAS_OIDN)
