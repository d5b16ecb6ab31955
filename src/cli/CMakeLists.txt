find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp system/*.cpp command/*.cpp loading/*.cpp report/*.cpp saving/*.cpp jobs/*.cpp)
raytrace_part(cli ${sources})
target_compile_definitions(raytrace_cli PRIVATE RAYTRACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  raytrace_cli
  PRIVATE raytrace_base raytrace_scene raytrace_input raytrace_text raytrace_image raytrace_render
          CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)

add_executable(raytrace main/main.cpp)
target_link_libraries(raytrace PRIVATE raytrace_cli)
set_target_properties(raytrace PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# It finds its modules from where it lies, built or installed. A run path that CMake could rewrite on installing
# would end in an empty entry, which stands for the current folder.
file(RELATIVE_PATH to_modules "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/raytrace")
set_target_properties(raytrace PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/modules;$ORIGIN/${to_modules}")
install(TARGETS raytrace)
