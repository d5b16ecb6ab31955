find_package(JPEG REQUIRED)
raytrace_tests(bitmap raytrace_bitmap JPEG::JPEG OpenEXR::OpenEXR)
