# Sets xxHash_INCLUDE_DIR. The library is used header-only, and Debian ships no CMake files for it.
find_path(xxHash_INCLUDE_DIR xxhash.h)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(xxHash REQUIRED_VARS xxHash_INCLUDE_DIR)
