find_package(Stb REQUIRED)
find_package(ZLIB REQUIRED)
raytrace_tests(image raytrace_image Stb::stb OpenEXR::OpenEXR ZLIB::ZLIB)

add_test(NAME denoise COMMAND image_tests "[denoiser]")
if(NOT TARGET oidn_module)
  set_tests_properties(denoise PROPERTIES DISABLED TRUE)
  add_test(NAME denoise_refused COMMAND image_tests "[no-denoiser]")
endif()
