raytrace_part(base)
target_link_libraries(raytrace_base PUBLIC glm::glm fmt::fmt FastFloat::fast_float TBB::tbb PRIVATE ${CMAKE_DL_LIBS})
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  target_compile_definitions(raytrace_base PUBLIC FMT_DEPRECATED_HEAVY_CORE) # keeps fmt::format in <fmt/core.h>
endif()
