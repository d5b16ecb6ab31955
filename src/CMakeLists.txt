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
