find_package(muparser REQUIRED)

raytrace_part(expression)
target_link_libraries(raytrace_expression PUBLIC raytrace_base)
# It is loaded at run time, by the first expression.
target_include_directories(raytrace_expression SYSTEM PRIVATE
  "$<TARGET_PROPERTY:muparser::muparser,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(raytrace_expression PRIVATE
  "RAYTRACE_MUPARSER_LIBRARY=\"$<TARGET_SONAME_FILE:muparser::muparser>\"")
