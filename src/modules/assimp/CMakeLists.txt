find_package(PkgConfig REQUIRED)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp pugixml)

raytrace_module(assimp LOADED_BY model LINKS raytrace_base PkgConfig::assimp)
