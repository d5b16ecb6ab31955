find_package(muparser REQUIRED)

raytrace_part(expression)
target_link_libraries(raytrace_expression PUBLIC raytrace_base PRIVATE muparser::muparser)
