# Debian's gemmi is only headers. It comes without a CMake package, and leaves PEGTL to its own.
find_path(GEMMI_INCLUDE_DIR gemmi/elem.hpp REQUIRED)

raytrace_part(particles)
target_include_directories(raytrace_particles SYSTEM PRIVATE "${GEMMI_INCLUDE_DIR}")
target_link_libraries(raytrace_particles PUBLIC raytrace_scene PRIVATE raytrace_expression raytrace_input raytrace_ply raytrace_shapes)
# Later versions have the space groups in a library.
find_library(GEMMI_LIBRARY gemmi_cpp PATHS "${GEMMI_INCLUDE_DIR}/../lib")
if(GEMMI_LIBRARY)
  target_link_libraries(raytrace_particles PRIVATE "${GEMMI_LIBRARY}")
endif()
# Clang rejects the CIF headers of gemmi 0.5 as C++20.
set_source_files_properties(lines/cif_tokens.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
