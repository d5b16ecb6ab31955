find_package(xxHash MODULE REQUIRED)

raytrace_part(base)
target_link_libraries(raytrace_base PUBLIC glm::glm fmt::fmt FastFloat::fast_float TBB::tbb PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(raytrace_base SYSTEM PRIVATE "${xxHash_INCLUDE_DIR}")
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS RAYTRACE_MODULE_PREFIX="${module_prefix}")
set_target_properties(raytrace_base PROPERTIES POSITION_INDEPENDENT_CODE ON) # modules link it too
target_compile_options(raytrace_base PRIVATE -fno-semantic-interposition)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(raytrace_base PUBLIC FMT_DEPRECATED_HEAVY_CORE) # keeps fmt::format in <fmt/core.h>
endif()
