find_package(muparser REQUIRED)

raytrace_module(muparser LOADED_BY expression LINKS raytrace_base muparser::muparser)
