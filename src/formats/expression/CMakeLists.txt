find_package(muparser REQUIRED)

raytrace_part(expression)
target_link_libraries(raytrace_expression PUBLIC raytrace_base)

# The first expression loads muparser. A cross build has only its name to go by on the other machine.
if(CMAKE_CROSSCOMPILING)
  set(library "$<TARGET_SONAME_FILE_NAME:muparser::muparser>")
else()
  set(library "$<TARGET_SONAME_FILE:muparser::muparser>")
endif()
target_compile_definitions(raytrace_expression PRIVATE "RAYTRACE_MUPARSER_LIBRARY=\"${library}\"")
target_include_directories(raytrace_expression SYSTEM PRIVATE
  "$<TARGET_PROPERTY:muparser::muparser,INTERFACE_INCLUDE_DIRECTORIES>")
