find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libwebp libtiff-4 libexif)

raytrace_module(codecs LOADED_BY bitmap LINKS raytrace_base PkgConfig::codecs)
