find_package(PkgConfig REQUIRED)
pkg_check_modules(threemf REQUIRED IMPORTED_TARGET libzip pugixml)

raytrace_module(threemf LOADED_BY model LINKS raytrace_base PkgConfig::threemf)
