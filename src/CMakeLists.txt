# The library is one static part for each folder, so that the links spell out who may use whom.
add_library(raytrace_library INTERFACE)
add_library(raytrace::raytrace ALIAS raytrace_library)
target_compile_features(raytrace_library INTERFACE cxx_std_20)

# raytrace_part(NAME [SOURCE...]) builds the sources, or else all in and below this folder, as raytrace_NAME.
function(raytrace_part name)
  set(sources ${ARGN})
  if(NOT sources)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(raytrace_${name} STATIC ${sources})
  target_include_directories(raytrace_${name} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src>")
  if(NOT name MATCHES "^cli") # the program's own code takes over signals and ends the process
    set_property(TARGET raytrace_library APPEND PROPERTY INTERFACE_LINK_LIBRARIES raytrace_${name})
  endif()
endfunction()

# raytrace_module(NAME LOADED_BY PART... LINKS LIBRARY...) builds this folder as a module; see base/module.hpp.
set(module_prefix "raytrace-${PROJECT_VERSION}-") # a module suits only the code that it was built with
function(raytrace_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "LOADED_BY;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name}_module MODULE ${sources})
  target_include_directories(${name}_module PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${name}_module PRIVATE ${module_LINKS})
  target_link_options(${name}_module PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${name}_module PROPERTIES PREFIX "${module_prefix}" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY "${built_modules}" CXX_VISIBILITY_PRESET hidden)
  install(TARGETS ${name}_module DESTINATION "${installed_modules}")
  foreach(part IN LISTS module_LOADED_BY)
    add_dependencies(raytrace_${part} ${name}_module)
  endforeach()
endfunction()

# For a project that adds this one as a subfolder. raytrace-config.cmake does the same for the installed package.
target_link_options(raytrace_library INTERFACE "$<BUILD_INTERFACE:LINKER:-rpath,${built_modules}>")

find_library(JPEG_LIBRARY NAMES libjpeg.a jpeg) # a shared library would cost every run start-up time
find_package(JPEG REQUIRED)
find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(FastFloat REQUIRED)
find_package(TBB REQUIRED)

file(GLOB_RECURSE parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(REMOVE_ITEM parts CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
