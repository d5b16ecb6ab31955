raytrace_part(base)
target_link_libraries(raytrace_base PUBLIC glm::glm fmt::fmt FastFloat::fast_float TBB::tbb)
